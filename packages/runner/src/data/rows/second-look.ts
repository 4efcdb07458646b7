import { type Cell, plural, type Row, SIDES, type Side, textOf } from '#core';
import {
  type Gathering,
  keyOf,
  type Layout,
  type RowJudge,
  type RowKey,
  RowTally,
  valueAt,
  weightOf,
} from '#core/rows';
import type { Database, Snapshot } from '#targets';
import { matchRows } from './match.js';
import type { Room } from './pile.js';
import { rowsOf, type Source } from './streams.js';

export type Sides = Record<Side, { database: Database; snapshot: Snapshot }>;

/** What stands once the rows that differed have been read again. */
export interface Confirmed {
  gatherings: Gathering[];
  /** How many rows agree now. */
  settled: number;
  unverified?: string;
}

interface Suspect {
  rows: Partial<Record<Side, Row>>;
  keys: RowKey[];
}

type Wanted = Map<RowKey, Row | undefined>;

const MOST_OF_A_KIND = 5000;
const MOST_BYTES = 8 * 2 ** 20;
const KEYS_OF_A_QUERY = 1000;

/** A cell of a key, where a query is sure to find the row by it. A row that it missed would seem to be gone. */
function soughtCell(layout: Layout, side: Side, row: Row, index: number): Cell | undefined {
  const { a, b, transformed, literal } = layout.columns[index] ?? {};
  const value = valueAt(layout, side, row, index);
  if (transformed || !literal || a?.type.family !== b?.type.family) return undefined;
  if (a?.type.family === 'integer') {
    const digits = typeof value === 'object' ? /^-?\d+$/.exec(textOf(value) ?? '')?.[0] : undefined;
    return digits ? BigInt(digits) : Number.isSafeInteger(value) ? value : undefined;
  }
  const isText = a?.type.family === 'text' || (a?.type.family === 'uuid' && !a.type.loose && !b?.type.loose);
  return isText && typeof value === 'string' && !/[\0\ufffd]/.test(value) ? value : undefined;
}

/** Holds rows that differ between live databases, so many of each kind, and reads them again from new snapshots. */
export class SecondLook {
  private readonly suspects: Suspect[] = [];
  private readonly held = new Map<string, number>();
  private weight = 0;
  /** How many rows each side gave when it was last read. */
  private readonly read = { a: 0, b: 0 };

  constructor(
    private readonly judge: RowJudge,
    private readonly sides: Sides,
    private readonly sources: Record<Side, Source>,
    private readonly room: Room,
  ) {}

  get isNeeded(): boolean {
    return this.suspects.length > 0;
  }

  hold(a: Row | undefined, b: Row | undefined, counted: readonly Gathering[]): void {
    const most = this.weight < MOST_BYTES ? MOST_OF_A_KIND : 1;
    if (!counted.some(({ count }) => count <= most) || this.weight > 2 * MOST_BYTES) return;
    for (const { id } of counted) this.held.set(id, (this.held.get(id) ?? 0) + 1);
    this.weight += weightOf(a) + weightOf(b);
    this.suspects.push({ rows: { a, b }, keys: this.keysOf(a, b) });
  }

  private keyOf(side: Side, row: Row): RowKey {
    const { layout } = this.judge;
    return keyOf(layout, layout.key ?? layout.all, side, row);
  }

  private keysOf(a: Row | undefined, b: Row | undefined): RowKey[] {
    return [...(a ? [this.keyOf('a', a)] : []), ...(b ? [this.keyOf('b', b)] : [])];
  }

  /** What a suspect shares with each row that could have been paired in its place. All those are read again with it. */
  private kinOf(side: Side, row: Row): RowKey {
    const { layout, ruled } = this.judge;
    return keyOf(layout, layout.key ?? layout.all.filter((index) => !ruled.includes(index)), side, row);
  }

  /** The rows to read again, each with the cells to ask for where it has such. */
  private wanted(): Wanted {
    const { layout } = this.judge;
    const wanted: Wanted = new Map();
    for (const { rows } of this.suspects)
      for (const side of SIDES) {
        const row = rows[side];
        if (!row) continue;
        const cells = layout.key?.map((index) => soughtCell(layout, side, row, index));
        wanted.set(this.kinOf(side, row), cells?.every((cell) => cell !== undefined) ? cells : undefined);
      }
    return wanted;
  }

  /** The wanted rows as they are now: asked for by key, or else picked from the whole table. */
  private async *rowsNow(side: Side, wanted: Wanted, byKey: boolean): AsyncGenerator<Row[]> {
    const { database, snapshot: old } = this.sides[side];
    const { layout } = this.judge;
    const columns = layout.key?.map((index) => layout.columns[index]?.[side]?.name as string) ?? [];
    const [entries, size] = [[...wanted], byKey ? KEYS_OF_A_QUERY : wanted.size];
    this.read[side] = 0;
    const count = (_: number, kept: number): number => (this.read[side] += kept);
    const snapshot = old.live ? await database.snapshot() : old;
    try {
      for (let from = 0; from < entries.length; from += size) {
        // A collation may give a row for two queries, and it must count once.
        const part = new Map(entries.slice(from, from + size));
        const having = byKey ? { columns, values: [...part.values()] as Row[] } : undefined;
        for await (const rows of rowsOf(snapshot, this.sources[side], { having }, count))
          yield rows.filter((row) => part.has(this.kinOf(side, row)));
      }
    } finally {
      if (snapshot !== old) await snapshot.close();
    }
  }

  /** Compares the suspects anew. Those whose row on A has changed meanwhile, and that still differ, prove nothing. */
  private async compare(wanted: Wanted, byKey: boolean) {
    const { judge, suspects } = this;
    const { layout } = judge;
    const whole = (row: Row): RowKey => keyOf(layout, layout.all, 'a', row);
    const before = new Map(suspects.flatMap(({ rows: { a } }) => (a ? [[whole(a), this.keyOf('a', a)]] : [])));
    const gone = new Map(before);
    const ours = this.rowsNow('a', wanted, byKey);
    async function* noted(): AsyncGenerator<Row[]> {
      for await (const rows of ours) {
        for (const row of rows) gone.delete(whole(row));
        yield rows;
      }
    }
    const [tally, apart] = [new RowTally(judge), new RowTally(judge)];
    const [differing, changing] = [new Set<RowKey>(), new Set<RowKey>()];
    const hadRow = new Set(layout.unique || !layout.key ? before.values() : []);
    const sink = (a: Row | undefined, b: Row | undefined): void => {
      const keys = this.keysOf(a, b);
      const hasChanged = a ? !before.has(whole(a)) : hadRow.has(keys[0] as RowKey);
      if ((hasChanged ? apart : tally).add(a, b).length === 0) return;
      for (const key of keys) differing.add(key);
      if (hasChanged) changing.add(keys[0] as RowKey);
    };
    await matchRows({ a: noted(), b: this.rowsNow('b', wanted, byKey) }, judge, sink, this.room);
    // With no key, a row that changed cannot be found again, so it was never seen to agree.
    const lost = layout.key ? [] : [...gone.values()];
    if (!layout.key && this.read.b > this.read.a)
      for (const { rows, keys } of suspects) if (!rows.a && !differing.has(keys[0] as RowKey)) lost.push(...keys);
    for (const key of lost) for (const keys of [differing, changing]) keys.add(key);
    const settled = suspects.filter(({ keys }) => !keys.some((key) => differing.has(key))).length;
    return { now: tally.gatherings, changing: changing.size, settled };
  }

  async confirm(first: ReadonlyMap<string, Gathering>): Promise<Confirmed> {
    const wanted = this.wanted();
    const byKey = ![...wanted.values()].includes(undefined);
    // One side may refuse the other's key, as a number beyond its column's range.
    const { now, changing, settled } = await this.compare(wanted, byKey).catch((error) =>
      byKey ? this.compare(wanted, false) : Promise.reject(error),
    );
    const sampled = [...first.values()].filter(({ id, count }) => count > (this.held.get(id) ?? 0));
    const standing = sampled.filter(({ id }) => now.has(id) || !this.held.has(id));
    const gatherings = [...new Map([...now, ...standing.map((it) => [it.id, it] as const)]).values()];
    const advice = 'Compare again when fewer writes are under way';
    if (changing > 0) return { gatherings, settled, unverified: `${plural(changing, 'row')} kept changing. ${advice}` };
    if (standing.length === sampled.length) return { gatherings, settled };
    const unverified = `more rows differed than can be read again, and those that were agree now. ${advice}`;
    return { gatherings, settled, unverified };
  }
}
