// An A and a B with large bodies at `/KIND/ID`, and a small one elsewhere. It prints their ports.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { gzipSync } from 'node:zlib';
import { products } from '../bodies.js';

async function serve(total: number | string): Promise<number> {
  const items = products(52_000);
  const list = Buffer.from(JSON.stringify({ total, items }));
  const open = Buffer.from(`{"items":${JSON.stringify(items)},"requestId":`);
  const rows = items
    .slice(0, 12_000)
    .map(({ id, name, price }) => `<tr><td><a href="/p/${id}">${name}</a><td class="price">${price}`);
  const page = Buffer.from(`<!doctype html><title>${typeof total}</title><table>${rows.join('\n')}</table>`);
  const packed = gzipSync(list, { level: 1 });
  const json = { 'content-type': 'application/json' };
  const kinds: Record<string, () => [headers: object, ...pieces: Buffer[]]> = {
    differing: () => [json, list],
    noisy: () => [json, open, Buffer.from(`"${randomUUID()}"}`)],
    gzip: () => [{ ...json, 'content-encoding': 'gzip' }, packed],
    html: () => [{ 'content-type': 'text/html', 'set-cookie': `sid=${randomUUID()}` }, page],
  };
  const server = createServer(({ url = '' }, response) => {
    const [headers, ...pieces] = kinds[url.split('/')[1] ?? '']?.() ?? [json, Buffer.from('{}')];
    response.writeHead(200, { ...headers, 'content-length': pieces.reduce((sum, { length }) => sum + length, 0) });
    for (const piece of pieces) response.write(piece);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

console.log(await serve(1), await serve('1'));
