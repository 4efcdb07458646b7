import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { accept, diff, list, record, test as replay, report, show } from 'equiv';
import { expect, test } from 'vitest';
import { eventually } from '../support/live.js';
import { project } from '../support/project.js';

/** Each case brings a script for each side, and the side runs its own. */
const side = (position, more) => ({ command: ['sh', '-c', `eval "$${position}"`, 'sh'], ...more });

function scripts(table, config = {}) {
  const cases = Object.entries(table).map(([name, [a, b = a, , more]]) => ({ name, args: [a, b], ...more }));
  return project({
    'equiv.config.json': { a: side(1), b: side(2), inputs: ['cases.json'], ...config },
    'cases.json': cases,
  });
}

function placesBy({ cases, findings }) {
  const placeOf = (id) => findings.find((finding) => finding.id === id).at;
  return Object.fromEntries(
    cases.map((it) => [it.name, it.reason ? 'unverified' : it.findings.map(placeOf).join(', ')]),
  );
}

const files = { files: { 'in/list.txt': 'b\na\n', 'bytes.bin': { base64: '/wAB' } } };
const TABLE = {
  'JSON respelled': [`echo '{"a":1.50,"b":[]}'`, `printf '{\\n "b": [], "a": 1.5\\n}'`, ''],
  'JSON documents in a row': [
    `echo '{"a":1,"b":2}'; echo '[3]'`,
    `printf '{\\n "b": 2, "a": 1\\n}\\n[\\n 3\\n]\\n'`,
    '',
  ],
  'a long number': [`echo '{"id":1234567890123456789}'`, `echo '{"id":1234567890123456788}'`, '$.id'],
  'a number alone is text': ['echo 1.50', 'echo 1.5', 'stdout'],
  'a last line end': ['echo a', 'printf a', 'stdout'],
  bytes: ["printf '\\377\\1'", "printf '\\377\\2'", 'stdout'],
  'an exit status stands for the rest': ['echo a', 'echo b; echo why >&2; exit 3', 'exit'],
  'a signal': ['exit 1', 'kill -TERM $$', 'exit'],
  'the wording on stderr': ['echo no such file >&2; exit 2', 'echo cannot open >&2; exit 2', ''],
  'stderr on one side': ['true', 'echo warning >&2', 'stderr'],
  'the folder': ['pwd; echo "$PWD" > where; ls', undefined, ''],
  'stdin, files and env': [
    'cat - in/list.txt; od bytes.bin; echo $WHO',
    undefined,
    '',
    { stdin: 'é', env: { WHO: 'x' }, ...files },
  ],
  'a file as JSON': [`echo '{"a":1,"b":2}' > out.json`, `echo '{"b":3, "a":1}' > out.json`, 'file:out.json $.b'],
  'a file as XML': [`echo '<a x="1" y="2"/>' > out.xml`, `echo '<a y="2" x="1"></a>' > out.xml`, ''],
  'a file not written': ['mkdir d; touch d/out', 'mkdir d', 'file:d/out, file:d/'],
  'an input changed': ['true', 'sort -o in/list.txt in/list.txt', 'file:in/list.txt', files],
  'an input removed': ['rm bytes.bin', 'true', 'file:bytes.bin', files],
  'a mode': ['touch run; chmod +x run', 'touch run', 'file:run (mode)'],
  'a private file': ['touch key; chmod 600 key', 'touch key; chmod 644 key', 'file:key (mode)'],
  'a file that all may write': ['touch a', 'touch a; chmod 666 a', 'file:a (mode)'],
  'a setuid program': ['touch a; chmod 755 a', 'touch a; chmod 4755 a', 'file:a (mode)'],
  'a read-only file': ['touch a; chmod 444 a', 'touch a', 'file:a (mode)'],
  'a link is not followed': ['ln -s /etc/hosts link', 'ln -s /etc/../etc/hosts link', 'file:link'],
  'noise in output and files': ['date -u +%FT%TZ; echo "{\\"pid\\":$$}" > run.json', undefined, ''],
  'noise is still checked': [
    'echo "{\\"pid\\":$$}" > run.json',
    `echo '{"pid":null}' > run.json`,
    'file:run.json $.pid',
  ],
  'a file name that varies': ['touch log-$$', undefined, 'unverified'],
  'a file outside the folder': ['true', undefined, 'unverified', { files: { '../up': 'x' } }],
};

test('diff and test give each pair of commands its verdict', async () => {
  const { dir: cwd } = scripts(TABLE);
  const expected = Object.fromEntries(Object.entries(TABLE).map(([name, row]) => [name, row[2]]));
  const diffed = await diff({ cwd, inputs: ['cases.json'] });
  expect(placesBy(diffed)).toEqual(expected);
  expect(diffed.notices).toEqual([expect.stringMatching(/worded otherwise.*no such file.*cannot open/s)]);
  expect(diffed.findings.map(({ summary }) => summary)).toEqual(
    expect.arrayContaining(['file:bytes.bin is removed only by A', 'file:in/list.txt is written only by B']),
  );
  await record({ cwd });
  expect(placesBy(await replay({ cwd }))).toEqual(expected);
});

test('rules reach stderr, stdout and files, and an accepted exit status shows what was behind it', async () => {
  const rules = [
    { at: 'stderr', strict: true, endpoint: 'CALL strict' },
    { at: 'stdout', strict: true, endpoint: 'CALL strict' },
    { at: 'file:*.json $.tags', unordered: true },
    { at: 'file:*.log', ignore: true, reason: 'it is for people' },
  ];
  const strict = { endpoint: 'strict' };
  const table = {
    wording: ['echo a >&2', 'echo b >&2', 'stderr', strict],
    layout: [`echo '{"a":1}'`, `echo '{"a": 1}'`, 'stdout', strict],
    lenient: [
      `echo a >&2; echo '{"tags":[1,2]}' > x.json`,
      `echo b >&2; echo '{"tags":[2,1]}' > x.json; touch b.log`,
      '',
    ],
    failing: ['echo a; exit 1', 'echo b; exit 2', 'exit'],
  };
  const { dir: cwd } = scripts(table, { rules });
  const result = await diff({ cwd });
  expect(placesBy(result)).toEqual(Object.fromEntries(Object.entries(table).map(([name, row]) => [name, row[2]])));
  const { id, summary } = result.findings.find(({ at }) => at === 'exit');
  expect(summary).toBe('exit is 1 on A and 2 on B');
  const { revealed } = await accept({ cwd, findings: [id], reason: 'usage errors are 2' });
  expect(revealed.map(({ at }) => at)).toEqual(['stdout']);
});

test("a project's script is found from the fresh folder, arguments meet no shell, and the gate needs no shadow", async () => {
  const repo = project({
    'equiv.config.json': { a: { command: ['sh', 'tool.sh'] }, b: { command: ['sh', '{root}/tool.sh'] } },
    'tool.sh': 'printf "%s\\n" "$@"; echo "token=$API_TOKEN" | tee saved >&2',
    'tool.json': [{ args: ['$(touch pwned); *', '{{x}}', 1.5], env: { API_TOKEN: 'tok-9f8e7d6c5b4a' } }],
  });
  const cwd = repo.dir;
  expect((await list({ cwd, inputs: ['.'] })).cases).toHaveLength(1);
  await record({ cwd, inputs: ['tool.json'] });
  const [{ response }] = JSON.parse(repo.read('golden/tool.golden.json')).cases;
  expect(response).toMatchObject({ exit: '0', lines: ['$(touch pwned); *', '{{x}}', '1.5', ''] });
  expect((await replay({ cwd })).verdict).toBe('pass');
  expect((await report({ cwd })).verdict).toBe('pass');

  repo.write('tool.sh', 'printf "%s\\n" "$@"; echo "key=$API_TOKEN" | tee saved >&2');
  const [finding] = (await replay({ cwd })).findings;
  expect((await show({ cwd, finding: finding.id })).samples[0].b.parts.map(({ name }) => name)).toEqual([
    'stderr',
    'file:saved',
  ]);
  expect(repo.everything('golden') + repo.everything('.equiv/evidence')).not.toContain('9f8e7d6c5b4a');
});

const isAlive = (pid) => existsSync(`/proc/${pid}/cwd/.`);

test('a time-out ends the whole process group, and a B that hangs or is missing fails', async () => {
  const repo = scripts({ hangs: ['true', 'sleep 600 & echo $! > "$HOME_OF/pid"; wait'] });
  repo.write('equiv.config.json', { a: side(1), b: side(2, { timeout: '2s', env: { HOME_OF: '{root}' } }) });
  const options = { cwd: repo.dir, inputs: ['cases.json'] };
  expect((await diff(options)).findings[0].summary).toBe('B did not answer: it did not end within 2s');
  await eventually(() => expect(isAlive(repo.read('pid').trim())).toBe(false));
  repo.write('equiv.config.json', { a: side(1), b: { command: ['not-written-yet'] } });
  expect((await diff(options)).findings[0].summary).toContain('there is no such program');
});

test('two commands that could not run do not pass', async () => {
  const run = (a, b) => diff({ cwd: project().dir, a: { command: a }, b: { command: b }, cases: [{ args: [] }] });
  const [script, program] = await Promise.all([
    run([process.execPath, 'src/old.js'], [process.execPath, 'src/new.js']),
    run(['sh', '-c', 'no-such-old'], ['sh', '-c', 'no-such-new']),
  ]);
  expect([script.verdict, program.verdict]).toEqual(['unproven', 'unproven']);
  expect(script.cases[0].reason).toMatch(/old.js could not be run/);
});

test('secrets among the arguments are sent, and are not stored', async () => {
  const secret = [
    ['--password', 'tiger lily'],
    ['--api-key', 'k3y-heron-77'],
    ['-u', 'bob:0tter-river'],
    ['--user=amy:b4dger-sett'],
    ['config', 'set', 'token', 'st0at-ermine'],
    ['-c', 'mysql --password w3asel-run db'],
    [{ $Map: [['secret', 'p1ne-marten']] }],
    ['--verbose', 'unmarked-l0gin'],
  ];
  const plain = [
    '--no-password',
    'notes.txt',
    '--password',
    '--quiet',
    '-pass',
    '2',
    '--user',
    '1000:1000',
    'token',
    'list',
  ];
  const side = { command: ['sh', '-c', 'echo "$@"; echo "$@" | cksum', 'sh', '--token', 'f3rret-own-key'] };
  const folder = project({
    'equiv.config.json': {
      a: side,
      b: side,
      inputs: ['cases.json', 'login.json'],
      redact: [{ at: '$.args[1]', endpoint: 'CALL login' }],
    },
    'cases.json': [...secret.slice(0, -1), plain].map((args) => ({ args })),
    'login.json': [{ args: secret.at(-1) }],
  });
  await record({ cwd: folder.dir });
  const result = await replay({ cwd: folder.dir });
  expect(result.counts.matched).toBe(secret.length + 1);
  const stored = folder.everything('golden') + folder.everything('.equiv/evidence') + JSON.stringify(result);
  expect(stored.match(/.{0,40}(?:lily|heron|0tter|b4dger|st0at|w3asel|marten|f3rret|l0gin)/g)).toBeNull();
  expect(JSON.parse(folder.read('golden/cases.golden.json')).cases.at(-1).name).not.toContain('$secret');
});

test('the secrets in the lines of stdin and of files of settings are known by their own names', async () => {
  const side = { command: ['cksum'] };
  const folder = project({
    'equiv.config.json': { a: side, b: side, inputs: ['cases.json'] },
    'cases.json': [
      {
        name: 'settings',
        args: [],
        stdin: 'user=ann\npin=480913\n',
        files: {
          '.env': 'A=1\r\n\tAPI_KEY=k3y-heron-77\nTOKEN="t0k-heron-1"\n',
          'app.toml': '[db]\npassword = "heron wing"\n',
          'app.ini': 'secret = 9heron9\n',
        },
      },
    ],
  });
  await record({ cwd: folder.dir });
  expect((await replay({ cwd: folder.dir })).verdict).toBe('pass');
  const golden = folder.everything('golden');
  expect(golden.match(/(?<=\$secret )[\w-]+|480913|heron/g)).toEqual(['pin', 'api-key', 'token', 'password', 'secret']);
});

test('when equiv is killed, its commands and their folders go too', async () => {
  const repo = scripts({ hangs: ['echo "$$ $PWD" > "$HOME_OF/new"; mv "$HOME_OF/new" "$HOME_OF/pid"; sleep 600'] });
  const { child } = repo.launch(['record'], { HOME_OF: repo.dir });
  await eventually(() => expect(existsSync(join(repo.dir, 'pid'))).toBe(true));
  const [pid, folder] = repo.read('pid').trim().split(' ');
  child.kill('SIGKILL');
  await eventually(() => expect([isAlive(pid), existsSync(folder)]).toEqual([false, false]));
});

test.for([
  ['[\n{ "args": [] },\n{ "Args": [] }]', 'cases.json:3: a case has no key "Args"'],
  ['[{ "args": "-n" }]', 'cases.json:1: "args" must be a list'],
  ['[\n3]', 'cases.json:2: a case must be an object'],
  ['[{ "args": [] },\n{ "args": [ }]', 'cases.json:2:'],
])('%s is refused with its line', async ([text, message]) => {
  await expect(list({ cwd: project({ 'cases.json': text }).dir, inputs: ['cases.json'] })).rejects.toThrow(message);
});

test("a finding shows a command's input by the keys of its case, and not as a call", async () => {
  const { dir } = scripts({ differs: ['echo a', 'echo b', '', { stdin: 'x' }] });
  const [{ example }] = (await diff({ cwd: dir })).findings;
  expect(example.request).toBe('cases: args ["echo a", "echo b"], stdin "x"');
});
