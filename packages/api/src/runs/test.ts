import { type RunResult, runContract, runTest, type Selected } from '#runner';
import type { Target } from '#targets';
import type { InputOptions } from '../cases/flows.js';
import { type Selection, selectedGoldens } from '../cases/selection.js';
import { Project, type ProjectOptions } from '../project/project.js';
import type { TargetOptions } from '../project/sides.js';
import { whyHeldFromB } from './held-back.js';
import { Run, type RunOptions } from './run.js';

export interface TestOptions
  extends ProjectOptions,
    Selection,
    Pick<TargetOptions, 'b' | 'writes'>,
    Pick<InputOptions, 'variables'> {
  /** Check the shape of B's answers alone, for a B that holds other data. Default: false. */
  contract?: boolean;
}

/** B against some of a project's goldens: what `equiv test` and the vitest plugin both run. */
export function testGoldens(
  project: Project,
  goldens: readonly Selected[],
  b: Target,
  options: RunOptions,
): Promise<RunResult> {
  const heldBack = whyHeldFromB(project, b);
  const flows = goldens.map(({ golden, selected }) => ({ flow: golden, selected }));
  return new Run(project, options).play(
    options.contract ? 'contract' : 'test',
    { b },
    flows,
    true,
    async (setup, watched) => {
      await (options.contract ? runContract : runTest)(goldens, watched, setup, heldBack);
      if (!options.contract) project.sides.tellOfUncalled(false);
    },
  );
}

/** Runs B against the goldens. */
export async function test(options: TestOptions = {}): Promise<RunResult> {
  const project = await Project.open(options);
  const b = options.contract ? project.sides.httpTarget('b', {}, 'shapes') : project.sides.target('b');
  project.needGoldens();
  return testGoldens(project, await selectedGoldens(project, options), b, { contract: options.contract });
}
