import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';
import { need } from '../support/programs.js';
import { project } from '../support/project.js';
import { listen } from '../support/server.js';

export const MiB = 1 << 20;
export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 15 });
export const sha = (bytes) => createHash('sha256').update(bytes).digest('hex');
export const bytes = (size) => Buffer.alloc(size, Buffer.from(Array.from({ length: 251 }, (_, byte) => byte)));
export const ok = (_, response) => response.end('ok');

/** The URL of a server that handles each request with `handler`. */
export const backend = async (handler, options = {}) =>
  `http://127.0.0.1:${await listen(http.createServer(options, handler))}`;

/** The URL of a server that gives `handler` each connection with its first bytes, as latin1. */
export async function rawBackend(handler) {
  const server = net.createServer((socket) =>
    socket.on('error', () => {}).once('data', (head) => handler(socket, head.toString('latin1'))),
  );
  return `http://127.0.0.1:${await listen(server)}`;
}

/** Sends one request. Its `body` may be a function that is given the request to write to. */
export async function open(origin, path = '/', { body, ...options } = {}) {
  const request = (origin.startsWith('https') ? https : http).request(origin, { path, agent: false, ...options });
  if (typeof body === 'function') body(request);
  else request.end(body);
  const [response] = await once(request, 'response');
  request.on('error', () => {});
  return response;
}

/** Like `open`, with all of the response read into `body` and `text`. */
export async function call(...args) {
  const response = await open(...args);
  const body = await buffer(response);
  return Object.assign(response, { body, text: `${body}` });
}

/** A connection on which `text` has been sent. What comes back gathers in `received`, as latin1. */
export function connect(origin, text) {
  const socket = net.connect(new URL(origin).port, '127.0.0.1');
  onTestFinished(() => socket.destroy());
  socket.received = '';
  socket.setEncoding('latin1').on('data', (more) => {
    socket.received += more;
  });
  socket.all = new Promise((resolve) => socket.on('close', () => resolve(socket.received)));
  socket.on('error', () => {}).write(text, 'latin1');
  return socket;
}

/** Writes `chunk` as fast as the stream takes it, up to `most` bytes, and counts them in `sent`. */
export function flood(stream, chunk, most = Number.POSITIVE_INFINITY) {
  const progress = { sent: 0 };
  const more = () => {
    while (!stream.destroyed && progress.sent < most) {
      progress.sent += chunk.length;
      if (!stream.write(chunk)) return stream.once('drain', () => setImmediate(more));
    }
    stream.end();
  };
  more();
  return progress;
}

/** The bytes that a flood has sent when it first stands still. */
export async function stalled(progress) {
  for (let before = -1; before !== progress.sent; await sleep(200)) before = progress.sent;
  return progress.sent;
}

/** Runs `equiv shadow` until the test ends. `a` and `b` are URLs or targets, and the other keys are the config's. */
export async function shadow({ a, b = a, flags = [], files, ...config }) {
  const target = (given) => (typeof given === 'string' ? { url: given } : given);
  const folder = project(files ?? { 'equiv.config.json': { a: target(a), b: target(b), ...config } });
  const running = folder.launch(['shadow', '--listen', '0', '--admin', '0', ...flags]);
  const log = (event) =>
    running.output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((line) => event === undefined || line.event === event);
  await eventually(() => expect(log('listening').length > 0 || running.child.exitCode !== null).toBe(true));
  expect(running.output.stderr).toBe('');
  const [{ url, admin }] = log('listening');
  const stats = async () => JSON.parse((await call(admin, '/stats')).text);
  return {
    ...running,
    folder,
    url,
    admin,
    log,
    stats,
    call: (...args) => call(url, ...args),
    open: (...args) => open(url, ...args),
    connect: (text) => connect(url, text),
    /** The stats once every request has its outcome. Nothing may have gone wrong inside the proxy until then. */
    async settled() {
      const idle = await eventually(async () => {
        const now = await stats();
        expect(now.pending).toBe(0);
        return now;
      });
      expect(Object.values(idle.counts).reduce((sum, count) => sum + count)).toBe(idle.requests);
      expect(log('notice').filter(({ message }) => message.includes('unexpected error'))).toEqual([]);
      expect(running.output.stderr).toBe('');
      return idle;
    },
    async memory() {
      return Number(/^process_resident_memory_bytes (\d+)/m.exec((await call(admin, '/metrics')).text)[1]);
    },
  };
}

/** Makes self-signed certificates. Each has the `paths` of its files, and their contents as `cert` and `key`. */
export function certificates(context) {
  const openssl = need('openssl', context);
  const { dir } = project();
  let made = 0;
  return (names) => {
    made++;
    const paths = { cert: join(dir, `${made}.crt`), key: join(dir, `${made}.key`) };
    const fixed = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=test${made}`;
    const own = ['-addext', `subjectAltName=${names}`, '-out', paths.cert, '-keyout', paths.key];
    execFileSync(openssl, [...fixed.split(' '), ...own], { stdio: 'pipe' });
    return { paths, cert: readFileSync(paths.cert), key: readFileSync(paths.key) };
  };
}
