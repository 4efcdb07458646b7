import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { record, test as runTest } from 'equiv';
import { expect, test } from 'vitest';
import { har } from '../support/captures.js';
import { project } from '../support/project.js';
import { json, serve } from '../support/server.js';

const NAMES = [
  ...[
    'CON',
    'con',
    'nul.tar',
    'COM1',
    'lpt²',
    'ａｕｘ',
    'a.',
    'a ',
    'a',
    'A',
    '..',
    '...',
    '..\\..\\up',
    'c:\\x',
    'a<b>|"',
  ],
  ...['caf\u00e9', 'cafe\u0301', 'cafe', '注文', '顧客', 'ß', 'ss', `${'long'.repeat(50)}1`, `${'long'.repeat(50)}2`],
];
const PORTABLE = /^(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[a-z\d][a-z\d-]*(?:\.golden\.json|\.json)?$/;

/** Records the inputs, and gives the paths below `golden/` once each case has matched its own golden. */
async function recorded(files, cases) {
  const { url } = await serve(({ url: asked }) => json({ asked }));
  const { dir: cwd } = project(files);
  const options = { cwd, config: { a: { url }, b: { url } } };
  await record({ ...options, inputs: Object.keys(files) });
  expect((await runTest(options)).counts).toMatchObject({ matched: cases, diverged: 0, unverified: 0 });
  expect(readdirSync(cwd).filter((name) => !Object.keys(files).some((it) => it.split('/')[0] === name))).toEqual([
    '.equiv',
    'golden',
  ]);
  return readdirSync(`${cwd}/golden`, { recursive: true });
}

test('whatever files and requests are called, each flow gets a file of its own that any file system can hold', async () => {
  const http = NAMES.map((name, at) => [`in/${at}/${name}.http`, `### ../${name}\nGET {{base}}/file?n=${at}\n`]);
  const urls = NAMES.map((name) => `http://shop.test/%2e%2e%2f${encodeURIComponent(name)}/x`);
  const capture = har(urls.map((url) => ({ url, answer: { status: 200, body: '{}' } })));
  const paths = await recorded({ ...Object.fromEntries(http), [`${'Nul'.repeat(60)}.har`]: capture }, 2 * NAMES.length);
  for (const path of paths) {
    expect(path.length).toBeLessThan(170);
    for (const name of path.split('/')) expect(name).toMatch(PORTABLE);
  }
});

test('flows with one name and one short digest do not overwrite each other', async () => {
  const tagged = new Map();
  let twins;
  for (let at = 0; !twins; at++) {
    const source = `in/${at}/orders.http`;
    const tag = createHash('sha256').update(source).digest('hex').slice(0, 6);
    if (tagged.has(tag)) twins = [tagged.get(tag), source];
    tagged.set(tag, source);
  }
  const files = Object.fromEntries(['in/0/orders.http', ...twins].map((name, at) => [name, `GET {{base}}/?n=${at}`]));
  expect((await recorded(files, 3)).filter((name) => name.endsWith('.golden.json'))).toHaveLength(3);
});

test('the signature of a check that is named as a Windows device is a file that Windows can hold', async () => {
  const repo = project({ 'equiv.config.json': { checks: [{ id: 'AUX', behaviour: 'It rings', protocol: 'Listen' }] } });
  expect((await repo.run(['sign', 'AUX', '--by', 'ann'])).stderr).toBe('');
  expect(readdirSync(`${repo.dir}/golden/signed`)).toEqual(['_AUX.json']);
});
