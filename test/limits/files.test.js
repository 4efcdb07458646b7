import { list, record, report, test as runTest } from 'equiv';
import { expect, test } from 'vitest';
import { project, reads } from '../support/project.js';
import { json, serve } from '../support/server.js';

const nested = (open, close, inside = '1') => open.repeat(50_000) + inside + close.repeat(50_000);
const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');
const aliases = (first, count, next) =>
  `openapi: 3.0.0\nx0: &a0 [${first}]\n${lines(count, (at) => `x${at + 1}: &a${at + 1} [${next(`*a${at}`)}]`)}
paths: { /a: { post: { requestBody: { content: { application/json: { example: *a${count} } } } } } }`;

const ref = (at) => ({ $ref: `#/components/schemas/s${at}` });
const spec = (schema, schemas = {}, path = '/a') => ({
  openapi: '3.0.0',
  paths: { [path]: { post: { requestBody: { content: { 'application/json': { schema } } } } } },
  components: { schemas },
});
const chain = (count, link) =>
  spec(
    ref(0),
    Object.fromEntries(Array.from({ length: count + 1 }, (_, at) => [`s${at}`, at < count ? link(ref(at + 1)) : {}])),
  );

const listed = (name, content) => list({ cwd: project({ [name]: content }).dir, inputs: [name] });

test.each([
  ['calls.json', `[{"name":"a","args":[${nested('[', ']')}]}]`, 'nests deeper than 512 levels'],
  ['postman.json', `{"info":{"_postman_id":"1"},"item":[${nested('{"item":[', ']}', '{"request":"/"}')}]}`, 'too deep'],
  ['a.har', `{"log":{"entries":[{"request":{"url":"http://a.test/","x":${nested('[', ']')}}}]}}`, 'too deep'],
  ['deep.yaml', `openapi: 3.0.0\npaths: ${nested('[', ']')}`, '300'],
  ['doubling.yaml', aliases('a'.repeat(1000), 21, (it) => [it, it]), 'more than 5,000,000 values'],
  ['chained.yaml', aliases('a', 2000, (it) => it), 'nest deeper than 300 levels'],
])('%s, which nests or multiplies without end, is refused by name', async (name, content, words) => {
  const { name: kind, message } = await listed(name, content).catch((error) => error);
  expect([kind, message.split(':')[0]]).toEqual(['UserError', name]);
  expect(message).toContain(words);
});

test.each([
  ['doubles at each $ref', chain(40, (next) => ({ required: ['a', 'b'], properties: { a: next, b: next } }))],
  ['is thousands of allOf in a row', chain(5000, (next) => ({ allOf: [next] }))],
  ['is thousands of $ref in a row', chain(5000, (next) => next)],
  ['asks for gigabytes', spec({ type: 'array', minItems: 1e9, items: { type: 'string', minLength: 1e9 } })],
  ['has a path of thousands of segments', spec({}, {}, '/a'.repeat(20_000))],
])('an OpenAPI schema that %s still gives its case', async (_, document) => {
  expect((await listed('api.json', document)).cases).toHaveLength(1);
});

test('a golden that was edited to nest without end is refused by name', async () => {
  const { url } = await serve(() => json({ a: 'here' }));
  const repo = project({ 'a.http': reads('a'), 'equiv.config.json': { a: { url }, b: { url }, inputs: ['a.http'] } });
  await record({ cwd: repo.dir });
  const golden = repo.read('golden/a.golden.json');
  for (const value of [nested('[', ']'), `${nested('[', ']')},`]) {
    repo.write('golden/a.golden.json', golden.replace('"here"', value));
    for (const command of [runTest, report])
      await expect(command({ cwd: repo.dir })).rejects.toMatchObject({
        name: 'UserError',
        message: expect.stringContaining('a.golden.json'),
      });
  }
});
