import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { database } from '../support/databases.js';
import { project, ROOT, start } from '../support/project.js';

test('the move to PostgreSQL is caught as a draft, and passes the gate when mended', async (context) => {
  const env = { DATABASE_URL: (await database('postgres', context)).address };
  const { dir, json } = project();
  cpSync(join(ROOT, 'examples/sqlite-postgres'), dir, {
    recursive: true,
    filter: (path) => !/\.equiv$|node_modules$|\.db$/.test(path),
  });
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  const load = (...flags) => start(process.execPath, ['load.js', ...flags], { cwd: dir, env }).done;

  await load('--draft');
  const { findings } = await json(['data'], env);
  expect(findings.map(({ at }) => at).sort()).toEqual([
    'table:loans $.days',
    'table:loans $.fee',
    'table:long_loans',
    'table:members $.id',
  ]);
  expect((await json(['test'], { ...env, DRAFT: '1' })).counts.diverged).toBe(3);
  expect((await json(['test'], env)).verdict).toBe('pass');
  await load();
  expect((await json(['data'], env)).verdict).toBe('pass');
  expect((await json(['report'], env)).verdict).toBe('pass');
});
