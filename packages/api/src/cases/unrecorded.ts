import { resolve } from 'node:path';
import { type Case, distinct, groupBy, isProbing, plural, splitSource } from '#core';
import { findInputs, type InputFile, placeOf, redactedCases } from '#inputs';
import type { Project } from '../project/project.js';
import { inputAt, isLarge } from './input-cache.js';

const LOG = /[._-]log(?:[.-]\d+)?(?:\.gz)?$/i;

/** How many of a file's cases are not among those that its goldens hold, as far as their number, names and endpoints tell. */
function missingFrom(held: readonly Case[], file: InputFile, { endpoints }: Project): number {
  const cases = redactedCases(file).filter(({ lacksBody, origin }) => !lacksBody && !(file.namesTarget && origin));
  // Requests to other origins are rightly absent, so a file with several is judged by whether it has a golden at all.
  if (distinct(cases.flatMap(({ origin }) => origin ?? [])).length > 1 && held.length > 0) return 0;
  const names = new Set(held.map(({ name }) => name));
  const endpointOf = ({ request }: Case): string => endpoints.of(request).name;
  const exact = new Set(held.map(endpointOf));
  const isRecorded = (endpoint: string): boolean => [...exact].some((other) => isSameButForBase(endpoint, other));
  const unknown = new Set(distinct(cases.map(endpointOf)).filter((it) => !exact.has(it) && !isRecorded(it)));
  const isNew = (item: (typeof cases)[number]): boolean =>
    (item.named === true && !names.has(item.name)) ||
    (item.fixedUrl === true && !item.problem && unknown.has(endpointOf(item)));
  return Math.max(cases.length - held.length, cases.filter(isNew).length);
}

/** A's URL, or the variable that stands for it, may hold the start of a path. */
function isSameButForBase(one: string, other: string): boolean {
  const [short = '', long = ''] = [one, other].sort((first, second) => first.length - second.length);
  const path = short.indexOf(' ') + 1;
  return long.startsWith(short.slice(0, path)) && long.endsWith(short.slice(path).replace(/^\/$/, ''));
}

/** Says which of the config's inputs may have cases that no golden holds. */
export async function unrecorded(project: Project): Promise<string[]> {
  const { root, config } = project;
  const recorded = project.goldens.all.map(({ golden }) => golden).filter((golden) => !isProbing(golden));
  const goldens = groupBy(recorded, ({ source }) => splitSource(source).input);
  const notices: string[] = [];
  const paths: string[][] = [];
  for (const input of config.inputs ?? []) {
    const found = await findInputs(input, root, project.search);
    paths.push(found);
    // A capture is often kept out of git, and its goldens stand for it.
    const start = placeOf(resolve(root, input.replace(/[*?{[].*/, '')), root);
    if (found.length === 0 && ![...goldens.keys()].some((source) => source.startsWith(start)))
      notices.push(`The input ${input} names no file, and no golden is of it. Run: equiv record`);
  }
  for (const source of distinct(paths.flat()).map((path) => placeOf(path, root))) {
    const held = goldens.get(source)?.flatMap(({ cases }) => cases) ?? [];
    // A log grows by itself, and its goldens were only ever a sample of it.
    if (isLarge(project, source) || (held.length > 0 && LOG.test(source))) {
      if (held.length === 0) notices.push(`No golden holds a case of ${source}. Run: equiv record`);
      continue;
    }
    const file = await inputAt(project, source);
    const missing = file && missingFrom(held, file, project);
    if (!file) notices.push(`${source} cannot be read, and may have cases that no golden holds. Run: equiv record`);
    else if (missing) notices.push(`No golden holds ${plural(missing, 'case')} of ${source}. Run: equiv record`);
  }
  return notices;
}
