import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, gateOf, migration, only, processIn, shadowed, sides, times } from '../support/live.js';
import { need } from '../support/programs.js';
import { json } from '../support/server.js';

const FOLDER = '.equiv/evidence';

test('what a killed proxy had written still counts', async () => {
  const { repo } = await sides(
    () => json({ name: 'tea' }),
    () => json({ name: 'coffee' }),
  );
  const proxy = await processIn(repo);
  await proxy.get('/item');
  await eventually(() => expect(repo.everything(FOLDER)).toContain('coffee'));
  await proxy.stop('SIGKILL');
  const { findings, of } = await gateOf(repo);
  expect([findings.length, of.evidence]).toEqual([1, undefined]);
});

test('a torn last line is passed over, and any other damage holds the gate', async () => {
  const { repo, traffic, gate } = await migration();
  await traffic();
  const [suite, shadow] = ['-test-', '-shadow-'].map((mode) =>
    join(
      FOLDER,
      readdirSync(join(repo.dir, FOLDER)).find((name) => name.includes(mode)),
    ),
  );
  async function verdictWith(name, change) {
    const whole = repo.read(name);
    repo.write(name, change(whole));
    const { verdict, of } = await gate();
    repo.write(name, whole);
    return `${verdict} ${of.evidence?.detail ?? ''}`;
  }
  expect(await verdictWith(shadow, (text) => `${text}{"key":"endpoint 1","se`)).toBe('pass ');
  expect(await verdictWith(shadow, (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`)).toBe('pass ');
  expect(await verdictWith(shadow, (text) => text.replace('"compared":', '"compared":9'))).toMatch(
    /^unproven .*ndjson:\d+ is damaged/,
  );
  expect(await verdictWith(suite, (text) => text.slice(0, text.indexOf('\n') + 20))).toMatch(
    /^unproven .*lacks \d+ of its records/,
  );
  expect(await verdictWith(shadow, (text) => text.slice(0, text.indexOf('\n') + 1))).toMatch(
    /^unproven .*lacks \d+ of its records/,
  );
  expect(await verdictWith(shadow, () => '')).toMatch(/^unproven .*holds no record/);
});

test('a full disk does not touch clients, and nothing is lost once there is room', async (context) => {
  const unshare = need('unshare', context);
  const { repo } = await sides(
    () => json({ name: 'tea' }),
    () => json({ name: 'coffee'.repeat(2000) }),
    {
      config: { evidence: 'small' },
      files: { 'small/.keep': '' },
    },
  );
  // The small disk exists only in the proxy's own mount namespace, which its /proc entry leads into.
  const mount = 'mount -t tmpfs -o size=256k tmpfs small';
  if (spawnSync(unshare, ['-rm', 'sh', '-c', mount], { cwd: repo.dir }).status !== 0)
    context.skip('mount namespaces are not allowed here');
  const proxy = await processIn(repo, [], [unshare, '-rm', 'sh', '-c', `${mount} && exec "$@"`, 'sh']);
  const small = `/proc/${proxy.pid}/root${repo.dir}/small`;
  const findings = async (evidence) => {
    execFileSync('sh', ['-c', 'cp "$0"/*.ndjson small/', small], { cwd: repo.dir });
    const report = await gateOf(repo);
    expect(report.of.evidence?.verdict).toBe(evidence);
    return report.findings;
  };
  await eventually(() => expect(readdirSync(small)).toEqual([expect.stringMatching(/ndjson$/)]));
  expect(() => writeFileSync(join(small, 'filler'), Buffer.alloc(1 << 20))).toThrow(/ENOSPC/);

  for (let index = 0; index < 5; index++) expect((await proxy.get('/item')).body).toEqual({ name: 'tea' });
  await eventually(() => expect(proxy.printed()).toContain('The evidence cannot be stored'));
  await findings('unproven');
  expect((await proxy.get('/item')).status).toBe(200);
  rmSync(join(small, 'filler'));
  await eventually(async () => expect(await findings()).toMatchObject([{ count: 6 }]));
  await eventually(() => expect(proxy.printed()).toContain('being stored again'));
});

test('the evidence follows endpoints and findings, however many URLs, values and combinations there are', async () => {
  const fields = (id, wrong) =>
    Object.fromEntries([...'abcdefgh'].map((name, bit) => [name, wrong && (id >> bit) & 1 ? `w${id}x` : 'ok']));
  const side =
    (wrong) =>
    ({ path }) =>
      json(fields(Number(path.split('/')[2]), wrong && path.startsWith('/bad')));
  const { proxy, repo } = await shadowed(side(false), side(true));
  const browse = async (from, to) => {
    for (let batch = from; batch < to; batch += 20)
      await Promise.all(
        times(40, (index) =>
          proxy.get(`/${index % 2 ? 'good' : 'bad'}/${((batch + (index >> 1)) % 255) + 1}?n=${batch}`),
        ),
      );
  };
  await proxy.outcomeOf('GET', '/bad/255');
  await browse(0, 800);
  expect(await proxy.counts()).toEqual(only({ matched: 800, diverged: 801 }));
  await proxy.stop();
  const keys = new Set(repo.everything(FOLDER).match(/^\{"key":"[^"]+/gm));
  expect(keys.size).toBeLessThan(8 * 32);
  expect((await gateOf(repo)).findings).toHaveLength(8);
});
