import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { accept, audit, data, diff, explore, inventory, list, record, test as replay, report, show } from 'equiv';
import { expect, test } from 'vitest';
import { DATABASE_PASSWORD, database } from '../support/databases.js';
import { project } from '../support/project.js';

const SHOP = `CREATE TABLE users (id INTEGER PRIMARY KEY, Email VARCHAR(50) UNIQUE, team INTEGER, password_hash VARCHAR(50));
  INSERT INTO users VALUES (1, 'ann@example.com', 1, 'stored-h4sh'), (2, 'bob@example.com', 1, NULL), (3, 'cy@example.com', 2, NULL);`;

async function sides(context, engine, { a = SHOP, b = a, settings, config, files } = {}) {
  const [ours, theirs] = [await database('sqlite', context, a), await database(engine, context, b)];
  const side = ({ address }) => ({ database: address, ...settings });
  const { dir } = project({ 'equiv.config.json': { a: side(ours), b: side(theirs), ...config }, ...files });
  return { a: ours, b: theirs, cwd: dir };
}

function placesBy({ cases, findings }) {
  const placeOf = (id) => findings.find((finding) => finding.id === id).at;
  return Object.fromEntries(
    cases.map((it) => [it.name, it.reason ? 'unverified' : it.findings.map(placeOf).join(', ')]),
  );
}

async function expectPlaces(options, table) {
  const cases = Object.entries(table).map(([name, [sql, , more]]) => ({ name, sql, ...more }));
  const expected = Object.fromEntries(Object.entries(table).map(([name, [, place]]) => [name, place]));
  expect(placesBy(await diff({ ...options, cases }))).toEqual(expected);
}

const textsIn = (cwd) =>
  readdirSync(cwd, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/^(?:secrets|equiv\.config|cases)\.json$/.test(entry.name))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');

test.for(['postgres', 'mysql'])('what only %s spells otherwise raises no alarm', async (engine, context) => {
  const { cwd } = await sides(context, engine, { settings: { writes: true } });
  await expectPlaces(
    { cwd },
    {
      'folded names': ['SELECT * FROM users ORDER BY id', ''],
      'invented names': ["SELECT count(*), max( id ) + 1, 'a', NULL, min(id) Least FROM users", ''],
      'repeated names': ['SELECT a.*, b.id, a.id + 1 FROM users a JOIN users b ON a.id < b.id', ''],
      'a boolean': ['SELECT id = 1 AS first FROM users', ''],
      'no rows': ['SELECT * FROM users WHERE id = 9', ''],
      'question marks': ['SELECT id FROM users WHERE email = ? OR id = ?', '', { params: ['bob@example.com', 1] }],
      'numbered parameters': ['SELECT id FROM users WHERE id = $2 OR id = $1 OR team = $1', '', { params: [2, 1] }],
      'too few parameters': ['SELECT id FROM users WHERE id = ?', 'unverified', { params: [] }],
      'an error': ["INSERT INTO users (id, email) VALUES (4, 'ann@example.com')", ''],
      'a write': ['UPDATE users SET team = 1 WHERE id < 4', ''],
      'a transaction': ['BEGIN', ''],
      'a write in it': ['DELETE FROM users', ''],
      'a read in it': ['SELECT count(*) FROM users', ''],
      'its end': ['ROLLBACK', ''],
      'a read after it': ['SELECT count(*) FROM users', ''],
    },
  );
});

test('order counts only as far as ORDER BY sets it, and each real difference is found at its place', async (context) => {
  const table = (columns, rows) => `CREATE TABLE t (${columns}); INSERT INTO t (n, k, x) VALUES ${rows};`;
  const { cwd } = await sides(context, 'postgres', {
    a: `${table('n INT, k INT, x REAL, gone INT', '(1, 1, 1.005), (2, 1, 2), (3, NULL, 3)')} CREATE TABLE u (p INT, q INT); CREATE TABLE d (v INT); INSERT INTO d VALUES (1), (1), (2); CREATE TABLE old (p INT)`,
    b: `${table('n INT, k INT, x NUMERIC(9, 2)', '(3, NULL, 3), (2, 1, 2), (1, 1, 1.005)')} CREATE TABLE u (q INT, p INT); CREATE TABLE d (v INT); INSERT INTO d VALUES (1), (2), (2)`,
    settings: { writes: true },
    config: { rules: [{ at: '$.rows', strict: true, endpoint: 'CALL strict' }] },
  });
  await expectPlaces(
    { cwd },
    {
      unordered: ['SELECT n FROM t', ''],
      strict: ['SELECT n FROM t', '$.rows', { endpoint: 'strict' }],
      'ordered inside': ['SELECT n FROM (SELECT n FROM t ORDER BY k) s', ''],
      'a window': ['SELECT n, count(*) OVER (ORDER BY k) > 0 FROM t', ''],
      ties: ['SELECT n, t.k FROM t WHERE k = 1 ORDER BY t.k DESC', ''],
      'ties by a longer name': ['SELECT n, k FROM t WHERE k = 1 ORDER BY t.k DESC', ''],
      'ties by number': ['SELECT n, k FROM t WHERE k = 1 ORDER BY 2', ''],
      'nulls beside ties': ['SELECT n, k FROM t ORDER BY k', '$.rows'],
      'a hidden key': ['SELECT n FROM t ORDER BY k', '$.rows'],
      'behind WITH': ['WITH s AS (SELECT n, k FROM t) SELECT * FROM s ORDER BY k, n', '$.rows'],
      'repeated rows': ['SELECT v FROM d', '$.rows[*].v'],
      rounded: ['SELECT n, x FROM t', '$.rows[*].x'],
      'a lost column': ['SELECT * FROM t WHERE n = 2', '$.rows[*].gone'],
      'a lost column and no rows': ['SELECT * FROM t WHERE n = 9', '$.columns'],
      'moved columns': ['SELECT * FROM u', '$.columns'],
      'a lost table': ['SELECT * FROM old', 'result'],
      'fewer written': ['DELETE FROM d WHERE v = 1', '$.written'],
    },
  );
});

test('writes are held back, also one that hides in a function', async (context) => {
  const { cwd, a, b } = await sides(context, 'postgres', {
    b: `${SHOP} CREATE FUNCTION changes() RETURNS int LANGUAGE sql AS 'DELETE FROM users RETURNING 0'`,
  });
  await expectPlaces(
    { cwd },
    { open: ['DELETE FROM users', 'unverified'], hidden: ['SELECT changes()', 'unverified'] },
  );
  for (const side of [a, b]) expect(await side.query('SELECT id FROM users')).toHaveLength(3);
});

test('goldens hold no secret, and serve test, show, accept, audit, the inventory and the gate', async (context) => {
  const cases = [
    { name: 'users', sql: 'SELECT * FROM users' },
    { name: 'sorted', sql: 'SELECT id, team FROM users ORDER BY team' },
    { name: 'key', sql: 'SELECT api_key FROM keys' },
    { sql: "INSERT INTO users (id, email, password_hash)\nVALUES (4, 'd', 'it''s-n3w'), (5, 'e', lower('other-n3w'))" },
    { name: 'bound', sql: 'UPDATE users SET password_hash = ? WHERE id = ?', params: ['bound-n3w', 2] },
    { name: 'after', sql: 'SELECT id, length(password_hash) FROM users ORDER BY id' },
  ];
  const { cwd, b } = await sides(context, 'postgres', {
    a: `${SHOP} CREATE TABLE keys (api_key BLOB); INSERT INTO keys VALUES (x'c0ffee1234')`,
    b: `${SHOP} CREATE TABLE keys (api_key bytea); INSERT INTO keys VALUES ('\\xc0ffee1234')`,
    settings: { writes: true },
    config: { inputs: ['cases.json'], redact: ['$.rows[*].Email'] },
    files: { 'cases.json': cases },
  });
  expect((await record({ cwd })).verdict).toBe('pass');
  expect((await replay({ cwd })).counts).toMatchObject({ matched: 6 });
  const restore = () => b.query('DELETE FROM users WHERE id > 3; UPDATE users SET password_hash = NULL WHERE id = 2');
  await restore();
  await b.query("UPDATE users SET email = 'new@example.com' WHERE id = 2");
  const { findings } = await replay({ cwd });
  expect(findings.map(({ at }) => at)).toEqual(['$.rows[*].Email']);
  expect(JSON.stringify(await show({ cwd, finding: findings[0].id }))).toContain('SELECT * FROM users');
  await accept({ cwd, findings: [findings[0].id], reason: 'moved' });
  await restore();
  expect((await replay({ cwd })).verdict).toBe('pass');
  expect(await audit({ cwd })).toMatchObject({ verdict: 'pass' });
  await inventory({ cwd });
  expect((await report({ cwd })).verdict).toBeDefined();
  expect(textsIn(cwd)).not.toMatch(new RegExp(`h4sh|n3w|c0ffee|@example|${DATABASE_PASSWORD}`));
});

test('with reset, what a write makes anew is noise', async (context) => {
  const { a, b, cwd } = await sides(context, 'sqlite');
  const side = ({ address, file }) => {
    writeFileSync(`${file}.seed`, readFileSync(file));
    return { database: address, writes: true, reset: 'cp "$FILE.seed" "$FILE"', env: { FILE: file } };
  };
  await expectPlaces(
    { cwd, a: side(a), b: side(b) },
    {
      made: [
        'INSERT INTO users (email) VALUES (lower(hex(randomblob(16)))) RETURNING id, email, CURRENT_TIMESTAMP',
        '',
      ],
      read: ['SELECT * FROM users', ''],
    },
  );
  expect(await a.query('SELECT id FROM users')).toHaveLength(4);
});

test('a secret stays hidden under an alias, left of its column, and in an INSERT without a column list', async (context) => {
  const { cwd } = await sides(context, 'sqlite', { settings: { writes: true } });
  const cases = [
    'SELECT u.password_hash AS p FROM users u',
    "SELECT id FROM users u WHERE 'left-n3w' = u.password_hash",
    "INSERT INTO users VALUES (4, 'd', 1, 'placed-n3w')",
    "INSERT INTO users VALUES (5, 'e', 1, 'swordfish')",
    'SELECT * FROM users WHERE id >= 4',
  ].map((sql) => ({ sql }));
  await record({ cwd, cases });
  expect(textsIn(cwd)).not.toMatch(/h4sh|n3w|swordfish/);
  expect((await replay({ cwd })).counts).toMatchObject({ matched: 5 });
});

test('without reset, a default in an inserted row is a made value, and a stored one is still compared', async (context) => {
  const table = (last, made) => `CREATE TABLE notes (id TEXT DEFAULT '${made}', title TEXT, n INTEGER);
    INSERT INTO notes VALUES ('3f2b8c1e-7a4d-4e9b-a6c5-d81f0b9e274${last}', 'old', 1);`;
  const { cwd } = await sides(context, 'postgres', {
    a: table(1, '239c9b3a-9266-403f-aa70-89ea567ddcc4'),
    b: table(2, '1ce9567b-a706-4de5-94d0-f0602e0e89fd'),
    settings: { writes: true },
  });
  await expectPlaces(
    { cwd },
    {
      insert: ['INSERT INTO notes (Title, n) VALUES (?, 1.0)', '', { params: ['new'] }],
      made: ["SELECT * FROM notes WHERE title = 'new'", ''],
      again: ["SELECT id FROM notes WHERE title = 'new'", ''],
      stored: ["SELECT * FROM notes WHERE title = 'old'", '$.rows[*].id'],
      twin: ["INSERT INTO notes (title, n) VALUES ('old', 1)", ''],
      'stored beside its twin': [
        "SELECT id, title, n FROM notes WHERE title = 'old'",
        expect.stringContaining('$.rows'),
      ],
    },
  );
});

test('a column that differs in thousands of rows hides no other difference', async (context) => {
  const table = (
    side,
    last,
  ) => `CREATE TABLE t AS WITH RECURSIVE c(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM c WHERE id < 2000)
    SELECT id, '${side}' || id AS name, iif(id = 2000, ${last}, 0) AS n FROM c`;
  const { cwd } = await sides(context, 'sqlite', { a: table('a', 1), b: table('b', 7) });
  const { findings } = await diff({ cwd, cases: [{ sql: 'SELECT * FROM t' }] });
  expect(findings.map(({ at }) => at).sort()).toEqual(['$.rows[*].n', '$.rows[*].name']);
});

test('a run that shows nothing does not pass', async (context) => {
  const { cwd, a, b } = await sides(context, 'postgres');
  const cases = [{ sql: 'SELECT * FROM users' }];
  expect((await diff({ cwd, cases: [{ sql: 'SELECT * FROM nowhere' }] })).verdict).toBe('unproven');
  expect((await diff({ cwd, cases, b: `sqlite:${a.file}.missing` })).verdict).toBe('fail');
  await expect(diff({ cwd, cases, a: `${b.address}?application_name=a` })).rejects.toThrow('the same database');
  await expect(record({ cwd, cases, a: b.address })).rejects.toThrow('--a names B');
  expect((await report({ cwd, b: 'exports:.' })).verdict).not.toBe('pass');
  await expect(diff({ cwd, cases, a: 'exports:.' })).rejects.toThrow('cannot run queries');
  await expect(explore({ cwd })).rejects.toThrow('cannot explore a database');
});

test('a .sql file gives named cases however it was saved, and a fault has its line', async () => {
  const script =
    '-- name: GetUser :one\nSELECT \'a\nb\' FROM public.Users;\n\\timing\n/* @name Add */\ninsert into "log" values (1);\n\nSELECT\n  1';
  const { dir: cwd } = project({
    'in/plain.sql': script,
    'in/SAVED.SQL': `\ufeff${script.replaceAll('\n', '\r\n')}`,
    'open.sql': "SELECT 1;\nSELECT 'a;\n",
    'bad.json': '[\n{ "sql": "SELECT 1", "args": [] }]',
  });
  const { cases, skipped } = await list({ cwd, inputs: ['in'] });
  const expected = (stem) => [
    ['GetUser', 'CALL users', false, 2],
    ['Add', 'CALL log', true, 6],
    ['SELECT 1', `CALL ${stem}`, false, 8],
  ];
  expect(cases.map((it) => [it.name, it.endpoint, it.write, it.line])).toEqual([
    ...expected('SAVED'),
    ...expected('plain'),
  ]);
  expect(skipped.map(({ line }) => line)).toEqual([4, 4]);
  await expect(list({ cwd, inputs: ['open.sql'] })).rejects.toThrow('open.sql:2: ');
  await expect(list({ cwd, inputs: ['bad.json'] })).rejects.toThrow('bad.json:2: ');
  await expect(list({ cwd, inputs: ['in'], config: { a: { url: 'http://localhost:1' } } })).rejects.toThrow(
    'no such input',
  );
});

test('a secret stays hidden in a table of settings, and in an INSERT whose columns no result shows', async (context) => {
  const a = `CREATE TABLE options (id INTEGER, option_name TEXT, option_value TEXT);
    INSERT INTO options VALUES (1, '{$DB.PASSWORD}', 'stored-n3w'), (2, 'theme', 'stored-dark'), (3, 'tls_psk', 'c0ffeen3w');
    CREATE TABLE people (id INTEGER, name TEXT, hidden TEXT); CREATE TABLE tokens (id INTEGER, body TEXT)`;
  const { cwd } = await sides(context, 'sqlite', { a, settings: { writes: true } });
  const cases = [
    { sql: 'SELECT * FROM options' },
    { sql: "UPDATE options SET option_value = 'set-n3w' WHERE option_name = 'smtp_password'" },
    { sql: 'UPDATE options SET option_value = ? WHERE option_name = ?', params: ['bound-n3w', 'api_key'] },
    {
      sql: "INSERT INTO options (option_name, option_value) VALUES ('font', 'listed-serif'), ('secret', 'listed-n3w')",
    },
    { sql: "INSERT INTO options VALUES (4, 'ftp_password', 'opensesame')" },
    { sql: "INSERT INTO main.people VALUES (1, 'Ann Lee', 'placed-n3w'), (2, 'bob@example.com', '2024-01-01T10:00')" },
    { sql: 'INSERT INTO people VALUES (3, ?, ?)', params: ['Cy', 'param-n3w'] },
    { sql: "INSERT INTO tokens VALUES (1, 'c0ffee12-9266-403f-aa70-89ea567ddcc4')" },
  ];
  await record({ cwd, cases });
  const stored = textsIn(cwd);
  expect(stored).not.toMatch(/n3w|opensesame|c0ffee/);
  for (const plain of ['stored-dark', 'listed-serif', 'Ann Lee', 'bob@example.com', '2024-01-01T10:00', 'ftp_password'])
    expect(stored).toContain(plain);
  expect((await replay({ cwd })).counts).toMatchObject({ matched: cases.length });
});

test('rows that a LIMIT chooses from a tie are unverified, and all else in the result is still compared', async (context) => {
  const table = (rows) => `CREATE TABLE t (id INT, k INT, x INT); INSERT INTO t VALUES ${rows}`;
  const { cwd } = await sides(context, 'sqlite', {
    a: table('(1, 1, 0), (2, 2, 0), (3, 2, 0), (4, 2, 1), (5, 2, 0), (6, 3, 0)'),
    b: table('(6, 3, 0), (5, 2, 0), (4, 2, 7), (3, 2, 0), (2, 2, 0), (1, 1, 9)'),
  });
  await expectPlaces(
    { cwd },
    {
      'a cut tie': ['SELECT id, k FROM t ORDER BY k LIMIT 3', 'unverified'],
      'by a parameter': ['SELECT id, k FROM t ORDER BY k LIMIT ?', 'unverified', { params: [3] }],
      'an offset': ['SELECT id, k FROM t ORDER BY k LIMIT 9 OFFSET 3', 'unverified'],
      'before a comma': ['SELECT id, k FROM t ORDER BY k LIMIT 3, 9', 'unverified'],
      'no order': ['SELECT id FROM t LIMIT 2', 'unverified'],
      'a whole tie': ['SELECT id, k FROM t ORDER BY k LIMIT 5', ''],
      'rows that look alike': ['SELECT k FROM t ORDER BY k LIMIT 3', ''],
      'a change before the tie': ['SELECT * FROM t ORDER BY k LIMIT 3', '$.rows[*].x'],
      'a change in the same rows': ['SELECT * FROM t WHERE k = 2 ORDER BY k LIMIT 4', '$.rows[*].x'],
      'a limit that is not reached': ['SELECT x FROM t WHERE k = 2 LIMIT 9', '$.rows[*].x'],
      'a limit inside': ['SELECT x FROM (SELECT * FROM t LIMIT 9) WHERE k = 2', '$.rows[*].x'],
      'one row': ['SELECT x FROM t WHERE id = 1 LIMIT 1', '$.rows[*].x'],
    },
  );
});

test("a column may have the name of a JavaScript object's own property", async (context) => {
  const table = (last) =>
    `CREATE TABLE t (id INT PRIMARY KEY, __proto__ INT); INSERT INTO t VALUES (1, 5), (2, ${last})`;
  const { cwd } = await sides(context, 'mysql', { a: table(6), b: table(7), config: { data: { lag: '0s' } } });
  await expectPlaces(
    { cwd },
    { same: ['SELECT * FROM t WHERE id = 1', ''], other: ['SELECT __proto__ FROM t', '$.rows[*].__proto__'] },
  );
  const { findings } = await data({ cwd });
  expect(findings.map(({ summary }) => summary)).toEqual(['t.__proto__ has another value on B in 1 row']);
});
