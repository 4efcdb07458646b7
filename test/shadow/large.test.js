import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { only, proxyIn, sides } from '../support/live.js';
import { json, reply } from '../support/server.js';

const [SECRET, EMAIL] = ['k3y-0f-the-cl1ent-77aa', 'ann@example.com'];
const hex = (text) => createHash('sha256').update(text).digest('hex').slice(0, 32);

class Cents {
  constructor(amount) {
    this.toJSON = () => Math.round(amount * 100);
  }
}

const config = {
  redact: ['$.email'],
  rules: [
    {
      at: '$.price',
      endpoint: 'GET /ruled',
      transform: (price, side) => new Cents(side === 'a' ? price : price / 100),
    },
    { at: '$.name', compare: (a, b) => a.toLowerCase() === b.toLowerCase() },
    { at: '$.broken', compare: () => JSON.parse('{') },
  ],
  plugins: [
    {
      name: 'pairs',
      formats: [
        { name: 'pairs', types: ['text/x-pairs'], parse: (body) => Object.fromEntries(new URLSearchParams(`${body}`)) },
      ],
    },
  ],
};

function service(side, pad) {
  const own = (a, b) => (side === 'a' ? a : b);
  const [order, session] = [hex(`order ${side}`), hex(`session ${side}`)];
  let calls = 0;
  const routes = {
    'GET /same': ({ origin }) => json({ pad, self: origin }),
    'GET /noisy': () => json({ pad, requestId: hex(`${side} ${calls++}`) }),
    'GET /ruled': () => json({ pad, price: own(1.5, 150), name: own('Tea', 'TEA') }),
    'GET /broken': () => json({ pad, broken: side }),
    'GET /leaky': ({ headers }) =>
      json({ pad, email: own(EMAIL, 'bob@example.com'), echo: own('', headers['x-api-key']) }),
    'GET /packed': () =>
      json(gzipSync(JSON.stringify({ pad, total: own(1, '1') })), { headers: [['content-encoding', 'gzip']] }),
    'GET /page': () =>
      reply('text/html', `<p>${pad}</p><h1>${own('Tea', 'Coffee')}</h1>`, {
        headers: [['set-cookie', `sid=${session}`]],
      }),
    'GET /me': ({ headers }) => json({ known: headers.cookie === `sid=${session}` }),
    'GET /pairs': () => reply('text/x-pairs', `pad=${pad}&colour=${own('red', 'green')}`),
    'POST /orders': () => json({ id: order, pad }, { status: 201 }),
    'GET /latest': () => json({ id: order }),
    [`GET /orders/${order}`]: () => json({ id: order, pad }),
  };
  return (request) => routes[`${request.method} ${request.path}`]?.(request) ?? json({}, { status: 404 });
}

async function outcomesWith(pad) {
  const { a, b, repo } = await sides(service('a', pad), service('b', pad));
  const proxy = await proxyIn(repo, { config: { ...config, a: { url: a.url }, b: { url: b.url, writes: true } } });
  const outcomes = {};
  for (const name of ['same', 'noisy', 'ruled', 'broken', 'leaky', 'packed', 'pairs'])
    outcomes[name] = await proxy.outcomeOf('GET', `/${name}`, { headers: { 'x-api-key': SECRET } });
  // Each of these is used before its exchange has an outcome.
  const { body } = await proxy.send('POST', '/orders', { body: {} });
  await Promise.all([proxy.get(`/orders/${body.id}`), proxy.get('/latest')]);
  const { headers } = await proxy.get('/page');
  await proxy.get('/me', { cookie: headers.get('set-cookie') });
  const { counts, reasons, findings } = await proxy.settled();
  await proxy.stop();
  const ids = findings.map(({ id, at }) => `${id} ${at}`);
  return { verdicts: { outcomes, counts, reasons, ids }, evidence: repo.everything('.equiv/evidence') };
}

test('large bodies are judged on another thread, just as small ones are in place', async () => {
  let threads = 0;
  const count = () => threads++;
  process.on('worker', count);
  onTestFinished(() => process.off('worker', count));

  const small = await outcomesWith('word-'.repeat(10));
  expect(threads).toBe(0);
  expect(small.verdicts.counts).toEqual(only({ matched: 7, diverged: 4, unverified: 1 }));

  const large = await outcomesWith('word-'.repeat(30_000));
  expect(threads).toBe(1);
  expect(large.verdicts).toEqual(small.verdicts);
  for (const shown of ['Coffee', 'green']) expect(large.evidence).toContain(shown);
  for (const secret of [SECRET, EMAIL]) expect(large.evidence.includes(secret), secret).toBe(false);
});

test('a difference in bodies near the limit is confirmed by asking A again, and not shed', async () => {
  const image = (byte) => {
    const body = Buffer.alloc(8_000_000, 0xfe).fill(byte, 0, 1);
    return () => reply('image/png', body);
  };
  const proxy = await proxyIn((await sides(image(1), image(2))).repo);
  expect(await proxy.outcomeOf('GET', '/image')).toBe('diverged');
});

test.each([
  ['100,000 tags', 'text/html', '<br>'.repeat(100_001)],
  ['2 MiB of HTML', 'text/html', 'word '.repeat(500_000)],
  ['1,000,000 values', 'application/json', `[${'0,'.repeat(1_000_000)}0]`],
  ['250,000 values', 'text/csv', '0,0\n'.repeat(125_001)],
])('a body of more than %s is served whole, and not read', async (limit, type, body) => {
  const ofB = { '/same': body, '/spaced': `${body} `, '/emptied': '' };
  const { a, repo } = await sides(
    () => reply(type, body),
    ({ path }) => (path in ofB ? reply(type, ofB[path]) : json({}, { status: 503 })),
  );
  const proxy = await proxyIn(repo);
  expect(JSON.stringify((await proxy.get('/same')).body).length).toBeGreaterThanOrEqual(body.length);
  expect(await proxy.counts()).toEqual(only({ matched: 1 }));
  expect(await proxy.outcomeOf('GET', '/spaced')).toBe('unverified');
  expect(await proxy.outcomeOf('GET', '/emptied')).toBe('unverified');
  expect(await proxy.outcomeOf('GET', '/failing')).toBe('diverged');
  expect(Object.keys((await proxy.settled()).reasons)).toEqual([expect.stringContaining(`more than ${limit}`)]);
  expect(a.seen).toHaveLength(4);
});

test("a later answer of A's that is past the limit is not read either", async () => {
  let calls = 0;
  const { repo } = await sides(
    () => reply('text/html', calls++ === 0 ? '<p>Tea' : '<br>'.repeat(100_001)),
    () => reply('text/html', '<p>Coffee'),
  );
  const proxy = await proxyIn(repo);
  expect(await proxy.outcomeOf('GET', '/page')).toBe('unverified');
  expect(Object.keys((await proxy.settled()).reasons)).toEqual([expect.stringContaining('100,000 tags')]);
});

test('a body that takes too much memory ends its thread, and the next is compared on a new one', async () => {
  const part = (title) =>
    `--X\r\ncontent-type: text/html\r\n\r\n<h1>${title}</h1>${'<p>1'.repeat(480_000)}\r\n--X--\r\n`;
  const side =
    (title) =>
    ({ path }) =>
      path === '/dense' ? reply('multipart/mixed; boundary=X', part(title)) : json({ title, pad: ' '.repeat(200_000) });
  const proxy = await proxyIn((await sides(side('Tea'), side('Coffee'))).repo);
  expect(await proxy.outcomeOf('GET', '/dense')).toBe('unverified');
  expect(Object.keys((await proxy.settled()).reasons)).toEqual([expect.stringContaining('192 MB of memory')]);
  expect(await proxy.outcomeOf('GET', '/plain')).toBe('diverged');
});
