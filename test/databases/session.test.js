import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { databaseAt } from '../../packages/targets/dist/index.js';
import { database, ENGINES } from '../support/databases.js';

const SHOP = `CREATE TABLE teas (id int PRIMARY KEY, name varchar(5) NOT NULL UNIQUE, stock smallint CHECK (stock >= 0));
  CREATE TABLE orders (tea int, FOREIGN KEY (tea) REFERENCES teas (id)); INSERT INTO teas VALUES (1, 'green', 3);`;
const REFUSED = 'a write in a read-only transaction';

async function open(address) {
  const session = await databaseAt(address, '/').session();
  onTestFinished(() => session.close());
  const run = (writes) => (sql, more) => session.run(sql, { writes, timeout: 30_000, ...more });
  return { read: run(false), write: run(true) };
}

test.for(ENGINES)('the errors of %s fall into the common classes', async (engine, context) => {
  const { address, file } = await database(engine, context, SHOP);
  const { read, write } = await open(file ? `${address}?foreign_keys=on` : address);
  const writes = {
    "INSERT INTO teas VALUES (1, 'red', 1)": 'a broken unique key',
    "INSERT INTO teas VALUES (2, 'green', 1)": 'a broken unique key',
    'INSERT INTO orders VALUES (9)': 'a broken foreign key',
    'UPDATE teas SET stock = -1': 'a broken check',
    'INSERT INTO teas (id) VALUES (2)': 'a null in a NOT NULL column',
    'CREATE TABLE teas (n int)': 'a name that is taken',
    'DELETE FROM teas; DELETE FROM teas': 'a syntax error',
    ...(!file && {
      "UPDATE teas SET stock = 'many'": 'a wrong type',
      'UPDATE teas SET stock = 99999': 'a number out of range',
      "UPDATE teas SET name = 'gunpowder'": 'a value that is too long',
      'UPDATE teas SET stock = 1 / 0': 'a division by zero',
    }),
  };
  const reads = {
    'SELEC 1': 'a syntax error',
    'SELECT 1; SELECT 2': 'a syntax error',
    'SELECT * FROM cups': 'an unknown table',
    'SELECT price FROM teas': 'an unknown column',
    'SELECT brew(1)': 'an unknown function',
    'SELECT id FROM teas a, teas b': 'an ambiguous column',
  };
  for (const [sql, error] of Object.entries(writes)) expect(await write(sql), sql).toMatchObject({ error });
  for (const [sql, error] of Object.entries(reads)) expect(await read(sql), sql).toMatchObject({ error });
  const unknown = [await read('SELECT 1 COLLATE none_such'), await read('SELECT sum(id) OVER w FROM teas')];
  expect(unknown[0].error).not.toBe(unknown[1].error);
  expect(unknown[1].error).toMatch(`${engine} error `);
});

test.for(ENGINES)(
  '%s counts matched rows, binds parameters and tells the types of columns',
  async (engine, context) => {
    const { address, file } = await database(engine, context, SHOP);
    const { read, write } = await open(address);
    expect(await write('/* same */ UPDATE teas SET stock = 3')).toEqual({ columns: [], rows: [], count: 1 });
    expect(await write("INSERT INTO teas VALUES (2, 'red', 1) RETURNING id")).toMatchObject({ rows: [[2]], count: 1 });
    expect(await write('CREATE TABLE cups (n int)')).toEqual({ columns: [], rows: [] });
    expect((await write('INSERT INTO orders VALUES (9)')).count).toBe(file ? 1 : undefined);
    expect(
      await read(`SELECT id, name FROM teas WHERE id = ${engine === 'postgres' ? '$1' : '?'}`, { params: [1] }),
    ).toMatchObject({
      columns: [
        { name: 'id', type: { family: 'integer' } },
        { name: 'name', type: { family: 'text' } },
      ],
      rows: [[1, 'green']],
    });
  },
);

const SNEAKY = {
  sqlite: {
    setUp: '',
    reads: ['PRAGMA user_version = 7', 'PRAGMA query_only(0)', 'WITH x AS (SELECT 1) DELETE FROM teas RETURNING id'],
  },
  postgres: {
    setUp: "CREATE SEQUENCE s; CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM teas RETURNING 1'",
    reads: [
      'SELECT wipe()',
      "SELECT nextval('s')",
      'WITH x AS (DELETE FROM teas RETURNING 1) SELECT * FROM x',
      'SELECT * INTO cups FROM teas',
      'SET TRANSACTION READ WRITE',
    ],
  },
  mysql: {
    setUp: 'CREATE SEQUENCE s; CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM teas; RETURN 1; END',
    reads: ['SELECT wipe()', 'SELECT nextval(s)', 'SET STATEMENT tx_read_only = 0 FOR DELETE FROM teas'],
  },
};

test.for(ENGINES)("a read writes nothing to %s, and leaves the user's transaction open", async (engine, context) => {
  const { setUp, reads } = SNEAKY[engine];
  const { address, query, name } = await database(engine, context, SHOP + setUp);
  const { read, write } = await open(address);
  const out = `${tmpdir()}/equiv-${name}`;
  const all = [...reads, 'DELETE FROM teas', 'DROP TABLE orders', 'COMMIT'];
  if (name) all.push(engine === 'mysql' ? `SELECT 1 /*! INTO OUTFILE '${out}' */` : `COPY teas TO '${out}'`);
  for (const sql of all) expect(await read(sql), sql).toMatchObject({ error: REFUSED });

  await write('BEGIN');
  await write("INSERT INTO teas VALUES (2, 'red', 1)");
  for (const sql of all) expect(await read(sql), sql).toMatchObject({ error: REFUSED });
  await read('SELECT price FROM teas');
  expect((await read('SELECT count(*) FROM teas')).rows).toEqual([[2]]);
  expect(await write("INSERT INTO teas VALUES (3, 'white', 1)")).toMatchObject({ count: 1 });
  expect(await query('SELECT id FROM teas')).toEqual([{ id: 1 }]);
  await write('COMMIT');
  expect([await query('SELECT id FROM teas'), existsSync(out)]).toEqual([
    expect.objectContaining({ length: 3 }),
    false,
  ]);
});

test.for(ENGINES)('%s is stopped when a statement takes too long or gives too much', async (engine, context) => {
  const digits = `CREATE TABLE d (n int); INSERT INTO d VALUES ${Array.from({ length: 100 }, (_, n) => `(${n})`)}`;
  const { address, query, name } = await database(engine, context, digits);
  const endless = 'FROM d a, d b, d c, d e, d f, d g';
  await expect((await open(address)).read(`SELECT sum(a.n + g.n) ${endless}`, { timeout: 50 })).rejects.toThrow(
    'no answer within 50ms',
  );
  const large = name ? "repeat('x', 1000000)" : 'zeroblob(1000000)';
  await expect((await open(address)).read(`SELECT ${large} ${endless}`)).rejects.toThrow('larger than 64 MiB');
  const running = {
    sqlite: 'DELETE FROM d',
    postgres: `SELECT 1 FROM pg_stat_activity WHERE datname = '${name}' AND state = 'active' AND query ~ 'd [g]'`,
    mysql: `SELECT 1 FROM information_schema.processlist WHERE db = '${name}' AND info RLIKE 'd [g]'`,
  };
  await vi.waitFor(async () => expect(await query(running[engine])).toEqual([]), 30_000);
});

test.for(['postgres', 'mysql'])('a lost connection to %s is no class of error', async (engine, context) => {
  const { write } = await open((await database(engine, context)).address);
  await expect(
    write(engine === 'mysql' ? 'KILL connection_id()' : 'SELECT pg_terminate_backend(pg_backend_pid())'),
  ).rejects.toThrow();
  await expect(write('SELECT 1')).rejects.toThrow();
});

test('MySQL is never sent a local file', async (context) => {
  const { address, query } = await database('mysql', context, 'CREATE TABLE t (line text)');
  const { write } = await open(address);
  expect(await write(`LOAD DATA LOCAL INFILE '${import.meta.filename}' INTO TABLE t`)).toHaveProperty('error');
  expect(await query('SELECT * FROM t')).toEqual([]);
});

test("the user's settings move neither PostgreSQL's schema nor its cells", async (context) => {
  const { address } = await database('postgres', context, 'CREATE SCHEMA b; CREATE TABLE b.t (v bytea)');
  const { read, write } = await open(`${address}?schema=b`);
  for (const sql of ['RESET ALL', "INSERT INTO t VALUES ('ab')", 'SET bytea_output = escape', 'CREATE DOMAIN d AS int'])
    expect(await write(sql), sql).not.toHaveProperty('error');
  expect((await read('SELECT v, ARRAY[1::d] FROM t')).rows).toEqual([[Buffer.from('ab'), '[1]']]);
});
