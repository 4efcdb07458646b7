import type { Row, Side } from '#core';
import { keyOf, type RowJudge, type Rows, sortedRows, unpackRow, withoutAgreeing } from '#core/rows';
import { merge, type Streams } from './merge.js';
import { type Group, Pile, type Room } from './pile.js';

/** Takes two rows with one key, which may yet be the same, or a row that one side lacks. */
export type Sink = (a: Row | undefined, b: Row | undefined) => void;

/** One way to pair the rows that are left. */
interface Round {
  /** The columns in which they must be equal. */
  by: readonly number[];
  /** Pairs what it can of rows that are equal in those, and gives the rest. */
  settle(rows: Rows): Rows;
  /** It only serves to name differences better. */
  optional?: true;
}

/** How many rows may be gone through, in all, in search of the one column in which they differ. */
const MOST_SEARCHED = 3_000_000;
const NO_ROWS: Rows = { a: [], b: [] };
const SIDES = ['a', 'b'] as const;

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

function roundsOf(judge: RowJudge, sink: Sink): [Round, ...Round[]] {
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

/** Gives each row of both sides to the sink once, but for those that are found to be the same on the way. */
export async function matchRows(streams: Streams, judge: RowJudge, sink: Sink, room: Room, ordered: boolean) {
  const { layout } = judge;
  const unlessSame: Sink = (a, b) => (a && b && judge.isSame(a, b) ? undefined : sink(a, b));
  const rounds = roundsOf(judge, unlessSame);
  const lone = (side: Side, row: Row): void => (side === 'a' ? sink(row, undefined) : sink(undefined, row));
  const isExact = rounds[0].by === layout.all && !judge.rewrites;
  const isByKey = layout.unique && rounds[0].by === layout.key;
  const piles = [new Pile(room)];
  try {
    const [first] = piles as [Pile];
    await merge(streams, first, {
      ordered,
      bytes: room.bytes,
      cancels: isByKey ? (a, b) => judge.isSame(a, b) : (a, b) => judge.agrees(a, b),
      keyOf: (side, row) => keyOf(layout, rounds[0].by, side, row),
      pair(a, b) {
        if (isByKey) sink(a, b);
        else if (!isExact)
          for (const [side, row] of [['a', a] as const, ['b', b] as const])
            first.add(side, keyOf(layout, rounds[0].by, side, row), row);
      },
      lone,
    });
    let searched = 0;
    for (const [index, { settle }] of rounds.entries()) {
      const pile = piles[index] as Pile;
      const { a, b } = pile.count;
      if (rounds[index + 1]?.optional && rounds[index]?.optional) searched += a + b;
      const next = a > 0 && b > 0 && searched <= MOST_SEARCHED ? rounds[index + 1] : undefined;
      const rest = new Pile(room);
      piles.push(rest);
      await pile.drain((group: Group) => {
        if (index === 0 && isExact && group.a.length === group.b.length) return;
        const rows = { a: group.a.map(unpackRow), b: group.b.map(unpackRow) };
        const left = rows.a.length > 0 && rows.b.length > 0 ? settle(rows) : rows;
        for (const side of SIDES)
          for (const row of left[side]) next ? rest.add(side, keyOf(layout, next.by, side, row), row) : lone(side, row);
      });
      if (!next) break;
    }
  } finally {
    for (const pile of piles) pile.close();
  }
}
