import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { diff, record } from 'equiv';
import { expect, onTestFinished, test, vi } from 'vitest';
import { times } from '../support/live.js';
import { need } from '../support/programs.js';
import { project, reads } from '../support/project.js';
import { json, listen, serve } from '../support/server.js';

const never = () => new Promise(() => {});
const healthy = async () => ({ url: (await serve(() => json({}))).url });
const word = (index) => [...`${index}`].map((digit) => 'ghijklmnop'[digit]).join('-');
const reasonsOf = ({ cases }) => [...new Set(cases.flatMap(({ reason }) => reason ?? []))];
const compare = (a, b, files = { 'cases.http': reads('one') }) =>
  diff({ cwd: project(files).dir, config: { a, b }, inputs: [Object.keys(files)[0]] });

test('a B that hangs is given up on, however many cases are left', async () => {
  const b = await serve(never);
  const files = { 'cases.http': reads(...times(1000, word)) };
  const result = await compare(await healthy(), { url: b.url, timeout: '100ms' }, files);
  expect([result.verdict, reasonsOf(result)]).toEqual(['fail', ['it was not sent, after 5 time-outs of B in a row']]);
  expect(b.seen.length).toBeLessThan(200);
});

test('an endpoint that drips is given up on alone', async () => {
  const dripping = createHttpServer((request, response) => {
    response.setHeader('content-type', 'application/json');
    if (!request.url.startsWith('/slow')) return response.end('{}');
    const timer = setInterval(() => response.write(' '), 20);
    response.on('close', () => clearInterval(timer));
  });
  const b = { url: `http://127.0.0.1:${await listen(dripping)}`, timeout: '400ms' };
  const files = { 'cases.http': reads(...times(200, (index) => `slow/${index}`), 'quick') };
  const result = await compare(await healthy(), b, files);
  expect(result.findings).toMatchObject([{ summary: 'B did not answer: no whole answer came within 400ms' }]);
  expect(reasonsOf(result)).toEqual(['it was not sent, after 3 time-outs of B in a row at GET /slow/{id}']);
  expect(result.cases.at(-1)).toMatchObject({ name: 'quick', outcome: 'matched' });
});

test('a command that hangs is given up on', async () => {
  const files = { 'calls.json': times(100, (index) => ({ name: word(index), args: [] })) };
  const result = await compare({ command: ['true'] }, { command: ['sleep', '60'], timeout: '50ms' }, files);
  expect([result.verdict, reasonsOf(result)]).toEqual(['fail', ['it was not sent, after 5 time-outs of B in a row']]);
});

test('a B that never completes the connection fails long before its timeout', async () => {
  // It takes the TCP connection, and leaves the TLS handshake unanswered.
  const silent = createServer(() => vi.advanceTimersByTime(10_000));
  const b = { url: `https://127.0.0.1:${await listen(silent)}`, timeout: '1h' };
  const a = await healthy();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  expect((await compare(a, b)).findings).toMatchObject([
    { summary: 'B did not answer: it did not accept the connection' },
  ]);
});

test('a B that resets the connection in the middle of a body fails', async () => {
  const resetting = createServer((socket) =>
    socket.once('data', () =>
      socket.write('HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{', () => socket.resetAndDestroy()),
    ),
  );
  const result = await compare(await healthy(), { url: `http://127.0.0.1:${await listen(resetting)}` });
  expect(result.findings).toMatchObject([{ summary: 'B did not answer: the connection was closed early' }]);
});

const CRASH = `if (request.url === '/two') throw new Error('lost the database at ' + request.headers.authorization)`;
const HANDLER = `(request, response) => { ${CRASH}; response.setHeader('content-type', 'application/json').end('{}'); }`;

test.for([
  ['a started B', { url: 'http://127.0.0.1:{port}', start: 'node server.cjs' }],
  ['an app', { app: './app.cjs' }],
])('%s that dies in the middle of a run has its output shown, without secrets', async ([, b]) => {
  const result = await compare(await healthy(), b, {
    'cases.http': `${reads('one', 'two')}Authorization: Bearer 9f8e7d6c5b4a39281706\n`,
    'server.cjs': `require('node:http').createServer(${HANDLER}).listen(process.env.PORT, '127.0.0.1')`,
    'app.cjs': `module.exports = (request, response) => setImmediate(${HANDLER}, request, response)`,
  });
  expect(result.verdict).toBe('fail');
  expect(JSON.stringify(result)).toContain('lost the database at Bearer');
  expect(JSON.stringify(result)).not.toContain('9f8e7d6c5b4a39281706');
});

test('a probe that crashes a started A is named, and the others are recorded on a fresh one', async () => {
  const { dir: cwd } = project({
    'equiv.config.json': { a: { url: 'http://127.0.0.1:{port}', start: 'node server.cjs', writes: true } },
    'cases.http': 'POST {{base}}/orders\ncontent-type: application/json\n\n{"item": "tea", "count": 1}\n',
    'server.cjs': `require('node:http').createServer(async (request, response) => {
      const { item } = JSON.parse((await require('node:stream/consumers').text(request)) || '{}');
      response.writeHead(item ? 201 : 400).end();
    }).listen(process.env.PORT, '127.0.0.1')`,
  });
  const { probes, notices } = await record({ cwd, inputs: ['cases.http'], errors: true });
  expect(probes.unverified).toEqual([
    { name: expect.stringContaining('malformed'), reason: expect.stringContaining('started again') },
  ]);
  expect(probes.answered).toBeGreaterThanOrEqual(4);
  expect(notices.join()).toContain('SyntaxError');
});

test('a certificate that is refused is explained, and its authority can be trusted', async (context) => {
  const openssl = need('openssl', context);
  const repo = project({ 'cases.http': reads('one') });
  const run = (words) => execFileSync(openssl, words.split(' '), { cwd: repo.dir, stdio: 'pipe' });
  const NEW_KEY = '-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes';
  run(`req -x509 ${NEW_KEY} -days 2 -subj /CN=authority -out ca.pem -keyout ca.key`);
  async function served(name, address, days) {
    repo.write('names', `subjectAltName=${address}\n`);
    run(`req ${NEW_KEY} -subj /CN=${name} -out ${name}.csr -keyout ${name}.key`);
    run(
      `x509 -req -in ${name}.csr -CA ca.pem -CAkey ca.key -set_serial 1 -days ${days} -extfile names -out ${name}.pem`,
    );
    const [cert, key] = ['pem', 'key'].map((suffix) => readFileSync(join(repo.dir, `${name}.${suffix}`)));
    const answer = (_, response) => response.setHeader('content-type', 'application/json').end('{}');
    return `https://127.0.0.1:${await listen(createHttpsServer({ cert, key }, answer))}`;
  }
  const [good, expired, foreign] = [
    await served('good', 'IP:127.0.0.1', 2),
    await served('expired', 'IP:127.0.0.1', 0),
    await served('foreign', 'DNS:shop.test', 2),
  ];
  const [a, tls] = [await healthy(), { ca: join(repo.dir, 'ca.pem') }];
  const results = await Promise.all([
    ...[{ url: good }, { url: expired, tls }, { url: foreign, tls }, { url: good, tls }].map((b) => compare(a, b)),
    repo.json(['diff', '--a', a.url, '--b', good, 'cases.http'], { NODE_EXTRA_CA_CERTS: tls.ca }),
  ]);
  expect(results.map(({ verdict, findings }) => findings[0]?.summary ?? verdict)).toEqual([
    expect.stringMatching(/unknown authority.*"tls": \{ "ca".*NODE_EXTRA_CA_CERTS/),
    expect.stringContaining('its certificate has expired'),
    expect.stringContaining('does not match'),
    'pass',
    'pass',
  ]);
});
