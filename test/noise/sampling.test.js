import { setTimeout as sleep } from 'node:timers/promises';
import { diff, record, test as testB } from 'equiv';
import { expect, test } from 'vitest';
import { project, reads } from '../support/project.js';
import { randomInt, randomUUID } from '../support/random.js';
import { json, reply, serve } from '../support/server.js';
import { namesBy, step } from '../support/shop.js';

const inputs = ['cases.http'];
const both = { inputs, writes: true, writesA: true };

test('a steady read is asked twice, and its learned rules are readable in the golden', async () => {
  const a = await serve(({ path }) =>
    json(
      path === '/steady'
        ? { n: 1 }
        : { note: `made at ${new Date().toISOString()} for 3`, rows: [{ ref: randomUUID() }, { ref: randomUUID() }] },
    ),
  );
  const folder = project({ 'cases.http': reads('steady', 'noisy') });
  await record({ cwd: folder.dir, inputs, a: a.url });
  expect(a.seen.filter(({ path }) => path === '/steady')).toHaveLength(2);
  expect(folder.read('golden/cases.golden.json')).toContain(
    '{"at": "$.note", "varies": "clock", "after": "made at "},\n        {"at": "$.rows[*].ref", "varies": "uuid"}',
  );
});

test('a run says how much it masked', async () => {
  const side = () => serve(() => json({ at: Date.now(), id: randomUUID() }));
  const { masked } = await diff({
    cwd: project({ 'cases.http': reads('one', 'two') }).dir,
    inputs,
    a: (await side()).url,
    b: (await side()).url,
  });
  expect(masked).toMatchObject({ noise: 2, madeValues: 2 });
});

test('diff asks A again when B differs, since two samples of a flipping value may agree', async () => {
  let calls = 0;
  const a = await serve(() => json({ zone: calls++ % 3 === 2 ? 'west' : 'east' }));
  const b = await serve(() => json({ zone: 'west' }));
  expect((await diff({ cwd: project({ 'cases.http': reads('zone') }).dir, inputs, a: a.url, b: b.url })).verdict).toBe(
    'pass',
  );
});

test("a value that someone else changes once does not excuse B's third", async () => {
  let calls = 0;
  const a = await serve(() => json({ stock: calls++ === 0 ? 1234.56 : 1200.56 }));
  const b = await serve(() => json({ stock: 0 }));
  expect((await diff({ cwd: project({ 'cases.http': reads('stock') }).dir, inputs, a: a.url, b: b.url })).verdict).toBe(
    'fail',
  );
});

test("a write, which is sent once, borrows the noise of the reads' headers", async () => {
  const side = (from) =>
    serve(() =>
      json(
        {},
        {
          headers: [
            ['X-Runtime', `0.00${from++}`],
            ['X-Request-Number', `${from * 3}`],
          ],
        },
      ),
    );
  const { dir: cwd } = project({ 'cases.http': reads('one') + step('write', 'POST /orders') });
  expect((await diff({ cwd, ...both, a: (await side(100)).url, b: (await side(500)).url })).verdict).toBe('pass');
});

test("a write's clocks and expiries are taken as made, and what it only repeats is not", async () => {
  const OWNER = '0b9f6c1e-5d0a-4f6e-9a51-3c2f7e8d1a40';
  const side = ({ owner = OWNER, due = '2031-01-01T00:00:00Z', life = 3600 } = {}) =>
    serve(() =>
      json({
        id: randomUUID(),
        at: new Date().toISOString(),
        expires: Math.floor(Date.now() / 1000) + life,
        owner,
        due,
      }),
    );
  const { dir: cwd } = project({
    'cases.http': step('write', 'POST /orders', JSON.stringify({ owner: OWNER, due: '2031-01-01T00:00:00Z' })),
  });
  const places = async (change) =>
    (await diff({ cwd, ...both, a: (await side()).url, b: (await side(change)).url })).findings.map(({ at }) => at);
  expect(await places()).toEqual([]);
  expect(await places({ owner: randomUUID() })).toEqual(['$.owner']);
  expect(await places({ due: '2031-01-01T00:00:02Z' })).toEqual(['$.due']);
  expect(await places({ life: 60 })).toEqual(['$.expires']);
});

test('a time that a write stored, and only a later read shows, is a clock', async () => {
  const side = () => {
    let touched = null;
    return serve(({ method }) => {
      if (method === 'POST') touched = new Date().toISOString();
      return json(method === 'POST' ? {} : { touched });
    });
  };
  const { dir: cwd } = project({ 'cases.http': step('touch', 'POST /file') + reads('file') });
  expect((await diff({ cwd, ...both, a: (await side()).url, b: (await side()).url })).verdict).toBe('pass');
});

test('a golden that was recorded days ago still follows the clock and the date', async () => {
  const DAY = 86_400_000;
  const side = (offset, day = offset) =>
    serve(({ path }) =>
      json(
        path === '/clock'
          ? { at: new Date(Date.now() + offset).toISOString() }
          : { day: new Date(Date.now() + day).toISOString().slice(0, 10) },
      ),
    );
  const folder = project({ 'cases.http': reads('clock', 'date') });
  await record({ cwd: folder.dir, inputs, a: (await side(0)).url });
  const aged = folder
    .read('golden/cases.golden.json')
    .replace(/\d{4}-\d\d-\d\d/g, (day) => new Date(Date.parse(day) - 3 * DAY).toISOString().slice(0, 10));
  folder.write('golden/cases.golden.json', aged);
  expect((await testB({ cwd: folder.dir, b: (await side(0)).url })).verdict).toBe('pass');
  expect(namesBy(await testB({ cwd: folder.dir, b: (await side(-DAY)).url }), 'diverged')).toEqual(['clock', 'date']);
});

test('a session that a later read ends is not learned as a flip', async () => {
  const side = (broken) => {
    let user = null;
    return serve(({ path }) => {
      if (path === '/me') return json({ user: broken ? null : user });
      user = path === '/enter' ? 'someone' : null;
      return json({}, { headers: [['Set-Cookie', `state=${path.slice(1)}`]] });
    });
  };
  const { dir: cwd } = project({ 'cases.http': reads('enter', 'me', 'leave') });
  const verdict = async (broken) =>
    (await diff({ cwd, inputs, a: (await side()).url, b: (await side(broken)).url })).verdict;
  expect([await verdict(false), await verdict(true)]).toEqual(['pass', 'fail']);
});

test('a request counter in a header is learned over the whole run', async () => {
  const side = (count) => serve(() => json({}, { headers: [['X-Request-Id', `req-${(count++).toString(36)}`]] }));
  const http =
    reads('one', 'two', 'three') + step('write', 'POST /w') + reads('four', 'five') + step('again', 'POST /w');
  const { dir: cwd } = project({ 'cases.http': http });
  expect((await diff({ cwd, ...both, a: (await side(7)).url, b: (await side(33)).url })).findings).toEqual([]);
});

test('a short value in the one answer to a write is a finding, with the advice that goes with it', async () => {
  const side = (code) => serve(() => json({ code }));
  const { dir: cwd } = project({ 'cases.http': step('invite', 'POST /invites') });
  const result = await diff({ cwd, ...both, a: (await side('5K1ejiC4')).url, b: (await side('x9PqL2mN')).url });
  expect(result).toMatchObject({ verdict: 'fail', notices: [expect.stringContaining('the values in invite anew')] });
});

test('a stored time that only one side renews is found', async () => {
  const side = ({ resets, forgets } = {}) => {
    let note;
    return serve(async ({ method }) => {
      const now = new Date().toISOString();
      note =
        method === 'POST'
          ? { createdAt: now, updatedAt: now }
          : { createdAt: resets ? now : note.createdAt, updatedAt: forgets ? note.updatedAt : now };
      await sleep(10);
      return json(note);
    });
  };
  const { dir: cwd } = project({ 'cases.http': step('make', 'POST /note') + step('edit', 'PATCH /note') });
  const places = async (bug) =>
    (await diff({ cwd, ...both, a: (await side()).url, b: (await side(bug)).url })).findings.map(({ at }) => at);
  expect([await places(), await places({ resets: true }), await places({ forgets: true })]).toEqual([
    [],
    ['$.createdAt'],
    ['$.updatedAt'],
  ]);
});

test('rows that move with their random ids are paired by what stays, which is still compared', async () => {
  const side = (last) => {
    let calls = 0;
    return serve(() => {
      const rows = [1, 2, 3, last].map((n) => ({ id: randomUUID(), doc: { ref: randomUUID(), n } }));
      return json(calls++ % 2 ? rows.reverse() : rows);
    });
  };
  const { dir: cwd } = project({ 'cases.http': reads('rows') });
  const verdict = async (last) =>
    (await diff({ cwd, inputs, a: (await side(4)).url, b: (await side(last)).url })).verdict;
  expect([await verdict(4), await verdict(1)]).toEqual(['pass', 'fail']);
});

test('a random pick of rows is unverified, until a rule settles the place', async () => {
  const side = (from) =>
    serve(() => json({ picks: [from++, from++].map((id) => ({ id, name: `Product ${id}`, price: id * 3 })), n: 2 }));
  const run = async (rules) => {
    const { dir: cwd } = project({ 'cases.http': reads('picks'), 'equiv.config.json': { rules } });
    return (await diff({ cwd, inputs, a: (await side(10)).url, b: (await side(500)).url })).verdict;
  };
  expect([await run([]), await run([{ at: '$.picks', ignore: true, reason: 'drawn at random' }])]).toEqual([
    'unproven',
    'pass',
  ]);
});

test('with sameInstant a clock may be written otherwise, and must still keep time', async () => {
  const side = (write, offset = 0) => serve(() => json({ at: write(new Date(Date.now() + offset)) }));
  const { dir: cwd } = project({
    'cases.http': reads('now'),
    'equiv.config.json': { rules: [{ at: '$.at', sameInstant: true }] },
  });
  const a = (await side((date) => date.toISOString())).url;
  const withOffset = (date) => date.toISOString().replace('Z', '+00:00');
  const sides = [await side(withOffset), await side(Number), await side(withOffset, 3_600_000)];
  const verdicts = await Promise.all(sides.map(async ({ url: b }) => (await diff({ cwd, inputs, a, b })).verdict));
  expect(verdicts).toEqual(['pass', 'pass', 'fail']);
});

test('a clock is known however it is written, so that its golden still holds an hour later', async () => {
  const WRITERS = {
    escaped: (iso) => `/a?since=${encodeURIComponent(iso)}`,
    file: (iso) => `export_${iso.slice(0, 19).replace(/[T:]/g, '-')}.csv`,
    log: (iso) => `[${new Date(iso).toUTCString().replace(/^\w+, (\d+) (\w+) (\d+) (\S+).*/, '$1/$2/$3:$4')} +0000]`,
    duration: () => `00:00:00.${randomInt(1e6, 1e7)}`,
  };
  const side = (offset) =>
    serve(({ path }) => json({ text: WRITERS[path.slice(1)](new Date(Date.now() + offset).toISOString()) }));
  const folder = project({ 'cases.http': reads(...Object.keys(WRITERS)) });
  await record({ cwd: folder.dir, inputs, a: (await side(0)).url });
  // Recorded earlier by this much, the same text was as far ahead of its call.
  const AGE = 3_725_000;
  const golden = JSON.parse(folder.read('golden/cases.golden.json'));
  for (const { response } of golden.cases) response.time = new Date(Date.parse(response.time) - AGE).toISOString();
  folder.write('golden/cases.golden.json', golden);
  expect(namesBy(await testB({ cwd: folder.dir, b: (await side(AGE)).url }), 'diverged')).toEqual([]);
  expect(namesBy(await testB({ cwd: folder.dir, b: (await side(0)).url }), 'diverged')).toEqual([
    'escaped',
    'file',
    'log',
  ]);
});

test("one page's render time shows the noise of those whose samples happened to agree", async () => {
  let calls = 0;
  const pages = (took, limit) =>
    serve(({ path }) => {
      const time = path === '/slow' ? ++calls : took;
      return reply('text/html', `<p>Timeout: <b>${limit}ms</b></p><footer><b>${time}ms</b> <b>${took}ms</b></footer>`);
    });
  const folder = project({ 'cases.http': reads('slow', 'quick') });
  const run = async (b) => (await testB({ cwd: folder.dir, b: (await b).url })).findings.map(({ at }) => at);
  await record({ cwd: folder.dir, inputs, a: (await pages(1, 500)).url });
  const later = serve(() => reply('text/html', '<p>Timeout: <b>500ms</b></p><footer><b>9ms</b> <b>1ms</b></footer>'));
  expect(await run(later)).toEqual([]);
  expect(await run(pages(1, 900))).toEqual(['/p/b', '/p/b']);
});

test("one case's duration is noise where others repeat theirs by chance, and not where it is data", async () => {
  const side = (quick, song) => {
    let calls = 0;
    return serve(({ path }) =>
      json({ duration: { '/search': 1 + (calls++ % 7), '/quick': quick, '/song': song }[path] }),
    );
  };
  const { dir: cwd } = project({ 'cases.http': reads('search', 'quick', 'song') });
  await record({ cwd, inputs, a: (await side(2, 21_500)).url });
  expect(namesBy(await testB({ cwd, b: (await side(5, 215)).url }), 'diverged')).toEqual(['song']);
});

test('a cookie in the one answer to a write is taken as made only if it could be a token', async () => {
  const side = (values) =>
    serve(() => json({}, { headers: Object.entries(values).map((pair) => ['Set-Cookie', pair.join('=')]) }));
  const a = await side({ cart: 'k3x9q2mz', plan: 'tier2-gold', total: '12999.50' });
  const b = await side({ cart: 'p7w1n8ra', plan: 'tier1-free', total: '12345.00' });
  const { dir: cwd } = project({ 'cases.http': step('choose', 'POST /plan') });
  const { findings } = await diff({ cwd, ...both, a: a.url, b: b.url });
  expect(findings.map(({ at }) => at).sort()).toEqual(['cookie:plan', 'cookie:total']);
});

test('the size that HEAD gives is compared for a file, and not for a text that may be respelt', async () => {
  const side = (size) =>
    serve(({ path }) => reply(`application${path}`, Buffer.alloc(0), { headers: [['Content-Length', size]] }));
  const { dir: cwd } = project({ 'cases.http': step('file', 'HEAD /pdf') + step('text', 'HEAD /json') });
  await record({ cwd, inputs, a: (await side('5000')).url });
  const diverged = async (size) => namesBy(await testB({ cwd, b: (await side(size)).url }), 'diverged');
  expect([await diverged('5000'), await diverged('0')]).toEqual([[], ['file']]);
});
