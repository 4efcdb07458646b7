import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';
import { randomBytes } from '../support/random.js';
import { json, serve } from '../support/server.js';

const SHOP = readFileSync(new URL('calling-shop.js', import.meta.url), 'utf8');
const SAME = ['same-order', 'same-spelling', 'same-ids', 'same-secrets', 'same-by-rule'];
const UNLIKE = 'skipped doubled retried extra units units-again new-key unrecorded other-account long-number'.split(
  ' ',
);
const RULES = [
  { at: 'call:payments $["POST /metrics"]', ignore: true, reason: 'B reports elsewhere' },
  { at: 'call:payments $["POST /fees"]', allowAdded: true },
  { at: 'call:payments $..fee', tolerance: 0.01 },
];

/** Its ids, times and tokens are new in each reply. */
function payments() {
  let created = 1_700_000_000;
  return serve(({ url, body }) => {
    const order = /"order":"(.*?)"/.exec(`${body}`)?.[1];
    const id = randomBytes(12).toString('hex');
    const token = url.startsWith('/token') ? `hunter2${randomBytes(12).toString('hex')}` : undefined;
    return json({ id: `ch_${id}`, created: created++, order, access_token: token });
  });
}

async function shops(names, more = {}) {
  const shop = (side) => ({ url: 'http://127.0.0.1:{port}', start: `node shop.mjs {port} ${side}`, writes: true });
  const config = {
    a: shop('a'),
    b: shop('b'),
    dependencies: { payments: { url: (await payments()).url, env: 'PAYMENTS_URL' } },
    effects: { settle: '10ms' },
    rules: RULES,
    ...more,
  };
  const cases = names.map((name) => `### ${name}\nPOST {{base}}/${name}\n`).join('\n');
  return project({ 'shop.mjs': SHOP, 'equiv.config.json': config, 'cases.http': cases });
}

test('each kind of change to the calls is a finding of its own, and what a client or a side makes itself is none', async () => {
  const shop = await shops([...SAME, ...UNLIKE]);
  const { findings } = await shop.json(['diff', 'cases.http']);
  const charges = 'payments POST /charges';
  expect(
    findings.map(({ endpoints, summary }) => `${endpoints.join().replaceAll('POST /', '')}: ${summary}`).sort(),
  ).toEqual([
    `doubled: B calls ${charges} twice, and A once`,
    `extra: B calls ${charges} twice, and A once, and asks for something else`,
    'long-number: payments POST /big: body.n has another value on B',
    `new-key: ${charges}: headers.idempotency-key repeats an earlier id or token on A, and is new on B`,
    `other-account: ${charges}: headers.authorization has another value on B`,
    `retried: B calls ${charges} twice, and A once, under the same idempotency key`,
    `skipped: B does not call ${charges}`,
    `units,units-again: ${charges}: body.amount is divided by 100 on B`,
    'units: $.amount is divided by 100 on B',
    'unrecorded: B calls payments POST /refunds, and A does not',
  ]);

  const { stdout } = await shop.run(['show', findings.find(({ endpoints }) => endpoints.length > 1).id]);
  expect(stdout).toMatch(/- call:payments.*amount +(?:1999|"500")\n/);
  expect(stdout).not.toContain('reply:');
});

test('a golden keeps calls without their secrets, is steady when recorded again, and drifts with a call', async () => {
  const shop = await shops(SAME);
  expect((await shop.run(['record', 'cases.http'])).code).toBe(0);
  shop.write('equiv.config.json', { ...JSON.parse(shop.read('equiv.config.json')), redact: ['//email'] });
  expect((await shop.run(['redact'])).code).toBe(0);
  const golden = shop.everything('golden');
  expect(golden).toContain('"amount": 300');
  expect(golden).not.toMatch(new RegExp(`hunter2|4242424242|"9731"|${btoa('shop:hunter2-basic')}`));

  expect(await shop.json(['test'])).toMatchObject({ findings: [], counts: { matched: SAME.length } });
  expect((await shop.run(['record', 'cases.http'])).code).toBe(0);
  expect(shop.everything('golden')).toBe(golden);

  const { offenders } = await shop.json(['audit']);
  expect(offenders.filter(({ kind }) => kind === 'engine')).toEqual([]);
  expect(offenders.find(({ title }) => title.startsWith('rules[0]')).escapes.map(({ summary }) => summary)).toContain(
    'call:payments $["POST /metrics"] is called once more',
  );

  shop.write('shop.mjs', SHOP.replace('amount: 5,', 'amount: 6,').replace('200, 300', '200'));
  const again = await shop.run(['record', 'cases.http']);
  expect(again.code).toBe(1);
  expect(again.stdout).toContain('payments POST /charges: body.amount');
  expect(again.stdout).toContain('A now calls payments POST /charges twice (3 times in the golden)');
}, 120_000);
