import { expect, test } from 'vitest';
import { only, shadowed, times } from '../support/live.js';
import { logIn, shop, VISIT_LENGTH, visit } from '../support/live-shop.js';
import { randomBytes } from '../support/random.js';
import { json } from '../support/server.js';

const crowd = (proxy, size) =>
  Promise.all(times(size, (index) => visit(proxy, `user-${index}`, index % 2 ? 'token' : 'cookie')));

test("many clients' cookies, tokens and UUIDs are mapped while B lags", async () => {
  const { proxy, a } = await shadowed(shop(), shop({ before: () => 10 }), { writes: true });
  await crowd(proxy, 12);
  expect(await proxy.counts()).toEqual(only({ matched: 12 * VISIT_LENGTH }));
  expect(a.seen.filter(({ method }) => method !== 'GET')).toHaveLength(12 * 4);
});

test('each client keeps its order when B lags too far to keep the order of all', async () => {
  const { proxy } = await shadowed(shop(), shop({ before: () => 300 }), { writes: true });
  await crowd(proxy, 10);
  expect(await proxy.counts()).toEqual(only({ matched: 10 * VISIT_LENGTH }));
});

test('serial ids that concurrent writes drew in another order are mapped', async () => {
  let calls = 0;
  const { proxy } = await shadowed(shop({ serial: true, after: () => (calls++ * 17) % 40 }), shop({ serial: true }), {
    writes: true,
  });
  await crowd(proxy, 10);
  const { counts, findings } = await proxy.settled();
  expect(findings).toEqual([]);
  expect(counts.matched).toBeGreaterThanOrEqual(10 * (VISIT_LENGTH - 1));
});

test('a sequence that starts elsewhere on B is one finding, and its ids still flow', async () => {
  const { proxy, b } = await shadowed(shop({ serial: true, first: 10 }), shop({ serial: true, first: 4 }), {
    writes: true,
  });
  await visit(proxy, 'ann');
  expect((await proxy.settled()).findings.map(({ at }) => at)).toEqual(['$.id']);
  expect(b.seen.filter(({ method }) => method === 'PUT').map(({ url }) => url)).toEqual(['/orders/4']);
});

test.for([false, true])("a B that answers with another order's id is caught (serial: %s)", async (serial) => {
  const alter = (body, { method, path }, orders) =>
    method === 'GET' && path.startsWith('/orders/') ? { ...body, id: [...orders.values()][0].id } : body;
  const { proxy } = await shadowed(shop({ serial }), shop({ serial, alter }), { writes: true });
  const headers = await logIn(proxy);
  const place = async () => (await proxy.send('POST', '/orders', { headers, body: { count: 1 } })).body.id;
  const [first, second] = [await place(), await place()];
  expect(await proxy.outcomeOf('GET', `/orders/${first}`, { headers })).toBe('matched');
  expect(await proxy.outcomeOf('GET', `/orders/${second}`, { headers })).toBe('diverged');
});

test('with shared state no write reaches B, and no difference is put down to that', async () => {
  const a = shop();
  const b = async (request) => {
    const given = await a(request);
    return { ...given, body: given.body.replace('"count":2', '"count":9') };
  };
  const { proxy, ...servers } = await shadowed(a, b, { writes: true, config: { sharedState: true } });
  const headers = await logIn(proxy);
  const { body } = await proxy.send('POST', '/orders', { headers, body: { count: 1 } });
  expect(await proxy.outcomeOf('GET', `/orders/${body.id}`, { headers })).toBe('matched');
  await proxy.send('PUT', `/orders/${body.id}`, { headers, body: { count: 2 } });
  expect(await proxy.outcomeOf('GET', `/orders/${body.id}`, { headers })).toBe('diverged');
  expect(servers.b.seen.every(({ method }) => method === 'GET')).toBe(true);
});

test('a revision is made where a write went to its path, and is stored data elsewhere', async () => {
  const documents = () => {
    const revisions = new Map();
    const revise = (path) => revisions.set(path, `4-${randomBytes(16).toString('hex')}`);
    revise('/stored');
    return ({ method, path }) => (method === 'PUT' ? revise(path) && json({}) : json({ _rev: revisions.get(path) }));
  };
  const { proxy } = await shadowed(documents(), documents(), { writes: true });
  await proxy.send('PUT', '/written', { body: {} });
  expect(await proxy.outcomeOf('GET', '/written')).toBe('matched');
  expect(await proxy.outcomeOf('GET', '/stored')).toBe('diverged');
});
