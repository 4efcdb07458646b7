import { linkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { databaseAt } from '../../packages/targets/dist/index.js';
import { database, ENGINES } from '../support/databases.js';

async function open(address) {
  const snapshot = await databaseAt(address, '/').snapshot();
  onTestFinished(() => snapshot.close());
  const { tables } = await snapshot.catalog();
  const table = (name) => tables.find((it) => it.name === name);
  const batches = (name, reading) =>
    snapshot.rows(table(name), { columns: table(name).columns.map((column) => column.name), ...reading });
  async function read(name, reading) {
    const rows = [];
    for await (const batch of batches(name, reading)) rows.push(...batch);
    return rows;
  }
  return { snapshot, table, batches, read };
}

const DIGITS = `CREATE TABLE d (n int); INSERT INTO d VALUES ${Array.from({ length: 10 }, (_, n) => `(${n})`)};`;
const MANY = `${DIGITS} CREATE VIEW many AS SELECT a.n FROM ${[...'abcdefghij'].map((name) => `d ${name}`)}`;

test.for(ENGINES)(
  '%s is read as it stood, in order of code points, whatever its names hold',
  async (engine, context) => {
    const name = 'a"b`c.?$1';
    const quoted = engine === 'mysql' ? '`a"b``c.?$1`' : '"a""b`c.?$1"';
    const collation = { sqlite: 'COLLATE NOCASE', postgres: 'COLLATE "und-x-icu"', mysql: '' }[engine];
    const { address, query } = await database(
      engine,
      context,
      `${engine === 'sqlite' ? 'PRAGMA journal_mode = WAL;' : ''}
     CREATE TABLE ${quoted} (id int PRIMARY KEY, ${quoted} varchar(9) ${collation});
     INSERT INTO ${quoted} VALUES (1, 'a'), (2, 'B'), (3, NULL), (4, '😀'), (5, 'ｚ'), (6, 'a '), (7, '')`,
    );
    const { read } = await open(address);
    await query(`DELETE FROM ${quoted} WHERE id = 1`);
    const ids = async (reading) => (await read(name, { columns: ['id'], orderBy: ['id'], ...reading })).flat();
    expect(await ids({ orderBy: [name] })).toEqual([3, 7, 2, 1, 6, 5, 4]);
    expect(
      await ids({ where: 'id < 2 OR id > 6 -- the ends', having: { columns: ['id'], values: [[7], [2]] } }),
    ).toEqual([7]);
    const values = [[3, null], [2, 'B'], ...Array.from({ length: 2000 }, (_, n) => [n, 'none'])];
    expect(await ids({ having: { columns: ['id', name], values } })).toEqual([2, 3]);
    await expect(ids({ where: `1 = 1); COMMIT; DELETE FROM ${quoted}; SELECT (1`, orderBy: [] })).rejects.toThrow();
    expect(await ids()).toHaveLength(7);
  },
);

test.for(ENGINES)('a reading of %s can be left early, and its batches are bounded', async (engine, context) => {
  const large = engine === 'sqlite' ? 'zeroblob(1000000)' : "repeat('x', 1000000)";
  const { address } = await database(engine, context, `${MANY}; CREATE VIEW large AS SELECT ${large} AS v FROM d`);
  const { snapshot, batches, read } = await open(address);
  for await (const batch of batches('many')) {
    expect(batch).toHaveLength(1000);
    break;
  }
  for await (const batch of batches('large')) expect(batch.length).toBeLessThan(4);
  expect(await read('d')).toHaveLength(10);
  const reading = batches('many');
  await reading.next();
  await snapshot.close();
  await expect(async () => {
    for await (const _ of reading);
  }).rejects.toThrow();
});

test.for(['postgres', 'mysql'])(
  'a connection to %s that is lost halfway is no end of the rows',
  async (engine, context) => {
    const { address, query, name } = await database(engine, context, MANY);
    const reading = (await open(address)).batches('many');
    await reading.next();
    if (engine === 'postgres')
      await query(
        `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${name}' AND query ~ '"many"' AND pid <> pg_backend_pid()`,
      );
    else {
      const [{ id }] = await query(
        `SELECT id FROM information_schema.processlist WHERE db = '${name}' AND info LIKE 'SELECT \`n%'`,
      );
      await query(`KILL ${id}`);
    }
    await expect(async () => {
      for await (const _ of reading);
    }).rejects.toThrow(/connection/i);
  },
);

test.for(ENGINES)('a table of %s is the same by another address, and no other is', async (engine, context) => {
  const tables = 'CREATE TABLE t (n int); CREATE TABLE u (n int)';
  const { address, file } = await database(engine, context, tables);
  if (file) linkSync(file, `${file}.link`);
  const own = await open(address);
  const again = await open(file ? `${address}.link` : address.replace('127.0.0.1', 'localhost'));
  const copy = await open((await database(engine, context, tables)).address);
  const isSame = (other, name) => own.snapshot.isSame(own.table('t'), other.snapshot, other.table(name));
  expect([await isSame(again, 't'), await isSame(again, 'u'), await isSame(copy, 't')]).toEqual([true, false, false]);
});

const CELLS = {
  sqlite: [
    ['integer', '9223372036854775807', 9223372036854775807n],
    ['integer', '-9007199254740991', -9007199254740991],
    ['real', '0.1 + 0.2', 0.1 + 0.2],
    ['real', '-9e999', -Infinity],
    ['text', "'a' || char(0) || 'b'", 'a\0b'],
    ['text', 'char(65533)', '\ufffd'],
    ['text', "CAST(x'61ff' AS TEXT)", { $invalidText: '61ff' }],
    ['blob', "x'61ff'", Buffer.from('61ff', 'hex')],
    ['blob', "x''", Buffer.alloc(0)],
  ],
  postgres: [
    ['bigint', '9223372036854775807', 9223372036854775807n],
    ['numeric', '12345678901234567890.120', '12345678901234567890.120'],
    ['real', '16777.217', 16777.217],
    ['float8', '0.30000000000000004', 0.1 + 0.2],
    ['float8', "'NaN'", NaN],
    ['boolean', 'true', 1],
    ['bit(5)', "'00101'", 5],
    ['real', '1e-45', 1e-45],
    ['money', '-1234.5', '-1234.50'],
    ['bytea', "'\\x00ff'", Buffer.from([0, 255])],
    ['char(3)', "'é'", 'é  '],
    ['date', "'0044-03-15 BC'", '0044-03-15 BC'],
    ['timestamp', "'2024-03-01 02:00:00.000001'", '2024-03-01 02:00:00.000001'],
    ['timestamptz', "'2024-02-29 23:00:00.000001Z'", '2024-02-29 23:00:00.000001+00'],
    ['interval', "'1 day 2 hours'", '1 day 02:00:00'],
    ['jsonb', "'[12345678901234567890]'", '[12345678901234567890]'],
    ['int8[]', "'{{9223372036854775807},{NULL}}'", '[[9223372036854775807],[null]]'],
    ['text[]', `'{"NULL",NULL,"a,\\"b"}'`, '["NULL",null,"a,\\"b"]'],
    ['int[]', "'[0:0]={1}'", '[0:0]={1}'],
    ['amount', '7', 7],
    ['amount[]', "'{7}'", '[7]'],
    ['mood[]', "'{glad}'", '["glad"]'],
  ],
  mysql: [
    ['bigint unsigned', '18446744073709551615', 18446744073709551615n],
    ['bigint', '-9007199254740993', -9007199254740993n],
    ['decimal(30,3)', '12345678901234567890.12', '12345678901234567890.120'],
    ['float', '16777.217', 16777.217],
    ['float', '0.1', 0.1],
    ['double', '0.30000000000000004', 0.1 + 0.2],
    ['bit(1)', '1', 1],
    ['bit(64)', '18446744073709551615', 18446744073709551615n],
    ['year', '1999', 1999],
    ['decimal(6,2) zerofill', '0.5', '0.50'],
    ['date', "'0000-00-00'", '0000-00-00'],
    ['time(6)', "'-838:00:00.000001'", '-838:00:00.000001'],
    ['datetime(6)', "'2024-03-01 02:00:00.000001'", '2024-03-01 02:00:00.000001'],
    ['timestamp(6) NULL', 'from_unixtime(1709247600.000001)', '2024-02-29 23:00:00.000001+00:00'],
    ['varchar(9) CHARSET latin1', "'€'", '€'],
    ['text COLLATE utf8mb4_bin', "'\ufeff😀'", '\ufeff😀'],
    ['blob', "x'00ff'", Buffer.from([0, 255])],
    ['json', "'[12345678901234567890]'", '[12345678901234567890]'],
    ["enum('b', 'a')", "'a'", 'a'],
    ['point', "ST_PointFromText('POINT(0 0)', 7)", Buffer.from(`070000000101000000${'00'.repeat(16)}`, 'hex')],
  ],
};

const ODD_SETTINGS = [
  "TimeZone = 'Asia/Kolkata'",
  'DateStyle = German',
  'extra_float_digits = -3',
  'bytea_output = escape',
  'IntervalStyle = sql_standard',
];

test.for(ENGINES)(
  'the cells of %s are exact in a snapshot and a session, and find their rows',
  async (engine, context) => {
    const cases = CELLS[engine];
    const { address, query, name } = await database(
      engine,
      context,
      `${engine === 'postgres' ? "CREATE DOMAIN amount AS int; CREATE TYPE mood AS ENUM ('glad');" : ''}
     CREATE TABLE t (${cases.map(([type], at) => `c${at} ${type}`)});
     INSERT INTO t (c0) VALUES (NULL); INSERT INTO t VALUES (${cases.map(([, literal]) => literal)})`,
    );
    if (engine === 'postgres') await query(ODD_SETTINGS.map((it) => `ALTER DATABASE ${name} SET ${it};`).join(''));
    const rows = [cases.map(() => null), cases.map(([, , cell]) => cell)];
    const { read } = await open(address);
    expect(await read('t', { orderBy: ['c0'] })).toEqual(rows);
    const missed = [];
    for (const [at, [type, , cell]] of cases.entries())
      if ((await read('t', { having: { columns: [`c${at}`], values: [[cell]] } })).length !== 1) missed.push(type);
    expect(missed).toEqual([]);

    const session = await databaseAt(address, '/').session();
    onTestFinished(() => session.close());
    if (engine === 'mysql') await session.run("SET time_zone = '+05:30'", { writes: true, timeout: 30_000 });
    expect(
      (await session.run('SELECT * FROM t ORDER BY c0 IS NOT NULL;', { writes: false, timeout: 30_000 })).rows,
    ).toEqual(rows);
  },
);

test('SQLite in UTF-16 is ordered by code point too', async (context) => {
  const sql =
    "PRAGMA encoding = 'UTF-16le'; CREATE TABLE t (v text); INSERT INTO t VALUES ('😀'), ('Ā'), ('\ufffd'), ('b')";
  const { read } = await open((await database('sqlite', context, sql)).address);
  expect((await read('t', { orderBy: ['v'] })).flat()).toEqual(['b', 'Ā', '\ufffd', '😀']);
});

test('PostgreSQL gives each row of a partition or a child once, and hides none', async (context) => {
  const { address, query, name } = await database(
    'postgres',
    context,
    `CREATE TABLE whole (n int) PARTITION BY LIST (n); CREATE TABLE part PARTITION OF whole DEFAULT;
     CREATE TABLE parent (n int); CREATE TABLE child () INHERITS (parent);
     INSERT INTO whole VALUES (1); INSERT INTO parent VALUES (2); INSERT INTO child VALUES (3);
     ALTER TABLE child ENABLE ROW LEVEL SECURITY; CREATE SCHEMA "Other"; CREATE TABLE "Other".whole (n int)`,
  );
  const { read, table, snapshot } = await open(address);
  expect([await read('whole'), await read('parent'), await read('child'), table('part')]).toEqual([
    [[1]],
    [[2]],
    [[3]],
    undefined,
  ]);
  const other = await open(`${address}?schema=Other`);
  expect(await snapshot.isSame(table('whole'), other.snapshot, other.table('whole'))).toBe(false);
  await query(`CREATE ROLE ${name} LOGIN PASSWORD 'p' IN ROLE pg_read_all_data`);
  const reader = await open(`${address}?user=${name}&password=p`);
  await expect(reader.read('child')).rejects.toThrow('row-level security');
  expect(await snapshot.isSame(table('whole'), reader.snapshot, reader.table('whole'))).toBe(true);
});
