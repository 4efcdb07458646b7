import { statSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { distinct, type Endpoints, listed, tooMuchIn, UserError } from '#core';
import { InputText, placeOf } from './input-text.js';
import { withoutCoveredLoggedWrites } from './logged-writes.js';
import type { InputFile, Reader, Specs } from './reader.js';

export const SQL_FILES = '**/*.sql{,.gz}';
const NEVER_INPUTS = ['**/node_modules/**', '**/.equiv/**', '**/*.golden.json'];

export interface InputOptions {
  root: string;
  /** The folder that relative inputs start from. */
  from: string;
  variables?: Readonly<Record<string, string>>;
  env: string | undefined;
  endpoints: Endpoints;
  specs: Specs;
  /** The plugins' readers, which are asked before the built-in ones. */
  readers?: readonly Reader[];
  /** Globs of the files that a search passes over. */
  ignore?: readonly string[];
}

/** A run of the goldens often reads no input, and then loads no reader. */
const builtIn = async (): Promise<readonly Reader[]> => (await import('./readers.js')).READERS;

const readerOf = (input: InputText, readers: readonly Reader[]): Reader | undefined =>
  readers.find(({ recognises }) => recognises(input)) ?? readers.find(({ presumes }) => presumes?.(input));

/** Whether a file that a search came upon is an input. One that cannot be opened is one only by its name, unless it is a corrupt archive. */
function isInput(path: string, pattern: string, plugged: readonly Reader[], own: readonly Reader[]): boolean {
  const input = new InputText(path, path);
  // It may hold any input, and reading it names the fault.
  if (input.isCorrupt) return true;
  // A plugin that fails must not make its files vanish from the run.
  if (plugged.some(({ recognises }) => recognises(input))) return true;
  // `*.log` asks for every log, so one in an unknown format is read, and its lines are reported as skipped.
  const asked = pattern.toLowerCase().endsWith(`*${input.extension}`);
  return own.some(({ recognises, presumes }) => {
    try {
      return recognises(input) || (asked && presumes?.(input));
    } catch (error) {
      if (error instanceof UserError) return false;
      throw error;
    }
  });
}

/** Windows users write backslashes, and brackets as in `orders (old)` are part of a name. */
const asGlob = (pattern: string): string =>
  pattern.replaceAll(sep, '/').replace(/(?<![@?!+*\\])\(([^()|]*)\)/g, '\\($1\\)');

/** The files that a path, a folder or a glob stands for. A search passes over those that no reader knows. */
export async function findInputs(
  input: string,
  from: string,
  { ignore = [], readers = [] }: { ignore?: readonly string[]; readers?: readonly Reader[] } = {},
): Promise<string[]> {
  const path = resolve(from, input);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) return [path];
  const [{ glob }, own] = await Promise.all([import('tinyglobby'), builtIn()]);
  const options = {
    absolute: true,
    caseSensitiveMatch: false,
    ignore: [...NEVER_INPUTS, ...ignore],
    expandDirectories: false,
  };
  const extensions = distinct([...readers, ...own].flatMap((reader) => reader.extensions));
  const files = stats
    ? await glob(`**/*{${extensions.flatMap((extension) => [extension, `${extension}.gz`])}}`, {
        ...options,
        cwd: path,
      })
    : await glob(asGlob(input), { ...options, cwd: from });
  return files
    .map((file) => resolve(file))
    .filter((file) => isInput(file, input, readers, own))
    .sort();
}

const kinds = async (plugged: readonly Reader[] = []): Promise<string> =>
  `It reads ${listed(
    [...(await builtIn()), ...plugged].map(({ title }) => title),
    Infinity,
  )}`;

async function readInput(
  path: string,
  { root, from: _, ignore: __, variables = {}, readers = [], ...rest }: InputOptions,
): Promise<InputFile> {
  const source = placeOf(path, root);
  const input = new InputText(path, source);
  const reader = readerOf(input, [...readers, ...(await builtIn())]);
  try {
    if (reader)
      return {
        source,
        ...(await reader.read(input, { file: source, folder: dirname(path), root, variables, ...rest })),
      };
  } catch (error) {
    throw tooMuchIn(source, error);
  }
  const title = input.head.trim() === '' ? 'the file is empty' : 'equiv cannot read this kind of file';
  throw new UserError(title, { place: source, detail: await kinds(readers) });
}

export async function readInputs(inputs: readonly string[], options: InputOptions): Promise<InputFile[]> {
  const paths: string[] = [];
  for (const input of inputs) {
    const found = await findInputs(input, options.from, options);
    if (found.length === 0)
      throw new UserError('there is no such input file', { place: input, detail: await kinds(options.readers) });
    paths.push(...found);
  }
  const files: InputFile[] = [];
  for (const path of distinct(paths)) files.push(await readInput(path, options));
  return withoutCoveredLoggedWrites(files, options.endpoints);
}
