import { orders, paths, wordFor } from './seeded.js';

const ORIGIN = 'http://shop.example';
const lines = (count: number, write: (path: string, index: number) => string): string =>
  `${paths(count).map(write).join('\n')}\n`;

export const httpFile = (count: number): string => lines(count, (path) => `###\nGET {{base}}${path}\n`);

export const sqlFile = (count: number): string =>
  lines(count, (_, index) => `SELECT * FROM orders WHERE id BETWEEN ${index} AND ${index + 9} ORDER BY id;`);

export const callFile = (count: number): string => JSON.stringify(orders(count).map((order) => ({ args: [order] })));

function operation(index: number) {
  const properties = { name: { type: 'string' }, total: { type: 'number', minimum: index } };
  const content = { 'application/json': { schema: { type: 'object', required: ['name'], properties } } };
  return {
    parameters: [{ name: 'id', in: 'path', required: true, schema: { type: 'integer' } }],
    get: { responses: { 200: { description: 'it', content } } },
    put: { requestBody: { content }, responses: { 204: { description: 'done' } } },
  };
}

function harEntry(path: string, index: number) {
  const headers = [{ name: 'Accept', value: 'application/json' }];
  return {
    startedDateTime: new Date(1_700_000_000_000 + index * 100).toISOString(),
    request: { method: 'GET', url: ORIGIN + path, headers },
    response: {
      status: 200,
      headers: [{ name: 'Content-Type', value: 'application/json' }],
      content: { mimeType: 'application/json', text: JSON.stringify(orders(3, index + 2)) },
    },
  };
}

function goReplayPair(path: string, index: number): string {
  const body = JSON.stringify(orders(3, index + 2));
  const head = `${index.toString(16).padStart(24, '0')} ${1_700_000_000_000 + index}000000 0`;
  return [
    `1 ${head}\nGET ${path} HTTP/1.1\r\nHost: shop.example\r\n\r\n`,
    `2 ${head}\nHTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: ${body.length}\r\n\r\n${body}`,
  ]
    .map((record) => `${record}\n🐵🙈🙉`)
    .join('\n');
}

/** For each reader: a file's name, how many requests it usually holds, and its text. */
export const INPUTS: Record<string, [file: string, usual: number, write: (count: number) => string]> = {
  http: ['cases.http', 1000, httpFile],
  curl: ['cases.sh', 1000, (count) => lines(count, (path) => `curl '${ORIGIN}${path}' -H 'Accept: application/json'`)],
  postman: [
    'collection.json',
    1000,
    (count) =>
      JSON.stringify({
        info: { name: 'shop', schema: 'https://schema.getpostman.com/json/collection/v2.1.0/collection.json' },
        item: paths(count).map((path) => ({ name: path, request: { method: 'GET', url: ORIGIN + path } })),
      }),
  ],
  openapi: [
    'openapi.json',
    200,
    (count) =>
      JSON.stringify({
        openapi: '3.0.3',
        info: { title: 'shop', version: '1' },
        paths: Object.fromEntries(paths(count / 2).map((_, index) => [`/${wordFor(index)}/{id}`, operation(index)])),
      }),
  ],
  har: ['visit.har', 500, (count) => JSON.stringify({ log: { version: '1.2', entries: paths(count).map(harEntry) } })],
  log: [
    'access.log',
    50_000,
    (count) =>
      lines(count, (path) => `10.0.0.7 - - [05/Mar/2024:14:07:09 +0000] "GET ${path} HTTP/1.1" 200 512 "-" "curl/8.5"`),
  ],
  goreplay: ['requests.gor', 2000, (count) => lines(count, goReplayPair)],
  calls: ['cases.json', 1000, callFile],
  sql: ['queries.sql', 1000, sqlFile],
};
