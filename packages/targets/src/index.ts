export { serviceOf } from './app/launch-app.js';
export { buildPrinted, buildServed } from './build.js';
export { DEFAULT_CALL_TIMEOUT, secretsOfSettings } from './call-target.js';
export { addressFrom, databaseAt, isDatabaseAddress } from './database/address.js';
export type { Database, Reading, Result, Session, Snapshot } from './database/database.js';
export { databaseTarget } from './database/database-target.js';
export { isSameDatabase } from './database/same-database.js';
export { neutralOrigin } from './effects/addresses.js';
export { rowWatch, type Writers } from './effects/rows/row-watch.js';
export { type EffectSettings, type Memory, type Purpose, withEffects } from './effects/with-effects.js';
export { Chunks } from './http/chunks.js';
export { type BodyGuard, type Connection, lowerCased } from './http/connection.js';
export { isDropped, reasonOf } from './http/errors.js';
export { listen } from './http/listen.js';
export { readPemFiles, type TlsFiles } from './http/tls.js';
export {
  type Call,
  HOP_BY_HOP,
  isSendable,
  pairsOf,
  type Receiver,
  statedLength,
  type Upload,
  type WireRequest,
  wireHeader,
  withLength,
  withoutHeaders,
} from './http/wire.js';
export { type HttpInstance, type HttpTarget, httpTarget } from './http-target.js';
export { calleeTarget } from './kinds.js';
export { LaunchError } from './launch-error.js';
export { Mapping } from './mapping.js';
export { openOrExplain } from './open.js';
export type { Instance, Target } from './target.js';
