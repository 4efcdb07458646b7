import { type Row, SIDES, type Side } from '#core';
import { type RowKey, weightOf } from '#core/rows';

export interface Streams extends Record<Side, AsyncIterable<Row[]>> {
  /** Whether they were asked for the order of their keys. It only says which to read on from. */
  ordered?: boolean;
}

export interface Merging {
  /** How many bytes of rows may wait in memory for their partners. */
  bytes: number;
  /** Whether two rows are known to be the same, whatever their keys. */
  cancels(a: Row, b: Row): boolean;
  keyOf(side: Side, row: Row): RowKey;
  pair(a: Row, b: Row): void;
  /** For a row whose partner did not come near. */
  setAside(side: Side, key: RowKey, row: Row): void;
  /** How many rows of each side have been set aside. */
  aside: Readonly<Record<Side, number>>;
  /** For a row that can have no partner, since the other side has no row left. */
  lone(side: Side, row: Row): void;
}

/** Reads one batch ahead, so that the store works while its last one is compared. */
class Reader {
  rows: Row[] = [];
  index = 0;
  done = false;
  private readonly batches: AsyncIterator<Row[]>;
  private coming: Promise<IteratorResult<Row[]>>;

  constructor(stream: AsyncIterable<Row[]>) {
    this.batches = stream[Symbol.asyncIterator]();
    this.coming = this.ask();
  }

  private ask(): Promise<IteratorResult<Row[]>> {
    const coming = this.batches.next();
    // It is awaited later, and must not count as unhandled until then.
    coming.catch(() => {});
    return coming;
  }

  async fill(): Promise<void> {
    while (!this.done && this.index === this.rows.length) {
      const { done = false, value } = await this.coming;
      [this.done, this.rows, this.index] = [done, done ? [] : value, 0];
      if (!done) this.coming = this.ask();
    }
  }

  async close(): Promise<void> {
    if (!this.done) await this.batches.return?.();
  }
}

/** Rows whose partners may come soon. When it is full they are set aside, and if few had met, so are all later ones. */
class Waiting {
  private readonly rows = { a: new Map<RowKey, Row>(), b: new Map<RowKey, Row>() };
  private weight = 0;
  private met = 0;
  private open = true;

  constructor(private readonly how: Merging) {}

  take(side: Side, key: RowKey): Row | undefined {
    const row = this.open ? this.rows[side].get(key) : undefined;
    if (!row) return undefined;
    this.rows[side].delete(key);
    this.weight -= weightOf(row);
    this.met++;
    return row;
  }

  put(side: Side, key: RowKey, row: Row): void {
    if (!this.open || this.rows[side].has(key)) {
      this.how.setAside(side, key, row);
      return;
    }
    this.rows[side].set(key, row);
    this.weight += weightOf(row);
    if (this.weight > this.how.bytes) this.flush();
  }

  isEmpty(side: Side): boolean {
    return this.rows[side].size + this.how.aside[side] === 0;
  }

  flush(): void {
    this.open = this.met > this.rows.a.size + this.rows.b.size;
    for (const side of SIDES) {
      for (const [key, row] of this.rows[side]) this.how.setAside(side, key, row);
      this.rows[side].clear();
    }
    [this.weight, this.met] = [0, 0];
  }
}

function mergeBatches(a: Reader, b: Reader, waiting: Waiting, how: Merging, ordered = false): void {
  while (a.index < a.rows.length && b.index < b.rows.length) {
    const ours = a.rows[a.index++] as Row;
    const theirs = b.rows[b.index++] as Row;
    if (how.cancels(ours, theirs)) continue;
    const [keyA, keyB] = [how.keyOf('a', ours), how.keyOf('b', theirs)];
    if (keyA === keyB) {
      how.pair(ours, theirs);
      continue;
    }
    // A side that finds its partner waiting is behind, and reads on alone until the two are in step again.
    const [forA, forB] = [waiting.take('b', keyA), waiting.take('a', keyB)];
    const inOrder = ordered && typeof keyA === 'number' && typeof keyB === 'number';
    if (forA) how.pair(ours, forA);
    else if (forB || (inOrder && keyA > keyB)) a.index--;
    else waiting.put('a', keyA, ours);
    if (forB) how.pair(forB, theirs);
    else if (forA || (inOrder && keyA < keyB)) b.index--;
    else waiting.put('b', keyB, theirs);
  }
}

function finishBatch(side: Side, reader: Reader, waiting: Waiting, how: Merging): void {
  const other = side === 'a' ? 'b' : 'a';
  for (; reader.index < reader.rows.length; reader.index++) {
    const row = reader.rows[reader.index] as Row;
    if (waiting.isEmpty(other)) {
      how.lone(side, row);
      continue;
    }
    const key = how.keyOf(side, row);
    const partner = waiting.take(other, key);
    if (!partner) waiting.put(side, key, row);
    else if (side === 'a') how.pair(row, partner);
    else how.pair(partner, row);
  }
}

/**
 * Reads two streams in step, pairs the rows with equal keys that come near each other, and sets all others aside.
 * No row is taken for missing because of where it stands, so an order that is not as asked costs time and nothing else.
 */
export async function merge(streams: Streams, how: Merging): Promise<void> {
  const [a, b] = [new Reader(streams.a), new Reader(streams.b)];
  const waiting = new Waiting(how);
  try {
    while (!a.done || !b.done) {
      await a.fill();
      await b.fill();
      if (b.done) finishBatch('a', a, waiting, how);
      else if (a.done) finishBatch('b', b, waiting, how);
      else mergeBatches(a, b, waiting, how, streams.ordered);
    }
    waiting.flush();
  } finally {
    await Promise.allSettled([a.close(), b.close()]);
  }
}
