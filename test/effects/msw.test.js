import { randomBytes, randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import https from 'node:https';
import { join } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { record } from 'equiv';
import { handlers } from 'equiv/msw';
import { getResponse } from 'msw';
import { setupServer } from 'msw/node';
import { expect, onTestFinished, test } from 'vitest';
import { project, reads } from '../support/project.js';
import { json, reply, serve, text } from '../support/server.js';

const BASE = 'https://api.invalid/v1';
const [ADMIN, CLERK] = ['a8Fk29dLq0Zx71Bv55Tt', 'c3Hn84Wp6Ys02Mr97Qe1'];
const PIXELS = Buffer.from([0x89, 0x50, 0xff, 0, 0xfe]);

async function recorded(files, answer, options) {
  const { dir } = project(files);
  const a = await serve(answer);
  await record({ cwd: dir, a: a.url, writesA: true, inputs: Object.keys(files), ...options });
  return dir;
}

/** Asks the handlers with no interception, and gives nothing where they leave a request unhandled. */
async function asker(options) {
  const all = await handlers({ baseUrl: BASE, ...options });
  return (path, init) => getResponse(all, new Request(BASE + path, init));
}

const post = (body, headers) => ({
  method: 'POST',
  headers: { 'content-type': 'application/json', ...headers },
  body: typeof body === 'string' ? body : JSON.stringify(body),
});
const posting = (name, path, body) =>
  `### ${name}\nPOST {{base}}${path}\nContent-Type: application/json\n\n${body}\n\n`;

test('a client goes through a flow in its recorded order, and can start over', async () => {
  const orders = [];
  const token = randomBytes(20).toString('hex');
  const flow = [
    posting('login', '/login', '{"user":"ann","password":"s3cret-Horse-77"}'),
    '### before\nGET {{base}}/orders\n\n',
    posting('create', '/orders', '{"item":"tea","count":2,"key":"{{$uuid}}"}'),
    '### one\nGET {{base}}/orders/{{create.response.body.$.id}}\nAuthorization: Bearer {{login.response.body.$.token}}\n\n',
    '### after\nGET {{base}}/orders\n\n### old\nGET {{base}}/old\n',
  ];
  const cwd = await recorded({ 'flow.http': flow.join('') }, ({ method, path, origin }) => {
    if (path === '/login')
      return json(
        { token },
        {
          headers: [
            ['Set-Cookie', 'a=1'],
            ['Set-Cookie', 'b=2; Domain=127.0.0.1'],
          ],
        },
      );
    if (path === '/old') return text('', { status: 302, headers: [['Location', '/orders']] });
    if (method === 'GET') return json(path === '/orders' ? orders : { item: 'tea' });
    orders.push(randomUUID());
    return json({ id: orders[0], self: `${origin}/orders/${orders[0]}` }, { status: 201 });
  });
  const server = setupServer(...(await handlers({ cwd, baseUrl: BASE })));
  const unhandled = [];
  server.listen({
    onUnhandledRequest({ url }) {
      unhandled.push(url);
      throw new Error('unhandled');
    },
  });
  onTestFinished(() => server.close());
  const ask = async (path, init) => (await fetch(BASE + path, init)).json();

  const login = await fetch(`${BASE}/login`, post({ password: 'any', user: 'ann' }));
  expect(login.headers.getSetCookie()).toEqual(['a=1', 'b=2; Domain=api.invalid']);
  const session = await login.json();
  expect(session.token).toMatch(/^REDACTED-/);
  expect([await ask('/orders'), await ask('/orders')]).toEqual([[], []]);
  const { id, self } = await ask('/orders', post(`{ "key": "mine", "count": 2.0, "item": "tea" }`));
  expect(self).toBe(`${BASE}/orders/${id}`);
  expect(await ask(`/orders/${id}`, { headers: { authorization: `Bearer ${session.token}` } })).toEqual({
    item: 'tea',
  });
  expect([await ask('/orders'), await ask('/old')]).toEqual([[id], [id]]);
  server.resetHandlers();
  expect(await textOf(await new Promise((resolve) => https.get(`${BASE}/orders`, resolve)))).toBe('[]');

  await ask('/orders/another');
  await ask('/orders', post({ key: 'mine', count: 3, item: 'tea' }));
  expect(unhandled).toEqual([`${BASE}/orders/another`, `${BASE}/orders`]);
});

test('each kind of answer comes out as A gave it', async () => {
  const answers = {
    '/zipped': json(gzipSync('{"n":1}'), { headers: [['Content-Encoding', 'gzip']] }),
    '/latin': reply('text/plain; charset=iso-8859-1', Buffer.from('caf\xe9', 'latin1')),
    '/japanese': reply('text/plain; charset=Shift_JIS', Buffer.from([0x92, 0x83])),
    '/image': reply('image/png', PIXELS),
    '/empty': text(''),
    '/none': { status: 204, headers: [] },
    '/cached': { status: 304, headers: [['ETag', '"1"']] },
    '/size': text('', { headers: [['Content-Length', '12']] }),
    '/a:b/*': text('literal'),
    '/find': text('found'),
  };
  const file = `${reads('zipped', 'latin', 'japanese', 'image', 'empty', 'none', 'a:b/*', 'find?q=a%20b&page=2')}
### cached\nGET {{base}}/cached\nIf-None-Match: "1"\n\n### size\nHEAD {{base}}/size\n`;
  const cwd = await recorded({ 'kinds.http': file }, ({ path }) => answers[path]);
  const ask = await asker({ cwd });
  const bytes = async (path) => Buffer.from(await (await ask(path)).arrayBuffer());
  for (const path of ['/latin', '/japanese', '/image', '/empty', '/a:b/*'])
    expect(await bytes(path), path).toEqual(Buffer.from(answers[path].body));
  expect(`${await bytes('/zipped')} ${await bytes('/find?page=2&q=a+b')}`).toBe('{"n":1} found');
  expect((await ask('/zipped')).headers.has('content-encoding')).toBe(false);
  expect(await ask('/none')).toMatchObject({ status: 204, body: null });
  expect(await ask('/cached', { headers: { 'if-none-match': '"1"' } })).toMatchObject({ status: 304, body: null });
  expect((await ask('/size', { method: 'HEAD' })).headers.get('content-length')).toBe('12');
  for (const path of ['/cached', '/size', '/ax/*', '/a:b/c', '/find?page=2', '/find?page=2&q=a+b&x', '0/empty'])
    expect(await ask(path), path).toBeUndefined();

  const one = await asker({ cwd, inputs: ['kinds.http'], case: 'empty' });
  expect([(await one('/empty')).status, await one('/image')]).toEqual([200, undefined]);
  const group = await asker({ cwd, group: 'image' });
  expect([await group('/empty'), (await group('/image')).status]).toEqual([undefined, 200]);
  await expect(asker({ cwd, inputs: ['other.http'] })).rejects.toThrow('no golden was recorded from other.http');
  await expect(handlers({ cwd })).rejects.toThrow('"baseUrl" must be');
});

test('headers and identities choose between goldens that differ by them, and probes shadow nothing', async () => {
  const asking = (path, header) => `###\nGET {{base}}${path}\n${header}\n\n`;
  const file = [
    `@adminToken = ${ADMIN}\n@clerkToken = ${CLERK}\n\n`,
    asking('/me', 'Authorization: Bearer {{adminToken}}'),
    asking('/me', 'Authorization: Bearer {{clerkToken}}'),
    asking('/audit', 'Authorization: Bearer {{adminToken}}'),
    asking('/price', 'X-Shop: north'),
    asking('/price', 'X-Shop: south'),
    asking('/page', 'Accept: text/csv'),
    asking('/page', 'Accept: application/json'),
  ];
  const who = { [`Bearer ${ADMIN}`]: 'admin', [`Bearer ${CLERK}`]: 'clerk' };
  const cwd = await recorded(
    { 'who.http': file.join('') },
    ({ path, headers }) => {
      const body = { '/price': headers['x-shop'], '/page': headers.accept }[path] ?? who[headers.authorization];
      return body ? text(body) : text('refused', { status: 401 });
    },
    { errors: true },
  );
  let ask = await asker({ cwd });
  const say = async (path, headers) => (await ask(path, { headers }))?.text();
  const as = (path, token) => say(path, { authorization: `Bearer ${token}` });
  expect([await as('/me', CLERK), await as('/me', ADMIN), await as('/audit', CLERK)]).toEqual([
    'clerk',
    'admin',
    undefined,
  ]);
  expect([await as('/audit', 'mine'), await say('/audit')]).toEqual(['admin', 'refused']);
  expect([await say('/price', { 'x-shop': 'south' }), await say('/price', { 'x-shop': 'east' })]).toEqual([
    'south',
    undefined,
  ]);
  expect(await say('/page', { accept: 'application/json, text/plain, */*' })).toBe('application/json');

  for (const name of ['who.http', '.equiv']) rmSync(join(cwd, name), { recursive: true });
  ask = await asker({ cwd });
  expect([await as('/me', 'clerk'), await as('/me', 'admin')]).toEqual(['clerk', 'admin']);
});
