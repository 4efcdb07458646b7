import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, reads, start } from '../support/project.js';

/** Runs the CLI in a project under another program, such as a shell that sets a limit. */
export function under([command, ...words], repo, args) {
  return start(command, [...words, process.execPath, BIN, ...args], { cwd: repo.dir }).done;
}

export const filesIn = (repo, folder) => readdirSync(join(repo.dir, folder), { recursive: true }).sort();

/** An input file for each name, with one read. */
export const inputs = (...names) => Object.fromEntries(names.map((name) => [`${name}.http`, reads(name)]));
