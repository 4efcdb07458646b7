import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { compare, inventory, list, record as recordGoldens, report, test as testB } from 'equiv';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { project } from '../support/project.js';
import { json, reply, serve } from '../support/server.js';
import { rawBackend, shadow } from '../wire/support.js';
import { mutatedJson, mutatedText, patience, resultOrRefusal, rounds } from './mutations.js';
import * as valid from './valid-inputs.js';

describe('a damaged input file gives cases, or an error that names the file', patience, () => {
  test.each([
    ['any.http', mutatedText(valid.HTTP)],
    ['any.curl', mutatedText(...valid.CURL)],
    ['any.log', mutatedText(valid.LOG)],
    ['any.gor', mutatedText(valid.GOREPLAY)],
    ['any.sql', mutatedText(valid.SQL)],
    ['collection.json', mutatedJson(valid.postman())],
    ['scripts.json', mutatedText(valid.SCRIPT).map((script) => JSON.stringify(valid.postman(script)))],
    ['openapi.json', mutatedJson(valid.OPENAPI)],
    ['openapi.yaml', mutatedText(valid.OPENAPI_YAML)],
    [
      'calls.json',
      fc.oneof(...valid.CALLS.flatMap((it) => [mutatedJson([it, it]), mutatedText(JSON.stringify([it]))])),
    ],
  ])('%s', async (name, texts) => {
    const folder = project();
    let read = 0;
    const property = fc.asyncProperty(texts, async (text) => {
      folder.write(name, text);
      const listed = await resultOrRefusal(() => list({ cwd: folder.dir, config: {}, inputs: [name] }), name);
      read += listed?.cases.length ?? 0;
    });
    await fc.assert(property, rounds(80));
    expect(read).toBeGreaterThan(10);
  });
});

const BODIES = {
  'application/json':
    '{"a":[1.50,-2e3,{"token":"\\u00e9abcdef123456","a":null,"a":12345678901234567890}],"t":"2030-01-01T00:00:00Z"}',
  'application/xml':
    '<?xml version="1.0"?><a xmlns:n="u" n:b="n:c"><password>abcdefgh</password><![CDATA[x]]>&#65;</a>',
  'text/html': '<!doctype html><p class="a b">x <input name=csrf value="abcdef123456"><script type=a/json>[1]</script>',
  'text/csv': 'id,password\r\n1,"a""b\nc"\r\n',
  'text/event-stream': 'id: 1\nevent: a\ndata: {"a":1}\n\n',
  'application/x-ndjson': '{"a":1}\n[2]\n',
  'application/x-www-form-urlencoded': 'a=%41+b&password=abcdefgh',
  'multipart/mixed; boundary=b': '--b\r\nContent-Type: text/csv; charset=latin1\r\n\r\na,b\r\n--b--\r\n',
};
const HEADERS = {
  'set-cookie': 'sid=abcdef123456; Expires=Tue, 01 Jan 2030 00:00:00 GMT; Max-Age=1; Domain=.a.test',
  link: '<http://a.test/?page=2>; rel="next last", </>; title*=UTF-8\'\'%41',
  location: '//a.test:80/a/../b?token=abcdef123456#c',
  'cache-control': 'max-age=1, no-cache="a, b"',
  'content-disposition': 'attachment; filename="a\\"b"; filename*=UTF-8\'\'%c3%a9',
  'content-security-policy': "default-src 'self' 'nonce-abcdef123456'; img-src *",
};

test('two damaged answers are always judged, and one matches itself', patience, () => {
  const answer = ([type, body], [name, value]) =>
    fc.record({
      status: fc.constant(200),
      headers: fc.record({
        'content-type': fc.oneof(fc.constant(type), mutatedText(type)),
        [name]: mutatedText(value),
      }),
      body: mutatedText(body).map((text) => Buffer.from(text)),
    });
  const answers = fc
    .tuple(...[BODIES, HEADERS].map((kinds) => fc.constantFrom(...Object.entries(kinds))))
    .chain((kind) => fc.array(answer(...kind), { minLength: 3, maxLength: 3 }));
  const property = fc.asyncProperty(answers, async ([a, b, again]) => {
    expect((await compare(a, b, { samples: [again] })).outcome).toMatch(/matched|diverged|unverified/);
    expect((await compare(a, { ...a })).outcome).toBe('matched');
  });
  return fc.assert(property, rounds(200));
});

test('a damaged place is read, or refused in words that quote it', patience, () => {
  const places = mutatedText(
    '$.a[*]["b\\"c"]..d[0].*',
    "$.a[?(@.id == 'x')][1:2]",
    '//a/b[2][@c="d"]/@e',
    'css:div.a > #b[c^="d"]:nth-child(2)',
    'cookie:s*;Path',
    'file:a*.json $.b',
  );
  const property = fc.asyncProperty(places, async (at) => {
    const rules = [{ at, ignore: true, reason: 'any' }];
    await resultOrRefusal(() => compare({ a: [{ id: 'x' }] }, { a: [{ id: 'y' }] }, { rules }), /rules?\b|"/);
  });
  return fc.assert(property, { ...rounds(300), examples: [['$["a\nb"]']] });
});

test('a damaged golden is used, or refused in words that name it', patience, async () => {
  let calls = 0;
  const { url } = await serve(({ method }) =>
    method === 'POST'
      ? json(`{"id":"${crypto.randomUUID()}","n":1.50}`, { headers: [['Set-Cookie', `sid=${crypto.randomUUID()}`]] })
      : reply('text/plain', `call\n${calls++} at ${new Date().toISOString()}`),
  );
  const folder = project({
    'a.http': '# @name make\nPOST {{base}}/a\n\n{"a":1}\n###\nGET {{base}}/a/{{make.response.body.$.id}}\n',
  });
  const options = { cwd: folder.dir, config: { a: { url, writes: true }, b: { url, writes: true } } };
  await recordGoldens({ ...options, inputs: ['a.http'] });
  const golden = folder.read('golden/a.golden.json');
  const texts = fc.oneof(mutatedText(golden), { arbitrary: mutatedJson(JSON.parse(golden)), weight: 4 });
  const property = fc.asyncProperty(texts, fc.constantFrom(testB, testB, report, inventory), async (text, command) => {
    folder.write('golden/a.golden.json', text);
    rmSync(join(folder.dir, '.equiv/evidence'), { recursive: true, force: true });
    await resultOrRefusal(() => command(options), /a\.golden\.json|no goldens/);
  });
  await fc.assert(property, rounds(60));
});

test(
  'the proxy outlives any bytes from its clients and its targets, and accounts for each request',
  patience,
  async () => {
    const requests = mutatedText(
      'GET /a?b=%41 HTTP/1.1\r\nHost: a\r\nCookie: sid=1\r\nX-Forwarded-For: ::1\r\nConnection: x, close\r\n\r\n',
      'POST /graphql HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\nf;a=b\r\n{"query":"{ a}"\r\n1\r\n}\r\n0\r\n\r\n',
      'PUT /a HTTP/1.0\r\nContent-Encoding: gzip\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\nhi',
    );
    const answers = mutatedText(
      'HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nSet-Cookie: a=b\r\nContent-Length: 7\r\n\r\n{"a":1}',
      'HTTP/1.1 103 x\r\n\r\nHTTP/1.1 302 x\r\nLocation: /\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\nX: 1\r\n\r\n',
    );
    const pool = fc.sample(answers, rounds(150));
    let turn = 0;
    const a = {
      url: await rawBackend((socket) => socket.end(pool[turn++ % pool.length])),
      timeout: '1s',
      writes: true,
    };
    const proxy = await shadow({ a, sharedState: true });
    const clients = fc.sample(requests, rounds(300));
    async function visitor() {
      while (clients.length > 0) await proxy.connect(clients.pop()).end().all;
    }
    await Promise.all(Array.from({ length: 10 }, visitor));
    expect((await proxy.settled()).requests).toBeGreaterThan(20);
  },
);
