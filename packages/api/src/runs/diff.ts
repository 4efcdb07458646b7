import { UserError } from '#core';
import type { Playable } from '#player';
import { type RunResult, runDiff } from '#runner';
import { isSameDatabase } from '#targets';
import { type InputOptions, inputFlows } from '../cases/flows.js';
import { narrow, type Selection, selectedGoldens } from '../cases/selection.js';
import { Project, type ProjectOptions } from '../project/project.js';
import type { TargetOptions } from '../project/sides.js';
import { whyHeldFromBoth } from './held-back.js';
import { Run } from './run.js';

export interface DiffOptions extends ProjectOptions, Selection, TargetOptions, InputOptions {}

async function refuseOneDatabase(project: Project): Promise<void> {
  const [a, b] = (['a', 'b'] as const).map((side) => project.sides.isDatabase(side) && project.sides.database(side));
  if (a && b && (await isSameDatabase(a, b)))
    throw new UserError('A and B are the same database, so comparing them would prove nothing');
}

/** Runs A and B live, and compares them. With no inputs it plays the goldens' cases, and counts as the suite. */
export async function diff(options: DiffOptions = {}): Promise<RunResult> {
  const project = await Project.open(options);
  const targets = { a: project.sides.target('a'), b: project.sides.target('b') };
  await refuseOneDatabase(project);
  const run = new Run(project);
  const ofGoldens = !options.inputs?.length && !options.cases && project.goldens.all.length > 0;
  const playables: Playable[] = ofGoldens
    ? await selectedGoldens(project, options)
    : narrow(
        project,
        (await inputFlows(project, options, run.report)).map((flow) => ({ flow })),
        ({ flow }) => flow,
        options,
      );
  const heldBack = whyHeldFromBoth(project, targets);
  return run.play('diff', targets, playables, ofGoldens, async (setup, b) => {
    await runDiff(playables, { ...targets, b }, setup, heldBack);
    if (playables.every(({ selected }) => !selected)) project.sides.tellOfUncalled();
  });
}
