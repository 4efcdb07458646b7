import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { only, proxyIn, shadowed, sides, times } from '../support/live.js';
import { json } from '../support/server.js';

const same = () => json({ ok: true });
const paths = (server) => server.seen.map(({ method, url }) => `${method} ${url}`);

test('a declared read is mirrored, and a declared write or an overridden method is not', async () => {
  const routes = [
    { route: 'POST /search', read: true },
    { route: 'GET /unsubscribe', read: false },
  ];
  const { proxy, a, b } = await shadowed(same, same, { config: { routes } });
  await proxy.send('POST', '/search', { body: { text: 'tea' } });
  await proxy.get('/unsubscribe');
  await proxy.get('/orders/1?_method=DELETE');
  expect(await proxy.counts()).toEqual(only({ matched: 1, unverified: 2 }));
  expect(a.seen).toHaveLength(3);
  expect(b.seen.map(({ url, body }) => url + body)).toEqual(['/search{"text":"tea"}']);
});

test('GraphQL queries are mirrored, and a held-back mutation excuses only what it names', async () => {
  const side = (price) => {
    const orders = [];
    return ({ body }) => {
      if (body.includes('mutation')) orders.push({ sku: 'tea' });
      return json({ data: body.includes('products') ? { products: [{ price }] } : { orders } });
    };
  };
  const { proxy, b } = await shadowed(side(4), side(5));
  const outcomeOf = (query) => proxy.outcomeOf('POST', '/graphql', { body: { query } });
  expect(await outcomeOf('mutation { addOrder(sku: "tea") { sku } }')).toBe('unverified');
  expect(await outcomeOf('query Mine { orders { sku } }')).toBe('unverified');
  expect(await outcomeOf('{ products { price } }')).toBe('diverged');
  expect(b.seen.some(({ body }) => body.includes('mutation'))).toBe(false);
});

test('include and exclude choose the routes that B gets', async () => {
  const shadow = { include: ['/api/*'], exclude: ['GET /api/health'] };
  const { proxy, b } = await shadowed(same, same, { config: { shadow } });
  for (const path of ['/api/orders', '/api/health', '/logo.png']) await proxy.get(path);
  expect(await proxy.counts()).toEqual(only({ matched: 1, unverified: 2 }));
  expect(paths(b)).toEqual(['GET /api/orders']);
});

test('sampling leaves out a share of reads, and no write', async () => {
  const { proxy, b } = await shadowed(same, same, { writes: true, config: { shadow: { sample: 0.25 } } });
  await Promise.all(times(200, (index) => proxy.get(`/items/${index}`)));
  await Promise.all(times(20, () => proxy.send('POST', '/items')));
  const { counts, reasons } = await proxy.settled();
  expect(paths(b).filter((path) => path.startsWith('POST'))).toHaveLength(20);
  expect(counts.matched - 20).toSatisfy((reads) => reads > 15 && reads < 90);
  expect(reasons).toEqual({ 'it is not in the sample': counts.unverified });
});

test('where A drops the connection, a read is sent again and a GET that has an effect is not', async () => {
  const seen = [];
  const dropping = createServer(({ url, socket }) => {
    seen.push(url);
    socket.destroy();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => dropping.close());
  await once(dropping, 'listening');
  const { b, repo } = await sides(same, same);
  const a = { url: `http://127.0.0.1:${dropping.address().port}` };
  const routes = [{ route: 'GET /unsubscribe', read: false }];
  const proxy = await proxyIn(repo, { config: { a, b: { url: b.url }, routes } });
  const effects = ['/unsubscribe', '/orders/1?_method=DELETE', '/jobs/next'];
  for (const path of [...effects, '/orders']) expect((await proxy.get(path)).status).toBe(502);
  expect(seen).toEqual([...effects, '/orders', '/orders']);
});

test("a body that is a little past maxBody on B alone is not B's fault, and a far longer one is", async () => {
  const text = (length) => json({ text: 'x'.repeat(length) });
  const ofA = ({ path }) => text(path === '/near' ? 9900 : 10);
  const { proxy } = await shadowed(ofA, () => text(10_100), { config: { shadow: { maxBody: 10_000 } } });
  expect(await proxy.outcomeOf('GET', '/near')).toBe('unverified');
  expect(await proxy.outcomeOf('GET', '/far')).toBe('diverged');
});
