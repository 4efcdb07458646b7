import { record, test as replay } from 'equiv';
import { expect, test } from 'vitest';
import { only, shadowed, sides } from '../support/live.js';
import { json } from '../support/server.js';

/** A queue that both sides take from. */
function queue() {
  let taken = 0;
  return { take: () => json({ job: ++taken }), taken: () => taken };
}

test.each([
  ['shared data', { config: { sharedState: true } }, 1],
  ['a canary', { config: { sharedState: true }, canary: 100 }, 1],
  ['a mirror', { mirror: true }, 0],
])('with %s, the proxy takes no job that no client gets', async (_, options, served) => {
  const { take, taken } = queue();
  const { proxy, b } = await shadowed(take, take, options);
  await proxy.get('/jobs/next');
  const { counts, reasons } = await proxy.settled();
  expect(taken()).toBe(served);
  expect(b.seen).toHaveLength(0);
  expect(counts).toEqual(only({ unverified: 1 }));
  expect(Object.keys(reasons)).toEqual([expect.stringContaining('"read": true')]);
});

test('such a path is compared if its route is declared a read', async () => {
  const episode = () => json({ episode: 4 });
  const routes = [{ route: 'GET /episodes/next', read: true }];
  const { proxy } = await shadowed(episode, episode, { config: { sharedState: true, routes } });
  expect(await proxy.outcomeOf('GET', '/episodes/next')).toBe('matched');
});

test('a recording takes one job for a case, and does not learn that any job will do', async () => {
  const [ofA, ofB] = [queue(), () => json({ job: 77 })];
  const { repo } = await sides(ofA.take, ofB, { files: { 'jobs.http': 'GET {{base}}/jobs/next?queue=mail\n' } });
  await record({ cwd: repo.dir, inputs: ['jobs.http'], errors: true });
  expect(ofA.taken()).toBe(1);
  expect((await replay({ cwd: repo.dir })).verdict).toBe('fail');
});
