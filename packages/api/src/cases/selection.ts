import { type Case, distinct, type Flow, listed, UserError } from '#core';
import { type FillOptions, filledGoldens } from '../goldens/filled-goldens.js';
import type { Project } from '../project/project.js';

export interface Selection {
  /** Only this group's cases, and what they depend on. */
  group?: string;
  /** Only the cases with these names, and what they depend on. */
  case?: string | string[];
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

/** The goldens that hold a selected case, ready to be played. */
export async function selectedGoldens(project: Project, options: Selection & FillOptions) {
  const filled = await filledGoldens(project, options);
  return narrow(project, filled, ({ golden }) => golden, options).map((item) => ({ ...item, flow: item.golden }));
}
