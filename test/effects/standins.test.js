import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { diff, record, recordTraffic, scenario, shadow, test as testB } from 'equiv';
import { expect, onTestFinished, test, vi } from 'vitest';
import { project } from '../support/project.js';
import { freePort, json, serve } from '../support/server.js';

/** With FAULTY set, it errs in its calls and answers as before. */
const SHOP = `
import http from 'node:http';
const { PAY, PORT, FAULTY } = process.env;
const post = (path, body, headers) => fetch(PAY + path, { method: 'POST', body: JSON.stringify(body), headers: { 'content-type': 'application/json', ...headers } });
const { mode } = await (await post('/sessions', {})).json();
if (FAULTY) await fetch(PAY + '/flags');
http.createServer(async ({ url, headers: { traceparent } }, response) => {
  const [, kind, id] = url.split('/');
  const said = { mode };
  if (kind === 'orders') for (const _ of FAULTY && id === '2' ? [1, 2] : [1]) said.paid = (await post('/charges', { order: id })).ok;
  if (kind === 'items' && (id === '5' || (FAULTY && id === '9'))) await post('/views', { item: id });
  if (kind === 'traced') await post('/views', { traced: FAULTY && id === '3' ? 'other' : id }, { traceparent });
  if (kind === 'pages') {
    said.next = (await (await fetch(PAY + '/pages')).json()).next;
    said.last = await (await fetch(said.next)).json();
  }
  if (kind === 'health') await fetch(PAY + (FAULTY ? '/health?deep' : '/health'));
  if (kind === 'mails' && !FAULTY) response.on('finish', () => post('/mails', { to: id }, { traceparent }));
  response.setHeader('content-type', 'application/json').end(JSON.stringify(said));
}).listen(PORT, '127.0.0.1');`;

const effects = { settle: '30ms' };
const cases = (...lines) => lines.map((line) => `### ${line}\n${line.replace(' ', ' {{base}}')}\n`).join('\n');
const range = (count, line) => Array.from({ length: count }, (_, at) => `${line}/${at + 1}`);
const named = (result, outcome) => result.cases.filter((it) => it.outcome === outcome).map(({ name }) => name);
const writesTo = ({ seen }) =>
  seen.filter(({ method }) => method === 'POST').map(({ path, body }) => `${path} ${body}`);
const started = (env) => ({
  url: 'http://127.0.0.1:{port}',
  start: 'node shop.mjs',
  writes: true,
  env: { PAY: 'http://pay.invalid', ...env },
});

const payments = () =>
  serve(({ url, origin }) => {
    if (url !== '/v1/pages') return json({ mode: 'test' });
    return json(gzipSync(JSON.stringify({ next: `${origin}/v1/pages?page=2` })), {
      headers: [['Content-Encoding', 'gzip']],
    });
  });

/** Sides that run in this process, and reach their stand-ins at fixed ports. */
async function running(upstream, answer, more) {
  const side = async (name) => {
    const call = (path, init) =>
      fetch(`http://127.0.0.1:${port[name]}${path}`, { method: 'POST', headers: { connection: 'close' }, ...init });
    return serve((asked) => answer({ ...asked, side: name, call, port: port[name] }));
  };
  const [a, b] = [await side('a'), await side('b')];
  const port = { a: await freePort(), b: await freePort() };
  const dependencies = { pay: { url: upstream.url, port } };
  return {
    a,
    b,
    config: { a: { url: a.url, writes: true }, b: { url: b.url, writes: true }, dependencies, effects, ...more },
  };
}

test("each of A's writes reaches the upstream once, none of B's does, and each call is put down to its case", async () => {
  const upstream = await payments();
  const lines = [
    ...range(12, 'GET /items'),
    ...range(4, 'GET /traced'),
    'GET /pages',
    'GET /health',
    ...range(2, 'POST /orders'),
    'POST /mails/1',
  ];
  const { dir: cwd } = project({ 'shop.mjs': SHOP, 'cases.http': cases(...lines) });
  const dependencies = { pay: { url: `${upstream.url}/v1`, env: 'PAY', ignore: ['GET /health'] } };
  const config = { a: started(), b: started(), dependencies, effects };

  expect(await record({ cwd, config, inputs: ['cases.http'] })).toMatchObject({ verdict: 'pass', notices: [] });
  expect(writesTo(upstream).sort()).toEqual([
    '/v1/charges {"order":"1"}',
    '/v1/charges {"order":"2"}',
    '/v1/mails {"to":"1"}',
    '/v1/sessions {}',
    '/v1/views {"item":"5"}',
    ...[1, 2, 3, 4].map((id) => `/v1/views {"traced":"${id}"}`),
  ]);
  const [file] = readdirSync(join(cwd, 'golden')).filter((name) => name.endsWith('.golden.json'));
  const golden = readFileSync(join(cwd, 'golden', file), 'utf8');
  expect(golden).toContain('http://pay.dependency.invalid/v1/pages?page=2');
  expect(golden).not.toContain('127.0.0.1');

  upstream.seen.length = 0;
  const [same, faulty, unwatched] = await Promise.all([
    testB({ cwd, config }),
    testB({ cwd, config, b: started({ FAULTY: '1' }) }),
    testB({ cwd, config: { ...config, dependencies: { ...dependencies, mail: { url: upstream.url, env: 'MAIL' } } } }),
  ]);
  expect(same).toMatchObject({ verdict: 'pass', notices: [] });
  expect(named(faulty, 'diverged')).toEqual(['GET /items/9', 'GET /traced/3', 'POST /orders/2', 'POST /mails/1']);
  expect(faulty.notices).toEqual([expect.stringContaining('no recording has a reply to GET /flags at pay')]);
  expect(unwatched.counts.unverified).toBe(lines.length);
  expect(unwatched.cases[0].reason).toContain('equiv record --update');
  expect(upstream.seen).toEqual([]);
});

test('an upstream that fails leaves its case unverified, and what follows from it raises no alarm', async () => {
  const upstream = await serve(({ path }) =>
    path === '/busy' ? json({}, { status: 429 }) : path === '/fine' ? json({}) : undefined,
  );
  const stored = { a: 0, b: 0 };
  const { config } = await running(upstream, async ({ method, path, side, call }) => {
    if (method === 'GET') return json({ stored: stored[side] });
    stored[side]++;
    return json({ paid: (await call(path)).ok });
  });
  const { dir: cwd } = project({ 'cases.http': cases('POST /fine', 'POST /busy', 'POST /down', 'GET /count') });
  const { cases: results } = await diff({ cwd, config, inputs: ['cases.http'] });
  expect(results.map(({ outcome, reason }) => reason ?? outcome)).toEqual([
    'matched',
    expect.stringContaining('pay answered 429'),
    expect.stringContaining('pay did not answer'),
    expect.stringContaining('a write that B never got'),
  ]);
  expect(upstream.seen.map(({ path }) => path)).toEqual(['/fine', '/busy', '/down']);
});

test('a stand-in forwards to its upstream alone, and follows no redirect', async () => {
  const other = await serve(() => json({}));
  const upstream = await serve(() => json({}, { status: 307, headers: [['Location', other.url]] }));
  const { config } = await running(upstream, async ({ port }) => {
    const options = {
      port,
      host: '127.0.0.1',
      method: 'POST',
      agent: false,
      path: `${other.url}/charges`,
      headers: { host: new URL(other.url).host },
    };
    return json({
      status: await new Promise((resolve) => request(options, (it) => resolve(it.resume().statusCode)).end()),
    });
  });
  const { dir: cwd } = project({ 'cases.http': cases('POST /orders') });
  expect((await diff({ cwd, config, inputs: ['cases.http'] })).verdict).toBe('pass');
  expect([upstream.seen.map(({ url }) => url), other.seen]).toEqual([['/charges'], []]);
});

test('a call that no read makes again, and a dependency that A never calls, leave the run unproven', async () => {
  const upstream = await payments();
  const [waiting, asked] = [[], new Set()];
  const { config } = await running(upstream, async ({ side, path, call }) => {
    if (side === 'a' || asked.has(path)) return json({});
    asked.add(path);
    // Both reads are under way as the call is made.
    if (asked.size === 1) await new Promise((resolve) => waiting.push(resolve));
    else await call('/refunds').then(waiting[0]);
    return json({});
  });
  const { dir: cwd } = project({ 'cases.http': cases('GET /one', 'GET /two') });
  expect(await diff({ cwd, config, inputs: ['cases.http'] })).toMatchObject({
    verdict: 'unproven',
    notices: [
      expect.stringContaining('B called POST /refunds at pay'),
      expect.stringContaining('A never called the stand-in for pay'),
    ],
  });
  expect(upstream.seen).toEqual([]);
});

test('a side that would call the real dependency is refused before anything is sent', async () => {
  const { a, config } = await running(await payments(), () => json({}));
  const { dir: cwd } = project({ 'cases.http': cases('POST /orders') });
  const { pay } = config.dependencies;
  const withPorts = (port) =>
    diff({ cwd, inputs: ['cases.http'], config: { ...config, dependencies: { pay: { ...pay, env: 'PAY', port } } } });
  await expect(withPorts({ a: pay.port.a })).rejects.toThrow('B cannot be pointed at a stand-in');
  await expect(withPorts({ a: pay.port.a, b: `127.0.0.1:${pay.port.a}` })).rejects.toThrow('is given twice');
  expect(a.seen).toEqual([]);
});

test('each run of a command has its own calls', async () => {
  const upstream = await payments();
  const { dir: cwd } = project({
    'pay.cjs': `const [, , side, sum] = process.argv;
      const charge = require('node:http').request(process.env.PAY + '/charges', { method: 'POST', agent: false }, (it) => it.resume());
      charge.end(side === 'b' && sum === '2' ? '200' : sum);
      console.log(process.env.PAY);`,
  });
  const [a, b] = ['a', 'b'].map((side) => ({ command: ['node', 'pay.cjs', side] }));
  const config = { a, b, dependencies: { pay: { url: upstream.url, env: 'PAY' } }, effects };
  const result = await diff({ cwd, config, cases: ['1', '2'].map((name) => ({ name, args: [name] })) });
  expect([named(result, 'matched'), named(result, 'diverged')]).toEqual([['1'], ['2']]);
  expect(writesTo(upstream).sort()).toEqual(['/charges 1', '/charges 2']);
});

test('the probes for errors are answered from the goldens, and charge nothing', async () => {
  const upstream = await payments();
  const { config } = await running(upstream, async ({ call, body }) =>
    json(await (await call('/charges', { body })).json()),
  );
  const { dir: cwd } = project({ 'cases.http': 'POST {{base}}/orders\nContent-Type: application/json\n\n{"sum":5}' });
  const { probes } = await record({ cwd, config, inputs: ['cases.http'], errors: true });
  expect(probes).toMatchObject({ unverified: [] });
  expect(probes.answered).toBeGreaterThan(1);
  expect(writesTo(upstream)).toEqual(['/charges {"sum":5}']);
});

test('a scenario compares the calls of its steps, and repeats none of them', async () => {
  const upstream = await payments();
  const { config } = await running(upstream, async ({ side, path, call }) =>
    json(side === 'b' && path === '/mail' ? { mode: 'test' } : await (await call(path)).json()),
  );
  const steps = async (client) => {
    await client.fetch('/view');
    await client.fetch('/mail', { method: 'POST' });
  };
  const result = await scenario(steps, { cwd: project().dir, config });
  expect(named(result, 'diverged')).toEqual(['POST /mail']);
  expect(upstream.seen.map(({ path }) => path)).toEqual(['/view', '/mail']);
});

test("in live traffic only A's calls get through, once, and an exchange in which B called is unverified", async () => {
  const upstream = await payments();
  const { config } = await running(upstream, async ({ path, call }) =>
    json(path === '/plain' ? {} : await (await call(path)).json()),
  );
  const { dir: cwd } = project();
  const proxy = await shadow({ cwd, config, listen: 0 });
  onTestFinished(() => proxy.close());
  for (const [path, counts] of [
    ['/plain', { matched: 1 }],
    ['/view', { matched: 1, unverified: 1, diverged: 0 }],
  ]) {
    await fetch(proxy.url + path);
    await vi.waitFor(() => expect(proxy.stats().counts).toMatchObject(counts), { timeout: 20_000 });
  }
  await proxy.close();

  const recording = await recordTraffic({ cwd, config, listen: 0 });
  expect(await (await fetch(`${recording.url}/seen`)).json()).toEqual({ mode: 'test' });
  expect((await recording.close()).notices).toEqual([expect.stringContaining('equiv record --update')]);
  expect(upstream.seen.map(({ path }) => path)).toEqual(['/view', '/seen']);
});
