import { join } from 'node:path';
import { accept, record, test as testGoldens } from 'equiv';
import { test } from 'vitest';
import { examplesIn } from '../support/docs.js';
import { ROOT, start } from '../support/project.js';
import { teaService } from '../support/tea-service.js';

/** Each title says how its test is to end. */
const TESTS = `
import { onBothSides } from 'equiv/vitest';
import { expect, test } from 'vitest';

const { B_URL, RENAMED_URL, RETYPED_URL } = process.env;
const post = { method: 'POST', body: '{"tea":1}' };
const busy = { status: 429, body: '' };

test('passes under the rules of the project and its own', () =>
  expect({ tags: [2, 1], n: 1.01 }).toBeEquivalentTo({ tags: [1, 2], n: 1 }, { rules: [{ at: '$.n', tolerance: 0.1 }] }));
test('passes with not', () => expect(1).not.toBeEquivalentTo(2));
test('passes after resolves', () => expect(Promise.resolve([1])).resolves.toBeEquivalentTo([1]));
test('passes where the failure is expected', () => expect(expect(1).toBeEquivalentTo(2)).rejects.toThrow('equivalent'));
test('passes by polling', () => expect.poll(() => 1, { timeout: 60_000 }).toBeEquivalentTo(1));
test('passes by the URL', () => expect(fetch(B_URL + '/teas')).toMatchGolden());
test('passes by an accepted finding', () => expect(fetch(RENAMED_URL + '/teas/1')).toMatchGolden('one tea'));
test('passes the contract with other data', () => expect(fetch(RENAMED_URL + '/teas/2')).toKeepContract());
test('passes with the made values of a flow', async () => {
  const placed = await fetch(B_URL + '/orders', post);
  await expect(placed).toMatchGolden('place');
  await expect(fetch(B_URL + placed.headers.get('location'))).toMatchGolden('read');
});
test('fails with a made value that is another', async () => {
  const [placed, other] = [await fetch(B_URL + '/orders', post), await fetch(B_URL + '/orders', post)];
  await expect(placed).toMatchGolden('place');
  await expect(fetch(B_URL + other.headers.get('location'))).toMatchGolden('read');
});
test('fails with the finding', () => expect({ id: '7', password: 'hunter2-' + 'secret' }).toBeEquivalentTo({ id: 7, password: 'other-password' }));
test('fails with not', () => expect([1]).not.toBeEquivalentTo([1]));
test('fails softly', async () => { await expect.soft(1).toBeEquivalentTo(2); });
test('fails unverified', () => expect(busy).toBeEquivalentTo(busy));
test('fails unverified with not', () => expect(busy).not.toBeEquivalentTo(busy));
test('fails unawaited', () => { expect(1).toBeEquivalentTo(1); });
test('fails unawaited and unequal', () => { expect(1).toBeEquivalentTo(2); });
test('fails unawaited after resolves', () => { expect(Promise.resolve(1)).resolves.toBeEquivalentTo(2); });
test('fails inside another matcher', () => expect([1]).toEqual([expect.not.toBeEquivalentTo(1)]));
test('fails with no golden', () => expect(1).toMatchGolden());
test('fails with no golden and not', () => expect(1).not.toMatchGolden('none'));
test('fails against its golden', () => expect(fetch(RETYPED_URL + '/teas/1')).toMatchGolden('one tea'));
test('fails against the body of its golden', () => expect([]).toMatchGolden('GET /teas'));
test('fails the contract', () => expect(fetch(RETYPED_URL + '/teas/2')).toKeepContract());
test('fails the contract by its status', () => expect({ status: 500, body: {} }).toKeepContract('GET /teas/{id}'));
test('fails with no contract and not', () => expect({}).not.toKeepContract('GET /none'));
test('fails on both sides', onBothSides(({ fetch }) => fetch('/teas/2'), { b: RETYPED_URL }));
test('fails with a scenario that is awaited', async () => { await onBothSides(({ fetch }) => fetch('/teas/2')); });
test('fails with a scenario that is returned', () => onBothSides(({ fetch }) => fetch('/teas/2')));
`;

const IMPORTED = `
import { matchers } from 'equiv/vitest';
import { expect, test } from 'vitest';

expect.extend(matchers);
test('passes without the plugin', async () => {
  await expect({ tags: [1, 2] }).toBeEquivalentTo({ tags: [2, 1] });
});

export async function wrongUses() {
  // @ts-expect-error: no such option
  await expect(1).toBeEquivalentTo(1, { sample: [] });
  // @ts-expect-error: a name is a text
  await expect(1).not.toMatchGolden(1);
  // @ts-expect-error: so is an endpoint
  await expect(1).toKeepContract({});
}
`;

const REQUESTS = `GET {{base}}/teas

### one tea
GET {{base}}/teas/1

### place
# @name place
POST {{base}}/orders

{"tea":1}

### read
GET {{base}}/orders/{{place.response.body.$.id}}
`;

/** Registers the matchers' tests. They share the plugin's installations, which are slow to make. */
export const testMatchers = (repoFor) =>
  test.for([4, 5])('the matchers and their types work on vitest %i', async (major, context) => {
    const { expect } = context;
    const [a, b, renamed, retyped] = await Promise.all(
      [undefined, undefined, (tea) => ({ ...tea, name: 'Green' }), (tea) => ({ ...tea, price: `${tea.price}` })].map(
        (it) => teaService(it),
      ),
    );
    const types = {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      module: 'nodenext',
      types: ['node'],
      typeRoots: [join(ROOT, 'node_modules/@types')],
    };
    const repo = await repoFor(major, context, {
      'equiv.config.json': {
        a: { url: a.url, writes: true },
        b: { url: b.url, writes: true },
        inputs: ['teas.http'],
        rules: [{ at: '$.tags', unordered: true }],
      },
      'teas.http': REQUESTS,
      'docs.test.js': examplesIn('vitest.md').at(-1),
      'own.test.js': TESTS,
      'imported.spec.ts': IMPORTED,
      'plain.config.js': "export default { test: { include: ['*.spec.ts'] } };",
      'tsconfig.json': { compilerOptions: types, files: ['imported.spec.ts'] },
    });
    const cwd = repo.dir;
    await record({ cwd });
    const { findings } = await testGoldens({ cwd, b: renamed.url, case: 'one tea' });
    await accept({ cwd, findings: [findings[0].id], reason: 'it has a new name' });
    const goldens = repo.everything('golden');

    const env = { A_URL: a.url, B_URL: b.url, RENAMED_URL: renamed.url, RETYPED_URL: retyped.url };
    const { passed, failed, results, text } = await repo.vitest(['.test.js', '--testTimeout=60000', '--update'], env);
    const titles = (word) => [...TESTS.matchAll(new RegExp(`^test\\('(${word} .*?)'`, 'gm'))].map(([, title]) => title);
    expect(failed, text).toEqual(titles('fails').sort());
    expect(passed).toEqual([...titles('passes'), 'lists the teas as A does', 'one tea', 'orders a tea'].sort());
    const said = (title) => results.find((it) => it.title === title).failureMessages.join('\n');
    expect(said('fails with the finding')).toContain('$.id is a number on A and a string on B');
    expect(text).toMatch(/^- \$\.id {2}7$[\s\S]*^\+ \$\.id {2}"7"$/m);
    expect(text).not.toMatch(/hunter2-secret|Unhandled/);
    expect(said('fails against its golden')).toMatch(/own\.test\.js:\d+/);
    expect(said('fails unawaited')).toContain('toBeEquivalentTo was not awaited');
    expect(said('fails with no golden')).toContain('unverified: no case is named "fails with no golden"');
    for (const title of ['against its golden', 'the contract', 'on both sides'])
      expect(said(`fails ${title}`)).toContain('$.price');
    expect(said('fails with a made value that is another')).toContain('$.id');
    expect(repo.everything('golden')).toBe(goldens);

    const compiled = start(join(ROOT, 'node_modules/.bin/tsc'), [], { cwd }).done;
    expect(await repo.vitest(['--config=plain.config.js'])).toMatchObject({
      code: 0,
      passed: ['passes without the plugin'],
    });
    expect(await compiled).toMatchObject({ code: 0, stdout: '' });
  });
