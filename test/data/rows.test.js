import { execFileSync } from 'node:child_process';
import { data } from 'equiv';
import { expect, test } from 'vitest';
import { database } from '../support/databases.js';
import { project } from '../support/project.js';

/** Runs `data`, and gives with its result the findings in rows, and their summaries. */
async function compare(a, b, { tables, reporter, lag = '0s', ...config } = {}) {
  const { dir: cwd, everything } = project();
  const result = await data({
    cwd,
    a: a.address,
    b: b.address,
    config: { ...config, data: { tables, lag } },
    reporter,
  });
  const inRows = result.findings.filter(({ keys }) => keys);
  return { ...result, everything, inRows, summaries: inRows.map(({ summary }) => summary.split(': it is')[0]).sort() };
}

const sides = (context, [a, ours], [b, theirs = ours]) =>
  Promise.all([database(a, context, ours), database(b, context, theirs)]);

test('Each cause is one finding, with its worst row and sample keys', async (context) => {
  const [a, b] = await sides(
    context,
    [
      'sqlite',
      `CREATE TABLE t (id INTEGER PRIMARY KEY, total REAL, ratio REAL, big INTEGER, small INTEGER, name TEXT, note TEXT,
         city TEXT, at TEXT, seen TEXT, file BLOB, doc TEXT, other TEXT);
       INSERT INTO t VALUES
         (1, 19.999, 0.123456789, 9007199254740993, 3000000000, 'Maximiliana Long', NULL, 'Zürich', '2024-01-01 10:00:00.4', '2024-01-01T10:00:00+02:00', x'00ff', '{"a":1.005,"b":[1,2],"c":1}', 'x'),
         (2, 1.005, 16777217, 1, 1, 'Bartholomew Long', '', '東京', '2024-01-01 10:00:00.6', '2024-01-01T10:00:00Z', x'01', '{"b":[1,2],"a":1,"c":1}', 'y'),
         (3, 2.396, 0.5, 2, 2, 'Ann', ' a ', 'Rome', '2024-01-01 10:00:00', NULL, NULL, NULL, 'z');
       INSERT INTO t (id) VALUES (4)`,
    ],
    [
      'postgres',
      `CREATE TABLE t (id int PRIMARY KEY, total numeric(10, 2), ratio real, big float8, small int, name varchar(10), note text,
         city text, at timestamp(0), seen timestamp, file text, doc jsonb, other text);
       INSERT INTO t VALUES
         (1, 19.999, 0.123456789, 9007199254740993, 2147483647, 'Maximilian', '', 'ZÃ¼rich', '2024-01-01 12:00:00.4', '2024-01-01 10:00:00', '00ff', '{"a":1.01,"b":[2,1]}', 'q'),
         (2, 1.005, 16777217, 1, 1, 'Bartholome', NULL, '??', '2024-01-01 12:00:00.6', '2024-01-01 10:00:00', '01', '{"a":1.0,"b":[1,2]}', 'r'),
         (3, 2.396, 0.5, 2, 2, 'Ann', 'a', 'Rome', '2024-01-01 12:00:00', NULL, NULL, NULL, NULL);
       INSERT INTO t (id) VALUES (5)`,
    ],
  );
  const { summaries, inRows } = await compare(a, b);
  expect(summaries).toEqual([
    't adds 1 row on B',
    't lacks 1 row on B',
    't.at is rounded to whole seconds on B in 2 rows',
    't.at is shifted by +2h on B in 3 rows',
    't.big is rounded to a 64-bit float on B in 1 row',
    't.city is UTF-8 read as Latin-1 on B in 1 row',
    't.city is written with ? for some characters on B in 1 row',
    't.doc.a is rounded to 2 places on B in 1 row',
    't.doc.b has the same items in another order on B in 1 row',
    't.doc.c is missing on B in 2 rows',
    't.file is its bytes as hex text on B in 2 rows',
    't.name is cut short to 10 characters on B in 2 rows',
    't.note is NULL in place of empty on B in 1 row',
    't.note is empty in place of NULL on B in 1 row',
    't.note is trimmed on B in 1 row',
    't.other has another value on B in 2 rows',
    't.other is NULL only on B in 1 row',
    't.ratio is rounded to a 32-bit float on B in 2 rows',
    't.seen is stripped of its offset on B in 2 rows',
    't.small is clamped to 2147483647 on B in 1 row',
    't.total is rounded to 2 places on B in 3 rows',
  ]);
  const rounding = inRows.find(({ at }) => at === 'table:t $.total');
  expect(rounding).toMatchObject({ count: 3, example: { a: '1.005', b: '1.01' } });
  expect([rounding.keys[0], rounding.keys.toSorted()]).toEqual(['id=2', ['id=1', 'id=2', 'id=3']]);
});

test('Rows meet whatever their keys are, and with none', async (context) => {
  const shared = (text, bytes) => `
    CREATE TABLE words (word ${text}, n int, v int, PRIMARY KEY (word, n));
    CREATE TABLE blobs (id ${bytes} PRIMARY KEY);
    CREATE TABLE bag (item text, n int);`;
  const [a, b] = await sides(
    context,
    [
      'postgres',
      `${shared('text', 'bytea')}
       INSERT INTO words VALUES ('a', 1, 1), ('B', 1, 2), ('é', 1, 3), ('z', 2, 4), ('z', 10, 5), ('😀', 1, 6), ('Case', 1, 7);
       INSERT INTO blobs VALUES ('\\x00'), ('\\xff'), ('\\x0000');
       INSERT INTO bag VALUES ('x', 1), ('x', 1), ('x', 1), (NULL, NULL);
       CREATE TABLE ids (id uuid PRIMARY KEY); INSERT INTO ids VALUES ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11');
       CREATE TABLE twice (id int PRIMARY KEY, v int); INSERT INTO twice VALUES (1, 1);
       CREATE TABLE sums (kind text, total numeric); INSERT INTO sums VALUES ('a', 1.234), ('a', 7.777), ('b', 2.5), ('c', 0.999)`,
    ],
    [
      'mysql',
      `${shared('varchar(10)', 'varbinary(4)')}
       INSERT INTO words VALUES ('z', 10, 5), ('😀', 1, 6), ('z', 2, 4), ('é', 1, 30), ('B', 1, 2), ('a', 1, 1), ('case', 1, 7);
       INSERT INTO blobs VALUES (x'ff'), (x'00');
       INSERT INTO bag VALUES (NULL, NULL), ('x', 1), ('x', 1);
       CREATE TABLE ids (id char(32) PRIMARY KEY); INSERT INTO ids VALUES ('A0EEBC999C0B4EF8BB6D6BB9BD380A11');
       CREATE TABLE twice (id int, v int); INSERT INTO twice VALUES (1, 2), (1, 1);
       CREATE TABLE sums (kind text, total numeric(8, 2)); INSERT INTO sums VALUES ('c', 1), ('a', 7.78), ('b', 2.5), ('a', 1.23)`,
    ],
  );
  expect((await compare(a, b)).summaries).toEqual([
    'bag lacks 1 row on B',
    'blobs lacks 1 row on B',
    'sums.total is rounded to 2 places on B in 3 rows',
    'twice adds 1 row on B',
    'words.v has another value on B in 1 row',
    'words.word is in lower case on B in 1 row',
  ]);
});

test('Rules, filters and transforms let pass what they say, and no more', async (context) => {
  const [a, b] = await sides(
    context,
    [
      'sqlite',
      `CREATE TABLE people (id INTEGER PRIMARY KEY, cents INTEGER, born INTEGER, tags TEXT, state TEXT, hex TEXT, gone INTEGER);
       INSERT INTO people VALUES (1, 1250, 86400, 'a,b', 'Y', 'ff', 0), (2, 5, 0, '', 'N', '', 1), (3, 5, 0, '', 'N', '', 1);
       CREATE TABLE readings (at TEXT, level REAL); INSERT INTO readings VALUES ('2024-01-01T12:00:00+02:00', 1.004), ('2024-01-02T00:00:00Z', 2.004), ('2024-01-03T00:00:00Z', 3);
       CREATE TABLE old (id INTEGER PRIMARY KEY); INSERT INTO old VALUES (1), (2);
       CREATE TABLE unread (id INTEGER PRIMARY KEY); INSERT INTO unread VALUES (1)`,
    ],
    [
      'postgres',
      `CREATE TABLE people (id bigint PRIMARY KEY, cents numeric(8, 2), born timestamptz, tags jsonb, state boolean, hex bytea, gone int);
       INSERT INTO people VALUES (9007199254740993, 12.5, '1970-01-02 00:00Z', '{"all":["a","b"]}', true, '\\xff', 0), (3, 0.05, NULL, NULL, false, '', 1);
       CREATE TABLE readings (at timestamptz, level numeric); INSERT INTO readings VALUES ('2024-01-03 00:00Z', 3.5), ('2024-01-02 00:00Z', 2), ('2024-01-01 10:00Z', 1);
       CREATE TABLE old (id int PRIMARY KEY); INSERT INTO old VALUES (2);
       CREATE TABLE unread (id int PRIMARY KEY)`,
    ],
  );
  const columns = {
    id: { transform: (id) => 9007199254740992n + BigInt(id) },
    cents: { transform: (cents) => cents / 100 },
    born: { transform: (seconds) => new Date(seconds * 1000) },
    tags: { transform: (tags) => ({ all: tags.split(',') }) },
    hex: { transform: (hex) => Buffer.from(hex, 'hex') },
  };
  const unverified = {};
  const { summaries, masked } = await compare(a, b, {
    reporter: ({ name, judgement }) =>
      judgement?.unverified && Object.assign(unverified, { [name]: judgement.unverified }),
    tables: {
      people: { filter: (row) => !row.gone, transform: (row) => ({ ...row, state: row.state === 'Y' }), columns },
      old: { where: { a: 'id > 1' } },
      unread: { where: 'id > 1' },
    },
    rules: [
      { at: 'table:readings $.at', sameInstant: true },
      { at: 'table:readings $.level', tolerance: 0.01 },
    ],
  });
  expect(summaries).toEqual(['people adds 1 row on B', 'readings adds 1 row on B', 'readings lacks 1 row on B']);
  expect(masked.rules).toBe(2 + 6 + 3);
  expect(unverified).toEqual({ unread: expect.stringContaining('leaves none of its rows') });
});

test('Secrets and personal values are compared exactly, and never shown or stored', async (context) => {
  const schema = 'CREATE TABLE users (email TEXT PRIMARY KEY, password TEXT, phone TEXT, memo TEXT, doc JSON);';
  const row = (name, mark) =>
    `('${name}@private.example', 'private-${mark}', 'private-phone-${mark}', 'sk_live_private${mark.repeat(9)}', '{"token":"private-${mark}-1","home":{"street":"private ${mark}"}}')`;
  const [a, b] = await sides(
    context,
    ['sqlite', `${schema} INSERT INTO users VALUES ${row('ann', 'aa')}, ${row('bob', 'bb')}`],
    ['postgres', `${schema} INSERT INTO users VALUES ${row('ann', 'c')}, ${row('cy', 'dd')}`],
  );
  const config = {
    redact: ['$..street', 'table:users $.email'],
    tables: { users: { columns: { phone: { personal: true } } } },
  };
  const { inRows, everything } = await compare(a, b, config);
  expect(inRows.map(({ at }) => at.replace('table:users', '')).sort()).toEqual([
    '',
    '',
    ' $.doc.home.street',
    ' $.doc.token',
    ' $.memo',
    ' $.password',
    ' $.phone',
  ]);
  for (const { example } of inRows) expect(example.a).not.toBe(example.b);
  expect(JSON.stringify(inRows) + everything()).not.toContain('private');

  const failing = (transform) =>
    compare(a, b, { ...config, tables: { users: { columns: { phone: { personal: true, transform } } } } });
  await expect(failing((phone) => JSON.parse(phone))).rejects.toThrow(
    /^data.tables.users.columns.phone.transform: the function failed on the row email="REDACTED-text-\w+": its message is left out/,
  );
  await expect(failing(() => BigInt('?'))).rejects.toThrow('Cannot convert ? to a BigInt');
});

test('A setting is hidden where its row names it as a secret', async (context) => {
  const settings = (rows) =>
    `CREATE TABLE settings (id INTEGER PRIMARY KEY, name TEXT, value TEXT); INSERT INTO settings VALUES ${rows}`;
  const [a, b] = await sides(
    context,
    [
      'sqlite',
      settings(
        "(1, 'smtp_password', 'private-one'), (2, 'stripe.api_key', 'private-two'), (4, '{$PASSWORD}', 'private-ten'), (5, 'theme', 'light')",
      ),
    ],
    ['sqlite', settings("(1, 'smtp_password', 'private-six'), (3, 'theme', 'dark'), (5, 'token', 'private-5')")],
  );
  const { inRows, everything } = await compare(a, b);
  expect(inRows).toHaveLength(4);
  expect(everything()).toContain('dark');
  expect(JSON.stringify(inRows) + everything()).not.toContain('private');
});

test('A change of type and what it does to the rows are one finding, and a shift is another', async (context) => {
  const table = (columns, row) => `CREATE TABLE t (${columns}); INSERT INTO t VALUES (${row})`;
  const [a, b] = await sides(
    context,
    [
      'mysql',
      table(
        'id int PRIMARY KEY, total decimal(9,4), fee decimal(9,4), made datetime, seen datetime, due datetime',
        "1, 1.2345, 1, '2024-01-01 10:00', '2024-01-01 10:00', '2024-01-01 10:00'",
      ),
    ],
    [
      'postgres',
      table(
        'id int PRIMARY KEY, total numeric(9,2), fee numeric(9,2), made timestamptz, seen timestamptz, due timestamptz',
        "1, 1.2345, 1, '2024-01-01 10:00Z', '2024-01-01 10:00Z', '2024-01-01 10:00+02'",
      ),
    ],
  );
  expect((await compare(a, b)).findings.map(({ summary }) => summary).sort()).toEqual([
    't.due is shifted by -2h on B in 1 row',
    't.fee keeps fewer decimal places on B: it is decimal(9,4) on A and numeric(9,2) on B',
    't.made gains a time zone on B: it is datetime on A and timestamp with time zone on B, and its times are taken as UTC',
    't.total is rounded to 2 places on B in 1 row: it is decimal(9,4) on A and numeric(9,2) on B',
  ]);
});

test.for(['sqlite', 'mysql'])(
  'Padding is no change from a char(n) of %s, but is from a varchar',
  async (engine, context) => {
    const table = (type) =>
      `CREATE TABLE t (code char(4) PRIMARY KEY, kind char(4), name ${type}); INSERT INTO t VALUES ('a', 'x', 'n'), ('b', ' y', NULL)`;
    const [a, b] = await sides(
      context,
      [engine, table('varchar(4)')],
      ['postgres', `${table('char(4)')}; UPDATE t SET kind = 'y' WHERE code = 'b'`],
    );
    const { summaries, notCompared } = await compare(a, b);
    expect(summaries).toEqual(['t.kind is trimmed on B in 1 row', 't.name is padded with spaces on B in 1 row']);
    expect(notCompared.join()).toContain('pads a char(n)');
  },
);

test('Spaces that SQLite stores in a char(n) count', async (context) => {
  const table = (rest) =>
    `CREATE TABLE t (code char(4) PRIMARY KEY, kind char(4)); INSERT INTO t VALUES ('a ', ${rest})`;
  const [a, b] = await sides(context, ['sqlite', table("'x '")], ['sqlite', table("'x'")]);
  expect((await compare(a, b)).summaries).toEqual(['t.kind is trimmed on B in 1 row']);
});

test('Bytes that become the text which they encode are one finding, also in a key', async (context) => {
  const table = (type, rows) =>
    `CREATE TABLE t (space ${type}, title ${type}, hex ${type}, PRIMARY KEY (space, title)); INSERT INTO t VALUES ${rows}`;
  const [a, b] = await sides(
    context,
    ['mysql', table('varbinary(20)', "('main', 'Zürich', 'ab'), ('talk', 'Rome', NULL)")],
    ['postgres', table('text', "('main', 'Zürich', '6162'), ('talk', 'Rome', NULL)")],
  );
  const { findings, summaries } = await compare(a, b);
  expect([findings.length, summaries]).toEqual([2, ['t.hex is its bytes as hex text on B in 1 row']]);
});

test('A card number is hidden in any column', async (context) => {
  const table = (rows) => `CREATE TABLE t (id INTEGER PRIMARY KEY, ref TEXT, n BIGINT, note TEXT); ${rows}`;
  const rows =
    "(1, '4111111111111111', 5555555555554444, 'paid by 3782 822463 10005.'), (2, '4111111111111112', 1, '')";
  const [a, b] = await sides(
    context,
    ['sqlite', table(`INSERT INTO t VALUES ${rows}`)],
    ['sqlite', table("INSERT INTO t VALUES (1, '411111111111111', 5555555555554443, 'paid by 3782 822463')")],
  );
  const { inRows, everything } = await compare(a, b);
  expect(inRows).toHaveLength(4);
  expect(everything()).toContain('4111111111111112');
  expect(JSON.stringify(inRows) + everything()).not.toMatch(/411111111111111(?!2)|55555555|822463/);
});

test('A rounding is named where the column has room for more, and a long decimal is not taken for a float', async (context) => {
  const table = (row) =>
    `CREATE TABLE t (id int PRIMARY KEY, roomy numeric(12, 4), long numeric(40, 20)); INSERT INTO t VALUES (1, ${row})`;
  const [a, b] = await sides(
    context,
    ['postgres', table('2.3456, 12345678901234567890.12345678901234567891')],
    ['postgres', table('2.35, 12345678901234567890.12345678901234567893')],
  );
  expect((await compare(a, b)).summaries).toEqual([
    't.long is off in its last digits on B in 1 row',
    't.roomy is rounded to 2 places on B in 1 row',
  ]);
});

const RUN_SQL = `const client = new (require('pg').Client)(process.argv[1]);
  client.connect().then(() => client.query(process.argv[2])).then(() => client.end())`;

test('On live databases, rows that differ are read again before they are findings', async (context) => {
  const tables = ['hot', 'lagging', 'unkeyed', 'wrong'];
  const filled = (rows) =>
    tables
      .map(
        (name) =>
          `CREATE TABLE ${name} (id int ${name === 'unkeyed' ? '' : 'PRIMARY KEY'}, v int); INSERT INTO ${name} VALUES ${rows};`,
      )
      .join('');
  const [a, b] = await sides(context, ['postgres', filled('(1, 1), (2, 2)')], ['postgres', filled('(1, 0), (3, 3)')]);
  let written = false;
  // The writes land after both snapshots are taken, and before any row is read again.
  const reporter = ({ type }) => {
    if (type !== 'loaded' || written) return;
    const catchUp = tables.map((name) => `UPDATE ${name} SET id = 2, v = 2 WHERE id = 3;`).join('');
    execFileSync(process.execPath, [
      '-e',
      RUN_SQL,
      b.address,
      `${catchUp} UPDATE lagging SET v = id; UPDATE unkeyed SET v = id`,
    ]);
    execFileSync(process.execPath, ['-e', RUN_SQL, a.address, 'UPDATE hot SET v = 9 WHERE id = 1']);
    written = true;
  };
  const { summaries, cases, notices } = await compare(a, b, { reporter });
  expect(summaries).toEqual(['wrong.v has another value on B in 1 row']);
  expect(Object.fromEntries(cases.map(({ name, outcome }) => [name, outcome]))).toEqual({
    hot: 'unverified',
    lagging: 'matched',
    unkeyed: 'matched',
    wrong: 'diverged',
  });
  expect(notices).toContain('3 rows of lagging differed at first, and agreed when read again');
});
