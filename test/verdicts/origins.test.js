import { gzipSync } from 'node:zlib';
import { diff, record, shadow, show, test as testB } from 'equiv';
import { expect, test } from 'vitest';
import { different, expectVerdicts, same } from '../support/pairs.js';
import { project, reads } from '../support/project.js';
import { json, reply, serve } from '../support/server.js';

const inputs = ['cases.http'];

test('a B that links to A diverges in every mode, though its bytes are the same', async () => {
  const answer = ({ path }) => {
    const body = JSON.stringify({ next: `${a.url}/page/2` });
    return path === '/plain' ? json(body) : json(gzipSync(body), { headers: [['Content-Encoding', 'gzip']] });
  };
  const a = await serve(answer);
  const options = {
    cwd: project({ 'cases.http': reads('plain', 'zipped') }).dir,
    a: a.url,
    b: (await serve(answer)).url,
  };
  await record({ ...options, inputs });
  const proxy = await shadow({ ...options, listen: 0 });
  for (const path of ['/plain', '/zipped']) await (await fetch(proxy.url + path)).text();
  await expect.poll(() => proxy.stats().counts.diverged, { timeout: 30_000 }).toBe(2);
  await proxy.close();
  expect([(await diff({ ...options, inputs })).counts.diverged, (await testB(options)).counts.diverged]).toEqual([
    2, 2,
  ]);
});

test("B may name A's domain, which it will take over", async () => {
  const folder = project({ 'cases.http': reads('link') });
  await record({ cwd: folder.dir, inputs, a: (await serve(({ origin }) => json({ self: `${origin}/link` }))).url });
  const b = (await serve(() => json({ self: 'https://shop.example/link' }))).url;
  expect((await testB({ cwd: folder.dir, b })).verdict).toBe('fail');
  folder.write('golden/cases.golden.json', {
    ...JSON.parse(folder.read('golden/cases.golden.json')),
    origin: 'https://shop.example',
  });
  expect((await testB({ cwd: folder.dir, b })).verdict).toBe('pass');
});

test('of a long body, the evidence keeps the part that differs', async () => {
  const side = (last) => serve(() => json([...Array(20_000).fill('row'), last]));
  const { dir: cwd } = project({ 'cases.http': reads('long') });
  const { findings } = await diff({ cwd, inputs, a: (await side('kept')).url, b: (await side('lost')).url });
  expect((await show({ cwd, finding: findings[0].id })).samples).toMatchObject([
    { a: { body: expect.stringMatching(/^….*"kept"/) }, b: { body: expect.stringContaining('"lost"') } },
  ]);
});

test("a side's own origin is the same in a document that a page has inline, and the rest of that is compared", async () => {
  const page =
    (name) =>
    ({ origin }) =>
      reply(
        'text/html',
        `<link href="data:application/json;base64,${btoa(JSON.stringify({ name, start: `${origin}/` }))}">`,
      );
  await expectVerdicts([same('manifest', page('shop')), different('renamed', page('shop'), page('store'))]);
});
