import { diff, record, test as testB } from 'equiv';
import { expect, test } from 'vitest';
import { different, findingsByPair, servePairs, throughShadow, withHeaders } from '../support/pairs.js';
import { randomUUID } from '../support/random.js';
import { json, text } from '../support/server.js';

test('cases share a finding when one change explains them, and not because they share a place', async () => {
  const found = await findingsByPair([
    different('retyped', json({ id: 1 }), json({ id: '1' })),
    different('retyped in a list', json({ all: [{ id: 7 }] }), json({ all: [{ id: '7' }] })),
    different('header', withHeaders(['X-Old', 'p']), withHeaders()),
    different('header again', withHeaders(['X-Old', 'q']), withHeaders()),
    different('gone', json({ p: 1 }), text('Not found', { status: 404 })),
    different('gone too', json({ q: 2 }), json({ error: 1 }, { status: 404 })),
    different('total', json({ total: 3 }), json({ total: 7 }), { path: '/sum?of=1' }),
    different('another total', json({ total: 4 }), json({ total: 9 }), { path: '/sum?of=2' }),
  ]);
  const ids = Object.values(found).map((findings) => findings.map(({ id }) => id).join());
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 2, 4, 4, 6, 7]);
  expect(found.gone).toMatchObject([{ kind: 'status', count: 2 }]);
});

test('a finding has one id in diff, test and shadow, whatever the noise and the ports', async () => {
  const row = (total) => ({ ref: randomUUID(), total });
  const pairs = [
    different(
      'value',
      () => json(row(3)),
      () => json(row(7)),
    ),
    different(
      'items',
      () => json([row(1), row(2)]),
      () => json([row(1)]),
    ),
    different('order', json([1, 2]), json([2, 1])),
    different(
      'link',
      ({ origin }) => json({ next: `${origin}/p` }),
      ({ origin }) => json({ next: `${origin}/q` }),
    ),
    different('status', json({}), json({}, { status: 500 })),
  ];
  const [one, other] = await Promise.all([servePairs(pairs), servePairs(pairs)]);
  const [diffed, tested, shadowed] = await Promise.all([
    diff({ cwd: one.cwd }),
    record({ cwd: other.cwd }).then(() => testB({ cwd: other.cwd })),
    throughShadow(one),
  ]);
  const ids = diffed.cases.map(({ findings }) => findings);
  expect(new Set(ids.flat()).size).toBe(pairs.length);
  expect(tested.cases.map(({ findings }) => findings)).toEqual(ids);
  expect(shadowed.map(({ open }) => open.map(({ finding }) => finding.slice(0, 6)))).toEqual(ids);
});

test("a release's number is one finding on all pages, and any other change beside it is another", async () => {
  const asset = (version, name = 'app') => json({ script: `/${name}.js?v=${version}` });
  const found = await findingsByPair([
    different('home', asset('1.25.4'), asset('1.25.5')),
    different('settings', asset('1.25.4', 'settings'), asset('1.25.5', 'settings')),
    different('another release', asset('1.25.4'), asset('1.26.0')),
    different('another script', asset('1.25.4'), asset('1.25.5', 'other')),
    different('an address', json({ via: 'at 10.1.25.4' }), json({ via: 'at 10.1.25.5' })),
    different('data', json({ version: '1.25.4' }), json({ version: '1.25.5' })),
  ]);
  expect(found.home).toMatchObject([
    { count: 2, summary: '$.script is the same but for 1.25.5 in place of 1.25.4 on B' },
  ]);
  expect(
    Object.values(found)
      .map(([{ kind, count }]) => `${kind} ${count}`)
      .slice(2),
  ).toEqual(['pattern 1', 'value 1', 'value 1', 'value 1']);
});
