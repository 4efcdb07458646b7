import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as equiv from 'equiv';
import { load } from 'js-yaml';
import { parse } from 'jsonc-parser';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../packages/store/dist/index.js';
import { settingsOf } from '../../scripts/reference.js';
import { blocksIn, examplesIn, PAGES, spansIn } from '../support/docs.js';
import { project, ROOT, reads, start } from '../support/project.js';
import { json, serve } from '../support/server.js';
import { teaService } from '../support/tea-service.js';

const TOP_KEYS = settingsOf().map(({ key }) => key);
const RUN_HERE = ['docs/library.md', 'docs/plugins.md', 'docs/msw.md'];
/** It holds a script for Postman. */
const NOT_RUN_HERE = ['docs/written-requests.md'];

/** Gives, with its page, each text that `find` takes from the manual. */
function gathered(find) {
  const found = PAGES.flatMap((page) => find(page).map((text) => [page, text]));
  if (found.length === 0) throw new Error(`The manual has no example of this kind: ${find}`);
  return found;
}

function withEquiv(files) {
  const folder = project(files);
  mkdirSync(join(folder.dir, 'node_modules'));
  symlinkSync(ROOT, join(folder.dir, 'node_modules/equiv'), 'junction');
  symlinkSync(join(ROOT, 'node_modules/msw'), join(folder.dir, 'node_modules/msw'), 'junction');
  return folder;
}

/** Rejects unless the config loads, and its rules and places can be read. Its files and plugins need not exist. */
async function check(name, text) {
  const { config } = await loadConfig(project({ [name]: text }).dir, name, async () => equiv);
  const { rules, redact } = config;
  expect((await equiv.compare(1, 1, { config: { rules, redact } })).outcome).toBe('matched');
}

/** A block may hold several files, each after a comment with its name, or a value on each line. */
function jsonIn(page) {
  const parts = blocksIn(page, 'json', 'jsonc').flatMap((text) => text.split(/^(?=\/\/ \S+$|\{ "at")/m));
  const spans = spansIn(page).filter((span) => /^(?:\{ ?"|"\w+": )/.test(span) && !span.includes('…'));
  return [...parts, ...spans.map((span) => (span.startsWith('"') ? `{${span}}` : span))].map((text) => parse(text));
}

function configOf(value) {
  // Stored files have a format version, and results a verdict.
  if (typeof value !== 'object' || Array.isArray(value) || value.format > 0 || 'verdict' in value) return [];
  const keys = Object.keys(value);
  const isLearned = ['varies', 'flips', 'nameVaries', 'unstable'].some((key) => key in value);
  if (keys.join() === 'at,endpoint') return { redact: [value] };
  if ('at' in value) return isLearned || keys.length === 1 ? [] : { rules: [value] };
  if ('route' in value) return { routes: [value] };
  // These are A's and B's values of one setting.
  if (keys.join() === 'a,b' && typeof value.a !== 'object') return [];
  return keys.some((key) => TOP_KEYS.includes(key)) ? value : [];
}

test.for(gathered((page) => jsonIn(page).flatMap(configOf)))('%s shows a sound config: %j', ([, config]) =>
  check('equiv.config.json', config),
);

const isPluginSetup = (code) => code.includes("from 'equiv/vitest'");
/** test/vitest runs the example that is a test file. */
const isTestFile = (code) => code.includes("from 'vitest'");
const codeIn = (page) =>
  [...RUN_HERE, ...NOT_RUN_HERE].includes(page) ? [] : blocksIn(page, 'js', 'ts').filter((code) => !isTestFile(code));

test.for(gathered((page) => codeIn(page).filter((code) => !isPluginSetup(code))))(
  'the code in %s is a config, or some keys of one, that loads (%$)',
  async ([, code]) => {
    onTestFinished(() => vi.unstubAllEnvs());
    for (const name of code.match(/(?<=process\.env\.)\w+/g) ?? []) vi.stubEnv(name, 'http://localhost:1');
    const whole = code.includes('export default') ? code : `export default {\n${code.replace(/;\n$/, '\n')}};`;
    await check('equiv.config.ts', /^import/m.test(whole) ? whole : `import { defineConfig } from 'equiv';\n${whole}`);
  },
);

test.for(gathered((page) => codeIn(page).filter(isPluginSetup)))('the vitest config in %s loads', async ([, code]) => {
  const { dir } = withEquiv({ 'vitest.config.mjs': code });
  const script = "console.log((await import('./vitest.config.mjs')).default.plugins.flat()[0].name)";
  const { stdout, stderr } = await start(process.execPath, ['--input-type=module', '-e', script], { cwd: dir }).done;
  expect(stdout + stderr).toMatch(/^equiv\S*\n$/);
});

test.for([
  ...gathered((page) => blocksIn(page, 'http')).map((found) => [...found, 'cases.http']),
  ...gathered((page) => blocksIn(page, 'sql')).map((found) => [...found, 'cases.sql']),
  ...gathered((page) => jsonIn(page).filter((value) => value?.[0]?.name)).map((found) => [...found, 'cases.json']),
])('%s shows an input that equiv reads (%$)', async ([, text, name]) => {
  const { cases, skipped } = await equiv.list({ cwd: project({ [name]: text }).dir, inputs: [name] });
  expect([cases.length > 0, skipped]).toEqual([true, []]);
});

test.for(gathered((page) => blocksIn(page, 'yaml')))('the YAML in %s parses (%$)', ([, text]) => {
  expect(load(text)).toBeTypeOf('object');
});

test.each(['library.md', 'plugins.md'])('the examples in %s print what they say', async (page) => {
  const examples = examplesIn(page);
  expect(examples).not.toEqual([]);
  await Promise.all(
    examples.map(async (code) => {
      const { dir } = withEquiv({ 'example.mjs': code });
      const env = { A_URL: (await teaService()).url, B_URL: (await teaService()).url };
      const { stdout, stderr } = await start(process.execPath, ['example.mjs'], { cwd: dir, env }).done;
      expect(stdout + stderr).toBe(
        [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, it]) => `${it}\n`).join(''),
      );
    }),
  );
});

test('the example in msw.md answers as A did', async () => {
  const hooks = 'const [beforeAll, afterEach, afterAll] = [(hook) => hook(), (hook) => hook(), () => {}];';
  const asking = "console.log(await (await fetch('https://api.example/teas')).text());";
  const folder = withEquiv({
    'cases.http': reads('teas'),
    'example.mjs': [hooks, ...examplesIn('msw.md'), asking].join('\n'),
  });
  await folder.run(['record', '--a', (await serve(() => json(['sencha']))).url, 'cases.http']);
  const { stdout, stderr } = await start(process.execPath, ['example.mjs'], { cwd: folder.dir }).done;
  expect(stdout + stderr).toBe('["sencha"]\n');
});
