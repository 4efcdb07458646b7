import { expect, test } from 'vitest';
import { eventually, migration, proxyIn } from '../support/live.js';
import { project } from '../support/project.js';

/** The criteria that do not pass. */
const blocking = ({ criteria }) => criteria.filter(({ verdict }) => verdict !== 'pass').map(({ name }) => name);

test('no evidence is not a pass', async () => {
  expect(await project().json(['report'])).toMatchObject({ verdict: 'unproven', code: 3 });
});

test('the gate passes on a suite and live traffic, and not once either is stale or about something else', async () => {
  const { repo, a, b, servers, run, traffic, gate, configure } = await migration();
  expect(blocking(await gate())).toEqual(['shadow']);
  await traffic();
  expect(await repo.json(['report'])).toMatchObject({ verdict: 'pass', code: 0 });

  const gateWith = (config) => {
    configure(config);
    return gate().finally(() => configure());
  };
  expect(blocking(await gateWith({ gate: { maxAge: '1ms', shadow: { duration: '100ms', samples: 5 } } }))).toEqual([
    'suite',
    'contract',
    'shadow',
  ]);
  expect((await gateWith({ gate: { shadow: { samples: 5 } } })).of.shadow.detail).toMatch(/has run for .* of 24h/);
  expect(blocking(await gateWith({ rules: [{ at: '$.total', tolerance: 1 }] }))).toEqual(['suite', 'contract']);
  expect(blocking(await gate({ b: `${servers.b.url}/elsewhere` }))).toEqual(['suite', 'contract', 'shadow', 'build']);

  b.build = 'two';
  expect(blocking(await gate())).toEqual(['suite', 'contract', 'shadow', 'build']);
  await run('test', { case: 'orders' });
  await traffic(undefined, 1);
  expect(blocking(await gate())).toEqual(['suite', 'contract']);
  expect((await gate({ group: 'orders' })).verdict).toBe('pass');
  await run('test', { group: 'users' });
  expect((await gate()).verdict).toBe('pass');

  a.body = () => ({ total: 11 });
  await run('record', { inputs: ['cases.http'], update: true });
  expect((await gate()).of.suite.detail).toContain('the golden has changed');
  expect((await repo.run(['report', '--group', 'order'])).code).toBe(2);
});

test('traffic that is thin, uncovered, all errors or left out proves nothing', async () => {
  const { a, b, traffic, gate } = await migration({ shadow: { exclude: ['GET /health'] } });
  a.status = b.status = ({ path }) => ({ '/users': 500, '/scanned': 404 })[path];
  await traffic(['/orders', '/users', '/scanned']);
  let report = await gate();
  expect(blocking(report)).toEqual(['shadow']);
  expect(report.of.shadow.detail).toBe('A answered only with errors: GET /users (6)');
  await traffic(['/invoices', '/health'], 1);
  report = await gate();
  expect(report.of.coverage.detail).toContain('GET /health, GET /invoices');
  expect(report.of.shadow.detail).toContain('GET /health (left out by the config), GET /invoices (1)');
});

test('too much unverified traffic holds the gate', async () => {
  const { a, traffic, gate } = await migration();
  a.status = ({ url }) => (url.includes('limited') ? 429 : 200);
  await traffic(['/orders', '/users', '/users?limited']);
  expect((await gate()).of.shadow.detail).toMatch(/^more than 5% unverified: GET \/users \(6 of 12/);
});

test('traffic that a rule let pass stops counting when the rule goes', async () => {
  const { b, run, traffic, gate, configure } = await migration({
    rules: [{ at: '$.note', ignore: true, reason: 'for now' }],
  });
  b.body = ({ url }) => (url.includes('live') ? { note: 'wrong' } : {});
  await traffic(['/orders?live', '/users']);
  expect((await gate()).verdict).toBe('pass');
  configure({ rules: [] });
  await run('test');
  expect((await gate()).of.shadow.detail).toContain('1 run under rules or routes that have since changed');
});

test('a B that is A itself does not pass', async () => {
  const { servers, repo, run, traffic, gate } = await migration();
  repo.write('equiv.config.json', {
    a: { url: servers.a.url },
    b: { url: servers.a.url },
    gate: { shadow: { duration: '100ms', samples: 5 } },
  });
  await run('test');
  await traffic();
  expect((await gate()).of.build).toMatchObject({ verdict: 'unproven', detail: expect.stringContaining('A itself') });
});

test('a canary that stopped itself holds the gate, until the traffic has been proven anew', async () => {
  const { repo, b, traffic, gate } = await migration({ sharedState: true });
  await traffic();
  const proxy = await proxyIn(repo, { canary: 100 });
  b.status = ({ path }) => (path === '/orders' ? 500 : 200);
  for (let index = 0; index < 3; index++) await proxy.get('/orders');
  await eventually(() => expect(proxy.printed()).toContain('canary stopped itself'));
  await proxy.stop();
  b.status = undefined;
  expect((await gate()).of.shadow.detail).toContain('canary stopped itself');
  await traffic(['/orders']);
  expect((await gate()).of.shadow.detail).toContain('GET /users (0)');
  await traffic(['/users']);
  expect((await gate()).verdict).toBe('pass');
});

test('a case that was added to the inputs and never recorded holds the gate', async () => {
  const { repo, gate } = await migration({ inputs: ['*.http'] });
  expect((await gate()).of.suite.verdict).toBe('pass');
  repo.write('more.http', 'GET {{base}}/orders?page=2\n');
  expect((await gate()).of.suite).toMatchObject({ verdict: 'unproven', detail: expect.stringContaining('more.http') });
});
