import { expect, test } from 'vitest';
import { createProgram } from '../../packages/cli/dist/program.js';
import { COMMANDS, refusalOf, wordsOf } from '../support/definitions.js';
import { project } from '../support/project.js';

function helpOf(name, columns) {
  const program = createProgram();
  const command = program.commands.find((it) => it.name() === name) ?? program;
  let text = '';
  const writeOut = (part) => {
    text += part;
  };
  command.configureOutput({ writeOut, getOutHelpWidth: () => columns }).outputHelp();
  return text;
}

test.for([...COMMANDS.keys()])('the help of %s has examples, which the CLI takes', (name) => {
  const [, examples] = helpOf(name, 80).split(/^Examples?:\n/m);
  const calls = examples.trim().split('\n').map(wordsOf);
  expect(calls.map((words) => [...words.slice(0, 2), refusalOf(words.slice(1))])).toEqual(
    calls.map(() => ['equiv', name, undefined]),
  );
});

test("equiv's own help has examples too, and loads no command's code", async () => {
  const watch = "import { register } from 'node:module'; register('./hooks.mjs', import.meta.url);";
  const hooks = `import { writeSync } from 'node:fs';
export const load = (url, context, next) => (writeSync(2, url + '\\n'), next(url, context));`;
  const folder = project({ 'watch.mjs': watch, 'hooks.mjs': hooks });
  const { code, stdout, stderr } = await folder.run(['--help'], { NODE_OPTIONS: '--import ./watch.mjs' });
  const refusals = stdout.match(/(?<=^ {2}equiv ).*/gm).map((line) => refusalOf(wordsOf(line)));
  expect([code, new Set(refusals)]).toEqual([0, new Set([undefined])]);
  expect(stderr).toContain('bin.js');
  expect(stderr).not.toMatch(/engine|commands/);
});

test.for([40, 60, 80])('each help fits %i columns, but for its examples', (columns) => {
  const lines = ['equiv', ...COMMANDS.keys()].flatMap((name) =>
    helpOf(name, columns)
      .split(/^Examples?:/m)[0]
      .split('\n'),
  );
  expect(lines.filter((line) => line.length > columns && !line.startsWith('Usage:'))).toEqual([]);
});
