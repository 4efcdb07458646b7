import { type Row, SIDES, type Side } from '#core';
import { keyOf, packRow, type RowJudge, type RowKey, unpackRow } from '#core/rows';
import { merge, type Streams } from './merge.js';
import { type Group, Pile, type Room } from './pile.js';
import { type Round, roundsOf, type Sink } from './rounds.js';

/** How many rows may be gone through, in all, in search of the one column in which they differ. */
const MOST_SEARCHED = 3_000_000;

const loneIn = (sink: Sink) => (side: Side, row: Row) => (side === 'a' ? sink(row, undefined) : sink(undefined, row));

/** Pairs what it can while the rows stream in, and leaves the rest in the pile, by the columns of the first round. */
function stream(streams: Streams, judge: RowJudge, sink: Sink, { by }: Round, pile: Pile, bytes: number) {
  const { layout } = judge;
  const isWhole = by === layout.all;
  const isUnique = layout.unique && by === layout.key;
  const keyOfRow = (side: Side, row: Row): RowKey => keyOf(layout, by, side, row);
  const setAside = (side: Side, key: RowKey, row: Row): void =>
    pile.add(side, key, isWhole && `${key}`.startsWith('[') ? `${key}` : packRow(layout, side, row));
  return merge(streams, {
    bytes,
    cancels: isUnique ? (a, b) => judge.isSame(a, b) : (a, b) => judge.agrees(a, b),
    keyOf: keyOfRow,
    pair(a, b) {
      if (isWhole) return;
      if (isUnique) return sink(a, b);
      // Another row with this key may suit either better.
      setAside('a', keyOfRow('a', a), a);
      setAside('b', keyOfRow('b', b), b);
    },
    setAside,
    aside: pile.count,
    lone: loneIn(sink),
  });
}

/** Gives each row of both sides to the sink once, but for those that are found to be the same on the way. */
export async function matchRows(streams: Streams, judge: RowJudge, sink: Sink, room: Room): Promise<void> {
  const { layout, rewrites } = judge;
  const rounds = roundsOf(judge, sink);
  const lone = loneIn(sink);
  const isSettled = ({ a, b }: Group): boolean =>
    !rewrites && a.length === b.length && a.every((line, index) => line === b[index]);
  let [pile, rest] = [new Pile(room), new Pile(room)];
  try {
    await stream(streams, judge, sink, rounds[0], pile, room.bytes);
    let searched = 0;
    for (const [index, { settle, optional }] of rounds.entries()) {
      const { a, b } = pile.count;
      if (optional) searched += a + b;
      const next = a > 0 && b > 0 && searched <= MOST_SEARCHED ? rounds[index + 1] : undefined;
      await pile.drain((group) => {
        if (isSettled(group)) return;
        const rows = { a: group.a.map(unpackRow), b: group.b.map(unpackRow) };
        const left = rows.a.length > 0 && rows.b.length > 0 ? settle(rows) : rows;
        for (const side of SIDES)
          for (const [at, row] of left[side].entries()) {
            if (!next) lone(side, row);
            else {
              const line = left === rows ? (group[side][at] as string) : packRow(layout, side, row);
              rest.add(side, keyOf(layout, next.by, side, row), line);
            }
          }
      });
      if (!next) break;
      [pile, rest] = [rest, new Pile(room)];
    }
  } finally {
    pile.close();
    rest.close();
  }
}
