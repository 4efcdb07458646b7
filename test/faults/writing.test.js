import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, mkdirSync, renameSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { record, recordTraffic, test as run } from 'equiv';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, sides, times } from '../support/live.js';
import { json } from '../support/server.js';
import { filesIn, inputs, under } from './support.js';

const PRELOAD = fileURLToPath(new URL('at-rename.cjs', import.meta.url));
const signalAt = (AT, SIGNAL = 'SIGKILL') => ({ NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`, AT, SIGNAL });
/** A write past the limit is cut short, just as on a disk that fills up. */
const LITTLE_ROOM = ['sh', '-c', 'ulimit -f 16 && exec "$@"', 'sh'];
const CHECKS = times(4, (index) => ({ id: `check-${index}`, behaviour: 'mail is sent', protocol: 'look' }));

/** Three inputs, on two sides that answer with the `text` of the state. */
async function shop(answerB) {
  const state = { text: () => 'tea' };
  const answer = ({ path }) => json({ text: state.text(path) });
  const config = { inputs: ['*.http'], checks: CHECKS };
  return { state, ...(await sides(answer, answerB ?? answer, { config, files: inputs('one', 'three', 'two') })) };
}

test('a disk that fills up in the middle of a file leaves every golden as it was', async () => {
  const { repo, state } = await shop();
  await record({ cwd: repo.dir });
  const before = repo.everything('golden');
  state.text = (path) => 'coffee '.repeat(path === '/two' ? 5000 : 1);
  expect(await under(LITTLE_ROOM, repo, ['record', '--update'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^golden\/two.golden.json: the file cannot be written: .*\nNothing was changed\n$/),
  });
  expect(repo.everything('golden')).toBe(before);
  expect(filesIn(repo, '.equiv/changes/locks')).toEqual([]);

  repo.write('report.html', '');
  const report = await under(LITTLE_ROOM, repo, ['report', '--html', 'report.html']);
  expect(report).toMatchObject({ code: 2, stderr: expect.stringContaining('report.html: the file cannot be written') });
  expect([repo.read('report.html'), filesIn(repo, '.').filter((name) => name.endsWith('.tmp'))]).toEqual(['', []]);
});

test('a read-only folder is named, is refused before traffic is taken, and does not hinder a test', async (context) => {
  // Root may write anywhere, but not from a user namespace that does not map it.
  const plainUser = process.getuid() === 0 ? ['unshare', '-U'] : ['env'];
  if (spawnSync(plainUser[0], [...plainUser.slice(1), 'true']).status !== 0) context.skip('root cannot be dropped');
  const { repo, state } = await shop();
  await record({ cwd: repo.dir });
  for (const folder of ['golden', '.equiv', '.equiv/changes/locks']) {
    chmodSync(join(repo.dir, folder), 0o555);
    onTestFinished(() => chmodSync(join(repo.dir, folder), 0o755));
  }
  const [tested, same, listening] = await Promise.all(
    [['test'], ['record'], ['record', '--listen', '0']].map((args) => under(plainUser, repo, args)),
  );
  expect(tested).toMatchObject({ code: 0, stdout: expect.stringContaining('The evidence cannot be stored') });
  expect(same.code).toBe(0);
  expect(listening).toMatchObject({ code: 2, stderr: 'golden: the folder cannot be written: permission is denied\n' });
  state.text = () => 'coffee';
  expect(await under(plainUser, repo, ['record', '--update'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('the file cannot be written: permission is denied'),
  });
});

test('a recording that is killed as it writes is either not there at all, or whole for the next run', async () => {
  const { repo } = await shop();
  expect((await repo.run(['record'], signalAt('decided'))).signal).toBe('SIGKILL');
  expect(filesIn(repo, '.')).not.toContain('golden');
  expect((await repo.run(['record'], signalAt('three.golden.json'))).signal).toBe('SIGKILL');
  expect(filesIn(repo, 'golden')).toEqual(['one.golden.json']);
  expect(await run({ cwd: repo.dir })).toMatchObject({ verdict: 'pass', counts: { matched: 3 } });
  expect(filesIn(repo, '.equiv/changes')).toEqual(['edition', 'locks']);
});

test('a killed accept, sign or freeze leaves nothing behind, and holds up no one', async () => {
  const { repo } = await shop(() => json({ text: 1 }));
  await record({ cwd: repo.dir });
  const [{ id }] = (await run({ cwd: repo.dir })).findings;
  for (const args of [['accept', id, '--reason', 'fine'], ['sign', 'check-0', '--by', 'qa'], ['freeze']]) {
    const before = repo.everything('golden');
    expect((await repo.run(args, signalAt('decided'))).signal).toBe('SIGKILL');
    expect(repo.everything('golden')).toBe(before);
    expect((await repo.run(args)).code).toBe(0);
  }
});

test.for([
  ['report --html out.html', 'out.html'],
  ['inventory --out out.md', 'out.md'],
  ['plan --out out.md', 'out.md'],
])('a killed %s leaves no half-written file, and a later one clears its temporary file', async ([command, name]) => {
  const { repo } = await shop();
  await record({ cwd: repo.dir });
  repo.write('mine.tmp', '');
  const named = (pattern) => filesIn(repo, '.').filter((it) => pattern.test(it));
  expect((await repo.run(command.split(' '), signalAt(name))).signal).toBe('SIGKILL');
  expect(named(/^out\./)).toEqual([expect.stringMatching(/\.tmp$/)]);
  for (const it of named(/\.tmp$/)) utimesSync(join(repo.dir, it), 0, 0);
  await repo.run(command.split(' '));
  expect(named(/^out\.|\.tmp$/)).toEqual(['mine.tmp', name]);
});

test('a golden that is written anew keeps its mode, and a link to it stays one', async () => {
  const { repo, state } = await shop();
  await record({ cwd: repo.dir });
  const [link, real] = ['golden/one.golden.json', 'elsewhere/one.json'].map((name) => join(repo.dir, name));
  mkdirSync(join(repo.dir, 'elsewhere'));
  renameSync(link, real);
  symlinkSync(real, link);
  chmodSync(real, 0o640);
  state.text = () => 'coffee';
  await record({ cwd: repo.dir, update: true });
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  expect(repo.read('elsewhere/one.json')).toContain('coffee');
});

test('first recordings at once share one key, and lose no golden, secret or part of the contract', async () => {
  const names = ['one', 'two', 'three', 'four'];
  const request = (name) => `GET {{base}}/${name}\nAuthorization: Bearer token-of-${name}-8f3a91c2\n`;
  // All of them are then past reading the folder, and come to write together.
  const [waiting, seen] = [[], new Set()];
  async function answer({ path }) {
    if (seen.add(path).size < names.length) await new Promise((resolve) => waiting.push(resolve));
    for (const resolve of waiting) resolve();
    return json({ apiKey: `sk_live_4eC39HqLyjWDarjtT1${path.length}` });
  }
  const files = Object.fromEntries(names.map((name) => [`${name}/cases.http`, request(name)]));
  const { repo } = await sides(answer, answer, { files });
  const results = await Promise.all(names.map((name) => repo.run(['record', `${name}/cases.http`])));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  expect(Object.keys(JSON.parse(repo.read('.equiv/secrets.json')).flows)).toHaveLength(4);
  expect(Object.keys(JSON.parse(repo.read('golden/contract.json')).endpoints)).toHaveLength(4);
  expect(new Set(repo.everything('golden').match(/"keyId": "\w+"/g)).size).toBe(1);
  expect(await run({ cwd: repo.dir })).toMatchObject({ verdict: 'pass', counts: { matched: 4 } });
});

test('of two recordings of one flow at once, the later does not replace what it never saw', async () => {
  const { repo } = await shop();
  const results = await Promise.allSettled([record({ cwd: repo.dir }), record({ cwd: repo.dir })]);
  expect(results.map((it) => it.value?.verdict ?? it.reason.message).sort()).toEqual([
    expect.stringContaining('another run has written this golden meanwhile'),
    'pass',
  ]);
});

test('tests that run while the goldens are replaced each meet one whole set of them', async () => {
  const { repo, state } = await shop(() => json({ text: 'tea' }));
  await record({ cwd: repo.dir });
  state.text = () => 'coffee';
  const { child, done } = repo.launch(['record', '--update'], signalAt('three.golden.json', 'SIGSTOP'));
  onTestFinished(() => child.kill('SIGKILL'));
  await eventually(() => expect(repo.read('golden/one.golden.json')).toContain('coffee'));
  const testing = repo.json(['test']);
  // A second and third process, so that the test has had time to meet the half-made change.
  for (const _ of [1, 2]) await repo.run(['--version']);
  child.kill('SIGCONT');
  expect((await done).code).toBe(0);
  expect((await testing).counts).toMatchObject({ matched: 0, diverged: 3 });
});

test('two listeners at once each keep their traffic', async () => {
  const { repo } = await shop();
  const listeners = await Promise.all(times(2, () => recordTraffic({ cwd: repo.dir, listen: 0 })));
  await Promise.all(listeners.map(async ({ url }, index) => (await fetch(`${url}/only-${index}`)).text()));
  await Promise.all(listeners.map((listener) => listener.close()));
  expect(await run({ cwd: repo.dir })).toMatchObject({ verdict: 'pass', counts: { matched: 2 } });
});

test('acceptances and signatures that are given at once are all kept', async () => {
  const { repo } = await shop(({ path }) => json({ text: path }));
  await record({ cwd: repo.dir });
  const { findings } = await run({ cwd: repo.dir });
  expect(findings).toHaveLength(3);
  const accept = ({ id }, env) => repo.launch(['accept', id, '--reason', 'fine'], env);
  // The first is held with the ledger read and its own not yet in place.
  const first = accept(findings[0], signalAt('accepted.json', 'SIGSTOP'));
  await expect.poll(() => filesIn(repo, '.equiv/changes'), { timeout: 30_000 }).toContain('decided');
  const others = [
    ...findings.slice(1).map((finding) => accept(finding)),
    ...CHECKS.slice(2).map(({ id }) => repo.launch(['sign', id, '--by', 'qa'])),
  ];
  setTimeout(() => first.child.kill('SIGCONT'), 700);
  for (const { done } of [first, ...others]) expect(await done).toMatchObject({ code: 0 });
  expect(await run({ cwd: repo.dir })).toMatchObject({ verdict: 'pass', counts: { accepted: 3 } });
  expect(filesIn(repo, 'golden/signed')).toEqual(['check-2.json', 'check-3.json']);
});
