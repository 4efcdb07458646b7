import { LRUCache } from 'lru-cache';
import { type Answer, credentialOf, digest, learnNoise, type NoiseRule, View } from '#core';
import type { Dossier } from '../bodies/dossier.js';
import type { Trial } from '../judging/trial.js';
import { survivesWrites } from './noise-rules.js';

const SAMPLES = 3;
const MOST_BYTES = 4 << 20;

/** A's answer, if it is small enough to keep. */
export function echoOf(dossier: Dossier): Answer | undefined {
  const a = dossier.clean('a');
  return a.kind === 'answer' && a.body.length <= MOST_BYTES ? a : undefined;
}

export function noiseOfEchoes(dossier: Dossier, earlier: readonly Answer[]): NoiseRule[] {
  const views = [dossier.clean('a') as Answer, ...earlier].map((answer) => new View(answer, dossier.request.url));
  return learnNoise(views, { live: true }).noise.filter(survivesWrites);
}

/** Learns the noise of reads that cannot be asked again, from the times that their own client repeats them. */
export class Echoes {
  private readonly answers = new LRUCache<string, Answer[]>({
    maxSize: MOST_BYTES,
    sizeCalculation: (answers) => answers.reduce((sum, { body }) => sum + body.length + 2048, 0),
  });

  /** Undefined until the client has asked often enough. */
  async learn(trial: Trial): Promise<NoiseRule[] | undefined> {
    const key = digest(`${trial.resource} ${credentialOf(trial.exchange.request)}`, 16);
    const echo = await trial.step('echoOf');
    const earlier = this.answers.get(key) ?? [];
    if (echo) this.answers.set(key, [echo, ...earlier].slice(0, SAMPLES - 1));
    return earlier.length + 1 < SAMPLES ? undefined : trial.step('noiseOfEchoes', earlier);
  }
}
