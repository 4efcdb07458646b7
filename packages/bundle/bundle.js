// Node takes about a millisecond to load a module, and equiv has hundreds. Users get them joined into a few files.
import { copyFileSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { build } from 'rolldown';

const CLI = resolve(import.meta.dirname, '../cli');

const options = {
  cwd: import.meta.dirname,
  platform: 'node',
  input: {
    bin: '../cli/dist/bin.js',
    index: '../api/dist/index.js',
    vitest: '../vitest/dist/index.js',
    msw: '../vitest/dist/msw/index.js',
    // The code names each of these by a URL from its own file, so they keep the same name from the folder of the chunks.
    'function-host': '../targets/dist/host/function-host.js',
    'intercept-preload': '../targets/dist/effects/intercept/intercept-preload.js',
    'sqlite-host': '../targets/dist/database/sqlite/sqlite-host.js',
    'annex-host': '../proxy/dist/large/annex-host.js',
    register: '../vitest/dist/register.js',
    'matchers/setup': '../vitest/dist/matchers/setup.js',
    'browser/page': '../report/dist/html/browser/page.js',
    'browser/findings': '../report/dist/html/browser/findings.js',
  },
  // Libraries stay outside, but for the helpers of rolldown itself.
  external: (name) => !isAbsolute(name) && !/^(?:[.#]|@equiv\/|@oxc-project\/runtime)/.test(name),
  // No module is imported for its effects, so that one name from a package's index does not bring in all the rest.
  treeshake: { moduleSideEffects: false },
};

/** What each of these needs in order to start is one chunk, less what those before it have taken. */
const STARTS = {
  calls: 'targets/dist/host/function-host.js',
  sqlite: 'targets/dist/database/sqlite/sqlite-host.js',
  engine: 'cli/dist/commands.js',
  gate: 'api/dist/gate/report.js',
};

// Left alone, rolldown splits as finely as it can. A first build tells what each start needs.
const { output: chunks } = await build({ ...options, write: false });

function groupOf([name, path]) {
  const start = resolve(import.meta.dirname, '..', path);
  const needed = new Set([chunks.find(({ moduleIds }) => moduleIds.includes(start))]);
  for (const { imports } of needed) for (const chunk of chunks) if (imports.includes(chunk.fileName)) needed.add(chunk);
  // The terminal's code stays out, since the library and the plugin load the same chunks.
  const modules = new Set([...needed].flatMap(({ moduleIds }) => moduleIds).filter((id) => !id.startsWith(CLI)));
  return { name, test: (id) => id !== start && modules.has(id), includeDependenciesRecursively: false };
}

await build({
  ...options,
  checks: { ineffectiveDynamicImport: false },
  preserveEntrySignatures: 'allow-extension',
  output: {
    dir: 'dist',
    cleanDir: true,
    comments: false,
    minifyInternalExports: false,
    codeSplitting: { groups: Object.entries(STARTS).map(groupOf) },
  },
});

// The code names this too by a URL from its own file, and loads it only where there is a config.
copyFileSync(
  new URL('../store/dist/config/validators.cjs', import.meta.url),
  new URL('dist/validators.cjs', import.meta.url),
);
