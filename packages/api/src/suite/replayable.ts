import { resolve } from 'node:path';
import { distinct, type Golden, listed, type Secrets, splitSource, UserError } from '#core';
import { placeOf } from '#inputs';
import { narrow, type Selection } from '../cases/selection.js';
import { filledGoldens } from '../goldens/filled-goldens.js';
import { Project, type ProjectOptions } from '../project/project.js';

export interface ReplayOptions extends Pick<ProjectOptions, 'cwd' | 'config'>, Selection {
  /** Only the goldens that were recorded from these files or folders, which need not exist any more. Default: all. */
  inputs?: string[];
}

export interface ReplayFlow {
  golden: Golden;
  secrets: Secrets;
  selected?: boolean[];
  /** Which of its cases are writes. */
  writes: boolean[];
}

/** The chosen goldens, to be answered from in A's place, and A's address if the project knows it. */
export async function replayable(options: ReplayOptions): Promise<{ flows: ReplayFlow[]; address?: string }> {
  const project = await Project.open({ cwd: options.cwd, config: options.config });
  project.needGoldens();
  const all = await filledGoldens(project);
  const inputOf = ({ golden }: { golden: Golden }): string => splitSource(golden.source).input;
  const chosen = options.inputs?.flatMap((input) => {
    const named = placeOf(resolve(project.cwd, input), project.root);
    const own = all.filter((it) => named === '' || `${inputOf(it)}/`.startsWith(`${named}/`));
    if (own.length > 0) return own;
    throw new UserError(`no golden was recorded from ${input}`, {
      detail: `The goldens are of ${listed(distinct(all.map(inputOf)), 20)}`,
    });
  });
  const flows = narrow(project, distinct(chosen ?? all), ({ golden }) => golden, options).map((item) => ({
    ...item,
    writes: item.golden.cases.map(({ request }) => !project.endpoints.of(request).read),
  }));
  return { flows, address: project.sides.addresses.a ?? all.find(({ golden }) => golden.origin)?.golden.origin };
}
