// A service whose every case answers alike, and makes the calls that CASES lists for its side.
import { createHmac, randomUUID } from 'node:crypto';
import http from 'node:http';
import { gzipSync } from 'node:zlib';

const [port, side] = process.argv.slice(2);
const isB = side === 'b';

async function call(path, body, headers = {}, method = body === undefined ? 'GET' : 'POST') {
  const isJson = body?.constructor === Object;
  const response = await fetch(process.env.PAYMENTS_URL + path, {
    method,
    headers: { ...(isJson && { 'content-type': 'application/json' }), ...headers },
    body: isJson ? JSON.stringify(body) : body,
  });
  if (!response.ok) throw new Error('refused');
  return response.json();
}
const charge = (amount, key = randomUUID()) => call('/charges', { amount }, { 'idempotency-key': key });
const ordered = (items) => (isB ? items.toReversed() : items);
const inTurn = async (items, each) => {
  for (const item of items) await each(item);
};
const nothing = () => undefined;

const CASES = {
  'same-order': () => inTurn(ordered([100, 200, 300]), charge),
  'same-spelling': async () => {
    const fields = ordered(Object.entries({ a: '1', b: 'x y' }));
    const form = new FormData();
    for (const [name, value] of fields) form.append(name, value);
    const client = isB ? { 'user-agent': 'other/1', accept: 'application/json, */*', 'x-b3-traceid': 'ab' } : {};
    await call(`/forms?${new URLSearchParams(fields)}`, new URLSearchParams(fields), client);
    await call('/uploads', form);
    await call('/xml', isB ? "<a k='1'>\n <b>&#49;</b>\n</a>" : '<a k="1"><b>1</b></a>', {
      'content-type': 'text/xml',
    });
    const [json, type] = [JSON.stringify(Object.fromEntries(fields)), { 'content-type': 'application/json' }];
    await call('/packed', isB ? gzipSync(json) : json, isB ? { ...type, 'content-encoding': 'gzip' } : type);
  },
  'same-ids': async () => {
    const [order, at] = [randomUUID(), new Date().toISOString()];
    const signature = createHmac('sha256', 'k').update(order).digest('hex');
    const paid = await call('/charges', { amount: 5, order, at }, { 'x-signature': signature });
    await call(`/charges/${paid.id}/capture`, {});
    return { order, own: paid.order === order, charge: paid.id, created: paid.created };
  },
  'same-secrets': async () => {
    const basic = `Basic ${btoa('shop:hunter2-basic')}`;
    const form = new URLSearchParams({
      client_secret: 'hunter2-form',
      'card[number]': '4242424242424242',
      'card[cvc]': '9731',
    });
    const { access_token } = await call('/token?key=hunter2Query0aB1cD2eF3', form, { authorization: basic });
    await call('/notes', { csv: 'a,4242424242424242,b' });
    const headers = {
      authorization: `Bearer ${access_token}`,
      cookie: 'sid=hunter2-cookie',
      'content-type': 'text/xml',
    };
    await call('/xml', '<a><password type="x">hunter2-xml</password><email>ada@hunter2.example</email></a>', headers);
  },
  'same-by-rule': async () => {
    await call('/fees', { fee: isB ? 1.001 : 1, ...(isB && { more: 1 }) });
    if (!isB) await call('/metrics', {});
  },
  skipped: () => (isB ? undefined : charge(1999).then(nothing)),
  doubled: () => inTurn(isB ? [1999, 1999] : [1999], charge),
  retried: () => inTurn(Array(isB ? 2 : 1).fill(randomUUID()), (key) => charge(1999, key)),
  extra: () => inTurn(isB ? [5, 1999] : [1999], charge),
  units: () => charge(isB ? 19.99 : 1999).then(() => ({ amount: isB ? 19.99 : 1999 })),
  'units-again': () => call('/charges', new URLSearchParams({ amount: isB ? 5 : 500 })).then(nothing),
  'new-key': () => inTurn(Array(2).fill(isB ? undefined : randomUUID()), (key) => charge(7, key)),
  unrecorded: () => (isB ? call('/refunds', {}).then(nothing) : undefined),
  'other-account': () => call('/charges', {}, { authorization: `Bearer ${side}1B2c3D4e5F6g7H8i9J0` }).then(nothing),
  'long-number': () => call('/big', `{"n":9007199254740993${isB ? 1 : 0}}`).then(nothing),
};

http
  .createServer(async (request, response) => {
    const work = CASES[request.url.slice(1)] ?? nothing;
    try {
      const body = JSON.stringify((await work()) ?? {});
      response.writeHead(200, { 'content-type': 'application/json' }).end(body);
    } catch {
      response.writeHead(502).end();
    }
  })
  .listen(Number(port), '127.0.0.1');
