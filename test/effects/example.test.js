import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { audit, inventory, report } from 'equiv';
import { expect, test, vi } from 'vitest';
import { project, ROOT, start } from '../support/project.js';

test('the shop’s draft answers as A does and has four findings, and only A’s charges are made, once', async () => {
  const { dir, json, read } = project();
  cpSync(join(ROOT, 'examples/payments'), dir, {
    recursive: true,
    filter: (path) => !/\.equiv$|node_modules$/.test(path),
  });
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  const service = start(process.execPath, ['payments.js'], { cwd: dir, env: { PAYMENTS_PORT: '0' } });
  const port = await vi.waitFor(() => /on (\d+)\n/.exec(service.output.stdout)[1], 60_000);
  const env = { PAYMENTS_PORT: port };

  const { goldens } = await json(['record'], env);
  expect(goldens.map(({ status }) => status)).toEqual(['unchanged']);
  const { findings } = await json(['test'], { ...env, DRAFT: '1' });
  expect(findings.map(({ endpoints, at }) => `${endpoints} ${at}`).sort()).toEqual([
    expect.stringMatching(/^POST \/members call:payments/),
    expect.stringMatching(/^POST \/orders call:payments .*amount$/),
    expect.stringMatching(/^POST \/shipments table:orders .*status$/),
    expect.stringMatching(/^POST \/tips call:payments/),
  ]);
  service.child.kill();
  expect((await service.done).stdout.match(/^charged .*/gm)).toEqual([
    'charged c1 1999 cents',
    'charged c2 500 cents',
    'charged c3 250 cents',
  ]);

  const effects = async () => (await report({ cwd: dir })).criteria.find(({ name }) => name === 'effects');
  expect((await effects()).verdict).toBe('fail');
  expect((await json(['test'], env)).verdict).toBe('pass');
  expect(await effects()).toMatchObject({
    verdict: 'pass',
    detail: 'calls to payments and rows in every table were compared at 4 write endpoints',
  });

  expect((await audit({ cwd: dir })).score).toBe(100);
  await inventory({ cwd: dir, out: 'inventory.md' });
  expect(read('inventory.md').match(/^\| (?:call|insert|update|delete) [^|]+/gm)).toEqual([
    '| call `POST /charges` of `payments` once ',
    '| insert 1 row into `members` ',
    '| call `POST /charges` of `payments` once ',
    '| insert 1 row into `orders` ',
    '| update 1 row in `orders` ',
    '| call `POST /charges` of `payments` once ',
  ]);
}, 120_000);
