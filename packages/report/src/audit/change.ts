import { type Key, readNumber, type Value } from '#core';
import type { ChangeKind } from './model.js';

/** One change to an answer. */
export interface Change {
  kind: ChangeKind;
  /** Finishes a sentence that starts with the place. */
  words: string;
  /** What the place holds afterwards. Undefined takes it out. */
  value: Value | undefined;
  /** Where it is made, if not at the site itself. */
  path?: Key[];
}

export const isNumeric = (text: string): boolean => /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/.test(text);

/** A text as a value of the type of `like`, where it can be one. */
export const asTypeOf = (like: Value, text: string): Value =>
  typeof like !== 'string' && isNumeric(text) ? readNumber(text) : text;

const RANGES = ['0123456789', 'abcdef', 'ABCDEF', 'ghijklmnopqrstuvwxyz', 'GHIJKLMNOPQRSTUVWXYZ'];

/** Another sign of the same class, so that a number stays a number and hex stays hex. */
function nextSign(sign: string): string {
  const range = RANGES.find((it) => it.includes(sign));
  return sign === '9' ? '8' : (range?.[(range.indexOf(sign) + 1) % range.length] ?? 'x');
}

export const withNextSign = (text: string, at: number): string =>
  text.slice(0, at) + nextSign(text[at] as string) + text.slice(at + 1);

/** Another token of the same format. */
export const twinOf = (token: string): string =>
  token.slice(0, -6) + token.slice(-6).replace(/(?<!%.?)[\dA-Za-z]/g, nextSign);
