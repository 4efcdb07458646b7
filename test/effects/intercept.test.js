import { once } from 'node:events';
import { get } from 'node:http';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { diff, record, test as replay } from 'equiv';
import { HttpResponse, http } from 'msw';
import { setupServer } from 'msw/node';
import { expect, onTestFinished, test } from 'vitest';
import { project, ROOT, reads } from '../support/project.js';
import { json, serve } from '../support/server.js';

const EarlyWorker = Worker;
const effects = { settle: '0ms' };
const UNDICI = pathToFileURL(join(ROOT, 'node_modules/undici/index.js'));
const payments = () => serve(({ path }) => json({ paid: path }));
const outcomes = ({ cases }) => Object.fromEntries(cases.map(({ name, outcome }) => [name, outcome]));
const calls = (...names) => names.map((name) => ({ name, function: name, args: [] }));

/** Runs something, and gives its result with the notices. */
async function noticing(run, options) {
  const notices = [];
  const reporter = (event) => event.type === 'notice' && notices.push(event.message);
  return { ...(await run({ ...options, reporter })), notices };
}

const clients = (url, amount) => `
import { request } from 'node:${new URL(url).protocol.slice(0, -1)}';
import { text } from 'node:stream/consumers';
import undici from '${UNDICI}';
const [url, body, early] = ['${url}', '{"amount":${amount}}', fetch];
const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body };
const token = await (await fetch(url + '/token', { method: 'POST' })).text();
export const atImport = () => token;
let wake;
export const late = () => void new Promise((resolve) => { wake = resolve; }).then(() => fetch(url + '/late', init));
export const next = () => wake();
export const byFetch = async () => (await early(new Request(url + '/fetch', init))).json();
export const byUndici = async () => (await undici.request(url + '/undici', init)).body.json();
export const byNode = () => new Promise((resolve, reject) => {
  const sent = request(url + '/node', init, resolve).on('error', reject);
  sent.on('socket', (socket) => socket.once(url.startsWith('https') ? 'secureConnect' : 'connect', () => sent.end(body)));
}).then(text);`;

test("a module's calls reach the stand-ins by any client, and B's never leave", async () => {
  const upstream = await payments();
  const secure = upstream.url.replace('http:', 'https:');
  const { dir: cwd } = project({
    'a.mjs': clients(`${upstream.url.replace('127.0.0.1', 'LocalHost')}/v1`, 500),
    'b.mjs': clients(`${secure}/v1`, 500),
    'wrong.mjs': clients(`${upstream.url}/v1`, 5),
  });
  const config = (url) => ({ effects, dependencies: { payments: { url: `${url}/v1/` } } });
  const cases = calls('atImport', 'byFetch', 'byUndici', 'byNode', 'late', 'next');
  await record({ cwd, config: config(upstream.url), a: { module: './a.mjs' }, cases });
  const sent = ['/v1/token', '/v1/fetch', '/v1/undici', '/v1/node', '/v1/late'];
  expect(upstream.seen.map(({ path }) => path)).toEqual(sent);

  const [right, wrong] = await Promise.all([
    replay({ cwd, config: config(secure), b: { module: './b.mjs' } }),
    replay({ cwd, config: config(upstream.url), b: { module: './wrong.mjs' } }),
  ]);
  expect(right).toMatchObject({ verdict: 'pass', counts: { matched: 6 } });
  expect(outcomes(wrong)).toEqual({
    atImport: 'matched',
    byFetch: 'diverged',
    byUndici: 'diverged',
    byNode: 'diverged',
    late: 'diverged',
    next: 'matched',
  });
  expect(wrong.findings.map(({ at }) => at)).toContain('call:payments $["POST /node"][*].body.amount');
  expect(upstream.seen).toHaveLength(sent.length);
});

test('another address is called as it is and named once, and a connection that escapes is refused', async () => {
  const [upstream, other] = [await payments(), await payments()];
  const { dir: cwd } = project({
    'side.mjs': `
import { connect as h2 } from 'node:http2';
import { connect } from 'node:net';
import undici from '${UNDICI}';
const failing = (it) => new Promise((resolve) => it.on('error', resolve).on('connect', resolve)).then(String);
export const pay = async () => (await fetch('${upstream.url}/pay')).json();
export const other = async () => (await fetch('${other.url}/pay')).json();
export const pool = () => new undici.Pool('${upstream.url}').request({ method: 'POST', path: '/pool' }).catch(String);
export const http2 = () => failing(h2('${upstream.url}'));
export const socket = () => failing(connect(${new URL(upstream.url).port}, '127.0.0.1').end('POST /raw HTTP/1.0\\r\\n\\r\\n'));`,
  });
  const side = { module: './side.mjs' };
  const config = { effects, a: side, b: side, dependencies: { payments: { url: upstream.url } } };
  const result = await noticing(diff, { cwd, config, cases: calls('pay', 'other', 'pool', 'http2', 'socket') });
  expect(Object.values(outcomes(result))).toEqual(['matched', 'matched', 'unverified', 'unverified', 'unverified']);
  expect(result.notices.filter((it) => it.includes(new URL(other.url).host))).toHaveLength(1);
  expect(result.notices.join()).toContain('Set dependencies.payments.env');
  expect(upstream.seen.map(({ path }) => path)).toEqual(['/pay']);
  expect(other.seen[0].headers).not.toHaveProperty('traceparent');
});

test("a side's threads and Node processes are intercepted, and another program is refused", async () => {
  const upstream = await payments();
  const source = (isB) => `
import { execFileSync, execSync, fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
const pay = "fetch('${upstream.url}/pay', { method: 'POST' })";
const raw = "require('net').connect(${new URL(upstream.url).port}, '127.0.0.1').on('error', () => {})";
const ended = async (it) => void (await once(it, 'exit'));
export const both = () => ended(new Worker(pay, { eval: true }));
export const thread = () => ${isB} && ended(new Worker(new URL('./pay.mjs', import.meta.url))) || Promise.resolve();
export const child = () => ${isB} && ended(fork('pay.mjs', { env: {} })) || Promise.resolve();
export const waited = () => void (${isB} && execFileSync('node', ['-e', pay]));
export const socket = () => ${isB} && ended(spawn('node', ['-e', raw])) || Promise.resolve();
export const shell = () => { try { ${isB} && execSync('node pay.mjs'); } catch {} };`;
  const { dir: cwd } = project({
    'a.mjs': source(false),
    'b.mjs': source(true),
    'pay.mjs': `await fetch('${upstream.url}/pay', { method: 'POST' });`,
  });
  const run = (cases, env) =>
    diff({
      cwd,
      config: { effects, dependencies: { payments: { url: upstream.url, env } } },
      a: { module: './a.mjs' },
      b: { module: './b.mjs' },
      cases,
    });
  expect(outcomes(await run(calls('both', 'thread', 'child', 'waited', 'socket', 'shell')))).toEqual({
    both: 'matched',
    thread: 'diverged',
    child: 'diverged',
    waited: 'diverged',
    socket: 'unverified',
    shell: 'unverified',
  });
  expect(outcomes(await run(calls('shell'), 'PAYMENTS'))).toEqual({ shell: 'diverged' });
  expect(upstream.seen).toHaveLength(1);
});

test("B's call outside the base path is a finding, and goldens in which A called nothing prove nothing", async () => {
  const upstream = await payments();
  const side = (path) => ({ function: { pay: async () => void (path && (await fetch(upstream.url + path))) } });
  const config = { effects, dependencies: { payments: { url: `${upstream.url}/v1` } } };
  const options = { cwd: project().dir, config, cases: calls('pay') };
  expect(outcomes(await diff({ ...options, a: side('/v1/pay'), b: side('/pay') }))).toEqual({ pay: 'diverged' });
  expect(upstream.seen.map(({ path }) => path)).toEqual(['/v1/pay']);
  await record({ ...options, a: side() });
  expect((await replay({ cwd: options.cwd, config, b: side() })).verdict).toBe('unproven');
});

test('a changed method is one finding, and a worker that cannot be hooked is stopped', async () => {
  const upstream = await payments();
  const pay = async (method) => void (await fetch(`${upstream.url}/pay`, { method, body: 'amount=5' }));
  const work = () => once(new EarlyWorker(`fetch('${upstream.url}/work')`, { eval: true }), 'exit').then(() => {});
  const [a, b] = [{ function: { pay: () => pay('POST'), work() {} } }, { function: { pay: () => pay('PUT'), work } }];
  const config = { effects, dependencies: { payments: { url: upstream.url } } };
  const result = await diff({ cwd: project().dir, config, a, b, cases: calls('pay', 'work') });
  expect(result.findings.map(({ summary }) => summary)).toEqual([
    'B calls payments PUT /pay, and A does not. It takes the place of POST /pay',
  ]);
  expect([outcomes(result).work, upstream.seen.length]).toEqual(['unverified', 1]);
});

test("functions in this process are told from each other, from the user's msw server and from other code", async () => {
  const upstream = await payments();
  const native = fetch;
  const server = setupServer(http.all(`${upstream.url}/*`, () => HttpResponse.text('mocked')));
  server.listen({ onUnhandledRequest: 'error' });
  onTestFinished(() => server.close());
  const mocked = fetch;
  const ask = async (path) => (await fetch(upstream.url + path, { method: 'POST' })).text();
  let [wake, release, late] = [];
  const meanwhile = new Promise((resolve) => {
    wake = resolve;
  }).then(() => ask('/mine'));
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const side = (isB) => ({
    async same() {
      wake();
      await meanwhile;
      if (isB) late = released.then(() => ask('/late')).catch((error) => error.cause.message);
      return [await ask('/same'), await textOf(await new Promise((resolve) => get(`${upstream.url}/node`, resolve)))];
    },
    async twice() {
      if (isB) await ask('/twice');
      await ask('/twice');
    },
  });
  const config = { effects, dependencies: { payments: { url: upstream.url } } };
  const [a, b] = [{ function: side(false) }, { function: side(true) }];
  const result = await diff({ cwd: project().dir, config, a, b, cases: calls('same', 'twice') });
  expect(outcomes(result)).toEqual({ same: 'matched', twice: 'diverged' });
  expect([await meanwhile, await ask('/mine'), fetch === mocked]).toEqual(['mocked', 'mocked', true]);
  server.close();
  expect(fetch).toBe(native);
  release();
  expect(await late).toBe('equiv: the run has ended');
  expect(upstream.seen.map(({ path }) => path)).toEqual(['/same', '/node', '/twice']);
});

test.for(['value', 'module'])("an app's calls carry their case's trace, as a %s", async (kind) => {
  const upstream = await payments();
  const app = (skipped) => `export default (request, response) => request.resume().on('end', async () => {
    if (request.url !== '${skipped}') await fetch('${upstream.url}/rates' + request.url);
    response.end('ok');
  });`;
  const names = [...'abcdefgh'];
  const { dir: cwd } = project({ 'a.mjs': app(), 'b.mjs': app('/e'), 'reads.http': reads(...names) });
  const side = async (name) => ({ app: kind === 'module' ? `./${name}` : (await import(join(cwd, name))).default });
  const config = { effects, dependencies: { rates: { url: upstream.url } } };
  const result = await diff({ cwd, config, a: await side('a.mjs'), b: await side('b.mjs'), inputs: ['reads.http'] });
  expect(outcomes(result)).toEqual(Object.fromEntries(names.map((it) => [it, it === 'e' ? 'diverged' : 'matched'])));
  expect(upstream.seen.map(({ path }) => path).sort()).toEqual(names.map((it) => `/rates/${it}`));
  expect(new Set(upstream.seen.map(({ headers }) => headers.traceparent)).size).toBe(names.length);
});
