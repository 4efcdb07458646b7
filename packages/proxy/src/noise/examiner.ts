import { type Difference, isDuration, type NoiseRule } from '#core';
import { fieldAt, isAboutData, isOutright, lyingAt } from '../differences.js';
import type { Asker } from '../judging/asker.js';
import type { Trial } from '../judging/trial.js';
import type { RecentWrites } from '../writes/recent-writes.js';
import { Echoes } from './echoes.js';
import { Inquiry, NO_ALLOWANCE, RACE } from './inquiry.js';
import type { LiveEndpoints } from './live-endpoints.js';
import { merged, withoutUnmarked } from './noise-rules.js';
import { OneTime } from './one-time.js';
import { SpotCheck } from './spot-check.js';

const ONLY_ONCE = 'it differs in what looks like noise, and A cannot be asked again without risk to its client';

const measuresTime = ({ kind, at, a, b }: Difference): boolean =>
  (kind === 'value' || kind === 'pattern') &&
  a.replace(/[\d.]+/g, '0') === b.replace(/[\d.]+/g, '0') &&
  isDuration(fieldAt(at));

/** Tells noise and races from B's faults, with as few extra calls to A as will do. */
export class Examiner {
  /** When B was first sent a write. */
  writtenSince: number | undefined;
  private readonly oneTime = new OneTime();
  private readonly echoes = new Echoes();

  constructor(
    private readonly endpoints: LiveEndpoints,
    private readonly asker: Asker,
    private readonly writes: RecentWrites,
  ) {}

  /** The noise that was learned, over what can only be guessed about this answer. */
  private async noiseFor(trial: Trial, learned = trial.endpoint.noise): Promise<readonly NoiseRule[]> {
    const { headerNoise, ownNoise } = this.endpoints;
    const isOwn = ownNoise.size > 0 && learned === trial.endpoint.noise;
    const { writtenSince } = this;
    const revised = writtenSince !== undefined && this.writes.wentTo(trial.exchange.request.url);
    const guessed = await trial.step('guessedNoise', { once: trial.once, writtenSince, revised });
    const lent = trial.once || trial.endpoint.bucket ? merged(headerNoise, guessed) : guessed;
    const own = isOwn ? ownNoise.get(trial.resource) : undefined;
    return merged(merged(lent, withoutUnmarked(learned, guessed)), own ?? []);
  }

  /** Judges an exchange by what is known so far. `more` is noise that holds for it alone. */
  async judge(trial: Trial, keep: boolean, more: readonly NoiseRule[] = []): Promise<void> {
    const { endpoint } = trial;
    const { ownNoise } = this.endpoints;
    if (trial.identical || trial.a.kind !== 'answer' || trial.b.kind !== 'answer') {
      trial.once = false;
      await trial.judge(endpoint.noise, keep);
      return;
    }
    // Most reads match by their endpoint's noise alone. Guessing at more reads the whole answer.
    const isUsual = trial.read && !keep && !(ownNoise.size > 0 && ownNoise.has(trial.resource));
    if (isUsual && !(await trial.judgeQuickly())) return;
    trial.once ??= await this.oneTime.is(trial);
    const noise = merged(await this.noiseFor(trial), more);
    if (!isUsual || noise !== trial.noise) await trial.judge(noise, keep);
  }

  /** Whether an exchange that `judge` found nothing in is worth a closer look. */
  async doubts(trial: Trial): Promise<boolean> {
    const { endpoint } = trial;
    const isDue =
      endpoint.noise.length > endpoint.callNoise.length &&
      !trial.identical &&
      trial.b.kind === 'answer' &&
      endpoint.spotChecks.available &&
      !this.endpoints.checked.has(trial.resource);
    if (isDue) trial.once ??= await this.oneTime.is(trial);
    return isDue && !trial.once;
  }

  /** Leaves in the trial only the differences that asking again does not explain. `excused` ones need no asking. */
  async examine(trial: Trial, excused: (difference: Difference) => boolean): Promise<void> {
    const { open } = trial;
    if (open.some((it) => isOutright(it) || (it.kind === 'status' && excused(it)))) return;
    if (trial.once) return this.examineAlone(trial);
    if (open.length > 0 && !(await this.recheck(trial, excused))) {
      let explained = false;
      await trial.endpoint.inTurn(async () => {
        explained = !(await trial.judge(await this.noiseFor(trial)));
        if (!explained && !(await this.recheck(trial, excused))) await this.inquire(trial);
      });
      if (!explained) return;
    } else if (open.length > 0) return;
    if (await this.doubts(trial)) await this.spotCheck(trial);
  }

  /** A write, or a read that hands something out. What might be noise there proves nothing either way. */
  private async examineAlone(trial: Trial): Promise<void> {
    const noise = trial.read ? await this.echoes.learn(trial) : undefined;
    if (noise) {
      trial.endpoint.learn(noise);
      await trial.judge(merged(await this.noiseFor(trial), noise));
    } else if (trial.read) {
      const bold = merged(await trial.step('guessedNoise', { once: true, boldly: true }), trial.noise);
      const stands = lyingAt(await trial.between('a', 'b', bold));
      trial.setAside((difference) => !stands(difference), ONLY_ONCE);
    }
    trial.setAside(measuresTime, ONLY_ONCE);
  }

  /** Settles differences of kinds that were inquired into before, with one call at most. False if that will not do. */
  private async recheck(trial: Trial, excused: (difference: Difference) => boolean): Promise<boolean> {
    const { endpoint } = trial;
    if (!trial.open.every(endpoint.wasInquired)) return false;
    const doubtful = trial.open.filter((it) => !endpoint.isConfirmed(it) && !excused(it));
    if (doubtful.length === 0) return true;
    const again = endpoint.inquiries.spend() ? await this.asker.again(trial, 'a') : undefined;
    if (!again) {
      this.giveUp(trial);
      return true;
    }
    const changed = lyingAt(await trial.changes('a', again));
    const still = lyingAt(await trial.between(again, 'b'));
    const raced = (difference: Difference): boolean => changed(difference) && !still(difference);
    if (!doubtful.every((it) => raced(it) || (!changed(it) && endpoint.hasStood(it)))) return false;
    trial.setAside(raced, RACE);
    endpoint.confirm(trial.open);
    return true;
  }

  /** With no more asking, only what has stood before is B's fault. */
  private giveUp(trial: Trial): void {
    const { hasStood, isConfirmed } = trial.endpoint;
    trial.setAside((difference) => !hasStood(difference) && !isConfirmed(difference), NO_ALLOWANCE);
  }

  private async inquire(trial: Trial): Promise<void> {
    const { endpoint, open: asked } = trial;
    if (!endpoint.bucket || !asked.every(isAboutData)) endpoint.provideFor(asked);
    const noise = await new Inquiry(trial, this.asker, this.writes).run(trial.ordered);
    if (!noise) return this.giveUp(trial);
    endpoint.learn(noise);
    // Noise that the endpoint now knows needs a whole inquiry if it ever differs again.
    const masked = lyingAt(noise);
    endpoint.noteInquiry(
      asked.filter((difference) => !masked(difference)),
      trial.open,
    );
    this.endpoints.shareHeaders(noise);
    this.endpoints.checked.set(trial.resource, true);
    const own = noise.filter((rule) => endpoint.isLocal(rule) || 'flips' in rule || 'oneOf' in rule);
    if (own.length > 0 && !endpoint.bucket) this.endpoints.ownNoise.set(trial.resource, own);
  }

  private async spotCheck(trial: Trial): Promise<void> {
    const { endpoint, resource, noise } = trial;
    this.endpoints.checked.set(resource, true);
    const sure = await this.noiseFor(trial, endpoint.callNoise);
    const check = new SpotCheck(trial, this.asker, sure, await trial.between('a', 'b', sure));
    if (check.held.length === 0 || !(await check.ask())) return;
    await endpoint.inTurn(async () => {
      if (!check.held.every((it) => endpoint.isLocal(it)) && !(await check.insist())) return;
      endpoint.localise(check.held);
      this.endpoints.ownNoise.delete(resource);
      const held = lyingAt(check.held);
      await trial.judge(noise.filter((rule) => !held(rule)));
      endpoint.noteInquiry(trial.open, trial.open);
    });
  }

  /** Sets aside what differs because a write overlapped the read, so that the two sides may have met them in another order. */
  async settleOverlap(trial: Trial): Promise<void> {
    const { endpoint, a, b } = trial;
    if (trial.once || a.kind !== 'answer' || b.kind !== 'answer' || !trial.open.some(isAboutData)) return;
    if (this.writes.during(endpoint.group, trial.served) === 0) return;
    const again = endpoint.inquiries.spend() ? await this.asker.again(trial, 'b') : undefined;
    const still = again ? lyingAt(await trial.between('a', again)) : endpoint.isConfirmed;
    trial.setAside((difference) => isAboutData(difference) && !still(difference), RACE);
  }
}
