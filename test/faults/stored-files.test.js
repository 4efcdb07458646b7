import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { list, sign } from 'equiv';
import { expect, test } from 'vitest';
import { eventually, gateOf, migration, processIn, sides } from '../support/live.js';
import { project, reads } from '../support/project.js';
import { json } from '../support/server.js';

const EVIDENCE = '.equiv/evidence';
const evidenceOf = (repo, mode) =>
  join(
    EVIDENCE,
    readdirSync(join(repo.dir, EVIDENCE)).findLast((name) => name.includes(mode) && name.endsWith('.ndjson')),
  );

const DAMAGE = {
  'merge conflict|is damaged': (text) => `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> other\n`,
  'not valid JSON|lacks|holds no record': (text) => text.slice(0, text.length / 2),
  'format version 2|is damaged': (text) => text.replace(/("format": ?)1/, '$12'),
};

test('each stored file may be saved with a BOM and CRLF, and any damage to it is named and holds the gate', async () => {
  const checks = [{ id: 'mail', behaviour: 'mail is sent', protocol: 'look' }];
  const { repo, b, run, traffic, gate } = await migration({ checks });
  b.body = () => ({ note: 'other' });
  await run('accept', { findings: (await run('test')).findings.map(({ id }) => id), reason: 'fine' });
  await sign({ cwd: repo.dir, check: 'mail', by: 'qa' });
  await traffic();
  const goldens = ['cases.golden.json', 'accepted.json', 'signed/mail.json', 'contract.json'];
  for (const name of [...goldens.map((it) => `golden/${it}`), evidenceOf(repo, '-test-')]) {
    const whole = repo.read(name);
    const said = (text) => {
      repo.write(name, text);
      return gate().then(({ verdict, criteria }) => `${verdict} ${criteria.map(({ detail }) => detail)}`, String);
    };
    expect(await said(`\ufeff${whole.replaceAll('\n', '\r\n')}`), name).toMatch(/^pass/);
    for (const [cause, spoil] of Object.entries(DAMAGE))
      expect(await said(spoil(whole)), name).toMatch(new RegExp(`^(?:unproven|UserError).*(?:${cause})`, 's'));
    repo.write(name, whole);
  }
});

test.for([
  ['is no archive', Buffer.from('{"log": {"entries": []}}')],
  ['is cut off at its start', gzipSync('{"log": {"entries": []}}').subarray(0, 8)],
])('a packed file in a folder of inputs that %s is named', async ([, bytes]) => {
  const { dir: cwd } = project({ 'in/good.http': reads('one') });
  writeFileSync(join(cwd, 'in/day.har.gz'), bytes);
  await expect(list({ cwd, inputs: ['in'] })).rejects.toThrow('in/day.har.gz: the file cannot be unpacked');
});

test('the file of a proxy that was killed is whole, and holds the gate once it is cut at any line', async () => {
  const { repo } = await sides(
    () => json({ name: 'tea' }),
    ({ path }) => json({ name: path === '/late' ? 'coffee' : 'tea' }),
  );
  const proxy = await processIn(repo);
  await proxy.get('/early');
  await eventually(() => expect(repo.everything(EVIDENCE)).toContain('GET /early'));
  await proxy.get('/late');
  const name = evidenceOf(repo, '-shadow-');
  const seqOf = (key) => Number(new RegExp(`"key":"${key}[^"]*","seq": *(\\d+)`).exec(repo.read(name))[1]);
  await eventually(() => expect(seqOf('reach')).toBeGreaterThanOrEqual(seqOf('divergence')));
  await proxy.stop('SIGKILL');
  expect((await gateOf(repo)).of.evidence).toBeUndefined();

  const lines = repo.read(name).split(/(?<=\n)/);
  for (let kept = 1; kept <= lines.findIndex((line) => line.includes('"key":"divergence')); kept++) {
    repo.write(name, lines.slice(0, kept).join(''));
    expect((await gateOf(repo)).of.evidence?.verdict).toBe('unproven');
  }
});

test('a proxy that could not store a divergence ends with an error, and its file holds the gate', async () => {
  const { repo } = await sides(
    () => json({ name: 'tea' }),
    () => json({ name: 'coffee '.repeat(3000) }),
  );
  const proxy = await processIn(repo, [], ['sh', '-c', 'ulimit -f 2 && exec "$@"', 'sh']);
  await eventually(() => expect(repo.everything(EVIDENCE)).toContain('"key":"run"'));
  await eventually(() => expect(proxy.printed()).toContain('The evidence cannot be stored'));
  await proxy.get('/item');
  expect(await proxy.stop()).toMatchObject({ code: 2, stderr: expect.stringContaining('evidence') });
  expect((await gateOf(repo)).of.evidence.detail).toContain('lacks its latest records');
});
