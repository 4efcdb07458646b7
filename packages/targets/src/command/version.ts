import { readFileSync, realpathSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { type CommandConfig, digest } from '#core';
import { versionOf } from '../host/version.js';
import { environment } from '../process/environment.js';
import { isScript, located } from './words.js';

function modeOf(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.mode : undefined;
  } catch {
    return undefined;
  }
}

const isProgram = (path: string): boolean => Boolean((modeOf(path) ?? 0) & 0o111);

function digestOf(path: string, root: string): string {
  const file = realpathSync(path);
  if (/\.[cm]?[jt]s$/.test(file)) return versionOf(file, root);
  const bytes = readFileSync(file);
  // A checkout may change the line ends of a script.
  return digest(bytes.includes(0) ? bytes : bytes.toString('latin1').replaceAll('\r\n', '\n'));
}

/**
 * A digest of the programs and scripts that a command names by their paths, or else of its program on `PATH`. Any other
 * file that it names is data, which a run may change.
 */
export function commandVersion({ command, env }: CommandConfig, root: string): string {
  const words = located(command, root);
  const named = words.filter(
    (word) => isAbsolute(word) && (isProgram(word) || (isScript(word.replaceAll(' ', '_')) && modeOf(word))),
  );
  const onPath = (environment(env, root).PATH ?? '').split(delimiter).map((folder) => join(folder, words[0] ?? ''));
  const files = named.length > 0 ? named : onPath.filter(isProgram).slice(0, 1);
  return digest(files.map((file) => digestOf(file, root)).join());
}
