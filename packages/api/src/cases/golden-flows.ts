import { resolve, sep } from 'node:path';
import type { Flow } from '#core';
import { filledGoldens } from '../goldens/filled-goldens.js';
import type { Project } from '../project/project.js';
import type { InputOptions } from './flows.js';

/** Takes the goldens out of some inputs, as flows to play again: traffic has no other file to be recorded from. */
export async function goldensAmong(
  project: Project,
  { inputs = [], variables }: InputOptions,
): Promise<{ flows: Flow[]; others: string[] }> {
  const namedBy = (input: string) => {
    const named = resolve(project.cwd, input);
    if (!(named + sep).startsWith(project.goldens.folder + sep)) return [];
    // A recording is a folder, or one file where it had one client.
    const isNamed = ({ path }: { path: string }): boolean =>
      (path + sep).startsWith(named + sep) || path === `${named}.golden.json`;
    return project.goldens.all.filter(({ files }) => files.some(isNamed));
  };
  const sources = new Set(inputs.flatMap(namedBy).map(({ golden }) => golden.source));
  const flows = (sources.size > 0 ? await filledGoldens(project, { variables }) : [])
    .filter(({ golden }) => sources.has(golden.source))
    .map(({ golden: { source, generated, cases }, secrets }) => ({ source, generated, cases, secrets }));
  return { flows, others: inputs.filter((input) => namedBy(input).length === 0) };
}
