import type { Row } from '#core';
import { type RowJudge, type Rows, sortedRows, withoutAgreeing } from '#core/rows';

/** Takes two rows with one key, which may yet be the same, or a row that one side lacks. */
export type Sink = (a: Row | undefined, b: Row | undefined) => void;

/** One way to pair the rows that are left. */
export interface Round {
  /** The columns in which they must be equal. */
  by: readonly number[];
  /** Pairs what it can of rows that are equal in those, and gives the rest. */
  settle(rows: Rows): Rows;
  /** It only serves to name differences better. */
  optional?: true;
}

const NO_ROWS: Rows = { a: [], b: [] };

/** The columns that loaders most often alter come first. */
const likelihood = (family: string | undefined): number =>
  ['text', 'instant', 'timestamp', 'float', 'decimal'].indexOf(family ?? '');

function zip({ a, b }: Rows, pair: (a: Row, b: Row) => void): Rows {
  const count = Math.min(a.length, b.length);
  for (let index = 0; index < count; index++) pair(a[index] as Row, b[index] as Row);
  return a.length === b.length ? NO_ROWS : { a: a.slice(count), b: b.slice(count) };
}

/** Rows that differ in one column alone. A pattern must explain that, unless the table has no key and nothing else fits. */
function oneColumnRounds(judge: RowJudge, sink: Sink): Round[] {
  const { layout } = judge;
  const { key, all, columns } = layout;
  const rank = (index: number): number => likelihood(columns[index]?.b?.type.family);
  const suspects = key?.filter((index) => columns[index]?.a?.type.family !== 'integer' || rank(index) >= 0) ?? all;
  return suspects
    .toSorted((one, other) => rank(other) - rank(one))
    .map((column) => ({
      by: all.filter((index) => index !== column && !judge.ruled.includes(index)),
      optional: true,
      settle(rows) {
        if (rows.a.length !== rows.b.length) return rows;
        const { a, b } = sortedRows(layout, [column], rows);
        const isPlain = !key && a.length === 1 && all.length > judge.ruled.length + 1;
        return isPlain || a.every((row, at) => judge.isExplained(column, row, b[at] as Row))
          ? zip({ a, b }, sink)
          : rows;
      },
    }));
}

/** The ways to pair a table's rows, the surest first. */
export function roundsOf(judge: RowJudge, sink: Sink): [Round, ...Round[]] {
  const { layout, ruled, rewrites } = judge;
  const { key, all, unique } = layout;
  const rounds: Round[] = [];
  const agreeing = (rows: Rows): Rows => (ruled.length > 0 ? withoutAgreeing(judge, rows) : rows);
  // Where a key may repeat, equal rows go first, or two that differ could be paired in their place.
  if (!unique && !rewrites) rounds.push({ by: all, settle: (rows) => zip(rows, () => {}) });
  if (key) {
    const isOneEach = ({ a, b }: Rows): boolean => a.length === 1 && b.length === 1;
    rounds.push({
      by: key,
      settle: (rows) => zip(isOneEach(rows) ? rows : sortedRows(layout, all, agreeing(rows)), sink),
    });
  }
  const unruled = (key ?? all).filter((index) => !ruled.includes(index));
  if (unruled.length < (key ?? all).length) rounds.push({ by: unruled, settle: agreeing });
  return [...rounds, ...oneColumnRounds(judge, sink)] as [Round, ...Round[]];
}
