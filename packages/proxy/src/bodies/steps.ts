import { type Answer, decode, type NoiseRule, type Side } from '#core';
import { echoOf, noiseOfEchoes } from '../noise/echoes.js';
import { guessedNoise } from '../noise/guesses.js';
import { lessonOf } from '../noise/inquiry.js';
import { ownTokens } from '../noise/one-time.js';
import type { Dossier, Filed, Paper } from './dossier.js';
import { whyNotRead } from './excess.js';

type Noise = readonly NoiseRule[];

function excess({ papers: { a, b } }: Dossier): string | undefined {
  return [a, b].map((it) => whyNotRead(it.kind === 'answer' ? decode(it) : it)).find(Boolean);
}

function file(dossier: Dossier, side: Side, again: Partial<Answer>): Filed | undefined {
  const filed = dossier.file(side, again);
  const reason = filed && whyNotRead(dossier.clean(filed));
  if (reason) throw new Error(reason);
  return filed;
}

/** All the work that grows with a body. Each step takes and gives plain data, so that it can be taken on any thread. */
const STEPS = {
  read: (dossier: Dossier) => dossier.read(),
  glance: (dossier: Dossier, noise: Noise) => dossier.glance(noise),
  judge: (dossier: Dossier, noise: Noise, keep: boolean) => dossier.judge(noise, keep),
  between: (dossier: Dossier, one: Paper, other: Paper, noise: Noise) => dossier.between(one, other, noise),
  changes: (dossier: Dossier, earlier: Paper, later: Paper, noise: Noise) => dossier.changes(earlier, later, noise),
  echoOf,
  excess,
  file,
  guessedNoise,
  lessonOf,
  noiseOfEchoes,
  ownTokens,
};

export type Step = keyof typeof STEPS;
export type StepInput<Name extends Step> =
  Parameters<(typeof STEPS)[Name]> extends [Dossier, ...infer Input] ? Input : never;
export type StepResult<Name extends Step> = ReturnType<(typeof STEPS)[Name]>;

export function takeStep<Name extends Step>(dossier: Dossier, name: Name, input: StepInput<Name>): StepResult<Name> {
  return (STEPS[name] as (dossier: Dossier, ...input: unknown[]) => StepResult<Name>)(dossier, ...input);
}
