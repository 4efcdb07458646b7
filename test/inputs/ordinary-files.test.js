import { join } from 'node:path';
import Database from 'better-sqlite3';
import { diff, list } from 'equiv';
import { describe, expect, test } from 'vitest';
import { gor, har } from '../support/captures.js';
import { project } from '../support/project.js';
import { listOf, sentFor, urlsOf } from '../support/sent.js';

const [TARGET, URL] = ['/th%C3%A9', 'http://shop.example/thé'];
const pretty = (value) => JSON.stringify(value, null, 2);
const SPEC = { openapi: '3.0.3', info: {}, paths: { '/thé': { get: {} } } };

/** By file: its text, and the name of its one case. */
const KINDS = {
  'a.http': ['GET {{base}}/thé\n'],
  'a.http.txt': ['GET {{base}}/thé\n'],
  'curl.txt': [`curl \\\n  '${URL}'\n`],
  'postman.json': [pretty({ item: [{ request: URL }] })],
  'api.yaml': ['openapi: 3.0.3\npaths:\n  /thé:\n    get: {}\n', 'GET /thé'],
  'api.json': [pretty(SPEC), 'GET /thé'],
  'har.json': [pretty(har([{ url: URL }]))],
  'access.log': ['::1 - - [01/Feb/2024:10:00:00 +0000] "GET /thé HTTP/1.1" 200 5\n'],
  'log.jsonl': ['{"time": 1, "method": "get", "path": "/thé", "status": 200}\n'],
  'a.gor': [`${gor([{ url: URL }])}`],
  'calls.json': [pretty([{ name: 'thé', args: [] }]), 'thé'],
  'a.sql': ['-- Name: thé\nselect 1;\n', 'thé'],
};

describe.for(Object.entries(KINDS))('%s', ([file, [text, name = `GET ${TARGET}`]]) => {
  const namesIn = async (files, input = '.') =>
    (await list({ cwd: project(files).dir, inputs: [input] })).cases.map((it) => it.problem ?? it.name);

  test('reads the same however it is saved and named', async () => {
    const saved = `\uFEFF\n\n${text}\n\n`.replace(/\r?\n/g, '\r\n');
    expect(await namesIn({ [file]: text })).toEqual([name]);
    expect(await namesIn({ [`日本 (old)/É ${file.toUpperCase()}`]: saved }, '日本 (old)/*')).toEqual([name]);
  });

  test('is refused in UTF-16, and not passed over in its folder', async () => {
    await expect(namesIn({ 'ok.http': 'GET /', [file]: Buffer.from(`\uFEFF${text}`, 'utf16le') })).rejects.toThrow(
      `${file}:1: the file is not UTF-8`,
    );
  });

  if (file.endsWith('.json'))
    test('is refused with a title, and not passed over in its folder', () =>
      expect(namesIn({ 'ok.http': 'GET /', [file]: `Our shop\n${text}` })).rejects.toThrow(`${file}:1: `));
});

const STRAY = /^a\.http:3: this line does not belong/;

test.for([
  ['a blank line before its headers', 'POST /a\n\nContent-Type: application/json\n\n{}', STRAY],
  ['a second request in lower case', 'post /a\n\n  get /b', STRAY],
  ['a second request with no scheme', 'POST /a\n\nGET localhost:3000/b', STRAY],
  ['a cURL command below it', 'POST /a\n\ncurl http://shop.example/b', STRAY],
  ['a title below it', 'GET /a\n\nCustomers', STRAY],
  ['no slash at the start', 'GET api/orders', /^a\.http:1: the first word of its URL/],
  ['a method after -x', 'curl -x post http://shop.example', /^a\.http:1: -x post names a proxy/],
  ['a template in Latin-1', 'POST /a\n\n<@ body.txt', /^a\.http:3: the file body\.txt is not UTF-8/],
])('a request with %s is not sent as something else', async ([, text, problem]) => {
  const files = { 'a.http': text, 'body.txt': Buffer.from('é', 'latin1') };
  expect(await urlsOf(files)).toEqual([expect.stringMatching(problem)]);
});

test.for([
  ['Latin-1', Buffer.from('é', 'latin1')],
  ['what PowerShell appends', Buffer.from('GET /b', 'utf16le')],
])('%s is refused with its line', ([, bytes]) =>
  expect(listOf({ 'a.http': Buffer.concat([Buffer.from('GET /a\n\n'), bytes]) })).rejects.toThrow(
    'a.http:3: the file is not UTF-8',
  ),
);

test('requests go on the wire as they were meant', async () => {
  const { seen, reasons } = await sentFor(
    {
      'a.http': [
        'POST /remarks # the first\r\r\nContent-Type: application/json\r\r\n\r\r\n{}\n\n#next',
        'POST /text\nContent-Type: text/plain\n\nGET /b\n#tag',
        'GET /search\n\n{"q":1}',
      ].join('\n###\n'),
      'api.yaml': `swagger: '2.0'
paths:
  /body:
    post:
      consumes: [Application/X-WWW-Form-Urlencoded]
      parameters:
        - { name: q, in: Query, type: integer, required: yes }
        - { name: b, in: Body, schema: { properties: { n: { type: integer } } } }`,
    },
    { inputs: ['.'] },
  );
  expect(reasons).toEqual([]);
  expect(Object.fromEntries(seen.map(({ url, body }) => [url, body]))).toEqual({
    '/remarks': '{}',
    '/text': 'GET /b\n#tag',
    '/search': '{"q":1}',
    '/body?q=1': 'n=1',
  });
});

test('a .env file may have a title, a line of spaces and any line ends', async () => {
  const files = {
    'a.http': 'GET /{{$dotenv A}}/{{$dotenv B}}',
    '.env': '\uFEFFOur shop\r\nA=1\r\n  \rexport B = "2" # two',
  };
  expect(await urlsOf(files)).toEqual(['/1/2']);
});

test('a word in another script is a part of its endpoint, and no id', async () => {
  const { cases } = await listOf({ 'a.http': 'GET /größe/7\n###\nGET /日本/注文1234' });
  expect(cases.map(({ endpoint }) => decodeURI(endpoint))).toEqual(['GET /größe/{id}', 'GET /日本/{id}']);
});

test('a field of an operation in another letter case is reported', async () => {
  const { skipped } = await listOf({ 'api.json': { ...SPEC, paths: { '/a': { post: { requestbody: {} } } } } });
  expect(skipped).toMatchObject([{ reason: expect.stringContaining('OpenAPI spells it "requestBody"') }]);
});

test('a statement that a title has spoilt does not count as matched', async () => {
  const { dir } = project({ 'a.sql': 'Orders\nSELECT 1;\nSELECT 2;\nSELECT 3;' });
  const [a, b] = ['a.db', 'b.db'].map((name) => {
    new Database(join(dir, name)).exec('CREATE TABLE t (id)').close();
    return `sqlite:${name}`;
  });
  const { verdict, cases } = await diff({ cwd: dir, inputs: ['a.sql'], a, b, writes: true, writesA: true });
  expect([verdict, cases[0].reason]).toEqual(['unproven', expect.stringContaining('a title with no -- before it')]);
});
