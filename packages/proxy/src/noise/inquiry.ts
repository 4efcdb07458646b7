import { isDeepStrictEqual } from 'node:util';
import {
  type Answer,
  type Difference,
  freshLooking,
  guessing,
  type Lesson,
  learnNoise,
  MOST_SAMPLES,
  type NoiseRule,
  View,
} from '#core';
import { aMomentAfter, UNSTABLE_STATUS } from '#player';
import type { Dossier, Filed } from '../bodies/dossier.js';
import { lyingAt } from '../differences.js';
import type { Asker } from '../judging/asker.js';
import type { Trial } from '../judging/trial.js';
import type { RecentWrites } from '../writes/recent-writes.js';
import { merged, survivesWrites } from './noise-rules.js';

export const NO_ALLOWANCE = 'A could not be asked again to tell noise from divergence';
export const RACE = 'the data changed while it was being compared';
/** With fewer, nothing can be seen to keep changing. */
const FEWEST = 3;
/** A place that flips evenly between two values holds still for this many samples once in 2,048 times. */
export const CONVINCING = 12;
/** How many times a clock or a slow counter is given a moment to move. What has never moved gets one. */
const WAITS = 2;

const GAUGE = /took|elapsed|duration|latency|time|ms$|count|hits|views|seq|age$/i;

/** Whether a difference looks like one that A might show against itself. */
function mayBeNoise({ kind, at, a, b }: Difference): boolean {
  if (kind === 'status' || kind === 'order') return true;
  if (kind !== 'value' && kind !== 'pattern') return false;
  return (
    at.startsWith('header:') ||
    GAUGE.test(at) ||
    [a, b].every((text) => /\{clock\}|\.\d{4}/.test(text) || freshLooking(text).length > 0)
  );
}

/** A lesson is drawn after each sample, and would otherwise parse all earlier ones again. */
const VIEWS = new WeakMap<Answer, View>();

const GUESSES = new WeakMap<View, ReturnType<typeof guessing>>();

/** The guess at clocks too slow to be seen moving, if there are any. With one, a lesson walks even what all samples share. */
function slowClocksIn(first: View): ReturnType<typeof guessing> {
  if (!GUESSES.has(first)) {
    const guess = guessing(first.answer, { once: false, hurried: false, known: () => false });
    GUESSES.set(first, guess && learnNoise([first], { guess }).noise.length > 0 ? guess : undefined);
  }
  return GUESSES.get(first);
}

/** How A's first answer and its later ones differ among themselves. */
export function lessonOf(dossier: Dossier, later: readonly Filed[]): Lesson {
  const views = (['a', ...later] as const).map((paper) => {
    const answer = dossier.clean(paper) as Answer;
    const view = VIEWS.get(answer) ?? new View(answer, dossier.request.url);
    VIEWS.set(answer, view);
    return view;
  });
  const lesson = learnNoise(views, { live: true, guess: slowClocksIn(views[0] as View) });
  // A write may have changed the shape, and hidden the noise inside it from the first sample.
  const since = lesson.written && views.length > FEWEST ? learnNoise(views.slice(1), { live: true }).noise : [];
  return { ...lesson, noise: [...merged(since, lesson.noise)] };
}

/** Asks A again about a read on which B differed, to tell noise and races from a divergence. */
export class Inquiry {
  /** A's answers since its first. */
  private readonly later: Filed[] = [];
  private readonly known: readonly NoiseRule[];
  private lesson: Lesson = { noise: [], written: false };

  constructor(
    private readonly trial: Trial,
    private readonly asker: Asker,
    private readonly writes: RecentWrites,
  ) {
    this.known = trial.noise;
  }

  private async ask(side: 'a' | 'b'): Promise<Filed | undefined> {
    return this.trial.endpoint.inquiries.spend() ? this.asker.again(this.trial, side) : undefined;
  }

  private async learn(): Promise<readonly NoiseRule[]> {
    const { trial } = this;
    const { noise, ...lesson } = await trial.step('lessonOf', this.later);
    // What several writes have moved keeps changing, and is still not noise.
    const busy = this.writes.during(trial.endpoint.group, { from: trial.served.from, to: performance.now() }) > 1;
    const kept = busy ? noise.filter(survivesWrites) : [...noise];
    this.lesson = { ...lesson, noise: kept, written: lesson.written || kept.length < noise.length };
    return merged(this.known, kept);
  }

  private get unstable(): boolean {
    return this.lesson.noise.some(({ at }) => at === 'status');
  }

  /** Samples until the difference is explained or nothing more could explain it. False if A could not be asked enough. */
  private async gather(): Promise<boolean> {
    const { trial, later } = this;
    for (let waits = 0; ; ) {
      const sample = await this.ask('a');
      if (!sample) return false;
      const samples = later.push(sample) + 1;
      if (samples < FEWEST) continue;
      const noise = await this.learn();
      // Most samples teach nothing new, and judging reads both bodies anew.
      const differs =
        samples > FEWEST && isDeepStrictEqual(noise, trial.noise) ? trial.open.length > 0 : await trial.judge(noise);
      if (this.unstable) return true;
      const unsure = this.lesson.doubt === 'samples' || (differs && samples < CONVINCING && !this.lesson.full);
      if (unsure && samples < MOST_SAMPLES) continue;
      const mayTick = trial.open.some(({ at, a, kind }) => /\d/.test(a) && at !== 'status' && kind !== 'type');
      if (!mayTick || waits++ >= (this.lesson.written ? WAITS : 1)) return true;
      await aMomentAfter(Date.now());
    }
  }

  /** A changed under the exchange. Only what differs elsewhere, or still differs when both are asked again, is B's fault. */
  private async settleRace(ordered: boolean): Promise<void> {
    const { trial, later } = this;
    const changed = (await Promise.all(later.map((sample) => trial.changes('a', sample)))).flat();
    const atChange = changed.some(({ kind }) => kind === 'status') ? () => true : lyingAt(changed);
    if (!trial.open.some(atChange)) return;
    let caughtUp = false;
    for (const sample of later) caughtUp ||= !(await trial.between(sample, 'b')).some(atChange);
    // B got the read before the writes that followed it, so they explain nothing but an answer that A gave later.
    if (ordered && !caughtUp && later.every(({ status }) => status === (trial.a as Answer).status)) return;
    // With A's answer gone, its noise can no longer be learned.
    if (ordered && !caughtUp) return trial.setAside(mayBeNoise, RACE);
    if (caughtUp) return trial.setAside(atChange, RACE);
    const [before, again, after] = [await this.ask('a'), await this.ask('b'), await this.ask('a')];
    const persists = before && again && after && (await trial.changes(before, after)).length === 0;
    const still = lyingAt(persists ? await trial.between(before, again) : []);
    // A match now does not count for the exchange, whose own answers were never seen to agree.
    trial.setAside((difference) => atChange(difference) && !still(difference), RACE);
  }

  /**
   * Leaves the trial with its final judgement, and gives the noise that it learned. Undefined if it was cut short.
   * `ordered` says that B gets the same writes as A, and got this read in its turn.
   */
  async run(ordered: boolean): Promise<NoiseRule[] | undefined> {
    const { trial } = this;
    if (!(await this.gather())) return undefined;
    if (this.unstable) trial.dismiss(UNSTABLE_STATUS);
    else if (trial.open.length > 0 && this.lesson.written) await this.settleRace(ordered);
    return this.lesson.noise;
  }
}
