import { allSame } from '../support/collections.js';
import type { Varying } from '../tokens/varying.js';
import type { Key } from '../values/value.js';
import type { Answer } from '../vocabulary/observation.js';
import { type Doubt, FEWEST_TELLING, type Spread, spreadAmong } from './spread.js';

export interface LearnOptions {
  /** Tokens to take as varying although the samples agree on them. */
  guess?: (text: string, path: readonly Key[]) => Varying[];
  /** For live data: a place that changed only once was written to, and is not noise. */
  live?: boolean;
  /** The first sample is from one instance of A and the rest are from another. */
  restarted?: boolean;
  /** Later samples met state that the first left, such as a counter's. Only clocks and random tokens are then noise. */
  carried?: boolean;
}

/** How A's samples were taken, and what they have left open so far. */
export class Sampling {
  doubt: Doubt | undefined;
  written = false;
  /** The place that is being learned. */
  readonly path: Key[] = [];

  constructor(
    readonly answers: readonly Answer[],
    readonly options: LearnOptions,
  ) {}

  /** Notes the doubt, and says whether the place counts as noise. `fresh` says that no state could explain it. */
  counts({ changes, doubt }: Pick<Spread, 'changes' | 'doubt'>, fresh = false): boolean {
    if (this.options.carried) return fresh;
    if (doubt && this.doubt !== 'samples') this.doubt = doubt;
    if (!this.options.live || changes > 1) return true;
    this.written = true;
    return false;
  }

  /** What changes only with a restart has been sampled twice, however often the second instance was asked. */
  spread(samples: readonly string[], numeric: boolean): { values: readonly string[]; spread: Spread } {
    if (!this.options.restarted || !allSame(samples.slice(1)))
      return { values: samples, spread: spreadAmong(samples, numeric) };
    const values = samples.slice(0, 2);
    return {
      values,
      spread: { ...spreadAmong(values, numeric), doubt: samples.length < FEWEST_TELLING ? 'samples' : undefined },
    };
  }
}
