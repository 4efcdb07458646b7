import { cpSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, gateOf, migration, only, processIn, proxyIn, sides } from '../support/live.js';
import { DATABASE_PASSWORD, postgres } from '../support/postgres.js';
import { project, reads } from '../support/project.js';
import { json, listen } from '../support/server.js';

/** A checkout of the same repo on another machine. */
function checkout(repo) {
  const copy = project();
  cpSync(repo.dir, copy.dir, { recursive: true, filter: (path) => !path.endsWith('.equiv') });
  return copy;
}

async function browse(proxy, rounds) {
  for (let round = 0; round < rounds; round++)
    for (const path of ['/orders', '/users']) expect((await proxy.get(path)).status).toBe(200);
  await proxy.settled();
}

test('replicas, the suite and the gate share one store, and an outage loses and repeats nothing', async (context) => {
  const store = await postgres(context);
  const { repo, a, b } = await migration({ evidence: store.url });
  const machines = [checkout(repo), checkout(repo)];
  const [one, other] = await Promise.all(machines.map((machine) => processIn(machine)));
  const judge = checkout(repo);
  const shadowDetail = async () => (await gateOf(judge)).of.shadow.detail;
  await Promise.all([browse(one, 3), browse(other, 3)]);
  await eventually(async () => expect(await shadowDetail()).toMatch(/^12 exchanges/));
  expect((await gateOf(judge)).verdict).toBe('pass');

  await store.stop();
  await Promise.all([browse(one, 4), browse(other, 5)]);
  const blind = await gateOf(judge);
  expect([blind.verdict, blind.of.evidence.verdict]).toEqual(['unproven', 'unproven']);
  // A file that is still being written has another name, and a kill would lose it.
  await eventually(() => {
    const [name] = readdirSync(join(machines[1].dir, '.equiv/spool')).filter((it) => it.endsWith('.ndjson'));
    expect(machines[1].read(`.equiv/spool/${name}`)).toContain('"endpoint":"GET /users","compared":8');
  });
  // A replica writes twice a second, so it need not notice a shorter outage.
  await eventually(() => expect(one.printed()).toContain('cannot be stored'));
  await other.stop('SIGKILL');
  await store.start();
  await eventually(async () => expect(await shadowDetail()).toMatch(/^20 exchanges/));
  const again = await proxyIn(machines[1]);
  await eventually(async () => expect(await shadowDetail()).toMatch(/^30 exchanges/));
  for (const machine of machines)
    await eventually(() => expect(readdirSync(join(machine.dir, '.equiv/spool'))).toEqual([]));

  // One replica's write explains what the other then sees, and a fault that either sees fails the gate.
  await one.send('POST', '/orders', { body: {} });
  a.body = ({ path }) => (path === '/orders' ? { note: 'written' } : {});
  b.body = ({ path }) => (path === '/users' ? { note: 'wr\0ng' } : {});
  await browse(again, 1);
  expect(await again.counts()).toEqual(only({ unverified: 1, diverged: 1 }));
  await Promise.all([one.stop(), again.stop()]);
  expect((await gateOf(judge)).findings.map(({ endpoints }) => endpoints)).toEqual([['GET /users']]);

  await store.query("DELETE FROM equiv_evidence WHERE key LIKE 'divergence %'");
  expect((await gateOf(judge)).of.evidence.detail).toContain('lacks 1 of its records');
  expect(one.printed()).toMatch(/cannot be stored.*being stored again/s);
  const all = [one.printed(), other.printed(), JSON.stringify(blind), ...machines.map((it) => it.everything('.equiv'))];
  expect(all.join()).not.toContain(DATABASE_PASSWORD);
});

test('a run whose store never answers says where its evidence waits', async () => {
  const evidence = `postgres://equiv:${DATABASE_PASSWORD}@127.0.0.1:${await listen(createServer())}/postgres`;
  const { repo } = await sides(
    () => json({}),
    () => json({}),
    { config: { evidence }, files: { 'cases.http': reads('orders') } },
  );
  const { code, stdout, stderr } = await repo.run(['diff', 'cases.http']);
  expect(code).toBe(0);
  expect(stdout + stderr).toContain('.equiv/spool');
  expect(stdout + stderr).not.toContain(DATABASE_PASSWORD);
});

test.for(['mysql://equiv:hunter2@127.0.0.1/db', 'postgres://equiv:hunter2/x@127.0.0.1/db'])(
  '%s is refused without being shown',
  async (evidence) => {
    const { code, stdout, stderr } = await project({ 'equiv.config.json': { evidence } }).run(['report']);
    expect([code, stderr.includes('"evidence"'), (stdout + stderr).includes('hunter2')]).toEqual([2, true, false]);
  },
);
