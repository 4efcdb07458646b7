import { diff, record, test as runSuite } from 'equiv';
import { expect, test } from 'vitest';
import { gateOf } from '../support/live.js';
import { project, reads } from '../support/project.js';
import { blocking, simulated } from './support.js';

const PRINT = "node -p \"fs.readFileSync('VERSION', 'utf8')\"";

test.each([{ path: '/version' }, { path: '/version', at: '$.commit' }, { command: PRINT }])(
  'runs learn the build by %j, and a deploy in mid-run is credited to neither',
  async (build) => {
    const { a, b, checkout } = await simulated(reads('orders', 'users'));
    a.silent = b.silent = true;
    const repo = checkout({ b: { build }, rules: [{ at: 'header:x-build', ignore: true, reason: 'A had it' }] });
    const deploy = (name) => {
      b.build = name;
      repo.write('VERSION', name);
    };
    deploy('one');
    await repo.test();
    await repo.traffic(['/orders', '/users']);
    expect((await repo.gate()).verdict).toBe('pass');

    deploy('two');
    b.meet = ({ path }) => path === '/users' && deploy('three');
    const notices = [];
    await repo.test({ reporter: ({ message }) => notices.push(message) });
    expect(notices.join()).toContain('will credit this run to no build');
    expect(blocking(await repo.gate())).toEqual(['suite', 'contract', 'shadow', 'build']);
    deploy('two');
    expect((await repo.gate()).of.suite.verdict).toBe('unproven');

    await repo.traffic(['/users'], 1);
    await repo.test();
    expect((await repo.gate()).of.shadow.detail).toMatch(/^fewer than 1 on build .*GET \/users \(0\)$/);
  },
);

test('a version endpoint that fails names no build', async () => {
  const { b, checkout } = await simulated(reads('orders'));
  const repo = checkout({ b: { build: { path: '/version' } } });
  b.status = ({ path }) => (path === '/version' ? 404 : 200);
  await repo.test();
  expect((await repo.gate()).of.build).toMatchObject({ verdict: 'unproven', detail: expect.stringContaining('404') });
  b.status = undefined;
  expect((await repo.gate()).of.suite.verdict).toBe('unproven');
  for (const [build, message] of [
    [{}, 'needs "header", "path" or "command"'],
    [{ header: 'x', command: 'y' }, 'alone'],
    [{ path: '/v', at: '$.[' }, 'cannot be read'],
  ]) {
    repo.configure({ b: { build } });
    await expect(repo.gate()).rejects.toThrow(message);
  }
});

test('a command target is held to the build that a command prints', async () => {
  const command = [process.execPath, '-p', '1'];
  const repo = project({
    VERSION: '1.0',
    'equiv.config.json': { a: { command: [...command, 'old'] }, b: { command, build: { command: PRINT } } },
  });
  await record({ cwd: repo.dir, cases: [{ args: [] }] });
  await runSuite({ cwd: repo.dir });
  expect(await gateOf(repo)).toMatchObject({ verdict: 'pass', build: '1.0' });
  repo.write('VERSION', '1.1');
  expect(blocking(await gateOf(repo))).toEqual(['suite', 'build']);
});

test('a B that names the build of A, or is A at another spelling of its address, is unproven', async () => {
  const { b, servers, checkout } = await simulated(reads('orders'));
  const repo = checkout({ b: { build: { path: '/version' } } });
  b.build = 'old';
  await repo.test();
  expect((await repo.gate()).of.build).toMatchObject({
    verdict: 'unproven',
    detail: expect.stringContaining('fallen back to A'),
  });
  repo.configure({ b: { url: servers.a.url.replace('127.0.0.1', 'LocalHost'), build: undefined } });
  expect((await repo.gate()).of.build.detail).toContain('B is A itself');
});

test('after a diff alone, the criteria suit the kind of side, and the command records what was compared', async () => {
  const command = [process.execPath, '-p', '1'];
  const calls = project({
    'calls.json': [{ args: [] }],
    'equiv.config.json': { a: { command }, b: { command: [...command, '--'] } },
  });
  await diff({ cwd: calls.dir, inputs: ['calls.json'] });
  const report = await gateOf(calls);
  expect([blocking(report), report.of.suite.command]).toEqual([['suite', 'coverage'], 'equiv record calls.json']);

  const { a, b } = (await simulated(reads('orders'))).servers;
  const served = project({ 'cases.http': reads('orders') });
  await diff({ cwd: served.dir, inputs: ['cases.http'], a: a.url, b: b.url });
  const { of } = await gateOf(served);
  expect([of.suite.command, of.shadow.command]).toEqual([
    `equiv record cases.http --a ${a.url}`,
    `equiv shadow --listen 8080 --a ${a.url} --b ${b.url}`,
  ]);
});

test('goldens are not recorded from B', async () => {
  const { servers, checkout } = await simulated(reads('orders'));
  const options = { cwd: checkout().dir, inputs: ['cases.http'], update: true };
  await expect(record({ ...options, a: `${servers.b.url}/` })).rejects.toThrow('--a names B');
  expect((await record({ ...options, a: servers.a.url })).verdict).toBe('pass');
});
