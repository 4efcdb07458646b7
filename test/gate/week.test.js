import { hash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { proxyIn } from '../support/live.js';
import { project, reads } from '../support/project.js';
import { blocking, HOUR, MINUTE, simulated } from './support.js';

const CASES = `${reads('orders', 'users', 'reports/annual')}
### order
POST {{base}}/orders
Content-Type: application/json

{"item": "tea"}
`;

/** A proxy notes twice a second that it is alive. This fills in the hours that the simulated clock has jumped. */
function keptAlive(folder) {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const text = readFileSync(path, 'utf8').replace(/^\{"key":"run".*/gm, (line) => {
      const { key, seq, record } = JSON.parse(line);
      const spans = [[record.spans[0][0], record.spans.at(-1)[1]]];
      const start = JSON.stringify({ key, seq, record: { ...record, spans } }).slice(0, -1);
      return `${start},"sum":"${hash('sha256', start).slice(0, 8)}"}`;
    });
    writeFileSync(path, text);
  }
}

test('a team with daily deploys, quiet nights, a rare endpoint and throwaway CI machines passes within a week', async () => {
  const rare = {
    criterion: 'shadow',
    endpoint: 'GET /reports/annual',
    lower: { samples: 5 },
    reason: 'one call a day',
  };
  const inert = { criterion: 'effects', endpoint: 'POST /orders', reason: 'it calls and stores nothing' };
  const gate = { shadow: { samples: 30, duration: '72h' }, environments: ['ci'], waivers: [rare, inert] };
  const { b, clock, serveB, checkout } = await simulated(CASES, { a: { writes: true }, gate });
  const artifacts = project();
  const faults = {
    mon: ({ method }) => (method === 'POST' ? { total: 0 } : {}),
    tue: ({ url }) => (url === '/users?page=2' ? { total: null } : {}),
  };
  const report = () => checkout().gate({ evidence: [artifacts.dir] });
  const upload = (machine, name) => cpSync(machine.evidence, join(artifacts.dir, name), { recursive: true });

  const week = {};
  for (const day of ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun']) {
    Object.assign(b, { build: day, body: faults[day] });
    const job = checkout({ environment: 'ci', b: { url: (await serveB()).url, writes: true } });
    await job.test();
    upload(job, `${day}/suite`);

    // The proxy's volume outlives a deploy. B is not disposable there, so a smoke test holds its write back.
    const staging = checkout();
    if (day !== 'mon') cpSync(join(artifacts.dir, 'proxy'), staging.evidence, { recursive: true });
    await staging.test({ group: 'orders' });
    const proxy = await proxyIn(staging);
    await proxy.get('/reports/annual');
    for (let hour = 0; hour < 8; hour++) {
      for (const path of ['/orders', `/users?page=${hour}`]) await proxy.get(path);
      await proxy.send('POST', '/orders', { body: { item: 'tea' } });
      await proxy.settled();
      clock.now += HOUR;
    }
    clock.now += 15 * HOUR + 50 * MINUTE;
    await proxy.stop();
    keptAlive(staging.evidence);
    upload(staging, 'proxy');
    week[day] = await report();
    clock.now += 9 * MINUTE;
  }

  expect(Object.values(week).map((it) => `${it.verdict} ${blocking(it)}`)).toEqual([
    'fail suite,shadow,findings',
    'fail shadow,findings',
    'unproven shadow',
    'unproven shadow',
    'unproven shadow',
    'pass ',
    'pass ',
  ]);
  expect(week.thu.groups.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
    'orders pass',
    'reports unproven',
    'users unproven',
  ]);
  expect(week.sun.of.shadow.detail).toContain('Proven by the suite alone: POST /orders');
  expect(week.sun.confidence.statements[1]).toBe(
    'The weakest endpoint is GET /reports/annual, with 7 exchanges: less than 35%.',
  );

  clock.now += 8 * HOUR;
  expect(blocking(await report())).toEqual(['suite', 'contract', 'shadow']);
});
