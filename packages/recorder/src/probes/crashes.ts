import type { Step } from '#core';
import { type Observed, Observer, type Playable, type Setup } from '#player';
import type { Target } from '#targets';

interface Crash {
  name: string;
  reason: string;
}

const failed = ({ observation }: Step): boolean => observation.kind === 'failure';
const metNobody = ({ observation }: Step): boolean =>
  observation.kind === 'failure' && observation.reason.includes('refused');

/** Plays a flow alone and case by case, and takes out the first probe that A does not answer, until there is none. */
async function survivors(a: Target, playable: Playable, setup: Setup, heldBack: string | undefined, crashes: Crash[]) {
  const alone = { ...setup, concurrency: 1, hurried: true };
  for (let { flow } = playable; ; ) {
    const [observed] = await new Observer(a, [{ flow }], alone, heldBack).observe();
    const index = observed?.golden.cases.findIndex(failed) ?? -1;
    const culprit = flow.cases[index];
    if (!culprit?.probe) return { flow };
    crashes.push({ name: culprit.name, reason: 'A did not answer, and had to be started again' });
    flow = { ...flow, cases: flow.cases.toSpliced(index, 1) };
  }
}

/** Observes probes on A. Where one ends an A that can be started again, the rest are observed without it. */
export async function observeAroundCrashes(
  a: Target,
  playables: readonly Playable[],
  setup: Setup,
  heldBack: string | undefined,
): Promise<{ observed: Observed[]; crashes: Crash[] }> {
  const crashes: Crash[] = [];
  const observed = await new Observer(a, playables, setup, heldBack).observe();
  if (!a.restartable || !observed.some(({ golden }) => golden.cases.some(metNobody))) return { observed, crashes };
  const safe: Playable[] = [];
  for (const [at, playable] of playables.entries())
    safe.push(
      observed[at]?.golden.cases.some(failed) ? await survivors(a, playable, setup, heldBack, crashes) : playable,
    );
  return { observed: await new Observer(a, safe, setup, heldBack).observe(), crashes };
}
