import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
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

test("a consumer's TypeScript compiles with no optional peer installed, and its wrong uses do not", async () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'nodenext',
    target: 'es2022',
    lib: ['es2022'],
    types: ['node'],
  };
  const { dir } = project({
    'package.json': { type: 'module' },
    'tsconfig.json': { compilerOptions, files: ['consumer.ts'] },
    'consumer.ts': read('test/library/consumer.ts.txt'),
    'node_modules/equiv/package.json': manifest,
  });
  for (const name of readdirSync(join(ROOT, 'packages')))
    cpSync(join(ROOT, 'packages', name, 'dist'), join(dir, 'node_modules/equiv/packages', name, 'dist'), {
      recursive: true,
    });
  for (const name of [...Object.keys(manifest.dependencies), '@types/node']) {
    mkdirSync(dirname(join(dir, 'node_modules', name)), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), join(dir, 'node_modules', name), 'junction');
  }
  const compiled = start(join(ROOT, 'node_modules/.bin/tsc'), [], { cwd: dir }).done;
  const code = "import { compare } from 'equiv'; console.log((await compare(1, 1)).outcome)";
  const ran = start(process.execPath, ['--input-type=module', '-e', code], { cwd: dir }).done;
  const mock = "import { handlers } from 'equiv/msw'; await handlers().catch((error) => console.log(error.message))";
  const mocked = start(process.execPath, ['--input-type=module', '-e', mock], { cwd: dir }).done;
  expect([await compiled, await ran, await mocked]).toMatchObject([
    { code: 0, stdout: '' },
    { code: 0, stdout: 'matched\n' },
    { code: 0, stdout: expect.stringContaining('Install it with: npm install --save-dev msw') },
  ]);
});
