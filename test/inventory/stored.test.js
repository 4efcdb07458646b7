import { checkPlan, data, inventory, plan } from 'equiv';
import { expect, test } from 'vitest';
import { DATABASE_PASSWORD, database, ENGINES } from '../support/databases.js';
import { project } from '../support/project.js';

const pick = (index, ...values) => values[index % values.length];
const USERS = Array.from({ length: 30 }, (_, id) =>
  [
    id,
    pick(id, "'new'", "'paid'", 'NULL'),
    pick(id, "'EUR'", "'USD'"),
    pick(id, "'ann'", "'bob'"),
    pick(id, "'female'", "'male'"),
    pick(id, "'hunter'", "'letmein'"),
    pick(id, "'gold'", "'silver'"),
    pick(id, "'north'", "'south'"),
    `'😀 ${id}'`,
  ].join(),
);
const SHOP = `
  CREATE TABLE users (id int PRIMARY KEY, status varchar(10), currency varchar(3) NOT NULL, first_name text, gender text,
    password text, tier text, ward text, note varchar(20) UNIQUE, CHECK (status IN ('new', 'paid', 'void')));
  INSERT INTO users VALUES (${USERS.join('), (')});
  CREATE TABLE orders (id int PRIMARY KEY, user_id int, total decimal(8,2), FOREIGN KEY (user_id) REFERENCES users (id));
  CREATE TABLE logs (line text)`;

const configOf = (a, more = '') => ({
  'equiv.config.mjs': `export default { a: { database: ${JSON.stringify(a)} }, ${more} }`,
});
const SETTINGS = `
  redact: ['$..ward'],
  rules: [{ at: 'table:logs', ignore: true, reason: 'not moved' }, { at: 'table:orders $.total', tolerance: 0.01 },
    { at: 'table:orders $.user_id', ignore: true, reason: 'renumbered' }],
  data: { tables: {
    users: { b: 'people', columns: { note: 'remark', tier: { personal: true }, currency: { transform: (it) => it } } },
    orders: { where: 'id > 0' },
  } }`;

test.for(ENGINES)('the contract of the data in %s needs no goldens', async (engine, context) => {
  const folder = project(configOf((await database(engine, context, SHOP)).address, SETTINGS));
  const take = () => inventory({ cwd: folder.dir, out: 'inventory.md' });
  const { stored, gaps } = await take();
  const named = (items) => Object.fromEntries(items.map((it) => [it.name, it]));
  const { users, orders, logs } = named(stored.tables);
  expect(gaps).toEqual([]);
  expect(users).toMatchObject({
    rows: 30,
    fate: ['renamed', 'transformed'],
    b: 'people',
    key: ['id'],
    uniques: [['note']],
  });
  expect(named(users.columns)).toMatchObject({
    status: {
      declared: { nullable: true, values: ['new', 'paid', 'void'] },
      observed: { nulls: 10, values: ['new', 'paid'] },
      fate: ['preserved'],
    },
    currency: { declared: { nullable: false }, observed: { values: ['EUR', 'USD'] }, fate: ['transformed'] },
    note: { declared: { maxLength: 20 }, observed: { nulls: 0, maxLength: 4 }, fate: ['renamed'], b: 'remark' },
  });
  expect(orders.fate).toContain('filtered');
  expect(orders.columns.map(({ fate }) => fate[0])).toEqual(['preserved', 'ignored', 'transformed']);
  expect(logs).toMatchObject({ fate: ['ignored'], rows: undefined });

  const text = folder.read('inventory.md');
  expect(text).toContain('Foreign key: `user_id` to `users` (`id`)');
  expect(text).toContain('transformed: within 0.01');
  expect(text + JSON.stringify(stored)).not.toMatch(/\bann\b|female|hunter|silver|north/);
  await take();
  expect(folder.read('inventory.md')).toBe(text);
});

test('names stay text, and a table that cannot be read is a gap', async (context) => {
  const sql =
    'CREATE TABLE "<b>|x" ("[a](b)" text); CREATE TABLE t (a); CREATE VIEW v AS SELECT a FROM t; DROP TABLE t';
  const folder = project(configOf((await database('sqlite', context, sql)).address));
  const { gaps } = await inventory({ cwd: folder.dir, out: 'inventory.md' });
  expect(gaps).toMatchObject([{ kind: 'unread-data', endpoint: 'TABLE v' }]);
  expect(folder.read('inventory.md')).toContain('| `[a](b)` |');
  expect(folder.read('inventory.md')).not.toContain('<b>');
});

test('a view that fails while it is read leaves the other tables known', async (context) => {
  const sql = 'CREATE TABLE z AS SELECT 0 AS n; CREATE VIEW a AS SELECT 1 / n AS m FROM z';
  const { gaps, stored } = await inventory({
    cwd: project(configOf((await database('postgres', context, sql)).address)).dir,
  });
  expect(gaps).toMatchObject([{ endpoint: 'TABLE a', detail: expect.stringContaining('division by zero') }]);
  expect(stored.tables.map(({ rows }) => rows)).toEqual([undefined, 1]);
});

test('a database that cannot be reached is a gap, with no password', async (context) => {
  const { address } = await database('postgres', context);
  const folder = project(configOf(`${address}_gone`));
  const { code, stdout } = await folder.run(['inventory', '--out', 'inventory.md']);
  expect(code).toBe(0);
  expect(stdout).toContain("Stored data not read: A's database");
  expect(folder.read('inventory.md')).toContain('does not exist');
  expect(stdout + folder.read('inventory.md')).not.toContain(DATABASE_PASSWORD);
});

test('the plan has an order for the data, which is done once the data is the same', async () => {
  const settings = "b: { database: 'exports:b' }, data: { tables: { users: 'people' } }";
  const folder = project({ ...configOf('exports:a', settings), 'a/users.csv': 'id\n1\n', 'b/people.csv': 'id\n1\n' });
  const cwd = folder.dir;
  expect((await plan({ cwd })).orders).toMatchObject([
    { name: 'data', gate: 'equiv data', done: false },
    { name: 'cutover', needs: ['data'] },
  ]);
  expect(folder.read('migration_plan.md')).toContain('`users` on A is `people` on B');
  expect((await checkPlan({ cwd })).problems.filter(({ kind }) => kind !== 'question')).toEqual([]);
  await data({ cwd });
  expect((await plan({ cwd })).done).toContain('data');
});
