import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { project, ROOT, start } from '../support/project.js';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const manifest = JSON.parse(read('package.json'));

const EXPORTS = {
  '.': 'UserError accept audit checkPlan compare data defineConfig definePlugin diff explore freeze init inventory list openFindings plan record recordTraffic redact report resolve scenario secrets shadow show sign test',
  './vitest': 'equiv matchers matchersFor onBothSides',
  './msw': 'handlers',
};

test('each entry exports what it means to', async () => {
  const entries = Object.keys(manifest.exports).filter((entry) => !entry.endsWith('.json'));
  const names = async (entry) =>
    Object.keys(await import(join('equiv', entry)))
      .sort()
      .join(' ');
  expect(Object.fromEntries(await Promise.all(entries.map(async (it) => [it, await names(it)])))).toEqual(EXPORTS);
});

test('every type that the signature of a function names is exported', () => {
  const index = read('packages/api/dist/index.d.ts');
  const declarations = [...index.matchAll(/from '\.\/(.*)\.js'/g)].map(([, name]) =>
    read(`packages/api/dist/${name}.d.ts`),
  );
  const isPublic = (name) => new RegExp(`[{,] (?:type )?${name}[, ]`).test(index);
  const signatures = [...declarations.join('').matchAll(/^export declare function (\w+)(.*?);$(?!\n[ }])/gms)].filter(
    ([, name]) => isPublic(name),
  );
  const named = new Set(signatures.flatMap(([, , signature]) => signature.match(/\b[A-Z]\w+/g) ?? []));
  expect(named).toContain('CompareOptions');
  expect(
    [...named].filter((name) => !isPublic(name) && !(name in globalThis) && !['Pick', 'Omit', 'Record'].includes(name)),
  ).toEqual([]);
});

/** A project with the packed package and its dependencies, and of its optional peers only those named. */
async function consumerOf(files, ...peers) {
  const { dir } = project({ 'package.json': { type: 'module' }, ...files });
  const home = join(dir, 'node_modules/equiv');
  mkdirSync(home, { recursive: true });
  const packed = await start('npm', ['pack', '--ignore-scripts', '--pack-destination', dir], { cwd: ROOT }).done;
  execFileSync('tar', ['-xzf', join(dir, packed.stdout.trim().split('\n').at(-1)), '--strip-components=1'], {
    cwd: home,
  });
  for (const name of [...Object.keys(manifest.dependencies), '@types/node', ...peers]) {
    mkdirSync(dirname(join(dir, 'node_modules', name)), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), join(dir, 'node_modules', name), 'junction');
  }
  return (program, ...args) => start(program, args, { cwd: dir }).done;
}

/** What the compiler says of a file under each way of resolving modules. */
const compiled = (run, file, ...flags) =>
  Promise.all(
    ['--module nodenext', '--module esnext --moduleResolution bundler'].map((resolution) =>
      run(
        join(ROOT, 'node_modules/.bin/tsc'),
        ...`--strict --noEmit --target es2022 --types node ${resolution}`.split(' '),
        ...flags,
        file,
      ),
    ),
  );
const CLEAN = { code: 0, stdout: '' };

test("a consumer's TypeScript compiles with no optional peer installed, and its wrong uses do not", async () => {
  const run = await consumerOf({ 'consumer.ts': read('test/library/consumer.ts.txt') });
  expect(await compiled(run, 'consumer.ts', '--lib', 'es2022')).toMatchObject([CLEAN, CLEAN]);
  const scripts = [
    "import { compare } from 'equiv'; console.log((await compare(1, 1)).outcome)",
    "import { handlers } from 'equiv/msw'; await handlers().catch((error) => console.log(error.message))",
    "import { readFileSync } from 'node:fs'; console.log(JSON.parse(readFileSync('node_modules/equiv/config.schema.json')).type)",
  ];
  expect(await Promise.all(scripts.map((it) => run(process.execPath, '--input-type=module', '-e', it)))).toMatchObject([
    { code: 0, stdout: 'matched\n' },
    { code: 0, stdout: expect.stringContaining('Install it with: npm install --save-dev msw') },
    { code: 0, stdout: 'object\n' },
  ]);
});

test('the types of equiv/vitest and equiv/msw resolve beside their peers', async () => {
  const code = `import { handlers } from 'equiv/msw';
import { equiv } from 'equiv/vitest';
import { setupServer } from 'msw/node';
import { expect } from 'vitest';
import { defineConfig } from 'vitest/config';

export default defineConfig({ plugins: [equiv({ watch: /data/ })] });
setupServer(...(await handlers({ group: 'orders' })));
// @ts-expect-error
await handlers({ group: 1 });
// @ts-expect-error
await expect(1).toMatchGolden('one', { rules: [{ at: 1 }] });
await expect(1).toMatchGolden('one', { rules: [{ at: '$', strict: true }] });
`;
  const run = await consumerOf({ 'peers.ts': code }, 'vitest', 'msw');
  expect(await compiled(run, 'peers.ts', '--skipLibCheck')).toMatchObject([CLEAN, CLEAN]);
});
