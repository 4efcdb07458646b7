import { createHmac } from 'node:crypto';
import { textsOf } from '../http/answer-texts.js';
import { digest } from '../support/digest.js';
import { isKind } from '../tokens/kinds.js';
import { looksRandom, looksWorded } from '../tokens/random.js';
import type { Observation } from '../vocabulary/observation.js';
import { CLAIMS, claimsOf } from './claims.js';
import { isPhrase } from './words.js';

/** What stands in an answer for a secret begins with this. */
export const MARK = 'REDACTED-';

export const WHOLE_MARK = /^REDACTED-[\w-]+(?:![^\s]*!)?$/;

/** The start of a secret that only says what kind it is, which stays to be compared. */
const [SCHEMES, KEY_KIND] = ['Bearer|Basic', '[a-z]{2,6}_(?:live|test|prod)'];
const LABEL = new RegExp(`^(?:(?:${SCHEMES})(?= )|${KEY_KIND}(?=_))`);

/** All that `secretMark` gives. Its groups are the format and the digest. */
export const DIGESTED = new RegExp(
  `${MARK}(uuid|jwt|hex|token|text|number)-([0-9a-f]{16})(?:${CLAIMS}|!(?:${SCHEMES}|${KEY_KIND})!)?`,
  'g',
);

/** Names a key without giving it away. */
export const keyIdOf = (key: string): string => digest(`key ${key}`, 8);

export const keyedDigest = (key: string, value: string): string =>
  createHmac('sha256', key).update(value).digest('hex').slice(0, 16);

/** Only a `text` is never taken on its looks for a value that each side makes anew. */
export function formatOf(value: string): string {
  const exact = (['uuid', 'jwt'] as const).find((kind) => isKind(kind, value));
  if (exact) return exact;
  if (value.length < 16 || /[\s@]/.test(value) || looksWorded(value) || isPhrase(value)) return 'text';
  return isKind('hex', value) ? 'hex' : 'token';
}

function labelOf(value: string): string {
  const label = LABEL.exec(value)?.[0];
  return label ? `!${label}!` : '';
}

/** A secret's format and keyed digest. `bare` says that it is a number in JSON. */
export function secretMark(key: string, value: string, bare = false): string {
  const format = bare ? 'number' : formatOf(value);
  return `${MARK}${format}-${keyedDigest(key, value)}${format === 'jwt' ? claimsOf(value) : labelOf(value)}`;
}

/** The same for personal data. It is text whatever it looks like, or it could be taken for a token that each side makes anew. */
export function dataMark(key: string, value: string, bare = false): string {
  const made = isKind('uuid', value) || (looksRandom(value) && !/^[A-Z\d]+$/.test(value));
  return bare || made ? secretMark(key, value, bare) : `${MARK}text-${keyedDigest(key, value)}`;
}

const IN_UTF16 = [...MARK].join('\0');

export function isMarked(observation: Observation): boolean {
  return (
    observation.kind === 'answer' &&
    ([observation, ...(observation.parts ?? [])].some(({ body }) => body.includes(MARK) || body.includes(IN_UTF16)) ||
      observation.headers.some(([, value]) => value.includes(MARK)))
  );
}

/** Whether comparing an observation takes the key. */
export const hasDigest = (observation: Observation): boolean =>
  observation.kind === 'answer' &&
  isMarked(observation) &&
  textsOf(observation).some(([text]) => text.search(DIGESTED) >= 0);
