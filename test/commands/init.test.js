import { expect, test } from 'vitest';
import { project } from '../support/project.js';

const FILES = {
  'old.mjs': 'export const nameOfAnExport = () => 1;',
  'new.mjs': 'export const nameOfAnExport = () => 2;',
  'unrelated.http': 'GET /orders',
};

test.for([
  ['command', 'echo old', 'echo  new', 'stdout'],
  ['module', './old.mjs', './new.mjs', '$'],
])('init writes a config and a first case for a %s', async ([kind, a, b, at]) => {
  const repo = project(FILES);
  const { stdout } = await repo.run(['init', '--kind', kind, '--a', a, '--b', b]);
  expect(stdout).toMatch(/cases\/first.json.*equiv explore/s);
  expect(stdout).not.toContain('shadow');
  expect(await repo.json(['diff'])).toMatchObject({ cases: [{ name: 'first' }], findings: [{ at }] });
});

test('init names --kind for a side that is no address', async () => {
  const { code, stderr } = await project().run(['init', '--a', 'lodash', '--b', 'es-toolkit']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('--kind module')]);
});
