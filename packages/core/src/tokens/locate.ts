import type { Span } from '../support/text.js';
import type { Locator } from '../vocabulary/flow.js';
import type { TokenKind } from '../vocabulary/golden.js';
import { tokenEnd } from './kinds.js';

const CONTEXT = 24;

/** Finds a token in a text, looking from `from` on. The same locator finds it in A's text and in B's. */
export function locate(
  text: string,
  { after = '', skip = 0, before }: Locator,
  kind: TokenKind,
  from = 0,
): Span | undefined {
  let anchor = from - 1;
  for (let passed = 0; passed <= skip; passed++) {
    anchor = text.indexOf(after, anchor + 1);
    if (anchor < 0) return undefined;
  }
  const start = anchor + after.length;
  const longest = tokenEnd(kind, text, start);
  const end = before && longest > 0 ? text.lastIndexOf(before, longest) : longest;
  return end > start ? { start, end } : undefined;
}

/** Digits and long runs are left out of a context: they may be data that changes, or the tail of a secret. */
function contextBefore(text: string, from: number, start: number): string {
  const lead = text.slice(Math.max(from, start - CONTEXT), start);
  // The claim before this one, in a JWT's mark, may be one user's.
  const [claim] = /![\w-]+=$/.exec(lead) ?? [];
  if (claim) return claim;
  const plain = lead.replace(/^.*(?:\d[A-Za-z]*|[A-Za-z]{16})/s, '');
  const wholeWords = start - from > CONTEXT && plain === lead ? plain.replace(/^\w+(?=\W)/, '') : plain;
  return wholeWords || lead.slice(-1);
}

/** A locator that finds exactly this span, if there is one. */
export function locatorFor(text: string, { start, end }: Span, kind: TokenKind, from = 0): Locator | undefined {
  const locator: Locator = {};
  const after = contextBefore(text, from, start);
  if (after) {
    locator.after = after;
    let skip = 0;
    for (let at = text.indexOf(after, from); at < start - after.length; at = text.indexOf(after, at + 1)) skip++;
    if (skip > 0) locator.skip = skip;
  }
  const longest = tokenEnd(kind, text, start);
  if (longest > end) locator.before = text.slice(end, Math.min(longest, end + 12));
  const found = locate(text, locator, kind, from);
  return found?.start === start && found.end === end ? locator : undefined;
}
