import pLimit, { type LimitFunction } from 'p-limit';
import {
  entryOf,
  FEWEST_TELLING,
  type Flow,
  type Golden,
  type HttpRequest,
  inheritableOrigin,
  mayHoldDuration,
  measuresTime,
  rebuffOf,
  type Secrets,
  setsCookies,
  shareNoise,
} from '#core';
import { type Instance, openOrExplain, type Target } from '#targets';
import { conceal } from './conceal.js';
import { withKnownIdentities } from './identify.js';
import { impatient } from './impatient.js';
import { unlessSessionLapsed } from './lapsed-session.js';
import { pass, sendsWrites } from './pass.js';
import { NOT_SELECTED, type Played, type PlayOptions, play } from './play.js';
import { progressOf } from './progress.js';
import { aMomentAfter, type Read, Repeater } from './repeater.js';
import { sampleByPasses } from './sample-by-passes.js';
import type { Setup } from './setup.js';
import { type Learning, Track } from './track.js';
import type { Trail } from './trail.js';

export interface Playable {
  flow: Flow;
  /** Values for the secret placeholders that it already has. */
  secrets?: Secrets;
  /** Whether each case is to be judged. Default: all. */
  selected?: readonly boolean[];
}

export interface Observed {
  golden: Golden;
  secrets: Secrets;
}

/** GraphQL turns a request away under the status of a success. What that changes is no noise. */
function unlessRebuffedOnce(learning: Learning, { setup }: Track, trail: Trail | undefined): Learning {
  const { step, views } = learning;
  if (step.noise.length === 0 || trail?.overtaken) return learning;
  const { name } = setup.endpoints.of(step.request);
  const isSteady = views.every(({ answer }) => rebuffOf(answer, name) === rebuffOf(step.observation, name));
  return isSteady ? learning : { step: { ...step, noise: [{ at: 'status', unstable: true }] }, views: [] };
}

/** The goldens of flows whose samples are all in. What one case shows of an endpoint's noise helps the others. */
export function conclude(tracks: readonly Track[], a: Target): Observed[] {
  if (tracks[0]?.concealed === false) conceal(tracks, tracks[0].setup, Object.keys(a.secrets).length > 0);
  const learned = tracks.map((track) =>
    track.learn().map((it, index) => unlessRebuffedOnce(it, track, track.trails[index])),
  );
  shareNoise(learned.flat().flatMap(({ step, views }) => (views.length > 0 ? [{ views, noise: step.noise }] : [])));
  return tracks.map((track, at) => ({
    golden: {
      ...track.golden(learned[at]?.map(({ step }) => unlessSessionLapsed(step)) ?? []),
      origin: inheritableOrigin(a.config.url),
      watched: a.watched,
    },
    secrets: track.script.secrets,
  }));
}

const readOf = (track: Track, index: number): Pick<Read, 'trail' | 'owner' | 'inSession'> => ({
  trail: track.trails[index] as Trail,
  owner: track,
  inSession: () => track.isInSession(index),
});

/** Plays flows on A, and asks again to learn how it differs from itself. */
export class Observer {
  private readonly a: Target;
  private readonly tracks: Track[];
  private readonly limit: LimitFunction;
  private firstWrite: number | undefined;

  constructor(
    a: Target,
    playables: readonly Playable[],
    private readonly setup: Setup,
    heldBack: string | undefined,
  ) {
    this.a = impatient(a, setup.endpoints);
    this.limit = pLimit(setup.concurrency);
    this.tracks = playables.map(({ flow: { secrets: marked = {}, ...flow }, secrets = marked, selected }) => {
      const writes = flow.cases.map(({ request }) => !setup.endpoints.of(request).read);
      const last = selected?.lastIndexOf(true) ?? Infinity;
      const withheld = (index: number): string | undefined =>
        index > last ? NOT_SELECTED : writes[index] ? heldBack : undefined;
      const script = {
        flow: withKnownIdentities(flow, secrets, setup.vault),
        secrets,
        writes,
        withheld,
        priority: setup.priority,
      };
      return new Track(script, setup, a.restartable && !a.stateful, a.secrets, a.stateful && !a.restartable);
    });
  }

  private count(keep: (write: boolean) => boolean): number {
    return this.tracks.reduce((sum, { script }) => sum + script.writes.filter(keep).length, 0);
  }

  /** Asking again for such a read would take one more from A, and make which one it gives look like noise. */
  private takes(sent: HttpRequest | undefined): boolean {
    return sent !== undefined && this.setup.endpoints.takes(sent);
  }

  /**
   * A read that hands out a token may replace it each time that it is asked. So it is asked again at once, and the
   * flow goes on with the later answer.
   */
  private async askTwice(trail: Trail, played: Played, instance: Instance): Promise<Played> {
    const { observation: first, sent } = played;
    if (!sent || first.kind !== 'answer' || this.takes(sent)) return played;
    const second = await instance.call(sent, { effects: { write: false, recorded: first, first: true } });
    if (second.kind !== 'answer' || second.status !== first.status || setsCookies(second) !== setsCookies(first))
      return played;
    trail.samples.push({ observation: first, origins: instance.origins });
    return { observation: second, sent };
  }

  private hooks(track: Track, instance: Instance, repeater: Repeater | undefined, progress: () => void): PlayOptions {
    const { writes, flow } = track.script;
    const inPlace = !this.a.restartable;
    const lastWrite = sendsWrites(track.script) ? writes.lastIndexOf(true) : -1;
    return {
      instance,
      limit: this.limit,
      beforeBarrier: async (index) => {
        if (index <= lastWrite) await repeater?.flush(instance, true);
        if (writes[index] && inPlace) this.firstWrite ??= Date.now();
      },
      amend: async (index, played) =>
        inPlace && index < lastWrite ? this.askTwice(track.trails[index] as Trail, played, instance) : played,
      played: (index, { observation, sent }) => {
        const trail = track.trails[index] as Trail;
        trail.samples[inPlace ? 'unshift' : 'push']({ observation, origins: instance.origins });
        Object.assign(trail, { sent, writtenSince: this.firstWrite });
        const stateful = setsCookies(observation) || flow.cases[index]?.makes !== undefined;
        if (!writes[index] && observation.kind === 'answer' && !this.takes(sent))
          repeater?.add({
            ...readOf(track, index),
            least: mayHoldDuration(observation) ? FEWEST_TELLING : inPlace ? trail.samples.length + 1 : 2,
            stateful,
            overtaken: stateful || track.isInSession(index),
          });
        progress();
      },
    };
  }

  private async playAll(doing: string, repeater: Repeater | undefined, first: boolean): Promise<void> {
    const progress = progressOf(
      this.setup.report,
      doing,
      this.count(() => true),
    );
    await pass({ ...this.a, open: () => openOrExplain(this.a) }, this.tracks, async (tracks, instance) => {
      await Promise.all(
        tracks.map(async (track) => {
          const played = await play(track.script, this.hooks(track, instance, repeater, progress));
          if (first) track.settle(played);
        }),
      );
      await repeater?.flush(instance, false);
    });
  }

  async observe(): Promise<Observed[]> {
    const { hurried } = this.setup;
    const reads = this.count((write) => !write);
    const again = progressOf(this.setup.report, 'asking A again', reads);
    if (this.a.stateful) {
      await this.playAll('asking A', undefined, true);
      if (!hurried) await aMomentAfter(Date.now());
      await sampleByPasses(this.a, new Map(this.tracks.map((it) => [it, new Set(it.trails.keys())])), 2, this.limit);
    } else if (this.a.restartable) {
      await this.playAll('asking A', undefined, true);
      if (!hurried) await aMomentAfter(Date.now());
      await this.playAll('asking a fresh A', new Repeater(this.limit, { restarted: true, hurried }), false);
    } else
      await this.playAll(
        'asking A',
        new Repeater(this.limit, { restarted: false, expected: reads, progress: again, hurried }),
        true,
      );
    return conclude(this.tracks, this.a);
  }

  /** Whether a read can be asked again now that the run is over, and meet the state that it met before. */
  private isRepeatable(track: Track, index: number): boolean {
    const { sent } = track.trails[index] as Trail;
    const { writes } = track.script;
    if (!sent || writes[index] || this.takes(sent) || sendsWrites(track.script)) return false;
    if (this.a.stateful) return this.a.restartable;
    if (!this.a.restartable) return this.firstWrite === undefined;
    return !track.isInSession(index);
  }

  /**
   * Takes more samples of reads on which B differed, since two samples of a value that flips often agree.
   * Gives the goldens anew, or undefined if none of the reads could be asked.
   */
  async askAgain(
    suspects: readonly [flow: number, index: number][],
    before: readonly Observed[],
  ): Promise<Observed[] | undefined> {
    const repeater = new Repeater(this.limit, { restarted: this.a.restartable });
    const reads = suspects
      .map(([flow, index]) => ({ track: this.tracks[flow] as Track, index }))
      .filter(({ track, index }) => this.isRepeatable(track, index));
    if (reads.length === 0) return undefined;
    if (this.a.stateful) {
      const wanted = new Map<Track, Set<number>>();
      for (const { track, index } of reads) entryOf(wanted, track, () => new Set<number>()).add(index);
      await sampleByPasses(this.a, wanted, FEWEST_TELLING + 2, this.limit);
      return conclude(this.tracks, this.a);
    }
    for (const { track, index } of reads)
      repeater.add({ ...readOf(track, index), least: FEWEST_TELLING + 2, overtaken: true });
    const instance = await openOrExplain(this.a);
    await repeater.flush(instance, false).finally(() => instance.close());
    const after = conclude(this.tracks, this.a);
    if (!this.a.restartable) return after;
    // On a fresh instance a counter starts alike each time, so that asking again must not make it noise.
    for (const [flow, { golden }] of after.entries()) {
      for (const [index, step] of golden.cases.entries()) {
        const noise = before[flow]?.golden.cases[index]?.noise ?? [];
        const bounded = step.noise.filter(
          (rule) =>
            'oneOf' in rule || 'flips' in rule || 'unordered' in rule || ('varies' in rule && measuresTime(rule)),
        );
        step.noise = [...noise, ...bounded.filter(({ at }) => !noise.some((rule) => rule.at === at))];
      }
    }
    return after;
  }
}
