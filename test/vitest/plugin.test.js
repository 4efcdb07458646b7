import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { record, report, test as runTest } from 'equiv';
import { describe, expect, test, vi } from 'vitest';
import { database } from '../support/databases.js';
import { installations } from '../support/installed.js';
import { project, ROOT, reads } from '../support/project.js';
import { freePort, json, serve } from '../support/server.js';
import { testMatchers } from './matchers.js';

// The first test of each version installs it.
vi.setConfig({ testTimeout: 300_000 });
const PATIENTLY = { timeout: 60_000, interval: 50 };
const repoFor = installations();

const TOKEN = 'k8Zq3vTn1xWc7bRm5yHd';
const OWN = "import { test } from 'vitest';\ntest('own', () => {});\n";
const CART = `### create
# @name create
POST {{base}}/carts

### read
GET {{base}}/carts/{{create.response.body.$.id}}
`;
/** Logs its starts and requests, and holds a request while the file "hold" exists. */
const SERVER = `import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync } from 'node:fs';
import { createServer } from 'node:http';
const log = (line) => appendFileSync('b.log', line + '\\n');
log('start ' + process.pid);
createServer(({ method, url }, response) => {
  log(method + ' ' + url);
  const body = method === 'POST' ? { id: randomUUID() } : { total: 1, trace: randomUUID() };
  if (!existsSync('hold')) response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}).listen(process.env.PORT, '127.0.0.1');
`;
const STARTED = { url: 'http://127.0.0.1:{port}', start: 'node server.js', writes: true };

/** A service whose totals can be changed by path. */
async function service(totals = {}) {
  const server = await serve(({ method, path }) =>
    json(method === 'POST' ? { id: crypto.randomUUID() } : { total: totals[path] ?? 1, trace: crypto.randomUUID() }),
  );
  const asked = () => server.seen.splice(0).map(({ path }) => path.replace(/[\da-f-]{36}/, 'ID'));
  return { ...server, totals, asked };
}

let recorded;
/** Two goldens of a service whose totals are all 1: four reads that stand alone, and a flow that writes. */
async function goldens() {
  const inputs = {
    'reads.http': `${reads('orders', 'users', 'stock')}\n### mine\nGET {{base}}/users/7\nAuthorization: Bearer ${TOKEN}\n`,
    'cart.http': CART,
  };
  const source = project(inputs);
  await record({ cwd: source.dir, a: (await service()).url, writesA: true, inputs: Object.keys(inputs) });
  const names = ['golden/reads.golden.json', 'golden/cart.golden.json', 'golden/contract.json'];
  return { ...inputs, ...Object.fromEntries(names.map((name) => [name, source.read(name)])) };
}

async function migration(major, context, config, files = {}) {
  recorded ??= await goldens();
  return repoFor(major, context, { ...recorded, 'own.test.js': OWN, 'equiv.config.json': config, ...files });
}

const disposable = ({ url }) => ({ url, writes: true });
const suiteOf = async ({ dir }) => (await report({ cwd: dir })).criteria.find(({ name }) => name === 'suite');
const ALL = ['create', 'mine', 'orders', 'own', 'read', 'stock', 'users'];
const logOf = (repo) => (existsSync(join(repo.dir, 'b.log')) ? repo.read('b.log') : '');
const pidsOf = (repo) => [...logOf(repo).matchAll(/^start (\d+)$/gm)].map(([, pid]) => Number(pid));

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe.for([4, 5])('on vitest %i', (major) => {
  test('each case is a test, and a failure shows what the CLI finds and nothing else', async (context) => {
    const b = await service({ '/users/7': 2 });
    const repo = await migration(major, context, { b: disposable(b) });
    const run = await repo.vitest(['--reporter=junit', '--outputFile.junit=junit.xml']);
    expect(run).toMatchObject({ code: 1, failed: ['mine'], passed: ALL.filter((name) => name !== 'mine') });
    expect(run.results.find(({ title }) => title === 'mine').ancestorTitles).toEqual(['users', 'GET /users/{id}']);
    expect(await suiteOf(repo)).toMatchObject({ verdict: 'fail', detail: '1 of 6 cases diverged' });

    const [finding] = (await runTest({ cwd: repo.dir })).findings;
    expect(run.text).toContain(`${finding.summary}\n    equiv show ${finding.id}`);
    expect(run.text).toMatch(/- \$\.total {2}1\n\+ \$\.total {2}2\n/);
    const [, line] = /❯ golden\/reads\.golden\.json:(\d+)/.exec(run.text);
    expect(repo.read('golden/reads.golden.json').split('\n')[line]).toContain('"mine"');
    const printed = run.text + repo.read('junit.xml');
    expect(repo.read('junit.xml')).toContain(`equiv show ${finding.id}`);
    for (const absent of ['trace', TOKEN, 'register.js']) expect(printed).not.toContain(absent);
  });

  test('a filter sends only what it selects, and is not the whole suite', async (context) => {
    const b = await service();
    const repo = await migration(major, context, { b: disposable(b) });
    expect(await repo.vitest(['-t', 'orders|read$', '--pool=threads'])).toMatchObject({
      code: 0,
      passed: ['orders', 'read'],
    });
    expect(b.asked().sort()).toEqual(['/carts', '/carts/ID', '/orders']);
    expect(await repo.vitest(['golden/cart', '--pool=vmThreads'])).toMatchObject({
      code: 0,
      passed: ['create', 'read'],
    });
    expect(b.asked()).toEqual(['/carts', '/carts/ID']);
    expect(await repo.vitest(['own'])).toMatchObject({ code: 0, passed: ['own'] });
    const { stdout } = await repo.launchVitest(['list']).done;
    expect(stdout).toContain('carts > POST /carts > create');
    expect(stdout).toContain('own.test.js > own');
    expect(b.asked()).toEqual([]);
    expect(await suiteOf(repo)).toMatchObject({ verdict: 'unproven', detail: expect.stringMatching(/^3 of 6/) });
  });

  test('shards divide the cases evenly, keep a flow whole, and add up', async (context) => {
    const b = await service();
    const repo = await migration(major, context, { b: disposable(b) });
    const shards = [];
    for (const index of [1, 2, 3]) {
      expect((await suiteOf(repo)).verdict).toBe('unproven');
      shards.push(await repo.vitest([`--shard=${index}/3`]));
    }
    expect(shards.map(({ code }) => code)).toEqual([0, 0, 0]);
    expect(shards.flatMap(({ passed }) => passed).sort()).toEqual(ALL);
    const cases = shards.map(({ passed }) => passed.filter((name) => name !== 'own'));
    expect(cases).toEqual([
      ['create', 'read'],
      ['orders', 'stock'],
      ['mine', 'users'],
    ]);
    expect(b.asked()).toHaveLength(6);
    expect((await suiteOf(repo)).verdict).toBe('pass');
  });

  test('projects run the goldens once, and any change counts as related to them', async (context) => {
    const b = await service();
    const projects = [{ extends: true, test: { name: 'one' } }, { test: { name: 'two', include: [] } }];
    const config = `import { equiv } from 'equiv/vitest';
      export default { plugins: [equiv()], test: { projects: ${JSON.stringify(projects)} } };`;
    const own = "import { expect, test } from 'vitest';\ntest('own', () => expect(1).toBeEquivalentTo(1));\n";
    const files = { 'vitest.config.js': config, 'own.test.js': own, 'b.py': '' };
    const repo = await migration(major, context, { b: disposable(b) }, files);
    expect(await repo.vitest()).toMatchObject({ code: 0, passed: ALL });
    expect(b.asked()).toHaveLength(6);
    expect(await repo.vitest(['--project=one'])).toMatchObject({ code: 0, passed: ['own'] });
    expect((await repo.launchVitest(['related', '--run', 'b.py']).done).stdout).toContain('6 passed');
  });

  test('a retry asks B again, and the evidence keeps the first answer', async (context) => {
    let asked = 0;
    const b = await service({
      get '/orders'() {
        return ++asked > 1 ? 1 : 2;
      },
      '/stock': 2,
    });
    const repo = await migration(major, context, { b: disposable(b) });
    const run = await repo.vitest(['--retry=2']);
    expect(run).toMatchObject({ code: 1, failed: ['stock'] });
    expect(run.text).toContain('orders passed only on a retry');
    expect(b.asked().slice(6).sort()).toEqual(['/orders', '/stock', '/stock']);
    expect(await suiteOf(repo)).toMatchObject({ verdict: 'fail', detail: '2 of 6 cases diverged' });
  });

  test('a pending group keeps the run green and the gate shut, and says when it passes', async (context) => {
    const b = await service({ '/users': 2 });
    const repo = await migration(major, context, { b: disposable(b), pending: ['users', 'stock'] });
    const run = await repo.vitest();
    expect(run).toMatchObject({ code: 0, failed: [] });
    expect(run.text).toContain('The pending group stock now passes');
    expect(run.text).toContain('The pending group users passes 1 of its 2 cases');
    expect(await runTest({ cwd: repo.dir })).toMatchObject({
      verdict: 'fail',
      notices: [expect.stringMatching(/users$/)],
    });
    b.totals['/users'] = 1;
    await runTest({ cwd: repo.dir });
    expect(await suiteOf(repo)).toMatchObject({ verdict: 'unproven', detail: expect.stringContaining('pending') });
    const { criteria } = await report({ cwd: repo.dir, group: 'orders' });
    expect(criteria[0]).toMatchObject({ name: 'suite', verdict: 'pass' });
  });

  test('-u records only what was selected, and nothing in CI', async (context) => {
    const changed = { '/orders': 2, '/stock': 2 };
    const [a, b] = [await service(changed), await service(changed)];
    const repo = await migration(major, context, { a: disposable(a), b: disposable(b) });
    const inCi = await repo.vitest(['-u'], { CI: 'true' });
    expect(inCi).toMatchObject({ code: 1, failed: ['orders', 'stock'] });
    expect(inCi.text).toContain('Goldens are not recorded in CI');
    expect(a.asked()).toEqual([]);
    expect(await repo.vitest(['-t', 'orders', '-u'])).toMatchObject({ code: 0, passed: ['orders'] });
    expect([...new Set(a.asked())]).toEqual(['/orders']);
    const { cases, notices } = await runTest({ cwd: repo.dir });
    expect(cases.filter(({ outcome }) => outcome !== 'matched').map(({ name }) => name)).toEqual(['stock']);
    expect(notices).toEqual([]);
  });

  test('watch mode reruns on a fresh B when its code, the config or a golden changes', async (context) => {
    const repo = await migration(major, context, { b: STARTED }, { 'server.js': SERVER });
    const { output } = repo.launchVitest(['--watch', '--reporter=default']);
    let seen = 0;
    async function nextRun() {
      await vi.waitFor(() => expect(output.stdout.slice(seen)).toMatch(/Tests .*for file changes/s), PATIENTLY);
      const text = output.stdout.slice(seen);
      seen = output.stdout.length;
      return /Tests {2}(.*)/.exec(text)[1];
    }
    expect(await nextRun()).toBe('7 passed (7)');
    // One instance serves the reads, and then the flow that writes.
    expect(pidsOf(repo)).toHaveLength(1);
    repo.write('server.js', SERVER.replace('total: 1', "total: url === '/stock' ? 2 : 1"));
    expect(await nextRun()).toBe('1 failed | 5 passed (6)');
    repo.write('equiv.config.json', { b: STARTED, rules: [{ at: '$.total', tolerance: 1 }] });
    expect(await nextRun()).toBe('6 passed (6)');
    rmSync(join(repo.dir, 'golden/cart.golden.json'));
    expect(await nextRun()).toBe('4 passed (4)');
    expect(pidsOf(repo)).toHaveLength(4);
    await vi.waitFor(() => expect(pidsOf(repo).filter(isAlive)).toEqual([]), PATIENTLY);
  });
});

test('with no B yet, each golden is red', async (context) => {
  const repo = await migration(4, context, {});
  const red = { code: 1, passed: ['own'], failed: ALL.filter((name) => name !== 'own') };
  for (const [b, words] of [
    [undefined, 'there is no B yet'],
    [{ url: `http://127.0.0.1:${await freePort()}` }, 'unverified: the write was held back'],
    [{ ...STARTED, start: 'echo no such thing && exit 3' }, 'no such thing'],
  ]) {
    repo.write('equiv.config.json', { b });
    expect(await repo.vitest()).toMatchObject({ ...red, text: expect.stringContaining(words) });
  }
});

test('a config error, a damaged golden or none at all is one failure, whatever the name filter', async (context) => {
  const repo = await migration(4, context, { rulez: [] });
  async function fault() {
    const { code, text, failed } = await repo.vitest(['-t', 'orders']);
    expect({ code, failed }).toEqual({ code: 1, failed: [] });
    expect(text).toContain('Failed Suites 1');
    expect(text).not.toContain('node_modules');
    return text;
  }
  expect(await fault()).toMatch(/equiv\.config\.json:2: .*rulez/);
  repo.write('equiv.config.json', {});
  repo.write('golden/cart.golden.json', '{\n<<<<<<< ours\n');
  expect(await fault()).toContain('cart.golden.json:2: the file holds a merge conflict');
  expect(await repo.vitest(['--exclude=golden/**'])).toMatchObject({ code: 0, passed: ['own'] });
  rmSync(join(repo.dir, 'golden'), { recursive: true });
  expect(await fault()).toContain('there are no goldens');
});

test('-u makes the first goldens, and a run that shows too little fails', async (context) => {
  const side = async () => ({
    url: (await serve(({ path }) => json({}, { status: path === '/open' ? 200 : 401 }))).url,
  });
  const config = { a: await side(), b: await side(), inputs: ['cases.http'] };
  const repo = await repoFor(4, context, { 'equiv.config.json': config, 'cases.http': reads('one', 'two', 'open') });
  const refused = await repo.vitest(['-u']);
  expect(refused).toMatchObject({ code: 1, passed: ['one', 'open', 'two'] });
  expect(refused.text).toContain('A refused 2 of 3 cases');
  expect(await repo.vitest(['--shard=3/3'])).toMatchObject({ code: 1, passed: ['open'] });

  repo.write('cases.http', `${reads('one', 'open')}\n### new\nGET {{base}}/open?new\n`);
  expect((await repo.vitest()).text).toContain(
    'Unproven: A refused 2 of 3 cases with 401 or 403, so the run shows little. Check the credentials\nNo golden holds 1 case of cases.http',
  );
  expect(await repo.vitest(['-u'])).toMatchObject({ code: 0, passed: ['one', 'open'] });
  expect((await suiteOf(repo)).detail).toBe('3 cases matched');
});

test('-u keeps a golden whose answers A does not give again', async (context) => {
  const [a, b] = [await service(), await service()];
  const repo = await migration(4, context, { a: { url: a.url }, b: disposable(b) });
  const run = await repo.vitest(['golden/cart', '-u']);
  expect(run).toMatchObject({ code: 1, passed: ['create', 'read'] });
  expect(run.text).toContain('cart.http could not be recorded: the write was held back');
  expect(repo.read('golden/cart.golden.json')).toBe(recorded['golden/cart.golden.json']);
});

test('B stops, and leaves no evidence, when vitest is interrupted, is killed or bails', async (context) => {
  const failing = `import { readFileSync } from 'node:fs';
    import { expect, test, vi } from 'vitest';
    test('own', async () => {
      await vi.waitFor(() => expect(readFileSync('b.log', 'utf8')).toContain('GET'), ${JSON.stringify(PATIENTLY)});
      expect.unreachable();
    }, 0);`;
  const files = { 'server.js': SERVER, hold: '', 'own.test.js': failing };
  const repo = await migration(4, context, { b: { ...STARTED, timeout: '10m' } }, files);
  for (const signal of ['SIGINT', 'SIGKILL', undefined]) {
    repo.write('b.log', '');
    // Threads end with their process, however it ends.
    const { child, done } = repo.launchVitest([
      'run',
      '--pool=threads',
      '--maxWorkers=2',
      signal ? 'golden' : '--bail=1',
    ]);
    await vi.waitFor(() => expect(logOf(repo)).toContain('GET'), PATIENTLY);
    if (signal) child.kill(signal);
    expect((await done).code).not.toBe(0);
    await vi.waitFor(() => expect(pidsOf(repo).filter(isAlive)).toEqual([]), PATIENTLY);
  }
  expect(existsSync(join(repo.dir, '.equiv/evidence'))).toBe(false);
});

test.for([
  ['command', (operator) => ({ command: [process.execPath, '-p', `process.argv[1] ${operator} 2`] })],
  ['function', (operator) => ({ module: operator === '*' ? './double.js' : './square.js' })],
])('the cases of a %s are tests too', async ([, side], context) => {
  const repo = await repoFor(4, context, {
    'equiv.config.json': { a: side('*'), b: side('**'), inputs: ['cases.json'] },
    'double.js': 'export default (number) => number * 2;',
    'square.js': 'export default (number) => number ** 2;',
    'cases.json': [
      { name: 'two', args: ['2'] },
      { name: 'three', args: ['3'] },
    ],
  });
  expect(await repo.vitest(['-u'])).toMatchObject({ code: 1, passed: ['two'], failed: ['three'] });
});

test('the example migration is green, and goes red where its README says', async (context) => {
  const repo = await repoFor(4, context);
  const filter = (path) => !/(?:node_modules|\.equiv)$/.test(path);
  cpSync(join(ROOT, 'examples/vitest-migration'), repo.dir, { recursive: true, filter });
  const run = await repo.vitest();
  expect(run).toMatchObject({ code: 0, failed: [] });
  expect(run.text).toContain('7 passed | 1 expected fail');
  repo.write('src/loan-days.js', repo.read('src/loan-days.js').replace('= 4', '= 5'));
  expect(await repo.vitest()).toMatchObject({ code: 1, failed: ['borrow', 'the loan'] });
});

testMatchers(repoFor);

test('the goldens of queries are tests too', async (context) => {
  const sideWith = async (note) => {
    const sql = `CREATE TABLE t (id INTEGER, note TEXT); INSERT INTO t VALUES (1, ${note})`;
    return { database: (await database('sqlite', context, sql)).address };
  };
  const repo = await repoFor(4, context, {
    'equiv.config.json': { a: await sideWith("''"), b: await sideWith('NULL'), inputs: ['t.sql'] },
    't.sql': '-- name: ids\nSELECT id FROM t;\n-- name: notes\nSELECT note FROM t;',
  });
  await record({ cwd: repo.dir });
  // The installation has no driver of its own.
  const run = await repo.vitest([], { NODE_PATH: join(ROOT, 'node_modules') });
  expect(run).toMatchObject({ code: 1, passed: ['ids'], failed: ['notes'] });
  expect(run.text).toContain('$.rows[*].note is "" on A and null on B');
});
