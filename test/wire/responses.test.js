import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { freePort } from '../support/server.js';
import { eventually, rawBackend, shadow } from './support.js';

const message = (head, body = '') => `HTTP/1.1 ${head}\r\nConnection: close\r\n\r\n${body}`;

/** A proxy in front of a server that answers `/NAME` with the bytes under that name. */
async function inFrontOf(answers) {
  const a = await rawBackend((socket, head) => socket.end(answers[head.split(' ')[1].slice(1)], 'latin1'));
  return shadow({ a });
}

// The proxy has two HTTP clients: one for plain reads, and one for the rest.
test.each(['GET', 'POST'])("A's status line, headers, body and trailers come back intact for %s", async (method) => {
  const headers = ['Set-Cookie', 'a=1', 'X-Name', 'caf\xe9', 'set-cookie', 'b=2', 'Content-Encoding', 'gzip'];
  const lines = headers.map((text, at) => (at % 2 ? `: ${text}` : `\r\n${text}`)).join('');
  const zipped = gzipSync('hello');
  const name = 'attachment; filename="caf\xc3\xa9 \xe9.txt"';
  const proxy = await inFrontOf({
    headers: message(`200 Fine${lines}\r\nContent-Length: ${zipped.length}`, zipped.toString('latin1')),
    file: message(`200 OK\r\nContent-Length: 2\r\nContent-Disposition: ${name}`, 'ok'),
    utf8: message('200 Tr\xc3\xa8s bien \xe2\x9c\x93\r\nContent-Length: 0'),
    latin1: message('200 Tr\xe8s bien\r\nContent-Length: 0'),
    trailers: message('200 OK\r\nTransfer-Encoding: chunked\r\nTrailer: X-Sum', '2\r\nok\r\n0\r\nX-Sum: 4\xe9\r\n\r\n'),
    hop: message('200 OK\r\nConnection: x-private\r\nX-Private: 1\r\nContent-Length: 0'),
    unchanged: message('304 Not Modified\r\nContent-Length: 120'),
  });
  const get = (path) => proxy.call(path, { method });

  const plain = await get('/headers');
  expect([plain.statusMessage, plain.rawHeaders.slice(0, 8), plain.body]).toEqual(['Fine', headers, zipped]);
  expect(plain.headers.date).toBeUndefined();
  expect((await get('/file')).headers['content-disposition']).toBe(name);
  expect((await get('/utf8')).statusMessage).toBe('Tr\xc3\xa8s bien \xe2\x9c\x93');
  expect((await get('/latin1')).statusMessage).toBe('Tr\xe8s bien');
  expect(await get('/trailers')).toMatchObject({ text: 'ok', rawTrailers: ['X-Sum', '4\xe9'] });
  expect((await get('/hop')).headers['x-private']).toBeUndefined();
  expect(await get('/unchanged')).toMatchObject({ statusCode: 304, headers: { 'content-length': '120' } });
  expect((await proxy.settled()).counts.diverged).toBe(0);
});

test('102 and 103 come before the answer with all their headers, except to HTTP/1.0', async () => {
  const interim =
    'HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload; title="a, b", </b.js>\r\nX-Hint: 1\r\n\r\n';
  const proxy = await inFrontOf({ hints: interim + message('200 OK\r\nContent-Length: 2', 'ok') });
  for (const method of ['GET', 'POST']) {
    const received = await proxy.connect(`${method} /hints HTTP/1.1\r\nConnection: close\r\n\r\n`).all;
    expect(received).toBe(`${interim}HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\nok`);
  }
  expect(await proxy.connect('GET /hints HTTP/1.0\r\n\r\n').all).toMatch(/^HTTP\/1.1 200 OK.*ok$/s);
  expect((await proxy.settled()).counts.matched).toBe(2);
});

const QUIRKS = {
  'unasked-continue': `HTTP/1.1 100 Continue\r\n\r\n${message('200 OK\r\nContent-Length: 2', 'ok')}`,
  'bare-line-feeds': 'HTTP/1.1 200 OK\nContent-Length: 2\nConnection: close\n\nok',
  'large-headers': message(`200 OK\r\nX-Large: ${'x'.repeat(40_000)}\r\nContent-Length: 2`, 'ok'),
  'no-length': 'HTTP/1.0 200 OK\r\n\r\nok',
  'two-framings': message('200 OK\r\nContent-Length: 9\r\nTransfer-Encoding: chunked', '2\r\nok\r\n0\r\n\r\n'),
  'control-in-header': message('200 OK\r\nX-Odd: a\x01b\r\nContent-Length: 2', 'ok'),
  'control-in-reason': message('200 O\x01K\r\nContent-Length: 2', 'ok'),
};

test.each(Object.keys(QUIRKS))('an old server is served and compared despite its %s', async (name) => {
  const proxy = await inFrontOf(QUIRKS);
  expect((await proxy.call(`/${name}`, { maxHeaderSize: 65_536 })).text).toBe('ok');
  expect((await proxy.settled()).counts.matched).toBe(1);
});

test('a malformed trailer costs at most one answer', async () => {
  const proxy = await inFrontOf({
    odd: message('200 OK\r\nTransfer-Encoding: chunked', '2\r\nok\r\n0\r\nX-Odd: a\x01b\r\n\r\n'),
  });
  await proxy.call('/odd').catch(() => {});
  expect((await proxy.call('/odd')).text).toBe('ok');
  await proxy.settled();
});

test('a body that A cuts short does not look whole, even to HTTP/1.0', async () => {
  let atA;
  const a = await rawBackend((socket, head) => {
    atA = socket;
    const framing = head.includes('/sized') ? 'Content-Length: 99' : 'Transfer-Encoding: chunked';
    socket.write(message(`200 OK\r\n${framing}`, '4\r\npart\r\n'));
  });
  const proxy = await shadow({ a });
  for (const path of ['/chunked', '/sized']) {
    const response = await proxy.open(path);
    atA.end();
    await expect(buffer(response)).rejects.toThrow();
  }
  const old = proxy.connect('GET /chunked HTTP/1.0\r\n\r\n');
  await eventually(() => expect(old.received).toContain('part'));
  atA.end();
  await old.all;
  expect(old.errored?.code).toBe('ECONNRESET');
  expect((await proxy.settled()).counts.unverified).toBe(3);
});

test('while A is down clients get 502 with the cause, and nothing is held against B', async () => {
  const proxy = await shadow({ a: `http://127.0.0.1:${await freePort()}` });
  for (const options of [{}, { method: 'POST', body: 'x'.repeat(1 << 20), headers: { connection: 'keep-alive' } }]) {
    const { statusCode, text } = await proxy.call('/', options);
    expect([statusCode, text]).toEqual([502, 'equiv shadow: A did not answer: the connection was refused\n']);
  }
  const upgrade = proxy.connect('GET / HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n');
  expect(await upgrade.all).toMatch(/^HTTP\/1.1 502/);
  expect((await proxy.settled()).counts.unverified).toBe(3);
});

test('a read that A hangs up on is tried once more, and a write never is', async () => {
  const seen = [];
  const a = await rawBackend((socket, head) => {
    const line = head.split(' HTTP')[0];
    socket.end(seen.includes(line) ? message('200 OK\r\nContent-Length: 0') : '');
    if (!head.includes('x-equiv-shadow')) seen.push(line);
  });
  const proxy = await shadow({ a });
  expect((await proxy.call('/')).statusCode).toBe(200);
  expect((await proxy.call('/', { method: 'DELETE' })).statusCode).toBe(502);
  expect(seen).toEqual(['GET /', 'GET /', 'DELETE /']);
});
