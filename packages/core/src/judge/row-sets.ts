import type { At, Comparison } from '../compare/comparison.js';
import { has } from '../compare/comparison.js';
import { compareValues } from '../compare/walk.js';
import { cellReader } from '../data/cells.js';
import type { View } from '../http/view.js';
import { descend, itemsAt } from '../places/place-tree.js';
import { groupBy } from '../support/collections.js';
import { canonical } from '../values/canonical.js';
import { type Fields, isFields, noFields, type Value } from '../values/value.js';
import type { CellType } from '../vocabulary/data.js';
import type { RowSet } from '../vocabulary/observation.js';
import { CUT_TIE, cutTies } from './cut-ties.js';

interface Rows {
  body: Fields;
  columns: Value[];
  rows: Value[];
  types: readonly CellType[];
}

function rowsOf({ body: { value }, answer }: View): Rows | undefined {
  if (!answer.rowSet || !isFields(value) || !Array.isArray(value.columns) || !Array.isArray(value.rows))
    return undefined;
  return { body: value, columns: value.columns, rows: value.rows, types: answer.rowSet.types };
}

/** For each row, a number that rises with its place under the ORDER BY. Rows that may come in any order share one. */
export function ranksOf(rows: readonly Value[], { orderBy = [] }: RowSet): number[] {
  if (orderBy === true) return [...rows.keys()];
  let [rank, last] = [0, ''];
  return rows.map((row) => {
    const key = orderBy.map((name) => canonical(isFields(row) ? row[name] : row)).join();
    if (key !== last) rank++;
    last = key;
    return rank;
  });
}

/** Gives B's columns the names that A has for them, where one side has folded their letter case. */
function unfold(a: Rows, b: Rows): void {
  const names = new Map<Value, string>();
  for (const name of b.columns.filter((it) => !a.columns.includes(it))) {
    const ours = a.columns.find((it) => it === `${name}`.toLowerCase() || name === `${it}`.toLowerCase());
    if (typeof ours === 'string' && !b.columns.includes(ours)) names.set(name, ours);
  }
  if (names.size === 0) return;
  b.columns = b.columns.map((name) => names.get(name) ?? name);
  b.rows = b.rows.map((row) => {
    if (!isFields(row)) return row;
    const renamed = noFields();
    for (const name in row) renamed[names.get(name) ?? name] = row[name] as Value;
    return renamed;
  });
}

/** Reads a side's cells again, now that the types which they are compared with are known. */
function reread(own: Rows, other: Rows): void {
  for (const [at, name] of (own.columns as string[]).entries()) {
    const [type, theirs] = [own.types[at], other.types[other.columns.indexOf(name)]];
    if (!type || !theirs || !(type.loose || type.family === 'text' || theirs.family === 'uuid')) continue;
    const read = cellReader(type, theirs);
    for (const row of own.rows) if (isFields(row) && row[name] !== undefined) row[name] = read(row[name]);
  }
}

/** B's rows in A's order, if each has its like there. That is the usual case, and far quicker than an alignment. */
function inOrderOf(a: Rows, b: Rows): Value[] | undefined {
  if (a.rows.length !== b.rows.length) return undefined;
  const left = groupBy(b.rows.toReversed(), (row) => JSON.stringify(row));
  const rows: Value[] = [];
  for (const row of a.rows) {
    const like = left.get(JSON.stringify(row))?.pop();
    if (like === undefined) return undefined;
    rows.push(like);
  }
  return rows;
}

/** A column that the other side lacks is one difference, so it is left out of the list where the rows show it. */
function valueFor({ body, columns, rows }: Rows, other: Rows): Fields {
  const [ours, theirs] = [rows[0], other.rows[0]];
  const showsInRows = (name: Value): boolean =>
    isFields(ours) && isFields(theirs) && Object.hasOwn(ours, `${name}`) && !Object.hasOwn(theirs, `${name}`);
  return { ...body, columns: columns.filter((name) => other.columns.includes(name) || !showsInRows(name)), rows };
}

/** A's row, with what B's is sorted by. That much can be compared of two rows that were chosen from a tie. */
function inPlaceOf(ours: Value, theirs: Value, { orderBy = [] }: RowSet): Value {
  if (!isFields(ours) || !isFields(theirs) || orderBy === true) return theirs;
  const row = noFields();
  for (const name in theirs) row[name] = (name in ours && !orderBy.includes(name) ? ours : theirs)[name] as Value;
  return row;
}

/** Compares the rows that a statement gave on each side. False if a side has none to compare. */
export function compareRowSets(comparison: Comparison, ours: View, theirs: View, root: At): boolean {
  const [a, b] = [rowsOf(ours), rowsOf(theirs)];
  if (!a || !b) return false;
  const rowSet = ours.answer.rowSet as RowSet;
  const ranks = ranksOf(a.rows, rowSet);
  unfold(a, b);
  reread(a, b);
  reread(b, a);
  Object.assign(comparison.setting, { markup: false, tree: true, ranks });
  const at = descend(root, 'body', valueFor(a, b));
  const isStrict = has(itemsAt(descend(at, 'rows', a.rows)), 'strict');
  const moved = !rowSet.orderBy && !isStrict ? inOrderOf(a, b) : undefined;
  if (moved?.some((row, index) => row !== b.rows[index])) comparison.masked.representation++;
  b.rows = moved ?? b.rows;
  comparison.path.push('body');
  const walk = (): void => compareValues(comparison, valueFor(a, b), valueFor(b, a), at);
  const chosen = isStrict ? undefined : cutTies(a.rows, b.rows, ranks, rowSet);
  if (!chosen?.size) walk();
  else if (!comparison.trial(walk, true)) {
    b.rows = b.rows.map((row, index) => (chosen.has(index) ? inPlaceOf(a.rows[index] as Value, row, rowSet) : row));
    walk();
    comparison.unverified ??= CUT_TIE;
  }
  comparison.path.pop();
  return true;
}
