import { tryJson } from '../formats/json.js';
import { digest } from '../support/digest.js';
import { percentEncode } from '../support/text.js';
import { canonical } from '../values/canonical.js';
import { isFields, type Value } from '../values/value.js';
import { findSecrets } from './find-secrets.js';
import { isSecretName } from './secret-names.js';

const LONGEST_CLAIM = 200;
/** The pattern of what `claimsOf` gives. */
export const CLAIMS = String.raw`!alg=[\w%!=.~-]*!`;

const escaped = (text: string): string =>
  percentEncode(text).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);

const partsOf = (jwt: string): (Value | undefined)[] =>
  jwt.split('.', 2).map((part) => tryJson(Buffer.from(part, 'base64url')));

/** The role that a JWT claims, or the first of its roles. */
export function roleOf(jwt: string): Value | undefined {
  const [, claims] = partsOf(jwt);
  return isFields(claims) ? [claims.role ?? claims.roles].flat()[0] : undefined;
}

function written(name: string, value: Value): string {
  // A string keeps its quotes only where it could be taken for another type.
  const text = typeof value === 'string' && tryJson(value) === undefined ? value : canonical(value);
  if (isSecretName(name) || findSecrets(text).length > 0) return 'secret';
  return text.length > LONGEST_CLAIM ? digest(text) : escaped(text);
}

/**
 * A JWT's algorithm and claims, as `!name=value` pieces that are safe wherever the token stood. Clients read these, so they
 * are compared. Without the signature they open nothing.
 */
export function claimsOf(jwt: string): string {
  const [header, claims] = partsOf(jwt);
  if (!isFields(header) || !isFields(claims)) return '';
  const names = Object.keys(claims).sort();
  const pieces = names.map((name) => `!${escaped(name)}=${written(name, claims[name] as Value)}`);
  return `!alg=${written('alg', header.alg ?? null)}${pieces.join('')}!`;
}
