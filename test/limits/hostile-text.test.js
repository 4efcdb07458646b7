import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { project, ROOT, start } from '../support/project.js';
import { json, serve, text } from '../support/server.js';
import { shadow } from '../wire/support.js';

const CONTROLS = '\x1b[2J\x1b]0;title\x07\x9b31m\r\b\u202e\u2066\u200f';
const ORDERS = '##[error]x ##vso[task.complete] \n::error file=a::x\n';
const MARKUP = '<img src=x>]]>[a](http://b.test)';
const HOSTILE = MARKUP + CONTROLS + ORDERS;
const ON_ONE_LINE = HOSTILE.replace(/[\r\n]/g, '');
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it finds
const ACTED_ON = /[\0-\x08\x0b-\x1f\x7f-\x9f\u200f\u202a-\u202e\u2066-\u2069]|##(?:vso)?\[|^\s*::error/m;

/** Answers that differ at hostile places by hostile values. */
const side = (word) =>
  serve(({ path }) => {
    const headers = [['x-note', `\x9b31m ${MARKUP} ##[error] ${word}`]];
    if (path === '/text') return text(`${word}\n${HOSTILE}`, { status: 500, headers });
    return json({ [HOSTILE]: word + HOSTILE, [word + HOSTILE]: 1 }, { headers });
  });

async function hostileProject(files) {
  const [a, b] = await Promise.all([side('old'), side('new')]);
  return project({
    'a.http': `### ${ON_ONE_LINE}\nGET {{base}}/<img>\x9b\u202e\n\n### text\nGET {{base}}/text\n\n### ${ON_ONE_LINE}!\nGET {{base}}/{{\x1b}}\n`,
    'equiv.config.json': { a: { url: a.url }, b: { url: b.url }, inputs: ['a.http'] },
    ...files,
  });
}

function expectHarmless({ stdout, stderr }, what) {
  expect(stdout + stderr, what).not.toBe('');
  expect(stdout + stderr, what).not.toMatch(ACTED_ON);
  expect(stderr, what).not.toContain('has a bug');
}

test('no command passes on a control sequence or an order to CI, and no report passes on markup', async () => {
  const repo = await hostileProject();
  const run = async (...args) => expectHarmless(await repo.run(args), args.join(' '));
  await run('record');
  const { findings } = await repo.json(['test']);
  expect(findings.map(({ at }) => at).join()).toContain('\u202e');
  await Promise.all([
    ...['list', 'test', 'diff', 'audit', 'secrets'].map((command) => run(command)),
    ...findings.map(({ id }) => run('show', id)),
    run('test', '--json'),
    run('inventory', '--out', 'inventory.md').then(() => run('plan', '--out', 'plan.md')),
  ]);
  await run('report', '--html', 'report.html', '--markdown', 'report.md', '--junit', 'report.xml');
  await run('report', '--junit');

  for (const name of ['report.html', 'report.xml', 'report.md', 'inventory.md', 'plan.md']) {
    const page = name.endsWith('.md') ? marked.parse(repo.read(name)) : repo.read(name);
    expect(page, name).toContain('img');
    expect(page, name).not.toMatch(/<img|href="http:\/\/b\.test/);
    for (const sign of ['\x1b', '\x9b', '\u202e']) expect(page.includes(sign), name).toBe(false);
  }
});

test('nor does the output of a target that dies as it starts', async () => {
  const repo = await hostileProject({
    'die.js': `console.error(${JSON.stringify(HOSTILE)}); process.exit(1);`,
    'equiv.config.json': { a: { url: 'http://127.0.0.1:{port}', start: 'node die.js' }, inputs: ['a.http'] },
  });
  const output = await repo.run(['record']);
  expectHarmless(output);
  expect(output.stderr).toContain('\\u001b[2J');
});

test("nor do vitest's tests and matchers", async () => {
  const repo = await hostileProject({
    'vitest.config.mjs': "import { equiv } from 'equiv/vitest';\nexport default { plugins: [equiv()] };",
    'own.test.mjs': `import { expect, test } from 'vitest';
      import { readFileSync } from 'node:fs';
      const hostile = readFileSync('hostile.txt', 'utf8');
      test('own', () => expect({ [hostile]: 'a' }).toBeEquivalentTo({ [hostile]: '\\u202e' }));`,
    'hostile.txt': HOSTILE,
    'node_modules/.keep': '',
  });
  symlinkSync(ROOT, join(repo.dir, 'node_modules/equiv'));
  symlinkSync(join(ROOT, 'node_modules/vitest'), join(repo.dir, 'node_modules/vitest'));
  await repo.run(['record']);
  const env = { NO_COLOR: '1', FORCE_COLOR: undefined, GITHUB_ACTIONS: undefined };
  const args = ['node_modules/vitest/vitest.mjs', 'run', '--reporter=verbose'];
  const output = await start(process.execPath, args, { cwd: repo.dir, env }).done;
  expectHarmless(output);
  for (const shown of ['expected it to be equivalent', 'equiv show', '\\u202e']) expect(output.stderr).toContain(shown);
});

test("nor do the proxy's log and metrics, and the commands that it gives send just what the client did", async () => {
  const [a, b] = await Promise.all([side('old'), side('new')]);
  const proxy = await shadow({ a: a.url, b: { url: b.url, writes: true } });
  const sent = {
    path: '/a"}\\<img>?q=\';$(>hit)`>hit`!{{$(>hit)}}',
    header: "'; >hit; '$(>hit)\\",
    body: "@file '$(>hit)' {{$secret a\"$(>hit)}} `>hit`",
  };
  await proxy.call(sent.path, { method: 'POST', headers: { 'x-note': sent.header }, body: sent.body });
  const { findings } = await proxy.settled();
  const metrics = await (await fetch(`${proxy.admin}/metrics`)).text();
  expect(metrics).toContain(String.raw`{endpoint="POST /a\"}\\<img>",outcome="diverged"} 1`);
  proxy.child.kill('SIGTERM');
  expectHarmless(await proxy.done);

  const { folder } = proxy;
  const { stdout } = await folder.run(['show', findings[0].id]);
  folder.write('bin/curl', '#!/bin/sh\nprintf "%s\\n" "$@"\n');
  chmodSync(join(folder.dir, 'bin/curl'), 0o755);
  const words = execFileSync('/bin/sh', ['-c', /curl .*/.exec(stdout)[0]], { cwd: folder.dir, env: { PATH: 'bin' } });
  expect(`${words}`.split('\n')).toEqual(
    expect.arrayContaining([a.url + sent.path, `x-note: ${sent.header}`, sent.body]),
  );
  expect(existsSync(join(folder.dir, 'hit'))).toBe(false);
});
