// B: the shop rewritten. With DRAFT=1 it has four faults, none of which shows in an answer. Usage: new.js PORT DATABASE
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import Database from 'better-sqlite3';

const { DRAFT, PAYMENTS_URL } = process.env;
const [port, path] = process.argv.slice(2);
const db = new Database(path).exec(readFileSync('schema.sql', 'utf8'));
const run = (sql, ...values) => db.prepare(sql).run(values).lastInsertRowid;

const charge = (customer, amount) =>
  fetch(`${PAYMENTS_URL}/charges`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'idempotency-key': randomUUID() },
    body: JSON.stringify({ customer, amount }),
  });

const routes = {
  async '/orders'({ customer, cents }) {
    // The draft sends 19.99 to a service that counts in cents.
    const { id } = await (await charge(customer, DRAFT ? cents / 100 : cents)).json();
    return { id: run("INSERT INTO orders VALUES (NULL, ?, ?, ?, 'paid')", customer, cents, id), status: 'paid' };
  },
  '/shipments'({ order }) {
    // The draft stores a status that the warehouse does not know.
    run('UPDATE orders SET status = ? WHERE id = ?', DRAFT ? 'sent' : 'shipped', order);
    return { status: 'shipped' };
  },
  async '/members'({ customer }) {
    // The draft forgets the fee.
    if (!DRAFT) await charge(customer, 500);
    return { id: run('INSERT INTO members VALUES (NULL, ?)', customer) };
  },
  async '/tips'({ customer, cents }) {
    // The draft takes 201 for a failure, and tries again.
    const { status } = await charge(customer, cents);
    if (DRAFT && status !== 200) await charge(customer, cents);
    return { thanks: true };
  },
};

createServer(async (request, response) => {
  if (request.method !== 'POST' || !Object.hasOwn(routes, request.url)) return response.writeHead(404).end();
  const body = await routes[request.url](await json(request));
  response.writeHead(201, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}).listen(port, '127.0.0.1');
