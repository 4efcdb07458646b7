import { digest } from '../support/digest.js';
import { canonical } from '../values/canonical.js';
import { childrenOf, fieldOf, isFields, textOf, type Value } from '../values/value.js';

/** The names that lead from an item of an array to some of its leaves. They pass through arrays. */
export type Column = readonly string[];
export type Respell = (text: string) => string;

const SAMPLED_ITEMS = 8;
const MOST_COLUMNS = 32;
const DEEPEST_COLUMN = 6;

const LONGEST_KEY = 2000;
/** Each level of nested arrays asks for the keys of all that lies below it. */
const longKeys = new WeakMap<object, string>();

/** A text that equal values share. A number and the same digits as a string do too, so that a retyped id still aligns. */
export function keyOf(value: Value | undefined, respell?: Respell): string {
  const text = textOf(value);
  if (text !== undefined) return respell?.(text) ?? text;
  if (!Array.isArray(value) && !isFields(value)) return `\0${canonical(value)}`;
  const known = longKeys.get(value);
  if (known) return known;
  const key = Array.isArray(value)
    ? `[${value.map((item) => keyOf(item, respell)).join('\0')}]`
    : `{${Object.keys(value)
        .map((name) => `${keyOf(name, respell)}:${keyOf(value[name], respell)}`)
        .sort()
        .join('\0')}}`;
  if (key.length <= LONGEST_KEY) return key;
  longKeys.set(value, digest(key, 24));
  return longKeys.get(value) as string;
}

/** What an item holds in a column. The order within its arrays makes no difference. */
export function cellOf(value: Value | undefined, column: Column, respell?: Respell, depth = 0): string {
  if (Array.isArray(value)) return `${value.map((item) => cellOf(item, column, respell, depth)).sort()}`;
  if (depth === column.length) return keyOf(value, respell);
  return cellOf(isFields(value) ? fieldOf(value, column[depth] as string) : undefined, column, respell, depth + 1);
}

/** The columns of the first few items, the shallowest first. */
export function columnsOf(items: readonly Value[]): Column[] {
  const columns = new Map<string, Column>();
  let level = items.slice(0, SAMPLED_ITEMS).map((value): [Column, Value] => [[], value]);
  for (let depth = 0; depth < DEEPEST_COLUMN * 2 && columns.size < MOST_COLUMNS; depth++) {
    level = level.flatMap(([column, value]): [Column, Value][] => {
      if (Array.isArray(value)) return value.slice(0, 1).map((item) => [column, item]);
      if (!isFields(value) || column.length === DEEPEST_COLUMN) columns.set(column.join('\0'), column);
      else return [...childrenOf(value)].slice(0, MOST_COLUMNS).map(([name, child]) => [[...column, `${name}`], child]);
      return [];
    });
  }
  return [...columns.values()].slice(0, MOST_COLUMNS);
}

/** The share of the shorter list that the other also holds, repeats counted. */
export function overlapOf(ours: readonly string[], theirs: readonly string[]): { share: number; distinct: number } {
  const counts = new Map<string, number>();
  for (const cell of ours) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  let shared = 0;
  let foreign = 0;
  for (const cell of theirs) {
    const left = counts.get(cell);
    if (left === undefined) foreign = 1;
    if (!left) continue;
    counts.set(cell, left - 1);
    shared++;
  }
  return { share: shared / Math.min(ours.length, theirs.length), distinct: counts.size + foreign };
}

/** The sum of the numbers in a value. Values that are the same within a tolerance have sums that are near. */
export function sumOfNumbers(value: Value): number {
  let sum = Number(textOf(value)) || 0;
  for (const [, child] of childrenOf(value)) sum += sumOfNumbers(child);
  return sum;
}
