// Node takes about a millisecond to load a module, and equiv has hundreds. Users get them joined into a few files.
import { isAbsolute } from 'node:path';
import { build } from 'rolldown';

await build({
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
  output: { dir: 'dist', cleanDir: true, comments: false, minifyInternalExports: false },
});
