import { setTimeout } from 'node:timers/promises';
import { addMasked, type Judgement, nothingMasked, plural, type Row, SIDES, type Side, type TablePair } from '#core';
import { expectedIntake, layoutOf, plainIntake, RowJudge, RowTally, rowDifferences } from '#core/rows';
import { progressOf } from '#player';
import { MANY_VALUES } from '#store';
import type { Snapshot } from '#targets';
import type { RunSetup } from '../../setup.js';
import { matchRows } from './match.js';
import { type Confirmed, SecondLook, type Sides } from './second-look.js';
import { hasRows, rowsOf, type Source, sharedOrder, sourceOf } from './streams.js';

export interface RowsSetup extends RunSetup {
  /** How many milliseconds after the snapshots differing rows are read again from a live database. */
  lag: number;
  /** The folder for rows that do not fit in memory. */
  spill: string;
  /** About how many bytes of rows one step holds in memory. Default: 8 MB. */
  memory?: number;
}

/** When each snapshot was first read. All its tables share one wait. */
const firstRead = new WeakMap<Snapshot, number>();

/** Whether `where` or `filter` has left nothing of a table that has rows. */
async function isEmptied(sides: Sides, sources: Record<Side, Source>, read: number): Promise<boolean> {
  if (read > 0) return true;
  for (const side of SIDES)
    if (sources[side].where !== undefined && (await hasRows(sides[side].snapshot, sources[side].table))) return true;
  return false;
}

/** Compares every row of a table that both sides have. `rows` says how many were read on each. */
export async function compareRows(
  pair: TablePair,
  sides: Sides,
  setup: RowsSetup,
): Promise<{ judgement: Judgement; rows: Record<Side, number> }> {
  const { report, lag, spill, memory = 8 * 2 ** 20 } = setup;
  const taken = firstRead.get(sides.a.snapshot) ?? performance.now();
  firstRead.set(sides.a.snapshot, taken);
  const layout = layoutOf(pair);
  const [rows, kept, masked] = [{ a: 0, b: 0 }, { a: 0, b: 0 }, nothingMasked()];
  if (layout.columns.length === 0)
    return { judgement: { differences: [], unverified: 'none of its columns can be compared', masked }, rows };

  const judge = new RowJudge(layout, setup.rules, setup.vault);
  const sources = {
    a: sourceOf(layout, 'a', expectedIntake(layout, judge.discretion, masked), sides.a.snapshot),
    b: sourceOf(layout, 'b', plainIntake(layout, 'b'), sides.b.snapshot),
  };
  const progress = progressOf(report, `reading the rows of ${pair.name}`);
  const order = sharedOrder(layout, { a: sides.a.database.engine, b: sides.b.database.engine });
  const streamOf = (side: Side) =>
    rowsOf(sides[side].snapshot, sources[side], { orderBy: order?.[side] }, (read, left) => {
      const before = Math.max(rows.a, rows.b);
      rows[side] += read;
      kept[side] += left;
      progress(Math.max(rows.a, rows.b) - before);
    });
  const room = { spill, bytes: memory, progress: progressOf(report, `matching the rows of ${pair.name}`) };
  const tally = new RowTally(judge);
  const look = sides.a.snapshot.live || sides.b.snapshot.live ? new SecondLook(judge, sides, sources, room) : undefined;
  const sink = (a: Row | undefined, b: Row | undefined): void => {
    const counted = tally.add(a, b);
    look?.hold(a, b, counted);
  };
  await matchRows({ a: streamOf('a'), b: streamOf('b'), ordered: order !== undefined }, judge, sink, room);

  // What is read again below is not counted twice.
  const total = { ...masked };
  addMasked(total, judge.masked);
  let found: Confirmed = { gatherings: [...tally.gatherings.values()], settled: 0 };
  if (look?.isNeeded) {
    report({ type: 'progress', doing: `reading again the rows of ${pair.name} that differ`, done: 0 });
    await setTimeout(Math.max(0, taken + lag - performance.now()));
    found = await look.confirm(tally.gatherings);
  }
  if (found.settled > 0) {
    const message = `${plural(found.settled, 'row')} of ${pair.name} differed at first, and agreed when read again`;
    report({ type: 'notice', message });
  }
  if (kept.a === 0 && (await isEmptied(sides, sources, rows.a)))
    found.unverified = 'its "where" or "filter" leaves none of its rows, so nothing is proved';
  const differences = rowDifferences(pair.name, found.gatherings, MANY_VALUES);
  return { judgement: { differences, unverified: found.unverified, masked: total }, rows };
}
