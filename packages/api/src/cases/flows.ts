import { type CaseInput, credentialsIn, type Flow, listed, type Reporter, UserError } from '#core';
import { flowsOf, type InputFile, readCases } from '#inputs';
import { filledGoldens } from '../goldens/filled-goldens.js';
import type { Project } from '../project/project.js';
import { readAnew } from './input-cache.js';

const INLINE = 'inline';

/** The inputs could be read, and hold no case. */
export class NoRequestError extends UserError {}

export interface InputOptions {
  /** Files, folders or globs. Default: the config's `inputs`. */
  inputs?: string[];
  /** Cases in code. Their golden is `inline`. Beside them, only the `inputs` that are given here are read. */
  cases?: readonly CaseInput[];
  /** Values for the inputs' variables. */
  variables?: Record<string, string>;
  /** The origin that is being migrated, where an input names several. */
  origin?: string;
}

export async function inputFiles(
  project: Project,
  { inputs = [], cases, variables }: InputOptions,
): Promise<InputFile[]> {
  const { root, cwd, config } = project;
  if (cases)
    return [...(await readAnew(project, inputs, cwd, variables)), { source: INLINE, ...readCases(cases, INLINE) }];
  if (inputs.length > 0) return readAnew(project, inputs, cwd, variables);
  if (config.inputs?.length) return readAnew(project, config.inputs, root, variables);
  throw new UserError('no input was given', { detail: 'Name an .http file, or set "inputs" in the config' });
}

const HOOK_UNUSED =
  'The auth hook is not called, since no case has an identity or a credential. In an .http file, write "# @identity NAME" above a request';
const isAnonymous = ({ cases }: Flow): boolean =>
  cases.every(({ identity, request }) => !identity && credentialsIn(request).length === 0);

export async function inputFlows(project: Project, options: InputOptions, report: Reporter): Promise<Flow[]> {
  const files = await inputFiles(project, options);
  const read = files.map((file) => flowsOf(file, { origin: options.origin, a: project.sides.targetConfig('a')?.url }));
  const [flows, notices] = [read.flatMap((it) => it.flows), read.flatMap((it) => it.notices)];
  for (const message of notices) report({ type: 'notice', message });
  if (project.config.auth && flows.length > 0 && flows.every(isAnonymous))
    report({ type: 'notice', message: HOOK_UNUSED });
  // The secrets that goldens have named already keep their names.
  await filledGoldens(project, { variables: options.variables, inputFirst: true });
  if (flows.length > 0) return flows;
  throw new NoRequestError(`there is no request in ${listed(files.map(({ source }) => source))}`, {
    detail: notices.slice(0, 10).join('\n'),
  });
}
