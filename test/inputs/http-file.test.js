import { diff, list } from 'equiv';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';
import { json, serve } from '../support/server.js';

const inputs = ['cases.http'];
const listOf = (content, options) => list({ cwd: project({ 'cases.http': content }).dir, inputs, ...options });

/** What B is sent for a file. */
async function sentFor(content, { files, ...options } = {}) {
  const [a, b] = [await serve(() => json({})), await serve(() => json({}))];
  const { dir: cwd } = project({ 'cases.http': content, ...files });
  const result = await diff({ cwd, inputs, a: a.url, b: b.url, writes: true, writesA: true, ...options });
  return { a: a.seen, b: b.seen, result };
}

const CLEAN = `@host = https://shop.example
@size = 20

### First page
GET {{host}}/orders
    ?size={{size}}
    &q=blå bær HTTP/1.1
Accept: application/json

###
# @name create
// a comment
POST {{host}}/orders
Content-Type: application/json

{
  "size": {{size}}
}

> {% client.log("never run") %}

###
{{host}}/health
`;

test('a case is named by @name, else by its title, else by its request', async () => {
  expect((await listOf(CLEAN)).cases).toMatchObject([
    {
      name: 'First page',
      method: 'GET',
      url: '/orders?size=20&q=bl%C3%A5%20b%C3%A6r',
      origin: 'https://shop.example',
      line: 5,
      write: false,
    },
    { name: 'create', method: 'POST', url: '/orders', write: true },
    { name: 'GET /health' },
  ]);
});

test.for([
  ['a byte order mark', (text) => `\uFEFF${text}`],
  ['CRLF line ends', (text) => text.replaceAll('\n', '\r\n')],
  ['lower-case methods', (text) => text.replace('GET', 'get').replace('POST', 'post')],
  ['blank lines around it', (text) => `\n\n${text}\n\n\n`],
  ['spaces at the ends of lines', (text) => text.replace(/^((?:@|#|GET|POST|Accept|Content).*|)$/gm, '$1  ')],
  ['a title line', (text) => `Orders of the shop\n${text}`],
  ['no line end at the end', (text) => text.trimEnd()],
])('a file with %s sends the same', async ([, save]) => {
  const brief = ({ b }) => b.map(({ method, url, headers, body }) => [method, url, headers.accept, body]);
  expect(brief(await sentFor(save(CLEAN)))).toEqual([
    ['GET', '/orders?size=20&q=bl%C3%A5%20b%C3%A6r', 'application/json', ''],
    ['POST', '/orders', undefined, '{\n  "size": 20\n}'],
    ['GET', '/health', undefined, ''],
  ]);
});

test.for([
  [
    'an undefined variable',
    'GET /a\nX-Token: {{token}}',
    /^cases\.http:2: \{\{token\}\} is not defined\nDefine it with "@token = …"/,
  ],
  ['a variable that holds itself', '@a = {{b}}\n@b = {{a}}\nGET /{{a}}', /^cases\.http:3: .* is defined by itself/],
  ['a reference to no request', 'GET /{{nope.response.body.$.id}}', /refers to no earlier request/],
  ['a missing file', 'POST /a\n\n< ./gone.json', /^cases\.http:3: the file \.\/gone\.json does not exist/],
  ['two requests with no ### between', 'GET /a\n\nGET /b', /^cases\.http:3: this line does not belong/],
  ['a body with no blank line before it', 'POST /a\n{"n": 1}', /^cases\.http:2: this line does not belong/],
])('%s leaves the case unsent and unverified, with its line', async ([, content, reason]) => {
  const { b, result } = await sentFor(content);
  expect([b, result.verdict]).toEqual([[], 'unproven']);
  expect(result.cases[0].reason).toMatch(reason);
});

test('variables that multiply are refused', async () => {
  const doubling = Array.from({ length: 60 }, (_, index) => `@v${index + 1} = {{v${index}}}{{v${index}}}`).join('\n');
  expect((await listOf(`@v0 = x\n${doubling}\nGET /{{v60}}`)).cases[0].problem).toMatch(/grows past/);
});

test('--var wins over the file, and a later definition holds from where it stands', async () => {
  const content = '@n = 1\n@m = 1\nGET /{{n}}/{{m}}\n###\n@n = 2\nGET /{{n}}/{{m}}';
  expect((await listOf(content, { variables: { m: '9' } })).cases.map(({ url }) => url)).toEqual(['/1/9', '/2/9']);
});

test('both sides get the same generated values', async () => {
  const { a, b } = await sentFor('POST /a/{{$uuid}}?n={{$randomInt 5 6}}');
  expect(b[0].url).toMatch(/^\/a\/[\da-f-]{36}\?n=5$/);
  expect(a[0].url).toBe(b[0].url);
});

test('a form may be spaced out as JetBrains writes it', async () => {
  const form = 'n = {{ n }} &\nsum = 1 %+ 2 %= 3%% &\n  to = a%40b';
  const { b } = await sentFor(`@n = 7\nPOST /form\nContent-Type: application/x-www-form-urlencoded\n\n${form}`);
  expect(b[0].body).toBe('n=7&sum=1+%2B+2+%3D+3%25&to=a%40b');
});

test('forms, included files and multipart bodies are sent as editors send them', async () => {
  const form = 'POST /form\nContent-Type: application/x-www-form-urlencoded\n\na=1&\nb=2';
  const parts =
    'POST /parts\nContent-Type: multipart/form-data; boundary=X\n\n--X\nContent-Disposition: form-data; name="f"\n\n< ./data.txt\n--X--';
  const { b } = await sentFor(`${form}\n###\n${parts}`, { files: { 'data.txt': 'one\n{{two}}' } });
  expect(b.map(({ body }) => body)).toEqual([
    'a=1&b=2',
    '--X\r\nContent-Disposition: form-data; name="f"\r\n\r\none\n{{two}}\r\n--X--\r\n',
  ]);
});

test('of several origins only the migrated one is played, and no other is contacted', async () => {
  const other = await serve(() => json({}));
  const content = `GET https://shop.example/own\n###\nGET ${other.url}/foreign`;
  await expect(sentFor(content)).rejects.toThrow(/several origins.*--origin/s);
  const { b, result } = await sentFor(content, { origin: 'shop.example' });
  expect([b.map(({ url }) => url), other.seen, result.notices]).toEqual([
    ['/own'],
    [],
    [expect.stringContaining('1 request to other origins')],
  ]);
});

test('folders and globs are read, and a name that fits nothing is an error', async () => {
  const { dir: cwd } = project({ 'api/one.http': 'GET /1', 'api/deep/TWO.REST': 'GET /2', 'api/notes.txt': 'GET /3' });
  const urls = async (input) => (await list({ cwd, inputs: [input] })).cases.map(({ url }) => url);
  expect([await urls('api'), await urls('api/*.http')]).toEqual([['/2', '/1'], ['/1']]);
  await expect(urls('apy')).rejects.toThrow('apy: there is no such input file');
  await expect(urls('api/notes.txt')).rejects.toThrow('cannot read this kind of file');
});

test('what is not a request is skipped with its line', async () => {
  expect(await listOf('Some notes\n\n# only a comment\n')).toMatchObject({
    cases: [],
    skipped: [{ file: 'cases.http', line: 1, reason: expect.any(String) }],
  });
});

test('whatever is undefined in an origin stands for the target', async () => {
  const targets = [
    '{{base}}/a',
    '{{host}}:{{port}}/a',
    'http://localhost:{{port}}/a',
    'https://{{tenant}}.shop.example/a',
    '{{api}}/a',
    '{{base}}{{path}}',
  ];
  const { cases } = await listOf(
    `@api = {{root}}\n@path = /a\n${targets.map((target) => `###\nGET ${target}\n`).join('')}`,
  );
  expect(cases.map(({ url, problem }) => problem ?? url)).toEqual(targets.map(() => '/a'));
});

test.for(['GTE /orders', 'curl --digest shop.example/orders'])(
  '"%s" is a case that cannot be sent, and keeps the run from passing',
  async (line) => {
    const { b, result } = await sentFor(`GET /fine\n###\n${line}`);
    expect([b.length, result.verdict, result.cases[1].reason]).toEqual([
      1,
      'unproven',
      expect.stringContaining('cases.http:3'),
    ]);
  },
);

test.for(['GRAPHQL /graphql', 'POST /graphql\nX-Request-Type: GraphQL'])(
  'GraphQL written after "%s" is sent as JSON',
  async (head) => {
    const { b } = await sentFor(`${head}\n\nquery One($id: ID) {\n  order(id: $id) { total }\n}\n\n{"id": 7}`);
    expect(JSON.parse(b[0].body)).toEqual({
      query: 'query One($id: ID) {\n  order(id: $id) { total }\n}',
      variables: { id: 7 },
    });
  },
);
