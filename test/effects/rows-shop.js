// A shop that keeps its orders in SQLite or PostgreSQL, and has the faults that it is told to have.
import { randomBytes, randomUUID, scryptSync } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const CUSTOMERS = ['3f2b8c1e-5d4a-4b6f-9a7c-0e1d2c3b4a59', '8a1c7e3d-2b9f-4c5e-8d6a-1f0e9b8c7d62'];
const TABLES = ['lines', 'orders', 'customers', 'stock', 'users', 'events', 'refunds', 'archive'];

export function schemaFor(engine) {
  const [serial, uuid, flag, tree] =
    engine === 'sqlite' ? ['INTEGER', 'TEXT', 'INTEGER', 'TEXT'] : ['serial', 'uuid', 'boolean', 'jsonb'];
  return `${TABLES.map((name) => `DROP TABLE IF EXISTS ${name};`).join('')}
    CREATE TABLE customers (id ${uuid} PRIMARY KEY);
    CREATE TABLE orders (id ${uuid} PRIMARY KEY, customer_id ${uuid}, total numeric(10, 2), paid ${flag}, note text,
      created_at timestamp(0) DEFAULT CURRENT_TIMESTAMP, updated_at timestamp DEFAULT CURRENT_TIMESTAMP);
    CREATE TABLE lines (id ${uuid} PRIMARY KEY, order_id ${uuid} REFERENCES orders, sku text);
    CREATE TABLE stock (sku text PRIMARY KEY, count integer, updated_at timestamp);
    CREATE TABLE users (id ${serial} PRIMARY KEY, email text, password_hash text, api_token text);
    CREATE TABLE events (kind text, payload ${tree});
    CREATE TABLE refunds (id ${serial} PRIMARY KEY, user_id integer, reason text);
    INSERT INTO customers VALUES ('${CUSTOMERS[0]}'), ('${CUSTOMERS[1]}');
    INSERT INTO stock VALUES ('tea', 5, '2020-01-01 00:00:00'), ('pot', 5, '2020-01-01 00:00:00');
    INSERT INTO events VALUES ('seed', '{}'), ('seed', '{}');`;
}

export function shop(query, faults = []) {
  const has = (fault) => faults.includes(fault);
  const inAnyOrder = (items) => (has('reversed') ? items.toReversed() : items);
  const order = (id, total) =>
    `INSERT INTO orders (id, customer_id, total, paid) VALUES ('${id}', '${CUSTOMERS[+has('customer')]}', ${total}, false);`;
  const routes = {
    async orders({ total }) {
      const id = randomUUID();
      const lines = inAnyOrder(['tea', 'pot']).map((sku) => `('${randomUUID()}', '${id}', '${sku}')`);
      const payload = JSON.stringify({ order: id, trace: randomUUID() }, null, has('reversed') ? 1 : 0);
      await query(`${order(id, has('units') ? total / 100 : total)} INSERT INTO lines VALUES ${lines};
        INSERT INTO events VALUES ('ordered', '${payload}')`);
      return { id };
    },
    pay: (_, id) =>
      query(
        `UPDATE orders SET paid = true, ${has('note') ? '' : "note = 'paid',"} updated_at = CURRENT_TIMESTAMP WHERE id = '${id}'`,
      ),
    touch: (_, id) => query(`UPDATE orders SET updated_at = CURRENT_TIMESTAMP WHERE id = '${id}'`),
    async gifts() {
      const id = randomUUID();
      await query(order(has('id') ? randomUUID() : id, 0));
      return { id };
    },
    samples: () => query(has('skip') ? 'SELECT 1' : order(randomUUID(), 0)),
    trials: () => query(order(randomUUID(), 0) + (has('double') ? order(randomUUID(), 0) : '')),
    sell: () =>
      query(`UPDATE stock SET count = 4, updated_at = CURRENT_TIMESTAMP WHERE sku = '${has('row') ? 'pot' : 'tea'}'`),
    count: () =>
      query(`UPDATE stock SET count = 3 ${has('clock') ? '' : ', updated_at = CURRENT_TIMESTAMP'} WHERE sku = 'pot'`),
    forget: () => query(`DELETE FROM customers WHERE id = '${CUSTOMERS[+has('row')]}'`),
    repeat: () => query(has('skip') ? 'SELECT 1' : "INSERT INTO events VALUES ('seed', '{}')"),
    archive: () =>
      query(`CREATE TABLE archive (sku text); INSERT INTO archive VALUES ('${has('row') ? 'pot' : 'tea'}')`),
    purge: () => query(has('skip') ? 'SELECT 1' : 'DROP TABLE archive'),
    async users({ email, password }) {
      const [salt, token] = [randomBytes(16).toString('hex'), randomUUID()];
      const hash = has('plain')
        ? password
        : `scrypt:${salt}:${scryptSync(password, salt, 24, { N: 2 }).toString('base64')}`;
      const id = has('sequence') ? 7 : 1;
      await query(`INSERT INTO users VALUES (${id}, '${email}', '${hash}', '${token}');
        INSERT INTO refunds (user_id, reason) VALUES ${inAnyOrder(['late', 'torn']).map((it) => `(${id}, '${it}')`)}`);
      return { id, token };
    },
    async refuse() {
      if (has('refused')) await query("INSERT INTO refunds (reason) VALUES ('none')");
      return { error: 'no' };
    },
  };
  return async (request, response) => {
    const [, route, id] = request.url.split('/');
    const result = await routes[route](await json(request).catch(() => ({})), id);
    const body = Array.isArray(result) ? {} : (result ?? {});
    response.writeHead(body.error ? 422 : 201, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  };
}

if (process.argv[1]?.endsWith('rows-shop.js')) {
  const [port, ...faults] = process.argv.slice(2);
  const file = new (await import('better-sqlite3')).default(`shop-${port}.db`);
  file.exec(`PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; ${schemaFor('sqlite')}`);
  createServer(shop(async (sql) => void file.exec(sql), faults)).listen(port, '127.0.0.1');
}
