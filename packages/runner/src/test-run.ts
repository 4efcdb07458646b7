import { judgeFlow } from '#player';
import type { Target } from '#targets';
import { announce } from './announce.js';
import { withContract } from './contract-run.js';
import type { JudgedFlow } from './replay.js';
import { replay, type Selected } from './replay.js';
import type { RunSetup } from './setup.js';

export async function judgeGoldens(
  goldens: readonly Selected[],
  b: Target,
  setup: RunSetup,
  heldBack: string | undefined,
): Promise<JudgedFlow[]> {
  const observations = await replay(goldens, b, setup, heldBack);
  return goldens.map((item, index) => ({
    ...item,
    judged: withContract(judgeFlow(item.golden, observations[index] ?? [], setup), setup),
  }));
}

/** B against goldens. */
export async function runTest(
  goldens: readonly Selected[],
  b: Target,
  setup: RunSetup,
  heldBack: string | undefined,
): Promise<void> {
  announce(
    await judgeGoldens(goldens, b, setup, heldBack),
    setup,
    goldens.every(({ selected }) => !selected),
  );
}
