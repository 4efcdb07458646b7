import { brotliCompressSync, constants, deflateSync, gzipSync } from 'node:zlib';
import { compare, record, test as runTest } from 'equiv';
import { expect, test } from 'vitest';
import { different, expectVerdicts, same, servePairs, throughShadow, unverified } from '../support/pairs.js';
import { json, reply, text } from '../support/server.js';

const MiB = 1 << 20;
const packed = (coding, body) => text(body, { headers: [['Content-Encoding', coding]] });
const gzipped = (times, body) =>
  packed(
    Array(times).fill('gzip').join(),
    Array(times)
      .fill()
      .reduce((it) => gzipSync(it), body),
  );
const answer = (type, body) => ({ status: 200, headers: { 'content-type': type }, body });

function multipart(levels, leaf) {
  let [type, body] = ['text/plain', leaf];
  for (let level = 0; level < levels; level++)
    [type, body] = [
      `multipart/mixed; boundary=b${level}x`,
      `--b${level}x\r\ncontent-type: ${type}\r\n\r\n${body}\r\n--b${level}x--`,
    ];
  return reply(type, body);
}

test('a body that unpacks to too much, or that nests too deeply to read, is unverified', () => {
  const zeros = Buffer.alloc(65 * MiB);
  const quickly = { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };
  const gzip = gzipSync(zeros, { level: 1 });
  const xml = (leaf) => reply('text/xml', `${'<a>'.repeat(20_000)}${leaf}${'</a>'.repeat(20_000)}`);
  const reopened = `<div>${Array.from({ length: 200 }, (_, at) => `<b id=${at}>`).join('')}</div>${'<p>x'.repeat(5000)}`;
  return expectVerdicts([
    unverified('gzip', text('a'), packed('gzip', gzip)),
    unverified('deflate', text('a'), packed('deflate', deflateSync(zeros, { level: 1 }))),
    unverified('brotli', text('a'), packed('br', brotliCompressSync(zeros, quickly))),
    unverified('stacked', text('a'), packed('gzip, gzip', gzipSync(gzip))),
    same('packed four times', text('a'), gzipped(4, 'a')),
    unverified('packed five times', text('a'), gzipped(5, 'a')),
    different('parts at the limit', multipart(8, 'a'), multipart(8, 'b')),
    unverified('parts past it', multipart(9, 'a'), multipart(9, 'b')),
    unverified('parts far past it', multipart(3000, 'a'), multipart(3000, 'b')),
    unverified('XML', xml('a'), xml('b')),
    unverified('HTML that multiplies', reply('text/html', `${reopened}a`), reply('text/html', `${reopened}b`)),
    different('only B nests too deeply', json('[]'), json('['.repeat(600) + ']'.repeat(600))),
  ]);
});

test.each([
  ['application/json', (end) => `[${'0,'.repeat(4_000_000)}0${end}]`, '4,000,000 values'],
  ['text/csv', (end) => `${'0,0\n'.repeat(2_000_001)}${end}`, '4,000,000 values'],
  ['text/html', (end) => `${'<br>'.repeat(1_000_001)}${end}`, '1,000,000 tags'],
])('%s with too much in it to hold as a tree is compared as text, and says so', async (type, body, limit) => {
  expect(await compare(answer(type, body('')), answer(type, body(',1')))).toMatchObject({
    outcome: 'unverified',
    reason: `its body has more than ${limit}, and differs as text`,
  });
});

test('a place that is to be redacted does not reach the golden in a body that is too deep to read', async () => {
  const deep = json(`{"name":"Ann Example","rest":${'['.repeat(600)}${']'.repeat(600)}}`);
  const served = await servePairs([same('deep', deep)], { redact: ['$.name'] });
  await record({ cwd: served.cwd });
  expect(served.everything('golden')).not.toContain('Ann Example');
});

test('a file in base64 of many megabytes, and a deep and wide body, are recorded at about their size and compared', async () => {
  const file = Buffer.alloc(7 * MiB, 'any old bytes\xff').toString('base64');
  const withFile = (name) => () => json({ at: new Date(), file, name });
  const wide = json(`${'['.repeat(500)}${'1,'.repeat(20_000)}1${']'.repeat(500)}`);
  const served = await servePairs([different('file', withFile('a'), withFile('b')), same('wide', wide)]);
  await record({ cwd: served.cwd });
  expect(served.everything('golden').length).toBeLessThan(file.length + 2 * MiB);
  const { counts, findings } = await runTest({ cwd: served.cwd });
  expect([counts.matched, findings.map(({ at }) => at)]).toEqual([1, ['$.name']]);
});

test('in a long list, noise and a changing order are learned among the items that stay', async () => {
  const list = (turn, last = 'z') => [
    ...Array(2000).keys(),
    ...['a', 'b', 'c'].map((_, at, all) => all[(at + turn) % 3]),
    last,
  ];
  const samples = [1, 2, 1, 0, 2, 1, 0].map((turn) => list(turn));
  expect((await compare(list(0), list(2), { samples })).outcome).toBe('matched');
  expect((await compare(list(0), list(2, 'y'), { samples })).outcome).toBe('diverged');
});

test('the proxy unpacks no more than shadow.maxBody, and finds a difference beside noise in a body just under it', async () => {
  const filler = 'word '.repeat(1_600_000);
  const noisy = (name) => () => json({ at: new Date(), filler, name });
  const bomb = (end) => packed('gzip', gzipSync(`${filler}${filler}${end}`));
  const pairs = [different('large', noisy('a'), noisy('b')), unverified('bomb', bomb('a'), bomb('b'))];
  const [large, past] = await throughShadow(await servePairs(pairs));
  expect(large.open.map(({ at }) => at)).toEqual(['$.name']);
  expect(past.reason).toBe('a body decompresses to more than shadow.maxBody (8388608 bytes)');
});
