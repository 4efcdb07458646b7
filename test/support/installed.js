import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll } from 'vitest';
import { needNode } from './programs.js';
import { project, ROOT, start } from './project.js';

const VITEST = {
  4: { node: 20, version: JSON.parse(readFileSync(join(ROOT, 'node_modules/vitest/package.json'), 'utf8')).version },
  5: { node: 22, version: '5.1.2' },
};
/** Nothing of the vitest that runs these tests reaches the one that they run. */
const OUTSIDE = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^(?:VITEST|GITHUB_ACTIONS$|NODE_ENV$|FORCE_COLOR$)/.test(name))
    .map((name) => [name, undefined]),
);

const npm = (node, cwd, ...args) =>
  promisify(execFile)('npm', [...args, '--ignore-scripts', '--no-audit', '--no-fund'], {
    cwd,
    env: {
      ...process.env,
      PATH: dirname(node) + delimiter + process.env.PATH,
      NODE_EXTRA_CA_CERTS: process.env.REGISTRY_CA_CERTS,
    },
  });

/** Packs equiv once for a test file, and installs it once beside each major of vitest. Gives a maker of repos that use those. */
export function installations() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'equiv-installed-')));
  afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  let packed;
  const installed = {};

  async function install(major, node) {
    packed ??= npm(process.execPath, ROOT, 'pack', '--pack-destination', home);
    const tarball = (await packed).stdout.trim().split('\n').at(-1);
    const folder = join(home, `${major}`);
    mkdirSync(folder);
    writeFileSync(join(folder, 'package.json'), '{ "private": true }');
    await npm(node, folder, 'install', '--prefer-offline', `vitest@${VITEST[major].version}`, join(home, tarball));
    return join(folder, 'node_modules');
  }

  return async (major, context, files) => {
    const node = needNode(VITEST[major].node, context);
    installed[major] ??= install(major, node);
    const modules = await installed[major];
    const repo = project({
      'package.json': { type: 'module' },
      'vitest.config.js': "import { equiv } from 'equiv/vitest';\nexport default { plugins: [equiv()] };\n",
      ...files,
    });
    symlinkSync(modules, join(repo.dir, 'node_modules'), 'junction');
    const launch = (args, env) =>
      start(node, [join(modules, 'vitest/vitest.mjs'), ...args], {
        cwd: repo.dir,
        env: { ...OUTSIDE, FORCE_COLOR: undefined, NO_COLOR: '1', CI: 'false', ...env },
      });
    let reports = 0;
    return {
      ...repo,
      launchVitest: launch,
      /** Runs vitest once. `passed` and `failed` hold titles, and `text` all that was printed. */
      async vitest(args = [], env = {}) {
        const file = `report-${++reports}.json`;
        const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${file}`];
        const { code, stdout, stderr } = await launch(['run', ...reporters, ...args], env).done;
        const text = stdout + stderr;
        if (!stdout.includes(file)) throw new Error(`vitest exited ${code} with no report: ${text}`);
        const results = JSON.parse(repo.read(file)).testResults.flatMap((it) => it.assertionResults);
        const having = (status) => results.filter((it) => it.status === status).map(({ title }) => title);
        return { code, text, results, passed: having('passed').sort(), failed: having('failed').sort() };
      },
    };
  };
}
