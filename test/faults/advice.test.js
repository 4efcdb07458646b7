import { randomBytes } from 'node:crypto';
import { record, recordTraffic, test as run, show } from 'equiv';
import { expect, test } from 'vitest';
import { project, reads } from '../support/project.js';
import { json, serve } from '../support/server.js';

const SERVER = `require('node:http').createServer((_, response) => response.end('ok')).listen(process.env.PORT, '127.0.0.1')`;

test.for([
  [{}, 'or give A "start" or "reset" and run: equiv record golden/traffic'],
  [{ reset: 'true' }, 'rule, or run: equiv record golden/traffic'],
])('a code that a recorded write made is explained for an A with %o', async ([settings, advice]) => {
  const side = async () => ({
    url: (await serve(() => json({ code: `x7${randomBytes(3).toString('hex')}` }))).url,
    writes: true,
  });
  const { dir: cwd } = project({ 'equiv.config.json': { a: { ...(await side()), ...settings }, b: await side() } });
  const recording = await recordTraffic({ cwd, listen: 0 });
  await (await fetch(`${recording.url}/vouchers`, { method: 'POST' })).text();
  await recording.close();
  const { notices, findings } = await run({ cwd });
  expect(notices.join().replace(/\S*golden\//, 'golden/')).toContain(advice);
  expect(await show({ cwd, finding: findings[0].id })).toMatchObject({ open: true, finding: { id: findings[0].id } });
});

test('a golden that is older than a dependency is not taken to show that A never calls it', async () => {
  const side = (SIDE) => ({ url: 'http://127.0.0.1:{port}', start: 'node server.cjs', env: { SIDE } });
  const config = { a: side('a'), b: side('b'), inputs: ['cases.http'] };
  const { dir: cwd } = project({ 'cases.http': reads('one'), 'server.cjs': SERVER });
  await record({ cwd, config });
  const dependencies = { pay: { url: (await serve(() => json({}))).url, env: 'PAY_URL' } };
  const { notices, cases } = await run({ cwd, config: { ...config, dependencies } });
  expect(cases[0].reason).toContain('equiv record --update');
  expect(notices.join()).not.toContain('never called');
});
