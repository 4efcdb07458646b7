import { TRANSCODED } from '../formats/plugged.js';

/** Marks an answer of B whose body the config's `map` has rewritten. */
export const MAPPED = 'equiv-mapped';

/** Headers that say how a message travelled or what served it. They differ freely unless a rule makes them strict. */
export const REPRESENTATION_HEADERS: ReadonlySet<string> = new Set([
  MAPPED,
  TRANSCODED,
  'connection',
  'content-encoding',
  'content-length',
  'date',
  'keep-alive',
  'proxy-connection',
  'server',
  'trailer',
  'transfer-encoding',
  'upgrade',
  'x-powered-by',
]);

/** Headers whose value is worked out from the bytes of the body. */
export const DERIVED_HEADERS: ReadonlySet<string> = new Set([
  'etag',
  'content-md5',
  'digest',
  'content-digest',
  'repr-digest',
]);

/** Headers that name another resource, so that each case's change is its own. */
export const URL_HEADERS: ReadonlySet<string> = new Set(['location', 'content-location', 'link']);
