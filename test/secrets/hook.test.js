import { diff } from 'equiv';
import { expect, test } from 'vitest';
import { project } from '../support/project.js';
import { json, serve } from '../support/server.js';

async function run(http, auth) {
  const side = async () => (await serve(() => json({ ok: true }))).url;
  const { dir } = project({ 'cases.http': http });
  return diff({ cwd: dir, config: { auth }, a: await side(), b: await side(), inputs: ['cases.http'] });
}

test('a hook that no case uses gets a notice on how to use it', async () => {
  const token = () => 'a-token-of-some-length';
  expect(`${(await run('GET /me', token)).notices}`).toContain('# @identity NAME');
  expect((await run('# @identity admin\nGET /me', token)).notices).toEqual([]);
});

test('a hook whose login gave no token is told so', async () => {
  await expect(run('# @identity admin\nGET /me', () => ({ token: undefined }))).rejects.toThrow(
    'its token is undefined',
  );
});
