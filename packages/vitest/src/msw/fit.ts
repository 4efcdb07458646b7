import { canonical, childrenOf, escapeRegExp, isFields, textOf, type Value } from '#core';

/** A place in a recorded request that the client fills: a secret, or a value that it draws itself. */
export interface Blank {
  /** The values that mean this very case. */
  known: string[];
  /** It stands for the same secret in all goldens. */
  secret: boolean;
}

/** Stands for a blank in a request. No format escapes it. */
export const blankAt = (index: number): string => `equivblank${index}x`;
const BLANK = /equivblank(\d+)x/;
export const hasBlank = (text: string): boolean => BLANK.test(text);

/** Rates what a client put into a blank, by its number. */
export type Rate = (index: number, text: string) => number;

export const NO_FIT = Number.NEGATIVE_INFINITY;

function fitText(recorded: string, sent: string | undefined, rate: Rate): number {
  const pieces = recorded.split(BLANK);
  const pattern = pieces.map((piece, at) => (at % 2 === 0 ? escapeRegExp(piece) : '(.+?)')).join('');
  const filled = new RegExp(`^${pattern}$`, 's').exec(sent ?? '')?.slice(1);
  return filled?.reduce((sum, text, at) => sum + rate(Number(pieces[2 * at + 1]), text), 0) ?? NO_FIT;
}

/** How well a value fits a recorded one: 0 if they are the same, the sum of its blanks' rates, or `NO_FIT`. */
export function fit(recorded: Value, sent: Value | undefined, rate: Rate): number {
  if (recorded === sent) return 0;
  if (typeof recorded === 'string') return hasBlank(recorded) ? fitText(recorded, textOf(sent), rate) : NO_FIT;
  if (!(Array.isArray(recorded) ? Array.isArray(sent) : isFields(recorded) && isFields(sent)))
    return canonical(recorded) === canonical(sent) ? 0 : NO_FIT;
  const children = new Map(childrenOf(sent));
  let sum = 0;
  for (const [key, child] of childrenOf(recorded)) {
    sum += fit(child, children.get(key), rate);
    if (sum === NO_FIT) return sum;
    children.delete(key);
  }
  return children.size === 0 ? sum : NO_FIT;
}
