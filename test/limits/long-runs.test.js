// Each text here takes minutes to read in a time that grows with the square of its length, so a test would time out.
import { compare, list } from 'equiv';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';
import { backend, shadow } from '../wire/support.js';

const answer = (body, headers) => ({ status: 200, headers: { 'content-type': 'text/plain', ...headers }, body });

test.each(['eyJ', 'g', ' ', '-', 'é', '0', '{', '"'])('a body that is a long run of %j is judged', async (unit) => {
  const [a, again, b] = ['Q1', 'R2x', '!!'].map((end) => answer(`${unit.repeat(300_000 / unit.length)}${end}`));
  expect((await compare(a, b, { samples: [again] })).outcome).not.toBe('matched');
});

test('a long secret of one sign is found beside a longer run of that sign', async () => {
  const secret = `x1${'a'.repeat(16_000)}`;
  const [a, b] = ['Q', 'R'].map((end) => answer(`${'a'.repeat(1_000_000)} token=${secret} ${end}${secret}`));
  const { findings } = await compare(a, b);
  expect(findings.map(({ example }) => example.b)).toEqual([expect.stringMatching(/ RREDACTED-/)]);
});

test('a long secret that repeats itself is still compared', async () => {
  const [a, b] = ['Q1', 'R2'].map((end) => answer('password='.repeat(60_000) + end));
  expect((await compare(a, b)).outcome).toBe('diverged');
});

test("a secret with more escapes than JavaScript's stack can follow leaves its case unverified", async () => {
  const [a, b] = ['Q', 'R'].map((end) => answer(`{"password":"${'\\"a'.repeat(10_000_000)}${end}"}`));
  expect(await compare(a, b)).toMatchObject({ outcome: 'unverified', reason: expect.stringContaining('too long') });
});

test('a run of signs that A varies is judged', async () => {
  const [a, again, b] = ['-', '.', '~'].map((sign) => answer(`x${sign.repeat(60)}a${sign}1`));
  expect((await compare(a, b, { samples: [again] })).outcome).toBe('unverified');
});

test('long and much repeated headers are judged', async () => {
  const headers = (end) => ({
    link: `</a>${' '.repeat(250_000)}; rel=${end}`,
    vary: Array.from({ length: 4000 }, (_, at) => `header-${at}${end}`),
  });
  const { findings } = await compare(answer('', headers('a')), answer('', headers('b')), {
    samples: [answer('', headers('a'))],
  });
  expect(findings.map(({ at }) => at).sort()).toEqual(['header:link', 'header:vary']);
});

test('a statement that ends before its values is read', async () => {
  const { dir: cwd } = project({ 'a.sql': 'INSERT INTO users (name, password) VALUES' });
  expect((await list({ cwd, inputs: ['a.sql'] })).cases).toHaveLength(1);
});

test('the proxy serves and judges requests made of long runs', async () => {
  const answerAtEnd = (request, response) => request.resume().on('end', () => response.end('ok'));
  const proxy = await shadow({
    a: await backend(answerAtEnd, { maxHeaderSize: 1 << 20 }),
    b: { url: await backend(answerAtEnd, { maxHeaderSize: 1 << 20 }), writes: true },
  });
  const run = (unit) => unit.repeat(200_000 / unit.length);
  const calls = [
    ['/a', { headers: { cookie: `a;${' '.repeat(9000)}${run('sid')}` } }],
    ['/a', { headers: { connection: `a${run(' ')}b` } }],
    [run('/a')],
    ['/graphql', { method: 'POST', body: `{${run(' ')}` }],
    ['/graphql', { method: 'POST', body: JSON.stringify({ query: run('{a') }) }],
  ];
  for (const call of calls) expect((await proxy.call(...call)).text).toBe('ok');
  expect((await proxy.settled()).counts.matched).toBe(calls.length);
});
