import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { record, report } from 'equiv';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, sides } from '../support/live.js';
import { BIN, project, reads } from '../support/project.js';
import { freePort, json } from '../support/server.js';
import { filesIn, under } from './support.js';

/** Each of these notes its process in `pids`, and never answers. */
const NOTE = `require('node:fs').appendFileSync(__dirname + '/pids', process.pid + '\\n')`;
const FILES = {
  'package.json': { scripts: { start: 'node server.cjs; echo ended' } },
  'server.cjs': `require('node:http').createServer(() => ${NOTE}).listen(process.env.PORT, '127.0.0.1')`,
  'idle.cjs': `${NOTE}; setInterval(() => {}, 1000)`,
  'loop.cjs': `module.exports = () => { ${NOTE}; for (;;); }`,
  'cases.http': reads('items'),
  'calls.json': [{ name: 'one', args: ['x'] }],
};
const service = (start) => ({ url: 'http://127.0.0.1:{port}', start });
const TARGETS = {
  'an npm script': [service('npm start --no-update-notifier'), 'cases.http'],
  'a service that is not ready yet': [service('node idle.cjs & wait')],
  'a command': [{ command: ['sh', '-c', 'node "$0" & wait', 'idle.cjs'] }, 'calls.json'],
  'a function': [{ module: './loop.cjs' }, 'calls.json'],
};

function isAlive(pid) {
  try {
    return !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Runs the CLI as a terminal does: in a process group of its own, all of which gets the signal. */
function inTerminal(repo, args) {
  const child = spawn(process.execPath, [BIN, ...args], { cwd: repo.dir, detached: true });
  onTestFinished(() => child.kill('SIGKILL'));
  const done = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  return async (sent) => {
    process.kill(-child.pid, sent);
    const [[code, signal], , stderr] = await done;
    return { code, signal, stderr };
  };
}

test.for([
  ['record', 'SIGINT', 'an npm script'],
  ['diff', 'SIGKILL', 'an npm script'],
  ['diff', 'SIGTERM', 'a command'],
  ['record', 'SIGINT', 'a function'],
  ['diff', 'SIGKILL', 'a function'],
  ['shadow --listen 0', 'SIGINT', 'a service that is not ready yet'],
  ['record --listen 0', 'SIGTERM', 'a service that is not ready yet'],
])('%s ends on %s while it waits for %s, and leaves no process or file', async ([command, signal, kind]) => {
  const [target, input] = TARGETS[kind];
  const repo = project({ ...FILES, 'equiv.config.json': { a: target, b: { ...target, env: { SIDE: 'b' } } } });
  const stop = inTerminal(repo, [...command.split(' '), ...(input ? [input] : [])]);
  const pids = () => repo.read('pids').trim().split('\n');
  await eventually(() => expect(pids().some(isAlive)).toBe(true));
  const said = signal === 'SIGKILL' ? '' : `equiv was stopped by ${signal}`;
  expect(await stop(signal)).toMatchObject({ signal, stderr: expect.stringContaining(said) });
  await eventually(() => expect(pids().filter(isAlive)).toEqual([]));
  expect(['golden', '.equiv/evidence'].filter((name) => existsSync(join(repo.dir, name)))).toEqual([]);
});

test.for([
  ['a service', service('node idle.cjs'), 'cases.http'],
  ['a command', { command: ['node', 'idle.cjs'] }, 'calls.json'],
  ['an app', { app: './idle.cjs' }, 'cases.http'],
])('a kill in the moment after %s was started leaves no process', async ([, a, input]) => {
  const repo = project({ ...FILES, 'equiv.config.json': { a } });
  const preload = fileURLToPath(new URL('at-spawn.cjs', import.meta.url));
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(preload)}`, AT: 'idle.cjs' };
  expect((await repo.run(['record', input], env)).signal).toBe('SIGKILL');
  await eventually(() => expect(repo.read('pids').trim().split('\n').filter(isAlive)).toEqual([]));
});

test('a test that is interrupted after all but one case matched is no evidence', async () => {
  const { repo, b } = await sides(
    () => json({}),
    ({ path }) => (path === '/last' ? new Promise(() => {}) : json({})),
    { files: { 'cases.http': reads('first', 'last') } },
  );
  await record({ cwd: repo.dir, inputs: ['cases.http'] });
  const stop = inTerminal(repo, ['test']);
  await eventually(() => expect(b.seen).toHaveLength(2));
  await stop('SIGINT');
  const { criteria } = await report({ cwd: repo.dir });
  expect(criteria[0]).toMatchObject({ name: 'suite', detail: expect.stringContaining('2 of 2 cases must be run') });
});

test.for([
  ['test', 'SIGTERM'],
  ['sign mail --by qa', 'SIGINT'],
  ['report --html report.html', 'SIGINT'],
  ['plan', 'SIGTERM'],
])('%s says that it was stopped by %s while it waited for B, and changes no file', async ([command, signal]) => {
  const { repo, a, b } = await sides(
    () => json({}),
    () => new Promise(() => {}),
    { files: { 'cases.http': reads('one') } },
  );
  const checks = [{ id: 'mail', behaviour: 'mail is sent', protocol: 'look' }];
  const config = { a: { url: a.url }, b: { url: b.url, build: { header: 'x-build' } }, checks };
  repo.write('equiv.config.json', JSON.stringify(config));
  await record({ cwd: repo.dir, inputs: ['cases.http'] });
  const stored = () => [repo.everything('golden'), filesIn(repo, '.').filter((name) => !name.startsWith('.equiv/key'))];
  const before = stored();
  const stop = inTerminal(repo, command.split(' '));
  await eventually(() => expect(b.seen).not.toEqual([]));
  expect(await stop(signal)).toMatchObject({ signal, stderr: expect.stringContaining(`stopped by ${signal}`) });
  expect(stored()).toEqual(before);
});

test('a listener whose terminal is closed still writes its traffic', async () => {
  const { repo } = await sides(
    () => json({}),
    () => json({}),
  );
  const port = await freePort();
  const stop = inTerminal(repo, ['record', '--listen', `${port}`]);
  await eventually(async () => (await fetch(`http://127.0.0.1:${port}/orders`)).text());
  expect((await stop('SIGHUP')).code).toBe(0);
  expect(repo.everything('golden')).toContain('GET /orders');
});

test('a reader that has seen enough changes no status, and output that is lost is an error', async () => {
  const { repo } = await sides(
    () => json({ id: 1 }),
    () => json({ id: '1' }),
    { files: { 'cases.http': reads('orders') } },
  );
  const [piped, full] = await Promise.all(
    ['{ "$@"; echo "status $?" >&2; } | head -n 1', '"$@" --json >/dev/full'].map((script) =>
      under(['sh', '-c', script, 'sh'], repo, ['diff', 'cases.http']),
    ),
  );
  expect(piped.stderr).toBe('status 1\n');
  expect(full).toMatchObject({ code: 2, stderr: expect.stringContaining('the output cannot be written') });
});
