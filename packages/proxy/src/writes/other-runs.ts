import { setTimeout as sleep } from 'node:timers/promises';
import type { Difference } from '#core';
import { reachOf } from './reach.js';

/** An endpoint at which another run of the proxy took writes. */
export interface ForeignWrite {
  endpoint: string;
  /** Whether B went without some of them. */
  missed: boolean;
}

/** How replicas, and one run and the next, learn of each other's writes. */
export interface WriteBoard {
  post(endpoint: string, missed: boolean): void;
  /** The other runs, with whether each is still running. */
  read(): Promise<{ running: boolean; writes: ForeignWrite[] }[]>;
}

/** A running replica's write is on the board within this time. */
const POSTED_MS = 1000;

/** Knows what the writes that passed through other runs of the proxy may have changed. */
export class OtherRuns {
  private runs: Awaited<ReturnType<WriteBoard['read']>> = [];
  private looking: Promise<void> | undefined;
  private next: Promise<void> | undefined;
  private lastRead = 0;

  constructor(private readonly board: WriteBoard | undefined) {}

  private async read(): Promise<void> {
    this.runs = (await this.board?.read().catch(() => undefined)) ?? this.runs;
  }

  /** Learns of every write up to now. Those who ask together share one look. */
  async catchUp(): Promise<void> {
    if (Date.now() - this.lastRead > POSTED_MS) {
      this.lastRead = Date.now();
      this.looking = this.read();
    }
    await this.looking;
    if (!this.runs.some(({ running }) => running)) return;
    await sleep(POSTED_MS);
    this.next ??= sleep(POSTED_MS / 4).then(() => {
      this.next = undefined;
      return this.read();
    });
    await this.next;
  }

  /** A test of whether a difference about data may come from one. `own` says that the request names something of B's. */
  reach(endpoint: string, read: boolean, own: boolean): (difference: Difference) => boolean {
    const writes = this.runs.flatMap(({ running, writes }) => writes.map((write) => ({ ...write, running })));
    return reachOf(writes, endpoint, read, own);
  }
}
