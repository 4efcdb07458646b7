// What equiv really takes, for the tests that hold the manual and the help to it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createProgram } from '../../packages/cli/dist/program.js';
import { ROOT } from './project.js';

export const COMMANDS = new Map(createProgram().commands.map((command) => [command.name(), command]));

export const flagsOf = (command) => [
  '--help',
  ...command.options.flatMap(({ short, long }) => [short, long].filter(Boolean)),
];

/** The words of a shell's simple command, up to a comment or an operator. */
export function wordsOf(line) {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const end = words.findIndex((word) => /^(?:#|[|&;<>]|2>)/.test(word));
  return words.slice(0, end < 0 ? undefined : end).map((word) => word.replace(/(["'])(.*?)\1/g, '$2'));
}

/** What the CLI would say against these arguments, if anything. It runs no command. */
export function refusalOf(args) {
  const program = createProgram();
  for (const command of [program, ...program.commands]) command.configureOutput({ writeOut() {}, writeErr() {} });
  for (const command of program.commands) command.action(() => {});
  try {
    program.parse(args, { from: 'user' });
    return undefined;
  } catch (error) {
    return error.exitCode === 0 ? undefined : error.message;
  }
}

/** The source of all that is shipped, as one text. */
export const source = () =>
  readdirSync(join(ROOT, 'packages'))
    .filter((name) => !['bench', 'bundle'].includes(name))
    .map((name) => join(ROOT, 'packages', name, 'src'))
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((path) => path.endsWith('.ts'))
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');
