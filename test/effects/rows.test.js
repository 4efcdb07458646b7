import { createServer } from 'node:http';
import { join } from 'node:path';
import { diff, record, test as replay } from 'equiv';
import { expect, test } from 'vitest';
import { database, queryAt } from '../support/databases.js';
import { project, ROOT } from '../support/project.js';
import { listen } from '../support/server.js';
import { schemaFor, shop } from './rows-shop.js';

const post = (path, body = {}) =>
  `### ${path.split('/')[0]}\n# @name ${path.split('/')[0]}\nPOST {{base}}/${path}\nContent-Type: application/json\n\n${JSON.stringify(body)}\n`;
const ORDER = post('orders', { total: 1999 });
const USER = post('users', { email: 'ada@example.com', password: 'open-sesame' });
const CASES = [
  ORDER,
  ...['pay', 'touch'].map((name) => post(`${name}/{{orders.response.body.$.id}}`)),
  ...['gifts', 'samples', 'trials', 'count', 'sell', 'forget', 'repeat', 'archive', 'purge'].map((name) => post(name)),
  USER,
  post('refuse'),
];
const effects = { settle: '1ms' };

const serve = async (listener) => `http://127.0.0.1:${await listen(createServer(listener))}`;

/** A shop that is running already, and so is asked once. */
async function running(engine, context, faults, sql = '') {
  const { address, query } = await database(engine, context, schemaFor(engine) + sql);
  return { url: await serve(shop(query, faults)), database: address, writes: true };
}

const started = (faults = []) => ({
  url: 'http://127.0.0.1:{port}',
  start: `node "${join(ROOT, 'test/effects/rows-shop.js')}" {port} ${faults.join(' ')}`,
  database: 'sqlite:shop-{port}.db',
  writes: true,
});

function projectOf(config, cases = CASES) {
  const text = typeof config === 'string' ? config : JSON.stringify({ effects, ...config });
  const made = project({ 'equiv.config.mjs': `export default ${text}`, 'cases.http': cases.join('\n') });
  return { ...made, options: { cwd: made.dir, inputs: ['cases.http'] } };
}

const run = (config, cases) => diff(projectOf(config, cases).options);
const said = ({ findings }) =>
  findings.flatMap(({ summary, endpoints }) => endpoints.map((it) => `${it}: ${summary}`)).sort();
const why = (result) => JSON.stringify(result.cases.flatMap(({ reason }) => reason ?? []));

const FAULTS = ['units', 'note', 'id', 'skip', 'double', 'row', 'clock', 'plain', 'sequence', 'refused'];
const FINDINGS = [
  'POST /archive: table:archive $.sku has another value on B',
  'POST /count: B does not update stock.updated_at',
  'POST /forget: B deletes another row from customers than A',
  'POST /gifts: table:orders $.id repeats an earlier id or token on A, and is new on B',
  'POST /orders: table:orders $.total is divided by 100 on B',
  'POST /pay/{id}: B does not update orders.note',
  'POST /purge: B deletes no row from archive',
  'POST /refuse: B inserts 1 row into refunds, and A none',
  'POST /repeat: B stores no row in events',
  'POST /samples: B stores no row in orders',
  'POST /sell: B updates another row in stock than A',
  'POST /trials: B inserts 2 rows into orders, and A 1',
  'POST /users: $.id has another value on B',
  'POST /users: table:users $.password_hash varies on A, and has another format on B',
];

test.for([
  ['sqlite', 'postgres'],
  ['postgres', 'sqlite'],
])('the same writes match on %s and %s, whatever their ids, clocks, salts and order', async ([a, b], context) => {
  const result = await run({ a: await running(a, context), b: await running(b, context, ['reversed']) });
  expect([said(result), why(result), result.counts.matched]).toEqual([[], '[]', CASES.length]);
});

test('each wrong change is a finding of its own, where A is asked once', async (context) => {
  const result = await run({ a: await running('sqlite', context), b: await running('postgres', context, FAULTS) });
  expect(said(result)).toEqual(FINDINGS);
});

test('a golden serves another engine, and holds no secret and no personal column', async (context) => {
  const data = { tables: { users: { columns: { email: { personal: true } } } } };
  const made = projectOf({ a: started(), data });
  await record(made.options);
  const stored = made.everything('golden');
  expect(stored).toContain('table:users');
  expect(stored).not.toMatch(/scrypt:|open-sesame/);
  expect(stored.match(/ada@example/g)).toHaveLength(1);

  const against = async (b) => {
    made.write('equiv.config.json', { b, data, effects });
    return replay({ cwd: made.dir, config: 'equiv.config.json' });
  };
  const right = await against(await running('postgres', context, ['reversed']));
  expect([said(right), why(right), right.verdict]).toEqual([[], '[]', 'pass']);
  const wrong = await against(started(FAULTS));
  expect(said(wrong)).toEqual(FINDINGS);
  expect(made.everything('.equiv/evidence') + JSON.stringify(wrong)).not.toMatch(/scrypt:|open-sesame/);
});

test('a key that was there before is not taken for one that the write made', async (context) => {
  const sides = { a: await running('sqlite', context), b: await running('sqlite', context, ['customer']) };
  expect(said(await run(sides, [ORDER]))).toEqual([expect.stringContaining('table:orders $.customer_id')]);
});

test("a column that A updates is compared where it is part of B's key", async (context) => {
  const keyed = `DROP TABLE stock; CREATE TABLE stock (sku text, count integer, updated_at timestamp, PRIMARY KEY (sku, count));
    INSERT INTO stock VALUES ('tea', 5, '2020-01-01 00:00:00')`;
  const { address, query } = await database('sqlite', context, schemaFor('sqlite') + keyed);
  const url = await serve(shop((sql) => query(sql.replace('count = 4,', ''))));
  const sides = { a: await running('sqlite', context), b: { url, database: address, writes: true } };
  expect(said(await run(sides, [post('sell')]))).toEqual([expect.stringContaining('table:stock $.count')]);
});

test('rules, renames and transforms for stored data hold for changed rows', async (context) => {
  const b = await database(
    'sqlite',
    context,
    `${schemaFor('sqlite')} ALTER TABLE orders RENAME total TO Units; ALTER TABLE orders RENAME TO sales`,
  );
  const query = (sql) => b.query(sql.replace(/\borders\b/g, 'sales').replace('total', 'Units'));
  const sides = {
    a: await running('sqlite', context),
    b: { url: await serve(shop(query, ['units', 'note', 'customer', 'skip'])), database: b.address, writes: true },
  };
  const config = `{ ...${JSON.stringify({ ...sides, effects })},
    data: { tables: { orders: { b: 'sales', columns: { total: { b: 'units', transform: (total) => Math.round(total / 100) } } } } },
    rules: [{ at: 'table:orders $.total', tolerance: 0.02 }, { at: 'table:* $.note', ignore: true, reason: 'unused' },
      { at: 'table:orders $.customer_id', compare: () => true }, { at: 'table:events', ignore: true, reason: 'unused' }] }`;
  const result = await run(config, [...CASES.slice(0, 2), post('repeat')]);
  expect([said(result), why(result), result.verdict]).toEqual([[], '[]', 'pass']);
});

test('only the chosen tables are watched', async (context) => {
  const sides = { a: await running('sqlite', context), b: await running('sqlite', context, ['skip']) };
  const watching = (tables) => run({ ...sides, effects: { ...effects, tables } }, [post('samples'), post('repeat')]);
  expect(said(await watching(['Events']))).toEqual(['POST /repeat: B stores no row in events']);
  expect((await watching([])).verdict).toBe('pass');
  expect(why(await watching(['evnets']))).toContain('it has no table evnets');
});

test('a write is unverified where its rows cannot be read, or could be those of the other side', async (context) => {
  const [a, b] = [await running('sqlite', context), await running('sqlite', context)];
  const reason = async (sides) => {
    const result = await run(sides, [post('samples')]);
    expect(result.verdict).toBe('unproven');
    return why(result);
  };
  expect(await reason({ a, b: { ...b, database: 'sqlite:cases.http' } })).toMatch(
    /B stored could not be read: .*not a database/,
  );
  expect(await reason({ a: { ...a, database: 'sqlite:x.db' }, b: { ...b, database: 'sqlite:y.db' } })).toContain(
    'x.db is missing',
  );
  expect(await reason({ a, b: { ...b, database: a.database } })).toContain('the same database');
});

test('rows that cannot be read do not hide a difference in the answer', async (context) => {
  const { database } = await running('sqlite', context);
  const side = async (text, database) => ({
    url: await serve((_, response) => response.end(text)),
    database,
    writes: true,
  });
  for (const [ofA, ofB] of [
    [database, 'sqlite:cases.http'],
    ['sqlite:cases.http', database],
  ]) {
    const result = await run({ a: await side('paid', ofA), b: await side('unpaid', ofB) }, [post('samples')]);
    expect(result.findings.map(({ at }) => at)).toEqual(['body']);
  }
});

test('a file that the first write makes was empty before', async (context) => {
  const address = `sqlite:${join(project().dir, 'new.db')}`;
  const b = { url: await serve(shop((sql) => queryAt.sqlite(address, sql))), database: address, writes: true };
  expect((await run({ a: await running('sqlite', context), b }, [post('archive')])).verdict).toBe('pass');
});

test('more rows than can be watched are refused before any write, unless a condition narrows them', async (context) => {
  const many =
    'CREATE TABLE log AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 250001) SELECT i FROM n';
  const sides = { a: await running('sqlite', context, [], many), b: await running('sqlite', context) };
  await expect(run(sides, [post('samples')])).rejects.toThrow(
    /250,000 rows.*effects\.tables.*data\.tables\.log\.where/s,
  );
  expect(await queryAt.sqlite(sides.a.database, 'SELECT * FROM orders')).toEqual([]);
  const data = { tables: { log: { where: { a: 'i < 10' } } } };
  expect((await run({ ...sides, data }, [post('samples')])).verdict).toBe('pass');
});

test('the rows that a function stores are compared too', async (context) => {
  const sideOf = async (total) => {
    const { address, file } = await database('sqlite', context, 'CREATE TABLE orders (total integer)');
    return { module: './orders.cjs', database: address, env: { FILE: file, FACTOR: `${total}` } };
  };
  const made = projectOf({ a: await sideOf(100), b: await sideOf(1) });
  const driver = JSON.stringify(join(ROOT, 'node_modules/better-sqlite3'));
  made.write(
    'orders.cjs',
    `const file = require(${driver})(process.env.FILE);
    exports.order = (total) => void file.prepare('INSERT INTO orders VALUES (?)').run(total * process.env.FACTOR);`,
  );
  made.write('calls.json', [{ name: 'order', function: 'order', args: [19] }]);
  const { findings } = await diff({ cwd: made.dir, inputs: ['calls.json'] });
  expect(findings.map(({ summary }) => summary)).toEqual(['table:orders $.total is divided by 100 on B']);
});

test('a column that a write adds is no change in the other rows', async (context) => {
  const sideOf = async (count) => {
    const { address, query } = await database('sqlite', context, schemaFor('sqlite'));
    const url = await serve(async (_, response) => {
      await query(`ALTER TABLE stock ADD shelf text; UPDATE stock SET count = ${count} WHERE sku = 'tea'`);
      response.end();
    });
    return { url, database: address, writes: true };
  };
  const { findings } = await run({ a: await sideOf(4), b: await sideOf(3) }, [post('sell')]);
  expect(findings.map(({ at, example }) => [at, example.a, example.b])).toEqual([['table:stock $.count', '4', '3']]);
});

test('show prints each changed row on a line, without the types of its columns', async (context) => {
  const [a, b] = [await running('sqlite', context, []), await running('sqlite', context, ['units'])];
  const folder = projectOf({ a, b }, [ORDER]);
  const [{ id }] = (await diff(folder.options)).findings;
  const { stdout } = await folder.run(['show', id]);
  expect(stdout).toMatch(/table:orders\n {2}inserted \{.*"total":1999/);
  expect(stdout).not.toContain('family');
});
