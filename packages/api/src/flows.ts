import { type Case, type CaseInput, distinct, type Flow, listed, type Reporter, UserError } from '#core';
import { flowsOf, type InputFile, readCases } from '#inputs';
import { filledGoldens } from './filled-goldens.js';
import { readAnew } from './input-cache.js';
import type { Project } from './project.js';

const INLINE = 'inline';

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

export interface Selection {
  /** Only this group's cases, and what they depend on. */
  group?: string;
  /** Only the cases with these names, and what they depend on. */
  case?: string | string[];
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

export async function inputFlows(project: Project, options: InputOptions, report: Reporter): Promise<Flow[]> {
  const files = await inputFiles(project, options);
  const read = files.map((file) => flowsOf(file, { origin: options.origin, a: project.sides.targetConfig('a')?.url }));
  const [flows, notices] = [read.flatMap((it) => it.flows), read.flatMap((it) => it.notices)];
  for (const message of notices) report({ type: 'notice', message });
  // The secrets that goldens have named already keep their names.
  await filledGoldens(project, { variables: options.variables, inputFirst: true });
  if (flows.length > 0) return flows;
  throw new UserError(`there is no request in ${listed(files.map(({ source }) => source))}`, {
    detail: notices.slice(0, 10).join('\n'),
  });
}

/** The items that hold a selected case, each with which of its cases are. */
export function narrow<Item extends object>(
  project: Project,
  items: readonly Item[],
  flowIn: (item: Item) => Flow,
  { group, case: name }: Selection,
): (Item & { selected?: boolean[] })[] {
  if (group === undefined && name === undefined) return items.map((item) => ({ ...item }));
  const groupOf = ({ request }: Case): string => project.endpoints.groupOf(project.endpoints.of(request).name);
  const isSelected = (item: Case): boolean =>
    (name === undefined || [name].flat().includes(item.name)) && (group === undefined || groupOf(item) === group);
  const narrowed = items
    .map((item) => ({ ...item, selected: flowIn(item).cases.map(isSelected) }))
    .filter(({ selected }) => selected.includes(true));
  const cases = items.flatMap((item) => flowIn(item).cases);
  const unknown = [name ?? []].flat().find((wanted) => !cases.some((item) => item.name === wanted && isSelected(item)));
  if (unknown !== undefined)
    throw new UserError(`no case is named "${unknown}"${group === undefined ? '' : ` in the group ${group}`}`);
  if (narrowed.length > 0) return narrowed;
  throw new UserError(`there is no group "${group}"`, {
    detail: `The groups are ${listed(distinct(cases.map(groupOf)).sort(), 20)}`,
  });
}
