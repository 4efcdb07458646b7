// A or B. usage: service.js SIDE [PORT]. It prints its port, and answers /NAME/SEED?count=N&as=FORMAT&calls=N.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { altered, type Order, orders } from './seeded.js';

const [side, port = '0'] = process.argv.slice(2);
const row = ({ id, customer, total }: Order): string =>
  `<tr class="order"><td><a href="/orders/${id}">${customer}</a></td><td>${total}</td></tr>\n`;
const element = ({ id, customer, total, placed }: Order): string =>
  `<order id="${id}"><customer>${customer}</customer><total>${total}</total><placed>${placed}</placed></order>\n`;
const FORMATS = {
  'application/json': (all: Order[]) => JSON.stringify({ orders: all, requestId: randomUUID() }),
  'text/html': (all: Order[]) => `<!doctype html><title>Orders</title><table>${all.map(row).join('')}</table>`,
  'application/xml': (all: Order[]) => `<orders>${all.map(element).join('')}</orders>`,
};

const server = createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url ?? '/', 'http://localhost');
  const number = (name: string): number => Number(searchParams.get(name));
  const seed = Number(/\d+/.exec(pathname)?.[0] ?? 1) % 1e6;
  for (const order of orders(process.env.STOCK ? number('calls') : 0, seed))
    await (await fetch(`${process.env.STOCK}/stock`, { method: 'POST', body: JSON.stringify(order) })).text();
  const all = orders(number('count') || 3, seed);
  const [type, write] = Object.entries(FORMATS).find(([it]) => it.endsWith(`/${searchParams.get('as')}`)) ?? [
    'application/json',
    FORMATS['application/json'],
  ];
  response.writeHead(200, { 'content-type': type }).end(write(side === 'b' ? altered(all) : all));
});
server.listen(Number(port), '127.0.0.1', () => console.log((server.address() as AddressInfo).port));
