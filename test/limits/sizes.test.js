import { diff } from 'equiv';
import { expect, test } from 'vitest';
import { project, reads } from '../support/project.js';
import { backend, flood, ok, rawBackend, shadow } from '../wire/support.js';

const withHeaders = (lines) =>
  rawBackend((socket) => socket.end(`HTTP/1.1 200 OK\r\n${lines}Content-Length: 0\r\nConnection: close\r\n\r\n`));
const endless = () =>
  rawBackend((socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    flood(socket, Buffer.alloc(1 << 20, 'x'));
  });

test.each([
  ['4,000 headers', () => withHeaders('X: 1\r\n'.repeat(4000)), 'matched', undefined],
  ['4,100 headers', () => withHeaders('X: 1\r\n'.repeat(4100)), 'unverified', /headers/],
  ['250 KiB of headers', () => withHeaders(`X: ${'x'.repeat(250 << 10)}\r\n`), 'matched', undefined],
  ['260 KiB of headers', () => withHeaders(`X: ${'x'.repeat(260 << 10)}\r\n`), 'unverified', /headers/],
  ['an endless body', endless, 'unverified', /larger than 64 MiB/],
])('two sides that answer with %s', async (_, side, outcome, reason) => {
  const { dir: cwd } = project({ 'a.http': reads('a') });
  const { cases } = await diff({ cwd, a: await side(), b: await side(), inputs: ['a.http'] });
  expect(cases).toMatchObject([{ outcome, ...(reason && { reason: expect.stringMatching(reason) }) }]);
});

test('a command that prints without end is stopped, and its case is unverified', async () => {
  const { dir: cwd } = project({ 'cases.json': [{ name: 'yes', args: [] }] });
  const { cases } = await diff({
    cwd,
    config: { a: { command: ['yes'] }, b: { command: ['yes'] } },
    inputs: ['cases.json'],
  });
  expect(cases).toMatchObject([{ outcome: 'unverified', reason: expect.stringContaining('more than 64 MiB') }]);
});

test('the proxy refuses a request with too much in its headers, and serves the next', async () => {
  const proxy = await shadow({ a: await backend(ok) });
  expect(await proxy.connect(`GET / HTTP/1.1\r\nHost: a\r\nX: ${'x'.repeat(260 << 10)}\r\n\r\n`).all).toMatch(
    /^HTTP\/1.1 431/,
  );
  expect((await proxy.call('/')).text).toBe('ok');
});
