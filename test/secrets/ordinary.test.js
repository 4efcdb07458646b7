import { compare, diff, record, test as testB } from 'equiv';
import { expect, test } from 'vitest';
import { project, reads } from '../support/project.js';
import { unmarked, WITH_SECRET, WITHOUT_SECRET } from '../support/secret-samples.js';
import { json, reply, serve } from '../support/server.js';

const text = (body) => ({ status: 200, headers: { 'content-type': 'text/plain' }, body });
const inJson = (sample) => JSON.stringify({ stdin: sample });

test.for(WITH_SECRET)('all of the secret in %j is hidden, and a change of it is a finding', async (sample) => {
  const secret = /«(.*)»/s.exec(sample)[1];
  for (const body of [sample, inJson(sample)]) {
    const changed = body.replace(/([a-z])([^a-z]*»)/, (_, last, rest) => (last === 'q' ? 'r' : 'q') + rest);
    const result = await compare(text(unmarked(body)), text(unmarked(changed)));
    expect(result.outcome).toBe('diverged');
    const shown = JSON.stringify(result);
    expect(shown).toContain('REDACTED-');
    for (const piece of [secret.slice(0, 6), secret.slice(-6)]) expect(shown).not.toContain(piece);
  }
});

test('ordinary data stays readable', async () => {
  const { url } = await serve(({ path }) => reply('text/x-sample', WITHOUT_SECRET[path.slice(2)]));
  const cookie = 'Cookie: author=annsmith1; sidebar=collapsed\n';
  const repo = project({ 'cases.http': reads(...WITHOUT_SECRET.map((_, index) => `n${index}`)) + cookie });
  await record({ cwd: repo.dir, a: url, inputs: ['cases.http'] });
  expect(repo.everything('golden')).toContain('sidebar=collapsed');
  expect(repo.everything('golden').match(/.*(?:REDACTED|\$secret).*/g)).toBeNull();
});

test("a command's files of settings reach no golden, and B is given just what A was", async () => {
  const samples = WITH_SECRET.filter((it) => !/^[{\ufeff]|^code=/.test(it));
  const digest = "console.log(require('crypto').hash('md5', require('fs').readFileSync(0)))";
  const side = { command: [process.execPath, '-e', digest] };
  const stdin = samples.map(unmarked).join('\n');
  const repo = project({ 'cases.json': [{ name: 'all', args: [], stdin }], 'equiv.config.json': { a: side, b: side } });
  await record({ cwd: repo.dir, inputs: ['cases.json'] });
  expect(repo.everything('golden')).not.toMatch(/fish|horse|s3cret|Tr0ub|django|wJalr|Zq81|w0rd/);
  expect((await testB({ cwd: repo.dir })).verdict).toBe('pass');
});

test.for(['user.password=hunter22&remember', 'PASSWORD=hunter22&remember'])(
  'the form %s keeps its fields',
  async (form) => {
    const { url, seen } = await serve(() => json({}));
    const repo = project({
      'cases.http': `POST {{base}}/in\nContent-Type: application/x-www-form-urlencoded\n\n${form}\n`,
    });
    await record({ cwd: repo.dir, a: url, inputs: ['cases.http'], writesA: true });
    await testB({ cwd: repo.dir, b: url, writes: true });
    expect(seen.map(({ body }) => `${body}`)).toEqual([form, form]);
    expect(repo.everything('golden')).not.toContain('hunter22');
  },
);

const hex = (last) => `3f786850e387550fdab836ed7e6dc881de23001${last}`;

test.for([
  ['/user/keys', (last) => ({ sha256: hex(last) })],
  ['/sessions', (last) => ({ hash: hex(last) })],
  ['/login', (last) => ({ avatar: { hash: hex(last) } })],
  ['/hotkeys', (last) => ({ key: `ctrl+shift+alt+page-${last}` })],
  ['/keys', (last) => ({ key: `uploads/2024/report-${last}.pdf` })],
  ['/apps', (last) => ({ secret: `db-credentials-2024-${last}` })],
])('what follows from the data is compared in the answer to a POST to %s', async ([path, answer]) => {
  const [a, b] = [await serve(() => json(answer('a'))), await serve(() => json(answer('b')))];
  const repo = project({ 'cases.http': `POST {{base}}${path}\n` });
  const options = { cwd: repo.dir, a: a.url, b: b.url, inputs: ['cases.http'], writes: true, writesA: true };
  expect((await diff(options)).verdict).toBe('fail');
});

test('compare shows neither of two tokens that a login calls a key', async () => {
  const [a, b] = ['a', 'b'].map((last) => Response.json({ key: hex(last) }));
  const result = await compare(a, b, { endpoint: 'POST /login' });
  expect(result.outcome).toBe('diverged');
  expect(JSON.stringify(result)).not.toContain('3f7868');
});

test('a request that is too much to search is a secret as a whole, and is still sent', async () => {
  const body = `pwd=hunter22${"'a".repeat(4_500_000)}`;
  const { url } = await serve((request) => json({ length: request.body.length }));
  const repo = project({ 'body.txt': body, 'cases.http': 'POST {{base}}/in\n\n< ./body.txt\n' });
  await record({ cwd: repo.dir, a: url, inputs: ['cases.http'], writesA: true });
  const golden = repo.everything('golden');
  expect(golden).toContain('{{$secret body}}');
  expect(golden).toContain(`${body.length}`);
});

test.for([
  ['a start command', { url: 'http://127.0.0.1:{port}', start: 'node dies.js' }],
  ['a module', { module: './dies.js' }],
])('%s that dies shows no secret from its environment', async ([_, side]) => {
  const repo = project({
    'dies.js': "console.error('refused', process.env.PAY_TOKEN, process.env.MAIL_PASSWORD); process.exit(1);",
    'cases.json': [{ args: [] }],
    'cases.http': reads('me'),
    'equiv.config.json': { a: { ...side, env: { MAIL_PASSWORD: 'swordfish' } } },
  });
  const { stderr } = await repo.run(['record', side.url ? 'cases.http' : 'cases.json'], { PAY_TOKEN: hex('a') });
  expect(stderr).toContain('refused {{$secret target-pay-token}} {{$secret target-mail-password}}');
});

test('a code in capitals that each side makes is no finding', async () => {
  const [a, b] = await Promise.all(
    ['XKQDA-BQWER-ZXCVB', 'PLMOK-NIJUH-BYGVT'].map((backup_code) => serve(() => json({ backup_code }))),
  );
  const repo = project({ 'cases.http': 'POST {{base}}/codes\n' });
  const options = { cwd: repo.dir, a: a.url, b: b.url, inputs: ['cases.http'], writes: true, writesA: true };
  expect((await diff(options)).verdict).toBe('pass');
});

test("a column of passwords in a command's input and output is hidden, and the other columns are not", async () => {
  const side = { command: ['cat'] };
  const repo = project({
    'cases.json': [{ name: 'users', args: [], stdin: 'password,name\nswordfish,ann\n"red,herring",bob\n' }],
    'equiv.config.json': { a: side, b: side },
  });
  await record({ cwd: repo.dir, inputs: ['cases.json'] });
  expect(repo.everything('golden')).not.toMatch(/fish|herring/);
  expect(repo.everything('golden')).toContain(',bob');
  expect((await testB({ cwd: repo.dir })).verdict).toBe('pass');
});
