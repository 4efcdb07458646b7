import { readdirSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { record, recordTraffic, test as replay } from 'equiv';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, times } from '../support/live.js';
import { logIn, PASSWORD, shop, VISIT_LENGTH, visit } from '../support/live-shop.js';
import { project } from '../support/project.js';
import { randomBytes, randomInt, randomUUID } from '../support/random.js';
import { json, reply, serve } from '../support/server.js';

/** A recorder in front of a new A. `on` replays what it wrote on a new B. */
async function recorder(answer, options = {}, repo = project()) {
  const a = await serve(answer);
  const recording = await recordTraffic({ cwd: repo.dir, a: a.url, listen: 0, ...options });
  onTestFinished(() => recording.close());
  async function send(method, path, { body, headers } = {}) {
    const type = body && { 'content-type': 'application/json' };
    const init = { method, headers: { ...type, ...headers }, body: body && JSON.stringify(body), redirect: 'manual' };
    const response = await fetch(recording.url + path, init);
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: /^[[{]/.test(text) ? JSON.parse(text) : text };
  }
  const on = async (other, more) => replay({ cwd: repo.dir, b: (await serve(other)).url, writes: true, ...more });
  return { ...recording, a, repo, send, on, get: (path, headers) => send('GET', path, { headers }) };
}

const token = () => randomBytes(16).toString('hex');
const cookieOf = ({ headers }) => ({ cookie: headers.get('set-cookie').split(';')[0] });

test.for([
  ['random', false],
  ['serial', true],
])('clients that overlap get a file each and replay in their order, with %s ids', async ([, serial]) => {
  const a = shop({ serial });
  const proxy = await recorder(a);
  await Promise.all(
    times(4, async (index) => {
      await visit(proxy, `user-${index}`, index % 2 ? 'cookie' : 'token');
      await proxy.get('/stats');
    }),
  );
  expect((await proxy.close()).verdict).toBe('pass');
  expect(proxy.a.seen.filter(({ method }) => method !== 'GET')).toHaveLength(4 * 4);
  const files = readdirSync(join(proxy.repo.dir, 'golden/traffic'));
  expect(files).toEqual([...times(4, (index) => `client-${index + 1}.golden.json`), 'get-stats.golden.json']);
  for (const file of files.slice(0, 4))
    expect(new Set(proxy.repo.read(`golden/traffic/${file}`).match(/user-\d/g)).size).toBe(1);
  for (const secret of [PASSWORD, ...a.made]) expect(proxy.repo.everything('golden')).not.toContain(secret);

  const fresh = await proxy.on(shop({ serial }));
  expect(fresh.findings).toEqual([]);
  expect(fresh.verdict).toBe('pass');
  expect(fresh.counts.matched).toBeGreaterThan(4 * VISIT_LENGTH);
  const alter = (body, { method }) => (method === 'GET' && body.count === 2 ? { ...body, count: 1 } : body);
  expect((await proxy.on(shop({ serial, alter }))).findings.map(({ at }) => at)).toEqual(['$.count']);
});

test('what one client makes, another can use, and selecting a case sends what it needs', async () => {
  const side = (items = new Map()) => {
    return ({ method, path, headers }) => {
      if (method === 'GET') return json(items.get(path.split('/')[2]) ?? {}, { status: items.size > 0 ? 200 : 404 });
      const item = { id: randomUUID(), by: headers['x-api-key'].length };
      items.set(item.id, item);
      return json(item, { status: 201 });
    };
  };
  const proxy = await recorder(side());
  const { body } = await proxy.send('POST', '/items', { headers: { 'x-api-key': 'admin-key-0123456' } });
  await proxy.get(`/items/${body.id}`, { 'x-api-key': 'customer-key-0123456' });
  await proxy.close();
  const { cases } = await proxy.on(side());
  expect(cases.map(({ outcome }) => outcome)).toEqual(['matched', 'matched']);
  expect((await proxy.on(side(), { case: cases[1].name })).cases).toEqual([cases[1]]);
});

test('a cookie that a client withholds, or keeps after its logout, is replayed so', async () => {
  function side({ forgets = true, name = 'sid' } = {}) {
    const sessions = new Set();
    return ({ path, headers }) => {
      const sets = (cookie) => json({}, { headers: [['set-cookie', cookie]] });
      if (path === '/login') return sets([...sessions.add(`${name}=${token()}`)].at(-1));
      if (path !== '/logout') return json({}, { status: sessions.has(headers.cookie) ? 200 : 401 });
      if (forgets) sessions.delete(headers.cookie);
      return sets(`${name}=; Max-Age=0`);
    };
  }
  const proxy = await recorder(side());
  const headers = cookieOf(await proxy.send('POST', '/login'));
  await proxy.get('/me', headers);
  await proxy.get('/stranger');
  await proxy.send('POST', '/logout', { headers });
  await proxy.get('/afterwards', headers);
  await proxy.close();
  const diverged = ({ cases }) => cases.filter(({ outcome }) => outcome === 'diverged').map(({ name }) => name);
  expect((await proxy.on(side())).verdict).toBe('pass');
  expect(diverged(await proxy.on(side({ forgets: false })))).toEqual(['GET /afterwards']);
  expect(diverged(await proxy.on(side({ name: 'session' })))).toEqual(['POST /login', 'POST /logout']);
});

test('tokens that each read replaces reach their client unspoiled, and stored ids beside them stay compared', async () => {
  function side(product = '3f2b8c1e-7d4a-4e9b-a1c6-5b8d2e7f9a03') {
    const session = { sid: token() };
    return ({ method, path, headers, body, origin }) => {
      if (path === '/') {
        session.xsrf = token();
        const cookies = [`sid=${session.sid}`, `XSRF-TOKEN=${session.xsrf}`].map((it) => ['set-cookie', it]);
        return json({}, { headers: cookies });
      }
      if (method === 'GET') {
        session.form = token();
        return reply('text/html', `<form action="/buy/${product}"><input name="csrf" value="${session.form}"></form>`);
      }
      const own = [origin, `http://${headers.host}`].includes(headers.origin);
      const proven = own && JSON.parse(body).proof === session.form && headers['x-xsrf-token'] === session.xsrf;
      return json({}, { status: proven ? 200 : 403 });
    };
  }
  const proxy = await recorder(side());
  const first = { cookie: 'sid=0123456789abcdef0123' };
  const cookies = (await proxy.get('/', first)).headers.getSetCookie();
  const headers = { cookie: cookies.join('; '), origin: proxy.url };
  const [, proof] = /value="(\w+)"/.exec((await proxy.get('/form', headers)).body);
  headers['x-xsrf-token'] = cookies[1].split('=')[1];
  expect((await proxy.send('POST', '/buy', { headers, body: { proof } })).status).toBe(200);
  await proxy.close();
  expect((await proxy.on(side())).counts).toMatchObject({ matched: 3, diverged: 0 });
  expect((await proxy.on(side(randomUUID()))).counts).toMatchObject({ matched: 2, diverged: 1 });
});

test('noise in reads is learned, and what a write changed is not', async () => {
  function side(step = 1) {
    let [total, served] = [0, 0];
    return ({ method }) => {
      if (method === 'POST') total += step;
      return json(method === 'POST' ? {} : { total, served: served++, trace: randomUUID(), at: new Date() });
    };
  }
  const proxy = await recorder(side());
  for (const method of ['GET', 'POST', 'GET', 'POST', 'GET']) await proxy.send(method, '/total');
  await proxy.close();
  expect((await proxy.on(side())).verdict).toBe('pass');
  expect((await proxy.on(side(2))).findings.map(({ at }) => at)).toEqual(['$.total']);
});

test('a long poll holds up a write only for a while, and is not asked again', async () => {
  const waiting = [];
  const proxy = await recorder(({ method }) => {
    if (method === 'GET') return new Promise((resolve) => waiting.push(resolve));
    for (const resolve of waiting) resolve(json({ news: 1 }));
    return json({});
  });
  const poll = proxy.get('/news');
  await eventually(() => expect(waiting).toHaveLength(1));
  await proxy.send('POST', '/news');
  expect((await poll).body).toEqual({ news: 1 });
  expect((await proxy.close()).goldens[0].cases).toBe(2);
  expect(proxy.a.seen).toHaveLength(2);
});

test("polling, routes that were not chosen and a browser's old cache are left out", async () => {
  const etag = '"5d41402abc4b2a76"';
  const side = ({ headers }) => json({}, { status: headers['if-none-match'] ? 304 : 200, headers: [['etag', etag]] });
  const proxy = await recorder(side, { exclude: ['GET /health'] });
  const cached = { 'user-agent': 'Mozilla/5.0', 'if-none-match': etag };
  expect((await proxy.get('/page', cached)).status).toBe(200);
  expect((await proxy.get('/page', cached)).status).toBe(304);
  for (const path of ['/health', ...times(10, () => '/status')]) await proxy.get(path);
  const { goldens, notices } = await proxy.close();
  expect(goldens[0].cases).toBe(5);
  expect(notices).toEqual([expect.stringMatching(/1 request: .*not chosen/), expect.stringMatching(/7 requests/)]);
});

test('a recording replaces another only when told to, and can be recorded again from its golden', async () => {
  const repo = project();
  async function once(options, side = shop()) {
    const proxy = await recorder(side, options, repo);
    await proxy.get('/orders', await logIn(proxy));
    return (await proxy.close()).goldens.map(({ source, status }) => `${source} ${status}`);
  }
  expect(await once()).toEqual(['traffic created']);
  expect(await once()).toEqual(['traffic-2 created']);
  await expect(once({ name: 'traffic' })).rejects.toThrow('--update');
  await expect(once({ name: '../up' })).rejects.toThrow('--name');
  expect(await once({ update: true })).toEqual(['traffic unchanged']);

  const drifted = await serve(shop({ alter: (body) => ({ ...body, more: 1 }) }));
  const again = await record({ cwd: repo.dir, a: drifted.url, writesA: true, inputs: ['golden/traffic.golden.json'] });
  expect(again.goldens.map(({ status }) => status)).toEqual(['changed']);
  expect(again.drift).toHaveLength(1);
});

test('the command says where it listens, and on a signal writes what came and exits 0', async () => {
  const [a, repo] = [await serve(shop()), project()];
  const { child, output, done } = repo.launch(['record', '--a', a.url, '--listen', '0']);
  const [url] = await eventually(() => /http:\S+\d/.exec(output.stdout) ?? expect.fail(output.stderr));
  await fetch(`${url}/products`);
  child.kill('SIGINT');
  expect(await done).toMatchObject({ code: 0, stdout: expect.stringContaining('golden/traffic.golden.json written') });
});

test("used as an HTTP proxy, the recorder gives A no other host's request", async () => {
  const [proxy, other] = [await recorder(() => json({})), await serve(() => json({}))];
  const through = (path) =>
    new Promise((resolve) => get(proxy.url, { path, agent: false }, (answer) => resolve(answer.resume().statusCode)));
  expect(await through(`${other.url}/theirs`)).toBe(421);
  expect([await through(`${proxy.a.url}/ours`), await through(`${proxy.url}/ours`)]).toEqual([200, 200]);
  expect((await proxy.close()).notices.join()).toContain('Left out 1 request: the recorder was asked to be a proxy');
  expect(new Set([...proxy.a.seen, ...other.seen].map(({ url }) => url))).toEqual(new Set(['/ours']));
});

/** A to-do list whose POST answers nothing. `stored` are the ids that it starts with. */
function todos({ stored = [], stamped = false, alter = (item) => item, order = (items) => items } = {}) {
  const items = stored.map((id, index) => ({ id, title: `old ${index}` }));
  return ({ method, path, body }) => {
    if (method === 'POST') {
      // A second ahead, so that it is after the call's start however the two clocks round.
      const createdAt = stamped ? new Date(Date.now() + 1000).toISOString() : undefined;
      items.push({ id: randomUUID(), ...JSON.parse(body), createdAt });
      return json({}, { status: 202 });
    }
    const item = items.find(({ id }) => path.endsWith(id));
    return path === '/todos' ? json(order(items)) : json(item ? alter(item) : {}, { status: item ? 200 : 404 });
  };
}

test.for([
  ['holds what was posted', { to: '/todos' }],
  ['has a creation time', { to: '/inbox', stamped: true }],
  ['makes its list grow', { to: '/inbox', listFirst: true }],
])('an id that only a later list shows is made where its record %s', async ([, { to, stamped, listFirst }]) => {
  const stored = [randomUUID()];
  const proxy = await recorder(todos({ stored, stamped }));
  if (listFirst) await proxy.get('/todos');
  await proxy.send('POST', to, { body: { title: 'tea' } });
  for (const { id } of (await proxy.get('/todos')).body) await proxy.get(`/todos/${id}`);
  await proxy.close();
  expect(await proxy.on(todos({ stored, stamped }))).toMatchObject({ verdict: 'pass', findings: [] });
  const alter = (item) => ({ ...item, title: item.title.replace('tea', 'TEA') });
  expect((await proxy.on(todos({ stored, stamped, alter }))).findings.map(({ at }) => at)).toEqual(['$.title']);
  expect((await proxy.on(todos({ stored: [randomUUID()], stamped }))).verdict).toBe('fail');
});

test('a stored id that a list first shows after a write is sent as it is, wherever B lists it', async () => {
  const stored = times(3, () => randomUUID());
  const repo = project({ 'equiv.config.json': { rules: [{ at: '$', endpoint: 'GET /todos', unordered: true }] } });
  const proxy = await recorder(todos({ stored }), {}, repo);
  await proxy.send('POST', '/todos', { body: { title: 'tea' } });
  await proxy.get(`/todos/${(await proxy.get('/todos')).body[0].id}`);
  await proxy.close();
  expect(await proxy.on(todos({ stored, order: (items) => items.toReversed() }))).toMatchObject({ verdict: 'pass' });
});

test('a revision that only a read shows is made where its document was written, and else is stored data', async () => {
  const side = (stored) => {
    const revisions = { '/docs/old': stored };
    return ({ method, path }) => {
      if (method === 'PUT') revisions[path] = `1-${'fd'.padEnd(24, '6')}${randomInt(1e7, 1e8)}`;
      return json(method === 'PUT' ? { ok: true } : { _rev: revisions[path] });
    };
  };
  const stored = `1-${token()}`;
  const proxy = await recorder(side(stored));
  await proxy.send('PUT', '/docs/new', { body: {} });
  for (const name of ['new', 'old']) await proxy.get(`/docs/${name}`);
  await proxy.close();
  expect((await proxy.on(side(stored))).verdict).toBe('pass');
  expect((await proxy.on(side(`1-${token()}`))).counts).toMatchObject({ matched: 2, diverged: 1 });
});

test("one client's recording goes by the same name as a folder would, and a dash in a path names no group", async () => {
  const proxy = await recorder(() => json({}));
  await proxy.get('/-/ping');
  await proxy.close();
  const again = await record({ cwd: proxy.repo.dir, a: proxy.a.url, inputs: ['golden/traffic'] });
  expect(again.goldens).toMatchObject([{ source: 'traffic', cases: 1 }]);
  expect((await proxy.on(() => json({}), { group: 'ping' })).counts.matched).toBe(1);
});
