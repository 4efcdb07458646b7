import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Redactor } from '#core';
import { type InputFile, readInputs } from '#inputs';
import type { Project } from '../project/project.js';

type Variables = Record<string, string> | undefined;

/** Past this, an input is a capture that nobody edits and that takes time to read. */
const LARGE = 2 << 20;
const READ = new WeakMap<Project, Map<string, InputFile | undefined>>();

function cacheOf(project: Project): Map<string, InputFile | undefined> {
  const cache = READ.get(project) ?? new Map();
  READ.set(project, cache);
  return cache;
}

/** A reason may quote the line that it is about. */
function withCleanReasons(file: InputFile): InputFile {
  if (file.skipped.length === 0) return file;
  const redactor = new Redactor(undefined, file.secrets);
  redactor.name(file.cases.map(({ request }) => request));
  return { ...file, skipped: file.skipped.map((skip) => ({ ...skip, reason: redactor.label(skip.reason) })) };
}

export async function readAnew(
  project: Project,
  inputs: readonly string[],
  from: string,
  variables: Variables,
): Promise<InputFile[]> {
  const { root, endpoints, specs, env, search } = project;
  const files = await readInputs(inputs, { root, from, variables, endpoints, specs, env, ...search });
  for (const file of files) cacheOf(project).set(file.source, file);
  return files.map(withCleanReasons);
}

/** The size and age of the file of a source. Undefined where it has none. */
export function statsOf({ root }: Project, source: string): { size: number; mtimeMs: number } | undefined {
  try {
    const stats = statSync(resolve(root, source));
    return stats.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}

export function isLarge(project: Project, source: string): boolean {
  // A log packs into about a twentieth.
  const size = (statsOf(project, source)?.size ?? 0) * (source.endsWith('.gz') ? 20 : 1);
  return size > LARGE && !cacheOf(project).has(source);
}

/** An input, read at most once in a run. Undefined if it is gone or cannot be read. */
export async function inputAt(project: Project, source: string, variables?: Variables): Promise<InputFile | undefined> {
  const cache = cacheOf(project);
  if (!cache.has(source) && statsOf(project, source))
    await readAnew(project, [source], project.root, variables).catch(() => cache.set(source, undefined));
  return cache.get(source);
}
