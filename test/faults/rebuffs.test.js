import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { diff, record, recordTraffic, test as run } from 'equiv';
import { expect, test } from 'vitest';
import { gateOf, proxyIn, sides, times } from '../support/live.js';
import { reads } from '../support/project.js';
import { json } from '../support/server.js';

const REBUFFS = {
  401: json({ error: 'expired' }, { status: 401 }),
  403: json({ error: 'expired' }, { status: 403 }),
  429: json({ error: 'slow down' }, { status: 429 }),
  503: json({ error: 'slow down' }, { status: 503 }),
  'a redirect to a login page': json({}, { status: 302, headers: [['Location', '/users/sign_in']] }),
  'GraphQL errors': json({ data: { item: null }, errors: [{ message: 'jwt expired' }] }),
};
const KINDS = Object.keys(REBUFFS);
const served = (name = 'tea') => json({ data: { item: { name } } });
const pathOf = (id) => `/graphql?query=${encodeURIComponent(`{item(id:${id}){name}}`)}`;
const idOf = ({ url }) => Number(/id:(\d+)/.exec(decodeURIComponent(url))?.[1]);
const CASES = times(12, (id) => `### item ${id}\nGET {{base}}${pathOf(id)}\n`).join('\n');

/** Two sides that both give a rebuff wherever the state's `refuses` says so. */
async function shop(kind, refuses, files = { 'cases.http': CASES }) {
  const state = { refuses, name: 'tea' };
  const side = (name) => (request) => (state.refuses(request) ? REBUFFS[kind] : served(name()));
  const config = { inputs: ['*.http'], gate: { shadow: { duration: '1ms', samples: 20 } } };
  const { repo } = await sides(
    side(() => 'tea'),
    side(() => state.name),
    { config, files },
  );
  return { state, repo, cwd: repo.dir };
}

/** Most of a run is the wait for noise, so all kinds go at once. */
async function forEachKind(expected, check) {
  const results = await Promise.all(KINDS.map(async (kind) => [kind, await check(kind)]));
  expect(Object.fromEntries(results)).toEqual(Object.fromEntries(KINDS.map((kind) => [kind, expected])));
}

test.for([
  ['from the start', 0],
  ['from half-way on', 7],
])('two sides that turn a flow away alike %s never pass', async ([, from]) => {
  await forEachKind(['unproven', 'unproven', 'unproven', 'unproven'], async (kind) => {
    const { cwd, repo } = await shop(kind, (request) => idOf(request) >= from);
    const live = await Promise.all([diff({ cwd, inputs: ['cases.http'] }), record({ cwd })]);
    return [...live, await run({ cwd }), (await gateOf(repo)).of.suite].map(({ verdict }) => verdict);
  });
});

test('a login that ends while A is being asked is not learned as noise', async () => {
  await forEachKind(false, async (kind) => {
    let asked = 0;
    const { cwd } = await shop(kind, () => ++asked > 11);
    return (await diff({ cwd })).verdict === 'pass';
  });
});

test('one case that A now turns away replaces no golden, and does not match in a diff', async () => {
  await forEachKind({ verdict: 'unproven', status: 'kept', same: true, unverified: 1 }, async (kind) => {
    const { cwd, repo, state } = await shop(kind, () => false);
    await record({ cwd });
    const before = repo.everything('golden');
    state.refuses = (request) => idOf(request) === 3;
    const [{ verdict, goldens }, { counts }] = await Promise.all([record({ cwd, update: true }), diff({ cwd })]);
    const same = repo.everything('golden') === before;
    return { verdict, status: goldens[0].status, same, unverified: counts.unverified };
  });
});

test('record says how to take a refusal that is right, and traffic that was refused is kept apart', async () => {
  const { cwd, repo, state } = await shop(403, () => false, { 'cases.http': reads('one', 'two', 'three') });
  async function listen() {
    const recording = await recordTraffic({ cwd, listen: 0, name: 'tour', update: true });
    await (await fetch(`${recording.url}/two`)).text();
    return recording.close();
  }
  await record({ cwd });
  await listen();
  state.refuses = ({ path }) => path === '/two';
  expect(await repo.run(['record', '--update'])).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/was left as it is.*A answered with 403.*delete the golden and record again/s),
  });
  expect(await listen()).toMatchObject({ verdict: 'unproven', goldens: [{ source: 'tour-2' }] });
  rmSync(join(cwd, 'golden/cases.golden.json'));
  expect((await record({ cwd })).verdict).toBe('pass');
});

test('refusals that are meant raise no doubt', async () => {
  const others = ['no-a', 'no-b', 'no-c'];
  const { cwd } = await shop(401, ({ path }) => path.includes('no-'), {
    'plenty.http': reads(...times(12, (id) => `items/${id}`)),
    'strangers.http': reads(...others),
    'named.http': reads('me', ...others).replace(/^### no-.*/gm, '$& is 401'),
    'leaving.http': reads('me', 'logout', ...others),
    'passwords.http': reads('me', ...others.map((name) => `login/${name}`)),
  });
  expect(await diff({ cwd })).toMatchObject({ verdict: 'pass', counts: { matched: 28 } });
});

test('live traffic that both sides turn away gives the gate no samples, and covers no endpoint', async () => {
  await forEachKind(['unproven', 'unproven', true], async (kind) => {
    const { cwd, repo, state } = await shop(kind, () => true);
    await record({ cwd });
    const proxy = await proxyIn(repo);
    for (let index = 0; index < 60; index++) {
      state.refuses = () => index >= 5;
      await proxy.get(pathOf(1));
      await proxy.settled();
    }
    await proxy.stop();
    const { shadow, coverage } = (await gateOf(repo)).of;
    return [shadow.verdict, coverage.verdict, proxy.printed().includes('A has refused 50 requests in a row')];
  });
});

test('a finding is not closed by a run in which both sides gave GraphQL errors', async () => {
  const { cwd, repo, state } = await shop('GraphQL errors', () => false);
  state.name = 1;
  const { findings } = await diff({ cwd });
  state.refuses = () => true;
  await diff({ cwd });
  expect((await gateOf(repo)).findings).toHaveLength(findings.length);
});

test('the proxy learns no noise from GraphQL errors that A gives when it is asked again', async () => {
  let asked = 0;
  const { repo } = await sides(
    () => (asked++ % 2 === 0 ? served() : REBUFFS['GraphQL errors']),
    () => served('coffee'),
  );
  const proxy = await proxyIn(repo);
  expect(await proxy.outcomeOf('GET', pathOf(1))).not.toBe('matched');
});
