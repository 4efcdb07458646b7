import { chmodSync, existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { accept, plan, record, test as replay } from 'equiv';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { http } from '../inventory/support.js';
import { BIN, project, start } from '../support/project.js';
import { json } from '../support/server.js';
import { answered, FILE, planned } from './support.js';

const CHECK = {
  id: 'due-mail',
  behaviour: 'A reminder is *mailed*',
  protocol: 'Lend a book.\nWait a day.',
  group: 'loans',
};

test('a plan has nine sections, and an order for each group after those whose values it uses', async () => {
  const map = { routes: [{ a: 'GET /books/{id}', b: 'GET /v2/books/{id}' }], fields: [{ at: '$..shelf', b: 'place' }] };
  const team = await planned({ config: { checks: [CHECK], map } });
  const { orders, phases, readyNext, concerns, problems } = await team.plan();
  const text = team.text();
  expect(text.match(/(?<=^## ).*/gm)).toEqual([
    '1. Goal and non-goals',
    '2. Current-system inventory',
    '3. Compatibility contract',
    '4. Terminology mapping',
    '5. Core against compatibility shell',
    '6. Phases',
    '7. Task breakdown',
    '8. Verification and parity',
    '9. Evidence references',
  ]);
  expect(phases).toEqual([['books', 'sessions'], ['members'], ['loans'], ['fines', 'due-mail'], ['cutover']]);
  expect(readyNext).toEqual(['books', 'sessions']);
  expect(concerns).toContain('members and loans need each other, so their gates pass only once both are built');
  expect(orders.find(({ name }) => name === 'members').criteria).toContain(
    'When POST /members gets no credentials, B shall answer 401 with {"error": "sign in"}.',
  );
  expect(orders.at(-1).gate).toBe('equiv report');
  expect(text).toMatch(/A answers 500 with a stack trace: \[`GET \/books\/\{id\}`\]\(.*golden\.json#L\d+/);
  expect(text).toContain('`GET /books/{id}` on A is `GET /v2/books/{id}` on B\n- `$..shelf` on A is `place` on B');
  expect(marked.parse(text)).toContain('all *books* | &lt;b&gt;</a>');
  expect(marked.parse(text)).toContain('A reminder is *mailed*');
  expect(problems.map(({ kind }) => kind)).toEqual(Array(9).fill('question'));

  team.edit(answered);
  expect(await team.problems()).toEqual([]);
  const { decisions } = await team.plan();
  expect(decisions).toContainEqual({ kind: 'answer', question: 'Goal', answer: 'As we agreed in March.' });
  expect(team.text()).not.toContain('[QUESTION]');
  expect((await team.plan()).changed).toBe(false);
});

test('an order is done when its pasted gate has passed, and accepted findings are deltas', async () => {
  const change = (answer, { path }) => {
    if (path === '/books') return json({ books: [{ title: 'Kim', pageCount: 368, shelf: 'B2' }], total: 1 });
    return path === '/books/0' ? { ...answer, status: 404 } : path === '/books/1' ? json({}) : answer;
  };
  const team = await planned({ change });
  team.write('bin/equiv', `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`);
  chmodSync(join(team.dir, 'bin/equiv'), 0o755);
  const { gate } = (await team.plan()).orders.find(({ name }) => name === 'sessions');
  team.edit((text) => text.replaceAll('- [ ]', '- [x]'));
  expect(await team.plan()).toMatchObject({
    done: [],
    concerns: expect.arrayContaining([expect.stringMatching(/^books is ticked off/)]),
  });

  const env = { PATH: `${team.dir}/bin:${process.env.PATH}` };
  expect(await start('sh', ['-c', gate], { cwd: team.dir, env }).done).toMatchObject({ code: 0 });
  expect(await team.plan()).toMatchObject({ done: ['sessions'], readyNext: ['books', 'members', 'loans'] });

  const { findings } = await replay({ cwd: team.cwd });
  expect(await team.plan()).toMatchObject({ pending: ['books', 'cutover'], readyNext: ['books'] });
  await accept({ cwd: team.cwd, findings: findings.map(({ id }) => id), reason: 'agreed <today>' });
  const { decisions, pending } = await team.plan();
  expect(pending).toEqual(['cutover']);
  expect(decisions.map(({ kind, summary }) => `${kind} ${summary.split(' ')[0]}`).sort()).toEqual([
    'ADDED $.total',
    'MODIFIED $.books[*].page_count',
    'MODIFIED status',
    'REMOVED $.title',
  ]);
  expect(team.text()).toMatch(/page_count` on A is `pageCount` on B/);
  expect(team.text()).toMatch(/^- \[x\] When .* B shall answer 404 in place of 500/m);
  expect(team.text()).not.toMatch(/B shall answer 500/);
  team.edit(answered);
  expect(await team.problems()).toEqual([]);
});

test('the check names each fault with its line', async () => {
  const team = await planned();
  await team.plan();
  const sound = answered(team.text());
  const owning = (books, sessions) => (text) =>
    text.replace('`src/books/**`', books).replace('`src/sessions/**`', sessions);
  const own = (fields) => (text) =>
    text.replace('### Order `cutover`', `### Order docs\n\n${fields}\n\n\`\`\`sh\nmake\n\`\`\`\n\n$&`);
  const silent = (answer) => (text) => text.replace(/^None: it sends.*/m, answer);
  const cases = [
    [(text) => text.replace(/^## 4\..*?(?=^## 5)/ms, ''), 'section', '## 3.'],
    [(text) => text.replace('As we agreed in March.', 'TBD'), 'question', '### Goal'],
    [(text) => text.replace('`src/books/**`', 'TODO'), 'question', 'TODO'],
    [(text) => text.replace('As we agreed in March.', 'See [this](docs/why.md).'), 'path', 'why.md'],
    [(text) => text.replace('As we agreed in March.', 'As in `old/tax.js:12`.'), 'path', 'tax.js'],
    [
      (text) =>
        text.replace('As we agreed in March.', 'Into `src/books/tax.js`, as `text/x.y` from `golden/contract.json`.'),
    ],
    [(text) => text.replace(/^.*shall answer 401.*\n/m, ''), 'uncovered', '### Order `members`'],
    [
      (text) => text.replace(/^### Order `fines`.*?(?=^###)/ms, '').replace(/(needs: .*), `fines`/, '$1'),
      'uncovered',
      '## 7.',
    ],
    [(text) => text.replace('## 5. Core against', '##\u00a05.\u00a0Core\u00a0against')],
    [(text) => text.replace('needs: none', 'needs: boks'), 'needs', 'boks'],
    [(text) => text.replace(/(src\/sessions.*\n- needs: )none/, '$1fines'), 'cycle', 'needs: fines'],
    [owning('`src/**/*.ts`', '`src/auth`'), 'overlap', 'src/auth', 4],
    [owning('lib/a*.js, docs', './lib/*b.{js,ts}'), 'overlap', '*b.'],
    [owning('\n  - `lib/[a-c].js`\n  - `x.md`', '`lib/b.js` (the router)'), 'overlap', 'router'],
    [owning('`lib/*.js`', '`lib/*.ts`, `lib/deep/a.js`')],
    [owning('`lib`, `!lib/auth/**`', '`lib/auth`')],
    [owning('`lib`\n- exclusive: yes', '`lib`')],
    [owning('`lib`\n- exclusive: db', '`lib`\n- exclusive: db')],
    [owning('`lib`\n- exclusive: no', '`lib`\n- exclusive: no'), 'overlap', 'owns: `lib`'],
    [(text) => text.replace('`src/fines/**`', '`src/sessions/**`')],
    [own('**Owns:** src/fines/index.ts\n**Needs:** books'), 'overlap', 'Owns'],
    [own('- owns: docs/\n- needs: books and Fines')],
    [silent('- Reminders stop, and members see a fine'), 'silent', 'Reminders'],
    [silent('None of the reminders may get lost'), 'silent', 'None of'],
  ];
  for (const [change, kind, where, count = 1] of cases) {
    const text = change(sound);
    team.write(FILE, text);
    const problems = await team.problems();
    expect(
      problems.map((it) => it.kind),
      `${change} ${where}`,
    ).toEqual(kind ? Array(count).fill(kind) : []);
    if (kind) expect(text.split('\n')[problems[0].line - 1]).toContain(where);
  }

  const text = silent('- Reminders stop: `due-mail`\n- Titles go missing: `one`\n- Fines round up')(sound);
  team.write(FILE, text);
  team.configure({ checks: [CHECK], priority: ['one', { case: 'fine', behaviour: 'Fines round up' }] });
  const { code, stdout } = await team.run(['plan', '--check']);
  expect([code, team.text()]).toEqual([1, text]);
  expect(stdout).toMatch(/migration_plan\.md:\d+: the manual check due-mail has no checkpoint/);
  expect((await team.json(['plan'])).problems).toEqual([]);
  rmSync(join(team.dir, 'golden/books.golden.json'));
  expect((await team.problems()).map(({ kind }) => kind)).toContain('path');
});

test('a gate that cannot fail is a fault', async () => {
  const team = await planned();
  await team.plan();
  const good = answered(team.text());
  const faultsWith = async (gate) => {
    team.write(FILE, good.replace(/^equiv test --group books$/m, gate));
    return (await team.problems()).map(({ message }) => message);
  };
  for (const gate of ['true', '# later\necho ok', 'equiv test --group books || true', 'TODO'])
    expect(await faultsWith(gate)).toEqual([expect.stringContaining('the gate of books checks nothing')]);
  expect(await faultsWith('echo books\nnpm run test:books')).toEqual([]);
});

test('a plan is found again wherever it is, and no other file is changed', async () => {
  const team = await planned();
  expect(await team.problems()).toMatchObject([{ message: expect.stringContaining('there is no plan') }]);
  await team.plan({ out: 'docs' });
  renameSync(join(team.dir, 'docs', FILE), join(team.dir, 'docs/2020 move.md'));
  expect(await team.plan()).toMatchObject({ file: expect.stringContaining('2020 move.md'), changed: false });
  expect(existsSync(join(team.dir, FILE))).toBe(false);

  const sound = team.read('docs/2020 move.md');
  for (const [text, message] of [
    ['# Our own plan\n', /did not write this/],
    [
      sound.replace('### Goal', '<<<<<<< HEAD\n$&\n=======\n>>>>>>> main'),
      /other\.md:\d+: the file holds a merge conflict/,
    ],
    [sound.replace('### Core', '```\nforgotten\n\n$&'), /other\.md:\d+: the code block that starts here/],
    [sound.replace('format 1', 'format 2'), /format version 2/],
  ]) {
    team.write('other.md', text);
    await expect(team.plan({ out: 'other.md' })).rejects.toThrow(message);
    expect(team.read('other.md')).toBe(text);
  }
  await expect(team.plan()).rejects.toThrow(/more than one plan/);
});

test('an order whose group has gone stays only if someone wrote in it', async () => {
  const team = await planned({ files: { 'more.http': http(['a', 'GET /maps'], ['b', 'GET /discs']) } });
  await team.plan();
  team.edit((text) => text.replace('### Order `maps`\n', '$&\nAsk the archive first.\n'));
  rmSync(join(team.dir, 'more.http'));
  for (const name of readdirSync(join(team.dir, 'golden')))
    if (name.startsWith('more')) rmSync(join(team.dir, 'golden', name), { recursive: true });
  const { pending, concerns } = await team.plan();
  expect([pending.includes('maps'), pending.includes('discs')]).toEqual([true, false]);
  expect(concerns.join()).toContain('The group of maps is gone');
  expect(team.text()).toContain('Ask the archive first.');
});

test('the criteria of a large group are bounded, and an endpoint that was never seen has an order', async () => {
  const many = Array.from({ length: 40 }, (_, index) => [`${index}`, `GET /books/${'k'.repeat(index + 1)}/cover`]);
  const title = { type: 'object', properties: { title: { type: 'number' } } };
  const answering = (schema) => ({
    get: { responses: { 200: { description: '', content: { 'application/json': { schema } } } } },
  });
  const spec = {
    openapi: '3.1.0',
    info: { title: '', version: '1' },
    paths: { '/events': answering({}), '/books/k/cover': answering(title) },
  };
  const team = await planned({
    files: { 'many.http': http(...many), 'api.json': spec },
    config: { openapi: 'api.json' },
  });
  const { orders } = await team.plan();
  const { criteria } = orders.find(({ name }) => name === 'books');
  expect([criteria.length, criteria.at(-1)]).toEqual([
    20,
    expect.stringContaining('any other request of the group books'),
  ]);
  expect(team.text()).toMatch(/record first: `GET \/events`.*`equiv record api\.json`/);
  expect(team.text()).toMatch(/A breaks \[`api\.json:\d+`\].*title/);
  team.edit(answered);
  expect(await team.problems()).toEqual([]);
});

test('a command and a function have plans too', async () => {
  const exiting = (status) => ({ command: [process.execPath, '-e', `process.exit(${status})`] });
  for (const [a, b, duties] of [
    [exiting('process.argv[1].length - 1'), exiting('+isNaN(process.argv[1])'), ['end with exit 0', 'end with exit 1']],
    [
      { function: (text) => JSON.parse(text) },
      { function: JSON.parse },
      ['return the recorded value', 'end with a thrown SyntaxError'],
    ],
  ]) {
    const folder = project({ 'parse.json': [{ args: ['1'] }, { args: ['{{'] }] });
    const options = { cwd: folder.dir, config: { a, b, inputs: ['parse.json'] } };
    await record(options);
    await plan(options);
    folder.write(FILE, answered(folder.read(FILE)));
    await replay(options);
    const { orders, problems, done } = await plan(options);
    expect(orders[0].criteria).toEqual(duties.map((duty) => expect.stringContaining(`B shall ${duty}`)));
    expect({ problems, done }).toEqual({ problems: [], done: ['parse', 'cutover'] });
  }
});
