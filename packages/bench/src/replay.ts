import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { interleaved, type Row, raceRow, type Timing } from './measure.js';
import { EQUIV, ROOT, runNode, scratch, startBackend } from './processes.js';

const CASES = 5000;

/** What a team would write without equiv, with as many requests under way as equiv has. */
const BY_HAND = (origin: string): string => `
import { readFileSync } from 'node:fs';
import { test } from 'vitest';

for (const { path, status, type, body } of JSON.parse(readFileSync('cases.json', 'utf8'))) {
  test.concurrent(path, async ({ expect }) => {
    const response = await fetch('${origin}' + path);
    expect(response.status).toBe(status);
    expect(response.headers.get('content-type')).toBe(type);
    expect(await response.json()).toEqual({ ...body, requestId: expect.any(String) });
  });
}
`;

/** equiv is linked here, so vitest would transform its files, which it does not do to an installed package. */
const PLUGIN_CONFIG = `import { equiv } from 'equiv/vitest';
export default { plugins: [equiv()], test: { include: [], server: { deps: { external: [/packages.bundle.dist/] } } } };
`;

/** `equiv test` and the vitest plugin against the same cases as hand-written vitest tests, each as a whole process. */
export async function replay(): Promise<Row[]> {
  const folder = scratch();
  const backend = await startBackend();
  const paths = Array.from(
    { length: CASES },
    (_, index) => `/${['orders', 'invoices', 'carts', 'returns'][index % 4]}/${index}`,
  );
  const cases = [];
  for (const path of paths) {
    const response = await fetch(backend.url + path);
    cases.push({
      path,
      status: response.status,
      type: response.headers.get('content-type'),
      body: await response.json(),
    });
  }
  const files = {
    'cases.http': paths.map((path) => `###\nGET {{base}}${path}\n`).join('\n'),
    'cases.json': JSON.stringify(cases),
    'by-hand.test.js': BY_HAND(backend.url),
    'package.json': '{ "type": "module" }',
    'equiv.config.json': JSON.stringify({ b: { url: backend.url } }),
    'by-hand.config.js': 'export default { test: { maxConcurrency: 16 } };',
    'plugin.config.js': PLUGIN_CONFIG,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/equiv'), 'junction');
  symlinkSync(join(ROOT, 'node_modules/vitest'), join(folder, 'node_modules/vitest'), 'junction');
  await runNode([EQUIV, 'record', '--a', backend.url, 'cases.http'], folder);
  const vitest = (config: string) => () =>
    runNode([join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', '--config', config], folder);
  const timings = await interleaved(
    [() => runNode([EQUIV, 'test'], folder), vitest('plugin.config.js'), vitest('by-hand.config.js')],
    5,
  );
  backend.child.kill();
  const [cli, plugin, byHand] = timings as [Timing, Timing, Timing];
  const peer = 'concurrent vitest with fetch';
  return [
    raceRow('equiv test, 5,000 goldens with a noisy field', [cli, byHand], peer, 3),
    raceRow('the vitest plugin, the same goldens', [plugin, byHand], peer, 1.5),
  ];
}
