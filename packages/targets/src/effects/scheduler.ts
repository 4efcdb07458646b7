import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { HttpRequest } from '#core';
import { recordingOf } from './replies.js';
import { type Made, Visit } from './visit.js';

/** What a side has shown, in any instance, of how it calls. */
export interface Habits {
  /** Whether it has passed a trace id on. */
  traces: boolean;
  /** The endpoints whose last read made a call with no trace id. */
  calling: Set<string>;
  endpointOf(request: HttpRequest): string;
}

const RERUNS_AT_ONCE = 16;
/** A side that goes on calling for longer is not waited for. */
const LONGEST_CHAIN = 20;

/**
 * Runs visits so that a call with no trace id can be put down to one. Reads go together until one of them calls. Those in
 * question are then run again, in halves and at last alone.
 */
export class Scheduler {
  private readonly inTurn = pLimit(1);
  private readonly pending = new Set<Promise<unknown>>();
  /** The visits since the last one that ran alone, or that one. */
  private recent: Visit[] = [];
  private together = false;
  private lastEnd = -Infinity;
  private lastWork = -Infinity;
  private strays: Made[] = [];
  private readonly suspects = new Set<Visit>();

  constructor(
    private readonly send: (visit: Visit) => Promise<void>,
    private readonly settle: number,
    private readonly habits: Habits,
    /** Told of each call that belongs to no case. */
    private readonly lost: (call: Made) => void,
  ) {}

  /** Work that must end before the side counts as settled. */
  track<Result>(work: Promise<Result>): Promise<Result> {
    const done = (): void => {
      this.pending.delete(work);
      this.lastWork = performance.now();
    };
    this.pending.add(work);
    work.then(done, done);
    return work;
  }

  /** Waits until nothing is under way, and the last answer is some time ago. One reply may lead to the next call. */
  async quiet(time = this.settle): Promise<void> {
    for (let round = 0; round < LONGEST_CHAIN; round++) {
      await Promise.allSettled(this.pending);
      const left = Math.max(this.lastEnd + time, this.lastWork + this.settle) - performance.now();
      if (left <= 0 && this.pending.size === 0) return;
      await sleep(Math.max(0, Math.ceil(left)));
    }
  }

  /** Takes a call with no trace id, and gives the visits that may have made it. It is empty before the first. */
  place(call: Made): Visit[] {
    const since = this.recent.some(({ ended }) => ended === Infinity) ? performance.now() : this.lastEnd;
    const visits = this.recent.filter(({ ended }) => ended >= since - this.settle);
    const [only, other] = visits;
    if (other) {
      this.strays.push(call);
      for (const visit of visits) this.suspects.add(visit);
    } else if (only) {
      only.calls.push(call);
      this.habits.calling.add(this.habits.endpointOf(only.request));
    }
    return visits;
  }

  private start(visit: Visit): Promise<void> {
    this.recent.push(visit);
    const end = (): void => {
      this.lastEnd = performance.now();
      visit.ended = this.lastEnd;
    };
    return this.track(this.send(visit).finally(end));
  }

  private async apart(visits: readonly Visit[]): Promise<void> {
    [this.recent, this.together] = [[], false];
    await pLimit(RERUNS_AT_ONCE).map(visits, (visit) => this.start(visit));
    await this.quiet();
  }

  /** Finds those of some reads that call, and gives the calls that they had lacked. */
  private async search(visits: readonly Visit[], strays: readonly Made[]): Promise<Made[]> {
    const [visit, other] = visits as [Visit, Visit?];
    if (other && visits.length <= RERUNS_AT_ONCE && visits.every((it) => this.mayCall(it)))
      return this.divide(visits, strays);
    const recording = recordingOf(strays);
    const reruns = visits.map(
      ({ request, options, recorded, calls }) =>
        new Visit(request, options, [...(recorded ?? (calls.length > 0 ? [recordingOf(calls)] : [])), recording]),
    );
    await this.apart(reruns);
    const untraced = ({ calls }: Visit): Made[] => calls.filter(({ traced }) => !traced);
    const called = this.strays.splice(0).length > 0 || reruns.some((rerun) => untraced(rerun).length > 0);
    if (!called) return [];
    if (other) return this.divide(visits, strays);
    const [rerun] = reruns as [Visit];
    const found = untraced(rerun).slice(untraced(visit).length);
    visit.calls = rerun.calls;
    // Its calls may have got the replies of another case.
    if (visit.recorded) visit.observation = rerun.observation;
    visit.publish?.();
    return found;
  }

  private async divide(visits: readonly Visit[], strays: readonly Made[]): Promise<Made[]> {
    const middle = visits.length >> 1;
    const found: Made[] = [];
    for (const half of [visits.slice(middle), visits.slice(0, middle)])
      found.push(...(await this.search(half, strays)));
    return found;
  }

  /** Lets the reads that went together settle, and finds whose the stray calls are. */
  private async drain(): Promise<void> {
    await this.quiet();
    const [strays, suspects] = [this.strays.splice(0), [...this.suspects]];
    const found = strays.length > 0 ? await this.divide(suspects, strays) : [];
    this.suspects.clear();
    for (const stray of strays) {
      const at = found.findIndex(
        (it) => it.dependency === stray.dependency && it.request.method === stray.request.method,
      );
      if (at < 0) this.lost(stray);
      else found.splice(at, 1);
    }
    // A call that comes later still is no rerun's.
    if (strays.length > 0) this.recent = suspects;
  }

  private mayCall(visit: Visit): boolean {
    const { traces, calling, endpointOf } = this.habits;
    return (calling.size > 0 && calling.has(endpointOf(visit.request))) || (!traces && visit.isKnownToCall);
  }

  private async readAlone(visit: Visit): Promise<void> {
    await this.drain();
    this.habits.calling.delete(this.habits.endpointOf(visit.request));
    await this.apart([visit]);
  }

  /** Sends a read beside others, unless it is likely to make a call that cannot be traced. */
  async read(visit: Visit): Promise<void> {
    const { sending } = await this.inTurn(async () => {
      if (this.strays.length > 0) await this.drain();
      if (this.mayCall(visit)) return { sending: await this.readAlone(visit) };
      if (!this.together) [this.recent, this.together] = [[], true];
      return { sending: this.start(visit) };
    });
    await sending;
  }

  /** Does some work with nothing else under way. `send` sends a visit, and waits until it has settled. */
  alone<Result>(work: (send: (visit: Visit) => Promise<void>) => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      await this.drain();
      return work((visit) => this.apart([visit]));
    });
  }

  /** Gives up on the calls that are still in question. */
  abandon(): void {
    for (const stray of this.strays.splice(0)) this.lost(stray);
  }
}
