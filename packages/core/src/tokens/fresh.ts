import { disjoint, type Span } from '../support/text.js';
import type { TokenKind } from '../vocabulary/golden.js';
import { isKind, JWT, SECRET_MARK, UUID } from './kinds.js';
import { looksRandom } from './random.js';
import { EPOCH, TIME } from './time.js';

export interface Token extends Span {
  kind: TokenKind;
  text: string;
}

// `x{12,}` would take a step of V8's stack for each sign, which a word of some megabytes overflows. `x*` takes none.
const CANDIDATE = new RegExp(
  String.raw`(?<secret>${SECRET_MARK})|(?<uuid>${UUID})|(?<jwt>${JWT})|(?<![\d.])(?<clock>${TIME}|(?<![A-Za-z])${EPOCH}(?![A-Za-z]))` +
    String.raw`|(?<![\w%])(?:(?:[a-z]{2,8}[-_])?[a-z]{3,8}[-_](?=[A-Za-z\d]{12}[A-Za-z\d]*(?![\w-])))?(?![\w-]{0,20}(?:${UUID}|(?<![A-Za-z\d])${EPOCH}(?![A-Za-z])))(?<token>[\w-]{12}[\w-]*)`,
  'g',
);

/** In base64 longer than this, something that looks like a path segment is bound to occur. */
const LONGEST_PATH = 500;
const BASE64_RUN = /(?<![\w%-])(?:[A-Za-z\d+/]|%2[BF]){16}[A-Za-z\d+/]*(?:%2[BF][A-Za-z\d+/]*)*(?![\w-])/g;
/** A segment that is part of a path around a token, rather than of the token. */
const SEGMENT = String.raw`(?:[A-Za-z][a-z]{2,15}|v?\d{1,9})`;
const PATH_BEFORE = new RegExp(`^(?:(?:/${SEGMENT})+/|[a-z]{3,15}(?:/${SEGMENT})*/)`);
const PATH_AFTER = new RegExp(`(?:/[a-z]{3,15}(?:/${SEGMENT}){0,8}/?)$`);

/** It keeps no match, since a long text has millions. */
function tokensAt(text: string, pattern: RegExp, read: (match: RegExpExecArray) => Token[]): Token[] {
  const tokens: Token[] = [];
  for (const match of text.matchAll(pattern)) tokens.push(...read(match));
  return tokens;
}

/** Base64 may hold the signs that elsewhere separate tokens. */
function base64In(text: string): Token[] {
  return tokensAt(text, BASE64_RUN, ({ 0: run, index }): Token[] => {
    const lead = PATH_BEFORE.exec(run)?.[0].length ?? 0;
    const token = run.slice(lead, run.length - (PATH_AFTER.exec(run.slice(-LONGEST_PATH))?.[0].length ?? 0));
    const mixed =
      /[A-Z]/.test(token) && /[a-z]/.test(token) && (token.length > LONGEST_PATH || !/\/[a-z]{4,}\//.test(token));
    if (!mixed || !/[+/%]/.test(token) || !looksRandom(token.replace(/%2[BF]/g, '+'))) return [];
    return [{ start: index + lead, end: index + lead + token.length, kind: 'token', text: token }];
  });
}

/** The tokens in a text that a target could have made: UUIDs, long random strings, and times. */
export function freshLooking(text: string): Token[] {
  if (text.length < 8) return [];
  const plain = tokensAt(text, CANDIDATE, (match): Token[] => {
    const [name, token] = Object.entries(match.groups ?? {}).find(([, value]) => value) as [TokenKind, string];
    if (name === 'token' && (!looksRandom(token) || token.startsWith('REDACTED-'))) return [];
    const end = match.index + match[0].length;
    const kind = name === 'token' && isKind('hex', token) ? 'hex' : name;
    return [{ start: end - token.length, end, kind, text: token }];
  });
  return disjoint([...base64In(text), ...plain]);
}
