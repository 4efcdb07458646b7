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
