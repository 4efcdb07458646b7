import { setTimeout as sleep } from 'node:timers/promises';
import type { LimitFunction } from 'p-limit';
import { type HttpRequest, MOST_SAMPLES } from '#core';
import type { Instance } from '#targets';
import { doubtAbout, type Trail } from './trail.js';

/** Long enough for a clock that shows whole seconds to have moved. */
const A_MOMENT = 1100;

export async function aMomentAfter(time: number): Promise<void> {
  await sleep(Math.max(0, time + A_MOMENT - Date.now()));
}

export interface Read {
  trail: Trail;
  /** The flow or the client that it belongs to. */
  owner: unknown;
  /** Whether it was sent with a cookie or a made value. */
  inSession(): boolean;
  /** How many samples it needs even if they all agree. */
  least: number;
  /** Its session or a token in it may be used up, so that another status says nothing about it. */
  overtaken?: boolean;
  /** Later cases use what it handed out, which asking again might replace. */
  stateful?: boolean;
}

export interface RepeatOptions {
  /** Whether the samples so far came from instances of their own. */
  restarted: boolean;
  /** How many reads are to come. The run's one wait is spent where it covers the most. Default: there is no wait. */
  expected?: number;
  /** There is no wait of any kind. */
  hurried?: boolean;
  progress?(): void;
}

/** Asks A for reads again, on the instance that they were sent to and with the cookies that they had. */
export class Repeater {
  private pending: Read[] = [];
  private waited: boolean;
  private waitedForCounters: boolean;
  private unseen: number;

  constructor(
    private readonly limit: LimitFunction,
    private readonly options: RepeatOptions,
  ) {
    this.unseen = options.expected ?? 0;
    this.waitedForCounters = options.hurried ?? false;
    this.waited = this.unseen === 0 || this.waitedForCounters;
  }

  add(read: Read): void {
    if (read.stateful) for (const earlier of this.pending) if (earlier.owner === read.owner) earlier.overtaken = true;
    this.pending.push(read);
    this.unseen--;
  }

  private async ask({ trail, inSession, overtaken }: Read, instance: Instance): Promise<boolean> {
    const { samples, sent } = trail;
    const first = samples[0]?.observation;
    const observation = await instance.call(sent as HttpRequest, { effects: { write: false, recorded: first } });
    const refused = observation.kind === 'answer' && first?.kind === 'answer' && observation.status !== first.status;
    if (refused && (overtaken || observation.status === 429)) return false;
    samples.push({ observation, origins: instance.origins });
    trail.overtaken ||= overtaken && inSession();
    return true;
  }

  /** Samples a read until its noise is clear. Says whether only time could tell more. */
  private async sample(read: Read, instance: Instance): Promise<boolean> {
    const { samples } = read.trail;
    for (;;) {
      const doubt = samples.length < read.least ? 'samples' : doubtAbout(read.trail, this.options.restarted);
      if (doubt !== 'samples' || samples.length >= MOST_SAMPLES || !(await this.ask(read, instance)))
        return doubt === 'time';
    }
  }

  /** Repeats the reads so far. Before a barrier, those that later cases depend on are left as they are. */
  async flush(instance: Instance, beforeBarrier: boolean): Promise<void> {
    const reads = this.pending.filter(({ stateful }) => !(stateful && beforeBarrier));
    this.pending = [];
    if (reads.length === 0) return;
    if (!this.waited && reads.length >= this.unseen) {
      this.waited = true;
      const answered = ({ trail }: Read): number => {
        const observation = trail.samples.at(-1)?.observation;
        return observation?.kind === 'answer' ? observation.time + observation.took : 0;
      };
      await aMomentAfter(reads.reduce((latest, read) => Math.max(latest, answered(read)), 0));
    }
    const slow: Read[] = [];
    // What a stateful read hands out anew may spoil the others' tokens, so those go first.
    for (const batch of [reads.filter(({ stateful }) => !stateful), reads.filter(({ stateful }) => stateful)]) {
      await this.limit.map(batch, async (read) => {
        if (await this.sample(read, instance)) slow.push(read);
        this.options.progress?.();
      });
    }
    if (this.waitedForCounters || slow.length === 0) return;
    this.waitedForCounters = true;
    await aMomentAfter(Date.now());
    await this.limit.map(slow, (read) => this.ask(read, instance));
  }
}
