import { once } from 'node:events';
import { constants, createSecureServer, createServer } from 'node:http2';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { listen } from '../support/server.js';
import { backend, bytes, certificates, eventually, flood, MiB, ok, sha, shadow, stalled } from './support.js';

async function h2c(onStream, options = {}) {
  const server = createServer(options).on('stream', (stream, headers) =>
    onStream(
      stream.on('error', () => {}),
      headers,
    ),
  );
  return { url: `http://127.0.0.1:${await listen(server)}`, http2: true };
}

async function echo(request, response) {
  const body = sha(await buffer(request));
  response.setHeader('set-cookie', ['a=1', 'b=2']);
  response.setHeader('x-name', request.headers['x-name'] ?? '');
  response.addTrailers({ 'x-sum': request.trailers['x-sum'] ?? 'none' });
  const tags = request.rawHeaders.filter((_, at, all) => all[at - 1] === 'x-tag');
  response.end(JSON.stringify({ authority: request.authority, url: request.url, tags, body }));
}

test.for(['https', 'http'])('an HTTP/2 target at an %s URL gets and gives messages intact', async (scheme, context) => {
  const own = scheme === 'https' ? certificates(context)('IP:127.0.0.1') : undefined;
  const port = await listen(own ? createSecureServer(own, echo) : createServer(echo));
  const a = { url: `${scheme}://127.0.0.1:${port}`, http2: true, writes: true, tls: own && { ca: own.paths.cert } };
  const proxy = await shadow({ a });

  const headers = { host: 'shop.test', 'X-Tag': ['one', 'two'], 'X-Name': 'caf\xe9', te: 'gzip' };
  const read = await proxy.call('/a%2Fb?q', { headers });
  expect(JSON.parse(read.text)).toMatchObject({ authority: 'shop.test', url: '/a%2Fb?q', tags: ['one', 'two'] });
  expect(read.headers).toMatchObject({ 'set-cookie': ['a=1', 'b=2'], 'x-name': 'caf\xe9' });
  expect(read.trailers).toEqual({ 'x-sum': 'none' });
  expect((await proxy.call('/', { method: 'HEAD', headers: { 'user-agent': ['one', 'two'] } })).statusCode).toBe(200);

  const body = bytes(MiB);
  for (const options of [
    { method: 'POST', body },
    { method: 'GET', headers: { 'content-length': body.length }, body },
    { method: 'PUT', headers: { expect: '100-continue' }, body: (sent) => sent.on('continue', () => sent.end(body)) },
  ])
    expect(JSON.parse((await proxy.call('/', options)).text).body).toBe(sha(body));
  expect((await proxy.settled()).counts.matched).toBe(5);

  const trailed = proxy.connect(
    'POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n0\r\nX-Sum: 42\r\n\r\n',
  );
  await eventually(() => expect(trailed.received).toContain('x-sum: 42'));
});

test('an HTTP/2 body that is cut short does not look whole, in either direction', async () => {
  let upload;
  const a = await h2c((stream, { ':path': path }) => {
    if (path === '/upload') {
      upload = stream;
      return;
    }
    stream.respond({ ':status': 200 });
    stream.write('part', () =>
      setTimeout(() => (path === '/reset' ? stream.destroy(new Error('reset')) : stream.session.destroy()), 20),
    );
  });
  const proxy = await shadow({ a });
  for (const path of ['/reset', '/gone']) await expect(proxy.call(path)).rejects.toThrow();

  const socket = proxy.connect('POST /upload HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npart\r\n');
  await eventually(() => expect(upload).toBeDefined());
  socket.destroy();
  await expect(buffer(upload)).rejects.toThrow();
  expect((await proxy.settled()).counts.unverified).toBe(3);
});

test('a server that retires its connections or turns streams away loses no write and gets none twice', async () => {
  const taken = [];
  let streams = 0;
  const a = await h2c(async (stream) => {
    if (++streams === 1) return stream.close(constants.NGHTTP2_REFUSED_STREAM);
    if (streams % 10 === 0) stream.session.close();
    const body = `${await buffer(stream)}`;
    taken.push(body);
    stream.respond({ ':status': 200 });
    stream.end(body);
  });
  const proxy = await shadow({ a });
  const sent = Array.from({ length: 60 }, (_, at) => `write ${at}`);
  const queue = [...sent];
  const client = async () => {
    for (let body = queue.pop(); body; body = queue.pop())
      expect((await proxy.call('/', { method: 'POST', body })).text).toBe(body);
  };
  await Promise.all(Array.from({ length: 6 }, client));
  expect(taken.sort()).toEqual(sent.sort());
  await proxy.settled();
});

test('stalled HTTP/2 streams are held back at A, and hold up no other request', async () => {
  const floods = [];
  const a = await h2c(
    (stream, { ':path': path }) => {
      stream.respond({ ':status': 200 });
      if (path === '/') stream.end('ok');
      else floods.push({ stream, progress: flood(stream, bytes(65_536)) });
    },
    { settings: { maxConcurrentStreams: 2 } },
  );
  const proxy = await shadow({ a });
  const downloads = [await proxy.open('/endless'), await proxy.open('/endless')];
  expect(await stalled(floods[0].progress)).toBeLessThan(32 * MiB);
  expect((await proxy.call('/')).text).toBe('ok');
  const closed = floods.map(({ stream }) => once(stream, 'close').catch(() => {}));
  for (const download of downloads) download.destroy();
  await Promise.all(closed);
  await proxy.settled();
});

test('a B that does not speak HTTP/2 has failed to answer', async () => {
  const url = await backend(ok);
  const proxy = await shadow({ a: url, b: { url, http2: true } });
  expect((await proxy.call()).text).toBe('ok');
  expect((await proxy.settled()).findings).toMatchObject([{ kind: 'no-answer' }]);
});

test('a malformed HTTP/2 response holds up no later request, and a slow one is still waited for', async () => {
  const a = await h2c((stream, { ':path': path }) => {
    const answer = () =>
      stream.respond({ ':status': 200, 'content-length': path === '/short' ? 9 : 2 }) || stream.end('ok');
    setTimeout(answer, path === '/slow' ? 3000 : 0);
  });
  const proxy = await shadow({ a });
  await expect(proxy.call('/short')).rejects.toThrow();
  expect((await proxy.call('/whole')).text).toBe('ok');
  expect((await proxy.call('/slow')).text).toBe('ok');
});
