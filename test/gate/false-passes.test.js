import { diff, openFindings, record } from 'equiv';
import { expect, test } from 'vitest';
import { reads } from '../support/project.js';
import { blocking, simulated } from './support.js';

const UNSHADOWED = { gate: { waivers: [{ criterion: 'shadow', reason: 'not this test' }] } };

test('an input that is gone, unreadable or changed since its golden holds the gate', async () => {
  const cases = 'GET {{base}}/orders/1\n';
  const { checkout } = await simulated(cases, UNSHADOWED);
  const repo = checkout({ inputs: ['cases.http'] });
  await record({ cwd: repo.dir, errors: true });
  await repo.test();
  expect(blocking(await repo.gate())).toEqual([]);
  const detailWith = async (text) => {
    repo.write('cases.http', text);
    return (await repo.gate()).of.suite.detail;
  };
  expect(await detailWith(`${cases}###\nGET {{base}}/orders/2\n`)).toBe('No golden holds 1 case of cases.http');
  expect(await detailWith('GET {{base}}/users\n')).toBe('No golden holds 1 case of cases.http');
  expect(await detailWith(Buffer.from(cases, 'utf16le'))).toContain('cases.http cannot be read');
  repo.configure({ inputs: ['case.http'] });
  expect(await detailWith(cases)).toContain('case.http names no file');
});

test('a run in which A fails where its golden succeeded does not cover that endpoint', async () => {
  const { a, b, checkout } = await simulated(reads('orders', 'users', 'teas'), UNSHADOWED);
  const repo = checkout();
  a.status = b.status = ({ path }) => (path === '/orders' ? 500 : 200);
  await diff({ cwd: repo.dir });
  expect((await repo.gate()).of.coverage).toMatchObject({
    verdict: 'unproven',
    detail: expect.stringContaining('GET /orders'),
  });
});

test('a run against another A earns nothing', async () => {
  const { b, serveB, checkout } = await simulated(reads('orders'), { ...UNSHADOWED, b: { build: undefined } });
  const repo = checkout();
  b.body = () => ({ total: 11 });
  await diff({ cwd: repo.dir, a: (await serveB()).url });
  expect(blocking(await repo.gate())).toContain('suite');
});

test('a finding that only a rule closed is open again once the rule is gone', async () => {
  const { b, clock, checkout } = await simulated(reads('orders'), UNSHADOWED);
  const repo = checkout();
  b.body = ({ url }) => (url.includes('page') ? { total: 11 } : {});
  repo.write('more.http', reads('orders?page=2'));
  await diff({ cwd: repo.dir, inputs: ['more.http'] });
  repo.configure({ rules: [{ at: '$.total', ignore: true, reason: 'for a moment' }] });
  clock.now += 10_000;
  await diff({ cwd: repo.dir, inputs: ['more.http'] });
  expect((await repo.gate()).findings).toEqual([]);
  repo.configure();
  const { findings } = await repo.gate();
  expect(findings).toHaveLength(1);
  expect(await openFindings({ cwd: repo.dir })).toMatchObject([{ id: findings[0].id }]);
  await repo.test();
  expect(blocking(await repo.gate())).toEqual(['findings']);
});
