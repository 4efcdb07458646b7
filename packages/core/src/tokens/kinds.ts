import type { TokenKind } from '../vocabulary/golden.js';
import { looksRandom, looksWorded } from './random.js';
import { EPOCH, TIME } from './time.js';

export const UUID = '[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}';
/** Only the first of several `eyJ` in a word is tried, or a long run of them would be read thousands of times. */
export const JWT = String.raw`eyJ(?<!eyJ[\w-]{0,200}?eyJ)[\w-]{6,4000}\.[\w-]{2,}\.[\w-]*`;
/** What redaction leaves of a secret in a response: its format and a keyed digest. */
export const SECRET_MARK = 'REDACTED-(?:uuid|jwt|hex|token|text|number)-[0-9a-f]{16}';

const SOURCES: Record<TokenKind, string> = {
  secret: SECRET_MARK,
  clock: `${TIME}|${EPOCH}`,
  date: TIME,
  uuid: UUID,
  jwt: JWT,
  integer: String.raw`-?\d+`,
  number: String.raw`-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?`,
  hex: '[0-9a-fA-F]+',
  word: String.raw`\p{L}+`,
  token: String.raw`[\w+/=%.~-]+`,
};

export const TOKEN_KINDS = Object.keys(SOURCES) as TokenKind[];

function compile(wrap: (source: string) => string, flags: string): Record<TokenKind, RegExp> {
  const patterns = TOKEN_KINDS.map((kind) => [
    kind,
    new RegExp(wrap(SOURCES[kind]), flags + (kind === 'word' ? 'u' : '')),
  ]);
  return Object.fromEntries(patterns);
}

const STARTING = compile((source) => source, 'y');
const WHOLE = compile((source) => `^(?:${source})$`, '');

/** Where the longest token of a kind that starts at `start` ends, or -1. */
export function tokenEnd(kind: TokenKind, text: string, start: number): number {
  const pattern = STARTING[kind];
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

export function isKind(kind: TokenKind, text: string): boolean {
  return WHOLE[kind].test(text);
}

export const isNumeric = (kind: TokenKind): boolean => kind === 'integer' || kind === 'number';

const isPlainWord = (text: string): boolean => text.length < 16 && /^(?:\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+)$/u.test(text);

/** The narrowest kind that all of the values are. Whether a date is a clock takes the times of the calls to tell. */
export function kindOf(values: readonly string[]): TokenKind | undefined {
  const all = (kind: TokenKind): boolean => values.every((value) => isKind(kind, value));
  const exact = (['secret', 'date', 'uuid', 'jwt'] as const).find(all);
  if (exact) return exact;
  if (all('integer')) return values.some((value) => value.startsWith('-')) ? 'number' : 'integer';
  if (all('number')) return 'number';
  if (all('hex') && values.some((value) => /\d/.test(value))) return 'hex';
  if (values.every(isPlainWord)) return 'word';
  return all('token') ? 'token' : undefined;
}

function sameLetterCase(a: string, b: string): boolean {
  return !(
    (/[a-f]/.test(a) && /[A-F]/.test(b) && !/[A-F]/.test(a)) ||
    (/[A-F]/.test(a) && /[a-f]/.test(b) && !/[a-f]/.test(a))
  );
}

const unescapedLength = (text: string): number => text.replace(/%[\da-f]{2}/gi, '%').length;

/** What a program prints in place of a value that it lacks. */
const NO_VALUE = /^(?:undefined|null|none|nil|nan)$/i;

/** Chance can make a random token look like a narrower kind, but only at its usual length. */
function isLikeToken(a: string, b: string): boolean {
  if (NO_VALUE.test(b) || /^(?:true|false)$/i.test(b) || /^(.)\1{7,}$/.test(b)) return false;
  // A temporary name is a word with a few random signs joined on, and those may all be letters.
  const sameStem = a.length === b.length && a.startsWith(b.slice(0, 3));
  if (looksWorded(b) && looksRandom(a) && !sameStem) return false;
  if (isKind('uuid', b) || (b.length >= 16 && isKind('hex', b) && !isKind('hex', a))) return false;
  if (unescapedLength(a) === unescapedLength(b) || /^\w{1,5} \w{1,7}$/.test(`${a} ${b}`)) return true;
  const foreignSign = [...'/=.'].some((sign) => b.includes(sign) && !a.includes(sign));
  return !foreignSign && b.length >= Math.min(a.length / 2, 8) && (!isPlainWord(b) || isPlainWord(a)) && /\D/.test(b);
}

/** Whether B's token, which has the characters of the kind, also has the format of A's. Times are checked apart. */
export function keepsFormat(kind: TokenKind, a: string, b: string): boolean {
  switch (kind) {
    case 'secret':
      return a.split('-')[1] === b.split('-')[1];
    case 'uuid':
      return sameLetterCase(a, b) && !/^[0-]+$/.test(b);
    case 'hex':
      if (!sameLetterCase(a, b) || /^(.)\1{7,}$/.test(b)) return false;
      return a.length === b.length || (b.length >= Math.min(a.length / 2, 8) && (b.length < 8 || /\D/.test(b)));
    case 'token':
      return isLikeToken(a, b);
    case 'word':
      // `None` and `Nan` may be two more of A's words, so only the spellings of JavaScript count.
      return !/^(?:undefined|null|NaN)$/.test(b);
    case 'integer':
      // A count is never negative, and a hash may be.
      return a.startsWith('-') || !b.startsWith('-') || Math.min(a.length, b.length) > 6;
    default:
      return true;
  }
}

/** Whether a token is so unlikely to recur by chance that its recurring means something. */
export function isIdentifying(kind: TokenKind, token: string): boolean {
  return (
    kind === 'uuid' ||
    kind === 'jwt' ||
    kind === 'secret' ||
    ((kind === 'hex' || kind === 'token') && token.length >= 8)
  );
}

/** Two JWTs that were signed within a second are one and the same. What they stand for is compared in their claims. */
export const mayRecurByChance = (token: string): boolean => token.startsWith('REDACTED-jwt-');
