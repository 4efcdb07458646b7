import { init, list } from 'equiv';
import { expect, test } from 'vitest';
import { gor, har } from '../support/captures.js';
import { project } from '../support/project.js';

const one = [{ url: 'http://shop/a' }];
const INPUTS = {
  'a.http': 'GET /a',
  'captures/day.gor': gor(one),
  'captures/saved.json': har(one),
  'captures/VISIT.HAR': har(one),
  'logs/access.log.1': '::1 - - [01/Feb/2024:10:00:00 +0000] "GET /a HTTP/1.1" 200 5\n',
};
const OTHERS = {
  'package.json': { name: 'shop' },
  'tsconfig.json': '// not JSON\n{}',
  'fixtures/route.jsonl': '{"method":"GET","path":"/a","status":200}',
  'logs/error.log': 'it went wrong\n',
  'node_modules/x/a.http': 'GET /a',
  '.equiv/a.har': har(one),
};

test.each(['.', '**/*'])('a search of %s takes the inputs and passes over the rest', async (input) => {
  const { cases } = await list({ cwd: project({ ...INPUTS, ...OTHERS }).dir, inputs: [input] });
  expect(cases.map(({ file }) => file).sort()).toEqual(Object.keys(INPUTS).sort());
});

test('a file that is named outright is never passed over in silence', async () => {
  const cwd = project({ ...OTHERS, 'old/broken.log.gz': 'not packed' }).dir;
  await expect(list({ cwd, inputs: ['package.json'] })).rejects.toThrow('package.json: equiv cannot read this kind');
  await expect(list({ cwd, inputs: ['old/broken.log.gz'] })).rejects.toThrow('cannot be unpacked');
  await expect(list({ cwd, inputs: ['logs'] })).rejects.toThrow('logs: there is no such input');
  for (const input of ['logs/error.log', 'logs/*.log'])
    expect(await list({ cwd, inputs: [input] })).toMatchObject({ cases: [], skipped: [{ line: 1 }] });
});

test.each(['export', 'export.txt'])('a Postman collection named %s is known by its content', async (name) => {
  const collection = { info: { _postman_id: '1' }, item: [{ name: 'one', request: 'http://shop/a' }] };
  const { cases } = await list({ cwd: project({ [name]: JSON.stringify(collection) }).dir, inputs: [name] });
  expect(cases).toMatchObject([{ name: 'one' }]);
});

test("init adopts a repository's inputs of every kind, and not those of its dependencies or builds", async () => {
  const cwd = project({ ...INPUTS, ...OTHERS, 'vendor/x/a.http': 'GET /a', 'test-results/a.har': har(one) }).dir;
  expect((await init({ cwd })).inputs.sort()).toEqual(Object.keys(INPUTS).sort());
});
