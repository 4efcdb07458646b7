import { random, randomBytes, randomInt, randomUUID } from '../support/random.js';
import { json, reply, serve, text } from '../support/server.js';

const iso = (offset = 0) => new Date(Date.now() + offset).toISOString();
const seconds = (offset = 0) => iso(offset).replace(/\.\d+/, '');
const token = (bytes, encoding) => randomBytes(bytes).toString(encoding);
const html = (body) => reply('text/html', body);
const header = (name, value) => json({ ok: true }, { headers: [[name, value]] });
const turn = (items, by) => items.map((_, index) => items[(index + by) % items.length]);
const pick = (values, call) => values[call % values.length];
const WORDS = 'amber birch cedar delta ember fjord grove heath isle jade kelp loam marsh north oasis peak'.split(' ');
const prose = (call) =>
  turn(WORDS, call * 3)
    .slice(0, 3 + (call % 7))
    .concat(token(3, 'hex'))
    .join(' ');
const rows = (change = {}) => [1, 2, 3, 4].map((id) => ({ id, name: `item ${id}`, ...(id === 3 && change) }));
const STORED = '0b9f6c1e-5d0a-4f6e-9a51-3c2f7e8d1a40';
const started = Date.now();

/** Each side is a function of how many times it has been asked. */
const same = (a, b = a) => ({ a, b, outcome: 'matched' });
const differs = (a, b) => ({ a, b, outcome: 'diverged' });
const unverified = (a, b = a) => ({ a, b, outcome: 'unverified' });

export const CASES = {
  'clock-in-seconds': same(() => json({ at: seconds(), epoch: Math.floor(Date.now() / 1000) })),
  'clock-in-many-layouts': same(() =>
    json([
      new Date().toUTCString(),
      new Date().toString(),
      new Date().toLocaleString('en-US'),
      new Date().toLocaleString('de-DE'),
      iso().slice(11, 19),
      Date.now() / 1000,
      `${Date.now()}000`,
      seconds().replace(/[-:]/g, ''),
    ]),
  ),
  'clock-a-day-ahead': same(() => json({ expires: iso(86_400_000) })),
  'clock-with-more-digits': same(
    () => json({ at: iso() }),
    () => json({ at: iso().replace('Z', '123Z') }),
  ),
  counter: same(
    (call) => json({ hits: 100 + call }),
    (call) => json({ hits: 7 + call }),
  ),
  'slow-counter': same(
    () => json({ age: Math.floor((Date.now() - started) / 1000) + 500 }),
    () => json({ age: 3 }),
  ),
  duration: same(
    (call) => json({ tookMs: pick([1, 2, 1, 1], call) }),
    () => json({ tookMs: 14 }),
  ),
  'duration-in-text': same(
    (call) => text(`3 orders in ${(1 + call / 7).toFixed(2)}ms`),
    () => text('3 orders in 12ms'),
  ),
  'duration-header': same(
    (call) => header('X-Response-Time', `${pick([2, 3], call)}ms`),
    () => header('X-Response-Time', '41ms'),
  ),
  'server-timing': same(() => header('Server-Timing', `db;dur=${random() * 9}, app;dur=${random() * 90}`)),
  'random-number': same(() => json({ score: random() - 0.5, draw: randomInt(1e9) })),
  'base64-tokens': same(() =>
    json(Array.from({ length: 30 }, (_, index) => token(12 + index, index % 2 ? 'base64' : 'base64url'))),
  ),
  'prefixed-id': same(() =>
    json({ trace: `req_${token(12, 'hex')}`, span: `00-${token(16, 'hex')}-${token(8, 'hex')}-01` }),
  ),
  'token-in-url': same(() =>
    json({ link: `/files/7/download?sig2=${encodeURIComponent(token(20, 'base64'))}&size=10` }),
  ),
  'token-in-path': same(() => header('Location', `/jobs/${token(16, 'base64url')}/status`)),
  'nonce-in-header-and-page': same(() => {
    const nonce = token(16, 'base64');
    return reply('text/html', `<script nonce="${nonce}">go()</script>`, {
      headers: [['Content-Security-Policy', `script-src 'self' 'nonce-${nonce}'`]],
    });
  }),
  'clock-in-xml': same(() => reply('application/xml', `<feed at="${iso()}"><id>${randomUUID()}</id><n>2</n></feed>`)),
  'clock-in-csv': same(() => reply('text/csv', `id,seen\n1,${iso()}\n2,${iso()}\n`)),
  'made-field-names': same(() => json({ sessions: { [randomUUID()]: { user: 'one' } } })),
  'shuffled-rows': same(
    (call) => json(turn(rows(), call)),
    () => json(rows().reverse()),
  ),
  'shuffled-words': same(
    (call) => json(turn(WORDS, call)),
    () => json(WORDS.toReversed()),
  ),
  'shuffled-noisy-rows': same(
    (call) => json(turn(rows(), call).map((row) => ({ ...row, seen: iso() }))),
    () =>
      json(
        rows()
          .reverse()
          .map((row) => ({ ...row, seen: iso() })),
      ),
  ),
  'flip-of-two': same(
    (call) => json({ zone: pick(['east', 'west'], call) }),
    () => json({ zone: 'west' }),
  ),
  'flip-of-three': same(
    (call) => json({ shard: pick([1, 2, 3], call) }),
    () => json({ shard: 3 }),
  ),
  'flip-of-type': same(
    (call) => json({ cached: pick([null, 'yes'], call) }),
    () => json({ cached: 'yes' }),
  ),
  'flip-of-presence': same(
    (call) => json(pick([{ n: 1 }, { n: 1, warm: true }], call)),
    () => json({ n: 1, warm: true }),
  ),
  'flip-in-header': same(
    (call) => header('X-Served-By', pick(['web-1', 'web-2'], call)),
    () => header('X-Served-By', 'web-2'),
  ),

  'clock-stands-still': differs(
    () => json({ at: iso() }),
    () => json({ at: '2020-01-01T00:00:00.000Z' }),
  ),
  'clock-a-minute-late': differs(
    () => json({ at: seconds() }),
    () => json({ at: seconds(-60_000) }),
  ),
  'clock-loses-its-zone': differs(
    () => json({ at: iso() }),
    () => json({ at: iso().replace('Z', '') }),
  ),
  'seconds-become-milliseconds': differs(
    () => json({ at: Math.floor(Date.now() / 1000) }),
    () => json({ at: Date.now() }),
  ),
  'clock-becomes-a-string': differs(
    () => json({ at: Date.now() }),
    () => json({ at: `${Date.now()}` }),
  ),
  'expiry-is-shorter': differs(
    () => json({ expires: iso(86_400_000) }),
    () => json({ expires: iso(3_600_000) }),
  ),
  'today-becomes-tomorrow': differs(
    () => json({ day: iso().slice(0, 10) }),
    () => json({ day: iso(86_400_000).slice(0, 10) }),
  ),
  'uuid-becomes-hex': differs(
    () => json({ trace: randomUUID() }),
    () => json({ trace: token(16, 'hex') }),
  ),
  'uuid-becomes-nil': differs(
    () => json({ trace: randomUUID() }),
    () => json({ trace: STORED.replace(/\w/g, '0') }),
  ),
  'token-becomes-undefined': differs(
    () => text(`ref ${token(18, 'base64url')}`),
    () => text('ref undefined'),
  ),
  'token-becomes-empty': differs(
    () => json({ ref: token(16, 'hex') }),
    () => json({ ref: '' }),
  ),
  'noisy-field-is-lost': differs(
    () => json({ n: 1, trace: randomUUID() }),
    () => json({ n: 1 }),
  ),
  'counter-becomes-a-string': differs(
    (call) => json({ hits: call }),
    () => json({ hits: '1' }),
  ),
  'prefix-changes': differs(
    () => json({ trace: `req_${token(12, 'hex')}` }),
    () => json({ trace: `res_${token(12, 'hex')}` }),
  ),
  'path-beside-token': differs(
    () => header('Location', `/jobs/${token(16, 'base64url')}/status`),
    () => header('Location', `/jobs/${token(16, 'base64url')}/state`),
  ),
  'query-beside-token': differs(
    () => json({ link: `/f?v=${token(8, 'hex')}&size=10` }),
    () => json({ link: `/f?v=${token(8, 'hex')}&size=11` }),
  ),
  'number-beside-duration': differs(
    (call) => text(`3 orders in ${call + 3} ms`),
    () => text('4 orders in 3 ms'),
  ),
  'stored-neighbour': differs(
    () => json([{ ref: randomUUID() }, { ref: STORED }]),
    () => json([{ ref: randomUUID() }, { ref: randomUUID() }]),
  ),
  'stored-time-beside-clock': differs(
    () => json([iso(), '2021-03-04T05:06:07.000Z']),
    () => json([iso(), iso()]),
  ),
  'stored-element-beside-token': differs(
    () => html(`<li>${randomUUID()}</li><li>${STORED}</li>`),
    () => html(`<li>${randomUUID()}</li><li>${randomUUID()}</li>`),
  ),
  'shuffled-row-changes': differs(
    (call) => json(turn(rows(), call)),
    () => json(rows({ name: 'other' }).reverse()),
  ),
  'shuffled-row-is-lost': differs(
    (call) => json(turn(rows(), call)),
    () => json(rows().slice(1)),
  ),
  'flip-to-a-third-uuid': differs(
    (call) => json({ node: pick([STORED, STORED.replace('0b', '7c')], call) }),
    () => json({ node: randomUUID() }),
  ),
  'flip-to-a-mixed-phrase': differs(
    (call) => json({ stock: pick(['in stock', 'sold out'], call) }),
    () => json({ stock: 'in out' }),
  ),
  'compact-clock-an-hour-late': differs(
    () => json({ at: seconds().replace(/\D/g, '') }),
    () => json({ at: seconds(-3_600_000).replace(/\D/g, '') }),
  ),
  'version-beside-counter': differs(
    (call) => text(`v1.2.${call}`),
    () => text('v1.3.0'),
  ),
  'token-becomes-words': differs(
    () => json({ ref: token(16, 'base64url') }),
    () => json({ ref: 'InternalServerError' }),
  ),
  'secret-becomes-words': differs(
    () => json({ token: token(32, 'base64url') }),
    () => json({ token: 'not-implemented-yet' }),
  ),
  'live-key-becomes-a-test-key': differs(
    () => json({ api_key: `sk_live_${token(12, 'hex')}` }),
    () => json({ api_key: `sk_test_${token(12, 'hex')}` }),
  ),
  'flip-to-a-third-word': differs(
    (call) => json({ zone: pick(['east', 'west'], call) }),
    () => json({ zone: 'north' }),
  ),
  'flip-to-another-number': differs(
    (call) => json({ shard: pick([1, 2, 3], call) }),
    () => json({ shard: 9 }),
  ),
  'one-id-becomes-two': differs(
    () => {
      const id = randomUUID();
      return json({ id }, { headers: [['X-Trace', id]] });
    },
    () => json({ id: randomUUID() }, { headers: [['X-Trace', randomUUID()]] }),
  ),
  'word-becomes-undefined': differs(
    (call) => text(`Your code name is ${pick(WORDS, call)}, keep it safe`),
    () => text('Your code name is undefined, keep it safe'),
  ),
  'short-token-becomes-nan': differs(
    (call) => json({ code: `x${call}Y2z${call}`.slice(-5) }),
    () => json({ code: 'NaN' }),
  ),
  'two-ids-become-one': differs(
    () => json([randomUUID(), randomUUID()]),
    () => json(Array(2).fill(randomUUID())),
  ),
  'beside-an-unstable-place': differs(
    (call) => json({ tip: prose(call), n: 1 }),
    (call) => json({ tip: prose(call), n: 2 }),
  ),

  'unstable-prose': unverified((call) => json({ tip: prose(call) })),
  'unstable-status': unverified(
    (call) => json({}, { status: pick([200, 503], call) }),
    () => json({}),
  ),
  'growing-list': unverified(
    (call) => json(Array(call + 1).fill('entry')),
    () => json([]),
  ),
  'random-bytes': unverified(() => reply('image/png', Buffer.concat([Buffer.from([0xff]), randomBytes(40)]))),
  'equal-rate-limits': unverified(() => json({}, { status: 429 })),
};

export function side(name) {
  const calls = new Map();
  return serve(({ path }) => {
    const call = calls.get(path) ?? 0;
    calls.set(path, call + 1);
    return CASES[path.slice(1)][name](call);
  });
}
