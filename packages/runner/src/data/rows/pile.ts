import { setImmediate } from 'node:timers/promises';
import { SIDES, type Side } from '#core';
import type { RowKey } from '#core/rows';
import { Spill } from '#store';

/** Packed rows that have one key. */
export type Group = Record<Side, string[]>;

export interface Room {
  /** The folder for what does not fit. */
  spill: string;
  /** About how many bytes of rows one step may hold in memory. */
  bytes: number;
  /** Told how many more rows have been taken up again. */
  progress(rows: number): void;
}

interface Partition {
  weight: number;
  /** Its rows' key, until it has two. */
  key: string | undefined;
}

const PARTITIONS = 256;
const WEIGHT_OF_A_LINE = 64;

/** FNV-1a from a seed, with the last step of MurmurHash3. */
function hashOf(text: string, seed: number): number {
  let hash = 0x811c9dc5 ^ Math.imul(seed, 0x9e3779b1);
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return (hash ^ (hash >>> 13)) >>> 0;
}

function partsOf(line: string): [key: string, row: string] {
  const tab = line.indexOf('\t');
  const key = line.slice(0, tab);
  return [key, line.slice(tab + 1) || key];
}

/** Rows of both sides, set aside to be met again by key. It takes any number of them in bounded memory. */
export class Pile {
  readonly count = { a: 0, b: 0 };
  private readonly spill: Spill;
  private readonly partitions: Partition[] = [];

  constructor(
    private readonly room: Room,
    private readonly depth = 0,
  ) {
    this.spill = new Spill(room.spill);
  }

  /** Takes a packed row. One that is its own key is kept once. */
  add(side: Side, key: RowKey, row: string): void {
    const text = `${key}`;
    const line = `${text}\t${row === text ? '' : row}`;
    const index = hashOf(text, this.depth) % PARTITIONS;
    this.partitions[index] ??= { weight: 0, key: text };
    const partition = this.partitions[index];
    partition.weight += line.length + WEIGHT_OF_A_LINE;
    if (partition.key !== text) partition.key = undefined;
    this.spill.add(index * 2 + (side === 'a' ? 0 : 1), line);
    this.count[side]++;
  }

  /** Gives each key's rows, once. A key with more than fit in memory comes in parts, with as many of each side as can be. */
  async drain(meet: (group: Group) => void): Promise<void> {
    for (const [index, partition] of this.partitions.entries()) {
      if (!partition) continue;
      const lines = { a: this.spill.lines(index * 2), b: this.spill.lines(index * 2 + 1) };
      if (partition.weight <= this.room.bytes) this.inMemory(lines, meet);
      else if (partition.key === undefined) await this.split(lines, meet);
      else this.inParts(lines, meet);
      // Signals and progress get their turn.
      if (partition.weight > 1e5) await setImmediate();
    }
    this.close();
  }

  close(): void {
    this.spill.close();
  }

  private inMemory(lines: Record<Side, Iterable<string>>, meet: (group: Group) => void): void {
    const groups = new Map<string, Group>();
    for (const side of SIDES)
      for (const line of lines[side]) {
        const [key, row] = partsOf(line);
        const group = groups.get(key);
        if (!group) groups.set(key, side === 'a' ? { a: [row], b: [] } : { a: [], b: [row] });
        else if (group[side].length === 0) group[side] = [row];
        else group[side].push(row);
      }
    for (const group of groups.values()) meet(group);
    this.room.progress(groups.size);
  }

  private async split(lines: Record<Side, Iterable<string>>, meet: (group: Group) => void): Promise<void> {
    const finer = new Pile(this.room, this.depth + 1);
    try {
      for (const side of SIDES) for (const line of lines[side]) finer.add(side, ...partsOf(line));
      await finer.drain(meet);
    } finally {
      finer.close();
    }
  }

  private inParts(lines: Record<Side, Iterator<string>>, meet: (group: Group) => void): void {
    for (let more = true; more; ) {
      const group: Group = { a: [], b: [] };
      for (let weight = 0; more && weight <= this.room.bytes; ) {
        more = false;
        for (const side of SIDES) {
          const { done, value: line } = lines[side].next();
          if (done) continue;
          group[side].push(partsOf(line)[1]);
          weight += line.length + WEIGHT_OF_A_LINE;
          more = true;
        }
      }
      meet(group);
      this.room.progress(Math.max(group.a.length, group.b.length));
    }
  }
}
