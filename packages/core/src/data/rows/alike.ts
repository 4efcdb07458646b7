import { canonical } from '../../values/canonical.js';
import { textOf, type Value } from '../../values/value.js';
import type { Row } from '../../vocabulary/data.js';
import type { Side } from '../../vocabulary/observation.js';
import { type Layout, valueAt } from './layout.js';
import type { RowJudge } from './row-judge.js';

export type Rows = Record<Side, Row[]>;

/** How many rows of B are tried for each of A, where rules decide which are the same. */
const MOST_TRIES = 32;

const rankOf = (value: Value | undefined): number | string =>
  typeof value !== 'string' && textOf(value) !== undefined ? Number(textOf(value)) : canonical(value);

function order(ours: readonly (number | string)[], theirs: readonly (number | string)[]): number {
  const index = ours.findIndex((it, at) => it !== theirs[at]);
  if (index < 0) return 0;
  const [one = 0, other = 0] = [ours[index], theirs[index]];
  return (typeof one === typeof other ? one < other : typeof one === 'number') ? -1 : 1;
}

/** Each side in the order of some columns' values, which rounding, a cut or a shift leaves as it is. */
export function sortedRows(layout: Layout, indexes: readonly number[], rows: Rows): Rows {
  const sorted = (side: Side): Row[] =>
    rows[side].length < 2
      ? rows[side]
      : rows[side]
          .map((row) => ({ row, ranks: indexes.map((index) => rankOf(valueAt(layout, side, row, index))) }))
          .sort((one, other) => order(one.ranks, other.ranks))
          .map(({ row }) => row);
  return { a: sorted('a'), b: sorted('b') };
}

/** What is left of rows that no key tells apart, once those that rules take as the same are paired. */
export function withoutAgreeing(judge: RowJudge, rows: Rows): Rows {
  const { a, b } = sortedRows(judge.layout, judge.layout.all, rows);
  const taken = new Set<number>();
  let next = 0;
  const left = a.filter((row) => {
    const from = Math.max(0, next - MOST_TRIES / 2);
    for (let index = from; index < Math.min(b.length, from + MOST_TRIES); index++) {
      if (taken.has(index) || !judge.agrees(row, b[index] as Row)) continue;
      taken.add(index);
      next = index + 1;
      return false;
    }
    return true;
  });
  return { a: left, b: b.filter((_, index) => !taken.has(index)) };
}
