import { doubtOfRebuffs, endingOf, isProbing, plural } from '#core';
import type { Selected } from './replay.js';
import type { RunSetup } from './setup.js';

/** The classes of error for a statement that never got as far as the data. */
const UNFIT = /^an? (?:syntax|unknown)|permission/;

/** Says so if A refused most of the selected cases, or could not be run in them. A probe is meant to be refused. */
export function refusalsIn(
  flows: readonly Pick<Selected, 'golden' | 'selected'>[],
  { endpoints }: RunSetup,
): string | undefined {
  const steps = flows
    .filter(({ golden }) => !isProbing(golden))
    .map(({ golden, selected }) => golden.cases.filter(({ probe }, index) => !probe && (selected?.[index] ?? true)));
  const endings = steps
    .flat()
    .flatMap(({ observation }) => (observation.kind === 'answer' ? endingOf(observation) : []));
  const mostly = (these: RegExp): string | undefined => {
    const count = endings.filter((ending) => these.test(`${ending}`)).length;
    return count * 2 > endings.length ? `${count} of ${plural(endings.length, 'case')}` : undefined;
  };
  const [unfit, unrun] = [mostly(UNFIT), mostly(/^12[67]$/)];
  if (unfit)
    return `A could not run the statement in ${unfit}, for its syntax, an unknown name or a lack of rights, so the run shows little. Check that it is the right database`;
  if (unrun)
    return `A exited with 126 or 127 in ${unrun}, as when a shell cannot run a program, so the run shows little`;
  return doubtOfRebuffs(steps, endpoints);
}
