import { list } from 'equiv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';
import { listOf, sentFor, urlsOf } from '../support/sent.js';
import { json } from '../support/server.js';

const info = { name: 'Shop', schema: 'https://schema.getpostman.com/json/collection/v2.1.0/collection.json' };
const pairs = (values) => Object.entries(values).map(([key, value]) => ({ key, value }));
const collection = (item, more) => ({ 'shop.json': { info, item, ...more } });
const get = (path, request, more) => ({ name: path, request: { url: `{{base}}/${path}`, ...request }, ...more });
const post = (path, body, more) => get(path, { method: 'POST', body }, more);
const script = (listen, ...exec) => ({ event: [{ listen, script: { exec } }] });
const environment = (name, values) => ({ name, values: pairs(values) });

test('folders, URL parts, path variables and disabled entries are read as Postman sends them', async () => {
  const url = {
    raw: 'stale',
    protocol: 'https',
    host: ['shop', 'example'],
    path: ['orders', ':id', 'a:b'],
    query: [...pairs({ q: 'a&b c', size: '{{size}}', flag: null }), { key: 'off', value: '1', disabled: true }],
    variable: pairs({ id: '7' }),
  };
  const files = collection(
    [
      {
        name: 'Orders',
        item: [
          { name: 'One', request: { url } },
          { name: 'Off', disabled: true, request: 'x' },
        ],
      },
      {
        name: 'Users',
        variable: pairs({ size: 1 }),
        item: [{ name: 'One', request: 'https://shop.example/u/{{size}}' }],
      },
    ],
    { variable: pairs({ size: 20 }) },
  );
  const { cases, skipped } = await listOf(files);
  expect(cases).toMatchObject([
    { name: 'Orders / One', origin: 'https://shop.example', url: '/orders/7/a:b?q=a%26b%20c&size=20&flag', line: 10 },
    { name: 'Users / One', url: '/u/1' },
  ]);
  expect(skipped).toMatchObject([{ reason: '"Off": it is disabled' }]);
});

test('each kind of body is sent with its media type', async () => {
  const raw = { mode: 'raw', raw: '{"u": "http://x", // why\n"n": {{n}}}', options: { raw: { language: 'json' } } };
  const files = collection(
    [
      post('raw', raw),
      post('form', {
        mode: 'urlencoded',
        urlencoded: [...pairs({ 'a b': 'é&{{n}}' }), { key: 'off', disabled: true }],
      }),
      post('parts', { mode: 'formdata', formdata: [...pairs({ a: '1' }), { key: 'f', type: 'file', src: 'up.csv' }] }),
      post('file', { mode: 'file', file: { src: 'up.csv' } }),
      post('graph', { mode: 'graphql', graphql: { query: 'mutation {\n x(a: "{{n}}") }', variables: '{"n": {{n}}}' } }),
      get('pruned', { body: raw }),
      get('kept', { body: { mode: 'raw', raw: 'x' } }, { protocolProfileBehavior: { disableBodyPruning: true } }),
    ],
    { variable: pairs({ n: 5 }) },
  );
  const { seen } = await sentFor({ ...files, 'up.csv': 'a,b' });
  const sent = seen.map(({ path, headers, body }) => [
    path,
    [headers['content-type'], body].map((it) => it?.replace(/equiv-\w+/g, 'X')),
  ]);
  expect(Object.fromEntries(sent)).toEqual({
    '/raw': ['application/json', '{"u": "http://x", \n"n": 5}'],
    '/form': ['application/x-www-form-urlencoded', 'a%20b=%C3%A9%265'],
    '/parts': [
      'multipart/form-data; boundary=X',
      '--X\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n--X\r\nContent-Disposition: form-data; name="f"; filename="up.csv"\r\nContent-Type: text/csv\r\n\r\na,b\r\n--X--\r\n',
    ],
    '/file': ['text/csv', 'a,b'],
    '/graph': ['application/json', '{"query":"mutation {\\n x(a: \\"5\\") }","variables":{"n": 5}}'],
    '/pruned': [undefined, ''],
    '/kept': ['text/plain', 'x'],
  });
});

test('auth is inherited, overridden and switched off, in the spellings of 2.0 and 2.1', async () => {
  const auth = (type, settings) => ({ auth: { type, [type]: settings } });
  const files = collection(
    [
      get('top'),
      {
        ...auth('basic', { username: 'ann', password: '{{word}}' }),
        item: [get('folder', auth('inherit')), get('none', auth('noauth'))],
      },
      get('header', auth('apikey', pairs({ key: 'X-Shop', value: 'k-1' }))),
      get('query', auth('apikey', pairs({ key: 'k', value: 'a b', in: 'query' }))),
      get('oauth', auth('oauth2', pairs({ accessToken: 'stored-1', headerPrefix: 'Token ' }))),
      get('unfetched', auth('oauth2', [])),
      get('signed', auth('awsv4', [])),
    ],
    { ...auth('bearer', pairs({ token: 'top-1' })), variable: pairs({ word: 'pw' }) },
  );
  const { seen, reasons } = await sentFor(files);
  expect(
    Object.fromEntries(seen.map(({ url, headers }) => [url, headers.authorization ?? headers['x-shop'] ?? null])),
  ).toEqual({
    '/top': 'Bearer top-1',
    '/folder': `Basic ${btoa('ann:pw')}`,
    '/none': null,
    '/header': 'k-1',
    '/query?k=a%20b': null,
    '/oauth': 'Token stored-1',
  });
  expect(reasons).toEqual([
    expect.stringContaining('no OAuth 2 token'),
    expect.stringContaining('cannot compute awsv4'),
  ]);
});

test('the only environment is taken, and one of several has to be chosen', async () => {
  const one = {
    ...collection([get('{{a}}/{{b}}/{{c}}')], { variable: pairs({ a: 'own', b: 'own' }) }),
    'd.postman_environment.json': environment('Development', { a: 'dev' }),
    'all.postman_globals.json': environment('', { b: 'global', c: 'global' }),
  };
  const several = {
    ...one,
    'stage.json': environment('Staging', { a: 'stage' }),
    'far/x.json': environment('X', { a: 'far' }),
  };
  expect(await urlsOf(one)).toEqual(['/dev/own/global']);
  expect(await urlsOf(several)).toEqual([
    expect.stringMatching(/differs between the environments Development, Staging\n.*--env/),
  ]);
  for (const [env, url] of [
    ['staging', '/stage'],
    ['d', '/dev'],
    ['far/x.json', '/far'],
  ])
    expect(await urlsOf(several, { env })).toEqual([`${url}/own/global`]);
  await expect(urlsOf(several, { env: 'prod' })).rejects.toThrow(/no environment "prod"\n.*Development, Staging/);
  await expect(urlsOf(several, { env: 'gone.json' })).rejects.toThrow('gone.json: there is no such environment file');
});

test('an environment among the inputs stops nothing, even one that cannot be read', async () => {
  const { dir: cwd } = project({
    ...collection([get('a')]),
    'dev.json': environment('dev', { a: 1 }),
    'odd.postman_environment.json': Buffer.from('\uFEFF{}', 'utf16le'),
  });
  const counts = async (...inputs) =>
    list({ cwd, inputs }).then(({ cases, skipped }) => [cases.length, skipped.length]);
  expect(await counts('.')).toEqual([1, 0]);
  expect(await counts('shop.json', 'dev.json', 'odd.postman_environment.json')).toEqual([1, 2]);
  await expect(list({ cwd, inputs: ['.'], env: 'odd' })).rejects.toThrow(
    /odd\.postman_environment\.json:1: .*not UTF-8/,
  );
});

test('version 1 is refused by name', async () => {
  const old = { id: 'c', name: 'Old', order: [], requests: [{ id: 'r', collectionId: 'c', url: '/a' }] };
  await expect(listOf({ 'old.json': old })).rejects.toThrow(/old\.json: this is a version 1 Postman collection/);
});

test('what scripts set is read, and they are never run', async () => {
  const after = script(
    'test',
    'pm.test("ok", () => { const { user } = pm.response.json(); pm.environment.set("a", user.ids[1]); });',
    'var body = JSON.parse(responseBody), user = body.user || {};',
    'if (pm.response.code === 200) pm.collectionVariables.set("b", "n-" + user["full name"]);',
    'postman.setEnvironmentVariable("c", pm.response.headers.get("X-Next"));',
    'pm.globals.set("d", pm.cookies.get("cart")); // pm.globals.set("a", "commented")',
    'pm.globals.set("sum", body.n + 1); pm.globals.set("last", user.ids[user.ids.length - 1]);',
    'if (body.n > 1) pm.globals.set("either", body.n); else pm.globals.set("either", user.ids[0]);',
    'pm.sendRequest("http://x", (e, r) => pm.globals.set("fetched", r.json().id)); process.exit(9);',
  );
  const before = script(
    'prerequest',
    'pm.variables.set("e", pm.environment.get("a") + "!"); pm.request.headers.add({ key: "X-A", value: "{{c}}" })',
  );
  const files = collection([
    post('login', {}, after),
    get('{{a}}/{{b}}/{{c}}/{{d}}/{{e}}', {}, before),
    ...['sum', 'last', 'either', 'fetched'].map((name) => get(`{{${name}}}`)),
    get('changed', {}, script('prerequest', 'pm.request.url.query.add("x=1")')),
  ]);
  const answer = () =>
    json(
      { n: 1, user: { ids: [3, 4], 'full name': 'ann' } },
      {
        headers: [
          ['X-Next', 'p2'],
          ['Set-Cookie', 'cart=c9'],
        ],
      },
    );
  const { seen, reasons, result } = await sentFor(files, { answer });
  expect(seen.at(-1)).toMatchObject({ url: '/4/n-ann/p2/c9/4!', headers: { 'x-a': 'p2' } });
  expect(reasons).toEqual([
    ...Array(4).fill(expect.stringMatching(/is set by the script on line \d+/)),
    expect.stringContaining('changes the request'),
  ]);
  expect(result.notices).toEqual([expect.stringContaining('this script sends requests')]);
});

test('any JSON in a collection gives cases and skips, never a crash', async () => {
  const folder = project();
  const keys =
    'item request url host path query variable key value header body mode raw formdata file src auth type basic event listen script exec method name'.split(
      ' ',
    );
  const texts = fc.constantFrom(
    ...keys,
    'test',
    'POST',
    '{{a}}',
    '{{$guid}}',
    ':key',
    'constructor',
    '__proto__',
    '',
    '\0',
    1,
    null,
    true,
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      texts,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...keys), tie('value'), { maxKeys: 6 }),
    ),
  }));
  const request = fc.record({ url: value, method: fc.constant('POST'), header: value, body: value, auth: value });
  const property = fc.asyncProperty(
    fc.array(fc.oneof(value, fc.record({ request, event: value, variable: value }))),
    async (item) => {
      folder.write('any.json', { info, item });
      const { cases } = await list({ cwd: folder.dir, inputs: ['any.json'] });
      for (const { url } of cases.filter(({ problem }) => !problem)) expect(url).toMatch(/^(?:\/|\*|\{\{)/);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 200 });
});
