import { setTimeout as sleep } from 'node:timers/promises';

/** How long an exchange waits for other clients' before it goes ahead of them. */
const PATIENCE_MS = 2000;

/** Reads wait for the write before them, and a write waits for all before it. */
class Queue {
  private write: Promise<void> | undefined;
  private reads = new Set<Promise<void>>();

  get idle(): boolean {
    return !this.write && this.reads.size === 0;
  }

  /** Adds an exchange, and gives those that it comes after. */
  join(done: Promise<void>, write: boolean): Promise<void>[] {
    const earlier = [...(this.write ? [this.write] : []), ...(write ? this.reads : [])];
    if (write) {
      this.write = done;
      this.reads = new Set();
    } else this.reads.add(done);
    return earlier;
  }

  leave(done: Promise<void>): void {
    if (this.write === done) this.write = undefined;
    this.reads.delete(done);
  }
}

export interface Turn {
  /** Resolves when the exchange may go to B: to false if it goes ahead of another client's that A saw first. */
  ready: Promise<boolean> | undefined;
  finish(): void;
}

/** Gives B the exchanges in the order in which A finished them: always within a client, and across clients unless B lags. */
export class Turns {
  private readonly everyone = new Queue();
  private readonly clients = new Map<string, Queue>();

  take(client: string, write: boolean): Turn {
    let resolve = (): void => {};
    const done = new Promise<void>((it) => {
      resolve = it;
    });
    const own = this.clients.get(client) ?? new Queue();
    this.clients.set(client, own);
    const [mine, others] = [own.join(done, write), this.everyone.join(done, write)];

    async function wait(): Promise<boolean> {
      const stop = new AbortController();
      let inOrder = false;
      const all = Promise.all(others).then(() => {
        inOrder = true;
      });
      await Promise.all([
        ...mine,
        Promise.race([all, sleep(PATIENCE_MS, undefined, { signal: stop.signal, ref: false }).catch(() => {})]),
      ]);
      stop.abort();
      return inOrder;
    }

    const finish = (): void => {
      resolve();
      own.leave(done);
      this.everyone.leave(done);
      if (own.idle && this.clients.get(client) === own) this.clients.delete(client);
    };
    return { ready: mine.length + others.length > 0 ? wait() : undefined, finish };
  }
}
