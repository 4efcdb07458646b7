import type { Answer, Difference, NoiseRule } from '#core';
import { aMomentAfter } from '#player';
import { lyingAt } from '../differences.js';
import type { Asker } from '../judging/asker.js';
import type { Trial } from '../judging/trial.js';
import { CONVINCING } from './inquiry.js';

/** Checks that what an endpoint's noise masked in one exchange is noise at that URL too, and not stored data. */
export class SpotCheck {
  constructor(
    private readonly trial: Trial,
    private readonly asker: Asker,
    /** The noise that needs no check. */
    private readonly sure: readonly NoiseRule[],
    /** The masked differences at whose places A has yet to be seen changing. */
    public held: Difference[],
  ) {}

  /** Asks A once more, and says whether anything still holds. */
  async ask(): Promise<boolean> {
    const { trial } = this;
    trial.endpoint.spotChecks.spend(true);
    const again = await this.asker.again(trial, 'a');
    const moved =
      again?.status === (trial.a as Answer).status ? lyingAt(await trial.changes('a', again, this.sure)) : undefined;
    this.held = moved ? this.held.filter((difference) => !moved(difference)) : [];
    return this.held.length > 0;
  }

  /** Goes on asking until nothing holds, or what holds is surely stored. */
  async insist(): Promise<boolean> {
    for (let samples = 2; samples < CONVINCING; samples++) if (!(await this.ask())) return false;
    await aMomentAfter(Date.now());
    return this.ask();
  }
}
