import { canonical } from '../values/canonical.js';
import { fieldOf, isFields, type Value } from '../values/value.js';
import type { RowSet } from '../vocabulary/observation.js';

export const CUT_TIE =
  'its LIMIT or OFFSET cuts through rows that tie, and each side chose others of them. Add a unique column to its ORDER BY';

const cellsOf = (rows: readonly Value[], name: string): string[] =>
  rows.map((row) => canonical(isFields(row) ? fieldOf(row, name) : row));

/** Whether they are alike, or some column tells them apart and names the same ones on both sides. */
function areSameRows(a: readonly Value[], b: readonly Value[]): boolean {
  const spelt = (rows: readonly Value[]): string => `${rows.map((row) => canonical(row)).sort()}`;
  if (spelt(a) === spelt(b)) return true;
  return Object.keys(a[0] ?? {}).some((name) => {
    const ours = new Set(cellsOf(a, name));
    return ours.size === a.length && cellsOf(b, name).every((cell) => ours.delete(cell));
  });
}

/**
 * The indexes of the rows at a cut end of A's result that tie, where B has others that tie with them. SQL lets an engine
 * choose among those, so they show nothing either way. `ranks` is as `ranksOf` gives it.
 */
export function cutTies(
  a: readonly Value[],
  b: readonly Value[],
  ranks: readonly number[],
  { orderBy = [], limit, offset }: RowSet,
): Set<number> {
  const isFull = limit === true || limit === a.length;
  if (orderBy === true || a.length !== b.length || !(isFull || offset)) return new Set();
  const ends = new Set([offset && ranks[0], isFull && ranks.at(-1)]);
  const ties = [...ends].map((end) => [...ranks.keys()].filter((at) => ranks[at] === end));
  const isChosen = (tie: readonly number[]): boolean => {
    const [ours, theirs] = [a, b].map((rows) => tie.map((at) => rows[at] as Value)) as [Value[], Value[]];
    const stillTie = orderBy.every((name) => new Set(cellsOf(theirs, name)).size === 1);
    return tie.length > 1 && stillTie && !areSameRows(ours, theirs);
  };
  return new Set(ties.filter(isChosen).flat());
}
