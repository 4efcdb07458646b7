import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { expect, test, vi } from 'vitest';
import { COMMANDS } from '../support/definitions.js';
import { need } from '../support/programs.js';
import { BIN, project, reads, start } from '../support/project.js';
import { json, serve } from '../support/server.js';

const ESCAPE = '\x1b';
const PLAIN = { TERM: 'xterm', NO_COLOR: undefined, FORCE_COLOR: undefined };
const NOTE = 'a note  that is much too long for a narrow terminal to show on one line';

/** A project whose B differs from its A, and a way to run equiv there in a real terminal. */
async function migration(context) {
  const script = need('script', context);
  const side = (id) => serve(({ path }) => json({ id, path, note: NOTE }));
  const [a, b] = [await side(1), await side('1')];
  const checks = [{ id: 'mail', behaviour: 'An order mails its invoice to the customer', protocol: 'Order, and read' }];
  const folder = project({
    'equiv.config.json': { a: { url: a.url }, b: { url: b.url }, inputs: ['cases.http'], checks },
    'cases.http': `${reads('orders', 'users')}\n### add\nPOST /orders`,
    'a/t.jsonl': '{ "id": 1, "name": "tea" }',
    'b/t.jsonl': '{ "id": 1, "name": "TEA" }',
    'new/package.json': {},
  });
  function launch(line, { columns = 80, ...env } = {}) {
    const cd = line.startsWith('init') ? 'cd new && ' : '';
    const command = `${cd}stty cols ${columns} && exec '${process.execPath}' '${BIN}' ${line}`;
    const options = { cwd: folder.dir, env: { ...PLAIN, SHELL: '/bin/sh', ...env } };
    return start(script, ['--quiet', '--return', '--command', command, '/dev/null'], options);
  }
  const shown = async (line, env) => (await launch(line, env).done).stdout.replaceAll('\r\n', '\n');
  return { ...folder, launch, shown };
}

/** A command, a quoted value, a single word and the exchange that `show` prints may be wider than the terminal. */
const isTooWide = (columns) => (line) =>
  line.length > columns && !/equiv [a-z]|".* .*"/.test(line) && /\S\S +\S/.test(line);

const seen = (text) => text.split('\n').map((line) => stripVTControlCharacters(line.split('\r').at(-1)));

test.for([
  [40, { TERM: 'dumb' }],
  [60, {}],
])('each command fits a terminal of %i columns with %j', async ([columns, env], context) => {
  const { shown, json: result } = await migration(context);
  const outputs = { record: await shown('record', { columns, ...env }) };
  const [{ id }] = (await result(['test'])).findings;
  const lines = [
    ...[
      'init --no-questions',
      'list',
      'diff',
      'test',
      'explore --runs 5',
      'data --a exports:a --b exports:b',
      'freeze',
    ],
    ...[
      `show ${id}`,
      `resolve ${id}`,
      'sign mail --by me',
      'inventory',
      'audit',
      'plan',
      'secrets',
      'redact',
      'report',
    ],
  ];
  for (const line of [...lines, `accept ${id} --reason meant`])
    outputs[line.split(' ')[0]] = await shown(line, { columns, ...env });
  expect(Object.keys(outputs).sort()).toEqual([...COMMANDS.keys()].filter((name) => name !== 'shadow').sort());
  for (const [name, text] of Object.entries(outputs)) {
    expect([name, text.trim() === '', seen(text).filter(isTooWide(columns))]).toEqual([name, false, []]);
    if (env.TERM) expect(text).not.toContain(ESCAPE);
  }
  expect(outputs.show).toContain(`"note":"${NOTE}"}`);
});

test('wrapping loses no word, and leaves a printed document whole', async (context) => {
  const { run, shown } = await migration(context);
  await run(['diff']);
  const words = (text) => text.split(/\s+/).filter(Boolean);
  const narrow = { columns: 40, NO_COLOR: '1' };
  expect(words(await shown('report', narrow))).toEqual(words((await run(['report'])).stdout));
  const undated = (text) => text.replace(/\d/g, '');
  expect(undated(await shown('report --markdown', narrow))).toBe(undated((await run(['report', '--markdown'])).stdout));
});

test('colour follows the terminal, NO_COLOR and FORCE_COLOR, and never reaches JSON', async (context) => {
  const { run, shown } = await migration(context);
  const piped = async (args, env) => (await run(args, { ...PLAIN, ...env })).stdout;
  const cases = [
    [true, shown('list')],
    [true, shown('list', { NO_COLOR: '' })],
    [false, shown('list', { NO_COLOR: '1' })],
    [false, shown('list', { FORCE_COLOR: '0' })],
    [false, shown('list --json')],
    [false, piped(['list'])],
    [false, piped(['list'], { FORCE_COLOR: '' })],
    [false, piped(['list'], { FORCE_COLOR: 'false' })],
    [true, piped(['list'], { FORCE_COLOR: '1', TERM: 'dumb' })],
    [false, piped(['list'], { FORCE_COLOR: '1', NO_COLOR: '1' })],
    [false, piped(['list', '--json'], { FORCE_COLOR: '1' })],
  ];
  const texts = await Promise.all(cases.map(([, text]) => text));
  expect(texts.map((text) => text.includes('/orders') && text.includes(ESCAPE))).toEqual(cases.map(([is]) => is));
  expect(texts.filter((text) => !text.includes('/orders'))).toEqual([]);
});

test.for([
  ['xterm', true],
  ['dumb', false],
])('the proxy redraws its summary with TERM=%s: %s', async ([TERM, redraws], context) => {
  const { launch } = await migration(context);
  const { child, output, done } = launch('shadow --listen 0', { columns: 40, TERM });
  const url = await vi.waitUntil(() => /http:\/\/127[\d.]+:\d+/.exec(output.stdout)?.[0], 15_000);
  await (await fetch(`${url}/orders`)).text();
  await vi.waitUntil(() => output.stdout.includes(redraws ? '1×' : 'equiv show'), 15_000);
  // The summary is due twice a second.
  await sleep(600);
  child.kill('SIGTERM');
  await done;
  expect(output.stdout.includes(ESCAPE)).toBe(redraws);
  expect(seen(output.stdout.replaceAll('\r\n', '\n')).filter(isTooWide(40))).toEqual([]);
});
