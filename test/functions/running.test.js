import { accept, diff, record, test as replay, report } from 'equiv';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';
import { expected, functions, placesBy, reasonOf, summaryOf } from './support.js';

const calls = (name, count) =>
  Array.from({ length: count }, (_, at) => ({ name: `${name} ${at}`, function: name, args: [] }));
const sides = (a, b, files) => project({ 'equiv.config.json': { a, b, inputs: ['cases/*.json'] }, ...files });

test('a B that misbehaves fails that case alone, and spoils neither the run nor --json', async () => {
  const table = {
    prints: [
      '() => 1',
      "() => { console.log('{'); process.stdout.write('x'.repeat(1e6)); process.send?.('ready'); return 1; }",
      '',
    ],
    'leaves a timer': ['() => 1', '() => { setInterval(() => {}, 1000); return 1; }', ''],
    exits: ['() => 1', '() => process.exit(3)', 'outcome'],
    'after the exit': ['() => 1', '() => 1', ''],
    'throws later': ['() => 1', "() => { setTimeout(() => { throw new Error('late'); }, 20); return 1; }", 'outcome'],
    'drops a promise': ['() => 1', "() => { Promise.reject(new Error('dropped')); return 1; }", 'outcome'],
    'A exits': ['() => process.exit(0)', '() => 1', 'unverified'],
    last: ['() => 1', '() => 1', ''],
  };
  const result = await functions(table).json(['diff']);
  expect(placesBy(result)).toEqual(expected(table));
  expect(summaryOf(result, 'exits')).toBe('B did not answer: it ended its process, with status 3');
  expect(reasonOf(result, 'A exits')).toMatch(/A did not answer: it ended its process/);
  expect(result.code).toBe(1);
});

test('calls that hang or loop time out, and three in a row end the waiting', async () => {
  const repo = sides(
    { module: './a.mjs' },
    { module: './b.mjs', timeout: '300ms' },
    {
      'a.mjs': 'export const loop = () => 1, hang = loop;',
      'b.mjs': 'export const loop = () => { for (;;); }, hang = () => new Promise(() => {});',
      'cases/all.json': [...calls('loop', 1), ...calls('hang', 200)],
    },
  );
  const result = await diff({ cwd: repo.dir });
  expect(result.counts).toMatchObject({ matched: 0, diverged: 3, unverified: 198 });
  expect(summaryOf(result, 'loop 0')).toMatch(/did not finish within 300 ?ms/);
});

const STORE = `let count = 0; const seen = new Set();
export const add = () => ({ id: (count += Number(process.env.STEP ?? 1)), key: crypto.randomUUID(), at: new Date() });
export const once = () => { if (seen.has(1)) throw new Error('twice'); seen.add(1); };
export const size = () => (process.env.LOSSY ? 0 : count);`;
const STORE_FILES = {
  'store.mjs': STORE,
  'cases/one.json': [...calls('add', 20), ...calls('once', 2), ...calls('size', 1)],
  'cases/two.json': calls('add', 3).map((it) => ({ ...it, name: `other ${it.name}` })),
};

test('state runs through the cases of a file in order, and is never taken for noise', async () => {
  const store = { module: './store.mjs' };
  const repo = sides(store, { ...store, env: { STEP: '1' } }, STORE_FILES);
  const cwd = repo.dir;
  await record({ cwd });
  expect((await replay({ cwd })).counts).toMatchObject({ matched: 26, diverged: 0, unverified: 0 });
  expect((await replay({ cwd, group: 'size' })).counts).toMatchObject({ matched: 1, diverged: 0 });

  repo.write('equiv.config.json', { a: store, b: { ...store, env: { STEP: '2', LOSSY: '1' } } });
  const places = placesBy(await diff({ cwd }));
  expect(places).toMatchObject({ 'add 0': '$.id', 'other add 2': '$.id', 'size 0': '$', 'once 0': '', 'once 1': '' });
});

test('modules of every sort load, with their own environment and methods', async () => {
  const files = {
    'old.cjs': 'module.exports = { base: 10, hour(date) { return this.base + date.getHours(); } };',
    'new.ts':
      "import { base } from './base.js';\nexport default { hour: (date: Date): number => base + date.getHours() };",
    'base.ts': 'export const base: number = 10;',
    'node_modules/pack/package.json': { name: 'pack', type: 'module', exports: { import: './main.js' } },
    'node_modules/pack/main.js': 'export const tools = { hour: () => 19 };',
    'cases/hour.json': [{ name: 'hour', function: 'hour', args: [{ $Date: 0 }] }],
  };
  const a = { module: 'old.cjs', env: { TZ: 'Asia/Tokyo' } };
  const verdictOf = async (b) => (await diff({ cwd: sides(a, b, files).dir })).verdict;
  const verdicts = await Promise.all([
    verdictOf({ module: './new.ts', env: { TZ: 'Asia/Tokyo' } }),
    verdictOf({ module: './new.ts', env: { TZ: 'UTC' } }),
    verdictOf({ module: 'pack', export: 'tools' }),
  ]);
  expect(verdicts).toEqual(['pass', 'fail', 'pass']);
});

test('what is missing or cannot be passed never matches', async () => {
  const repo = sides(
    { module: './a.mjs' },
    { module: './b.mjs' },
    {
      'a.mjs': 'export const one = () => 1, two = one;',
      'cases/all.json': [
        ...calls('one', 1),
        ...calls('two', 1),
        ...calls('toString', 1),
        { name: 'stdin', function: 'one', stdin: '' },
      ],
    },
  );
  const cwd = repo.dir;
  expect(summaryOf(await diff({ cwd }), 'one 0')).toBe(
    'B did not answer: ./b.mjs cannot be loaded: there is no such file',
  );
  repo.write('b.mjs', 'export const one = () => 1;');
  const result = await diff({ cwd });
  expect(placesBy(result)).toEqual({
    'one 0': '',
    'two 0': 'outcome',
    'toString 0': 'unverified',
    stdin: 'unverified',
  });
  expect(summaryOf(result, 'two 0')).toMatch(/no export or method "two", only one$/);
  repo.write('a.mjs', "throw new Error('no licence');");
  await expect(diff({ cwd })).rejects.toThrow('A did not start: ./a.mjs cannot be loaded: no licence');
  repo.write('cases/all.json', '[\n{ "args": [{ "$Date": "noon" }] }\n]');
  expect((await repo.run(['list', 'cases/all.json'])).stderr).toMatch(/all\.json:2: .*"\$Date" takes a time/);
});

test('functions in a config share no state, and its logging and timers do no harm', async () => {
  const repo = project({
    'equiv.config.ts': `import { defineConfig } from 'equiv';
      let count: number = 0;
      console.log('loaded');
      setInterval(() => {}, 1000);
      export default defineConfig({ a: { function: () => ++count }, b: { function: async () => ++count }, inputs: ['cases.json'] });`,
    'cases.json': [{ args: [1] }, { args: [2] }],
  });
  expect(await repo.json(['diff'])).toMatchObject({ code: 0, counts: { matched: 2 } });
});

test('the gate wants a new run once a file that B imports has changed', async () => {
  const repo = sides(
    { module: './a.mjs' },
    { module: './b.mjs' },
    {
      'a.mjs': 'export const one = () => 1;',
      'b.mjs': "export { one } from './inner.mjs';",
      'inner.mjs': 'export const one = () => 1;',
      'cases/all.json': calls('one', 1),
    },
  );
  const cwd = repo.dir;
  await record({ cwd });
  await replay({ cwd });
  expect((await report({ cwd })).verdict).toBe('pass');
  repo.write('inner.mjs', 'export const one = () => 2;');
  const { verdict, criteria } = await report({ cwd });
  expect(verdict).toBe('unproven');
  expect(criteria.find(({ name }) => name === 'suite').detail).toMatch(/the code of B has changed/);
});

test('once a throw that became a return is accepted, the returned value is the one finding left', async () => {
  const thrower = "() => { throw new TypeError('no'); }";
  const { dir: cwd } = functions({ lenient: [thrower, '() => ({ n: 1 })'], strict: ['() => 3', thrower] });
  const acceptAll = async ({ findings }) => {
    for (const { id } of findings) await accept({ cwd, findings: [id], reason: 'meant' });
    return diff({ cwd });
  };
  const left = await acceptAll(await diff({ cwd }));
  expect(left.findings.map(({ summary, example }) => [summary, example.a, example.b]).sort()).toEqual([
    ['$ is returned only on A', '3', '(it threw)'],
    ['$ is returned only on B', '(it threw)', '{"n":1}'],
  ]);
  expect((await acceptAll(left)).verdict).toBe('pass');
});
