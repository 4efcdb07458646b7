import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { accept, explore, record, test as replay, report, resolve } from 'equiv';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';

function replacing(b, files) {
  const repo = project({ 'cases.json': [{ args: [], stdin: 'tea\n' }], ...files });
  const configure = (side) =>
    repo.write('equiv.config.json', { a: { command: ['cat'] }, b: side, inputs: ['cases.json'] });
  configure(b);
  return { ...repo, configure, cwd: repo.dir };
}

const arbitraries = { cases: (fc) => fc.constant({ args: [], stdin: 'x' }) };
const CAT = '#!/bin/sh\ncat\n';

test.for([
  ['its program', { command: ['bin/tool'] }, 'bin/tool'],
  ['its program on PATH', { command: ['tool'] }, 'node_modules/.bin/tool'],
  ['its script', { command: ['sh', 'tool.sh', 'state.txt'] }, 'tool.sh'],
  ['a module that its script imports', { command: [process.execPath, 'main.mjs'] }, 'copy.mjs'],
])('a run stops counting when B changes %s, and not when it changes its data', async ([, b, file]) => {
  const code = file.endsWith('.mjs') ? 'process.stdin.pipe(process.stdout);' : CAT;
  const { cwd, write } = replacing(b, { [file]: code, 'main.mjs': "import './copy.mjs';", 'state.txt': '1' });
  chmodSync(join(cwd, file), file.includes('bin/') ? 0o755 : 0o644);
  await record({ cwd });
  await replay({ cwd });
  write('state.txt', '2');
  const before = await report({ cwd });
  expect(before.verdict).toBe('pass');
  expect(before.criteria.find(({ name }) => name === 'build').unexamined).toBe(true);
  write(file, `${code}\nexit(1)`);
  const after = await report({ cwd });
  expect([after.verdict, after.criteria[0].detail]).toEqual([
    'unproven',
    expect.stringContaining('code of B has changed'),
  ]);
});

test('what exploring found stays open when B is run another way, until its input matches', async () => {
  const { cwd, configure } = replacing({ command: ['tr', 'x', 'y'] });
  await record({ cwd });
  const [{ id }] = (await explore({ cwd, arbitraries, runs: 2, seed: 1 })).findings;
  configure({ command: ['tr', 'x', 'y'], env: { LC_ALL: 'C' }, timeout: '20s' });
  expect((await replay({ cwd })).verdict).toBe('pass');
  expect(await report({ cwd })).toMatchObject({ verdict: 'fail', findings: [{ id }] });

  configure({ command: ['tr', 'x', 'x'] });
  await replay({ cwd });
  expect((await resolve({ cwd, finding: id })).verdict).toBe('pass');
  configure({ command: ['tr', 'x', 'x'], timeout: '10s' });
  expect((await report({ cwd })).verdict).toBe('pass');
});

test('an acceptance of what only exploring showed is not called stale by the suite', async () => {
  const { cwd } = replacing({ command: ['tr', 'x', 'y'] });
  await record({ cwd });
  const [{ id }] = (await explore({ cwd, arbitraries, runs: 2, seed: 1 })).findings;
  await accept({ cwd, findings: [id], reason: 'nobody types an x' });
  expect(await replay({ cwd })).toMatchObject({ verdict: 'pass', notices: [] });
});

test('exploring says why it has no input for a command that takes only arguments', async () => {
  const side = { command: ['echo'] };
  const { verdict, notices } = await explore({
    cwd: project({ 'say.json': [{ args: ['a'] }] }).dir,
    a: side,
    b: side,
    inputs: ['say.json'],
  });
  expect([verdict, notices.at(-1)]).toEqual([
    'unproven',
    expect.stringMatching(/CALL say has stdin or files.*--mutate-args/),
  ]);
});
