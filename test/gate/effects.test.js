import { inventory, plan, record, test as replay, sign } from 'equiv';
import { expect, test } from 'vitest';
import { gateOf, proxyIn } from '../support/live.js';
import { project, reads } from '../support/project.js';
import { json, serve } from '../support/server.js';
import { simulated } from './support.js';

const ORDER = '### order\nPOST {{base}}/orders\n';
const verdictsOf = ({ groups }) =>
  groups.map(({ name, criteria }) => `${name} ${criteria.find((it) => it.name === 'effects').verdict}`);

test('with nothing watched, each write that is known needs a signed check or a waiver', async () => {
  const { checkout } = await simulated(`${reads('users')}\n${ORDER}`, { a: { writes: true } });
  const repo = checkout();
  repo.write('api.json', {
    openapi: '3.1.0',
    info: { title: 'Shop', version: '1' },
    paths: { '/carts/{cart}': { delete: { responses: { 204: { description: 'Gone' } } } } },
  });
  const settings = { openapi: 'api.json' };
  repo.configure(settings);
  const proxy = await proxyIn(repo);
  await proxy.send('PUT', '/mail');
  await proxy.settled();
  await proxy.stop();

  let report = await repo.gate({ html: 'report.html' });
  expect(report.of.effects.detail).toMatch(
    /at DELETE \/carts\/\{cart\}, POST \/orders, PUT \/mail: nothing is watched/,
  );
  expect(verdictsOf(report)).toEqual(['carts unproven', 'mail unproven', 'orders unproven', 'users pass']);
  expect(repo.read('report.html')).toContain('Watched: nothing.');

  const checks = [{ id: 'paid', behaviour: 'It charges', protocol: 'Look', covers: ['POST /orders', 'POST /order'] }];
  const gate = {
    waivers: [{ criterion: 'effects', group: 'mail', reason: 'it does nothing' }],
    outOfScope: [{ endpoint: '/carts/*', reason: 'retired' }],
  };
  repo.configure({ ...settings, checks, gate });
  report = await repo.gate();
  expect(report.of.effects).toMatchObject({ verdict: 'unproven', command: 'equiv sign paid --by "$USER"' });
  expect(report.notices).toContainEqual(expect.stringContaining('covers POST /order, which is no known write'));

  await sign({ cwd: repo.dir, check: 'paid', by: 'tester' });
  expect((await repo.gate()).of.effects).toMatchObject({
    verdict: 'pass',
    detail: 'the signed check paid covers POST /orders; outgoing calls and stored rows were not watched',
    waivers: [{ needed: true }, { needed: true }],
  });

  repo.configure({ gate: { waivers: [{ criterion: 'effects', endpoint: ['POST *', 'PUT *'], reason: 'inert' }] } });
  const { effects } = (await repo.gate()).of;
  expect([effects.verdict, effects.unexamined]).toEqual(['pass', undefined]);
});

const SHOP = `
import { createServer } from 'node:http';
createServer(async (request, response) => {
  if (request.method === 'POST' && process.env.PAYMENTS_URL)
    await fetch(process.env.PAYMENTS_URL + '/charges/a|b*c', { method: 'POST', body: 'tea' });
  response.writeHead(201).end();
}).listen(process.env.PORT, '127.0.0.1');`;

test('side effects count once they are recorded as the config has them and run, and the inventory and plan state them', async () => {
  const { url } = await serve(() => json({ paid: true }));
  const repo = project({ 'shop.mjs': SHOP, 'cases.http': ORDER });
  const cwd = repo.dir;
  const side = (name) => ({ url: 'http://127.0.0.1:{port}', start: `node shop.mjs ${name}`, writes: true });
  const configure = (dependencies) =>
    repo.write('equiv.config.json', { a: side('a'), b: side('b'), inputs: ['cases.http'], dependencies });
  const effects = async () => (await gateOf(repo)).of.effects;
  const take = () => inventory({ cwd, out: 'inventory.md' });
  const unwatched = async () => (await take()).gaps.filter(({ kind }) => kind === 'unwatched');
  const payments = { url, env: 'PAYMENTS_URL' };

  configure();
  await record({ cwd, update: true });
  await replay({ cwd });
  expect(await unwatched()).toMatchObject([{ endpoint: 'POST /orders', command: 'equiv record --update cases.http' }]);
  expect((await plan({ cwd })).concerns).toContainEqual(expect.stringContaining('nothing is watched'));
  expect(repo.read('migration_plan.md')).toContain('- keep the side effects of `POST /orders`.');

  configure({ payments, mail: { url, env: 'MAIL_URL' } });
  expect(await effects()).toMatchObject({
    detail: expect.stringContaining('other settings'),
    command: 'equiv record --update',
  });
  await record({ cwd, update: true });
  expect((await effects()).detail).toMatch(/no run that still counts .*; A called mail in no golden/);

  configure({ payments });
  await record({ cwd, update: true });
  expect(await effects()).toMatchObject({ verdict: 'unproven', command: 'equiv test' });
  await replay({ cwd });
  expect(await effects()).toMatchObject({
    verdict: 'pass',
    detail: 'calls to payments were compared at 1 write endpoint; stored rows were not watched',
  });

  const call = 'call <code>POST &#47;charges&#47;a&#124;b&#42;c</code> of `payments` once';
  expect(await unwatched()).toEqual([]);
  expect((await take()).groups[0].endpoints[0].effects).toMatchObject({
    watched: ['call:payments'],
    seen: [{ at: 'call:payments', status: 201, times: [1, 1], shownBy: { case: 'order' } }],
  });
  expect(repo.read('inventory.md')).toContain(`| ${call} | 201 | 1 of 1 |`);
  expect(repo.read('inventory.md')).toContain('Not watched: stored rows.');
  await plan({ cwd });
  expect(repo.read('migration_plan.md')).toContain(`201 with no body, and ${call}.`);
  expect(repo.read('migration_plan.md')).not.toContain('keep the side effects');
});
