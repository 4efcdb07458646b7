import { diff, show, test as testB } from 'equiv';
import { expect, test } from 'vitest';
import { different, servePairs, throughShadow } from '../support/pairs.js';
import { BIN, start } from '../support/project.js';
import { json, text } from '../support/server.js';

const inShell = (command, cwd) =>
  start('sh', ['-c', `equiv() { "${process.execPath}" "${BIN}" "$@"; }; ${command}`], { cwd }).done;

test('show prints both sides, the change, and a command that brings the finding about again', async () => {
  const body = (last) => json(`{"constructor":1,"n":1234567890123456789${last}}`);
  const { cwd, run } = await servePairs([
    different("Ann's $(order)", body(1), body(2)),
    different('other', json([1]), json([])),
  ]);
  const [id] = (await diff({ cwd })).cases[0].findings;
  const { stdout, code } = await run(['show', id]);
  expect(code).toBe(0);
  expect(stdout).toContain('- $.n  12345678901234567891\n  + $.n  12345678901234567892');
  const again = await inShell(`${stdout.trim().split('\n').at(-1)} --json`, cwd);
  expect(JSON.parse(again.stdout).findings.map((finding) => finding.id)).toEqual([id]);
});

test('a finding of live traffic can be kept as a golden, which fails until B is fixed', async () => {
  const pairs = [different('one', json({ total: 3 }), json({ total: 7 }))];
  const served = await servePairs(pairs);
  const { cwd } = served;
  const [{ open }] = await throughShadow(served);
  const { kept, reproduce } = await show({ cwd, finding: open[0].finding, keep: true });
  expect(kept).toContain('golden');
  expect(reproduce).toEqual([expect.stringContaining(served.a.url), expect.stringContaining(served.b.url)]);
  expect((await testB({ cwd })).findings.map(({ digest }) => digest)).toEqual([open[0].finding]);
  pairs[0].b = pairs[0].a;
  expect((await testB({ cwd })).verdict).toBe('pass');
});

test('show goes to the line at which two long texts differ', async () => {
  const lines = Array.from({ length: 200 }, (_, index) => `row ${index + 1}`);
  const { cwd, run } = await servePairs([
    different('one', text(lines.join('\n')), text(lines.with(149, 'gone').join('\n'))),
  ]);
  const { stdout } = await run(['show', (await diff({ cwd })).findings[0].id]);
  expect(stdout).toContain('- line 150  row 150\n  + line 150  gone\n');
});
