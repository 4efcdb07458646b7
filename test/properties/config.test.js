import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isCode, plainlyFits } from '../../packages/store/dist/config/plainly-fits.js';
import { CONFIG_SCHEMA } from '../../packages/store/dist/config/schema.js';

const url = 'http://localhost:3000';
const SOUND = {
  a: { url, start: 'npm start', ready: { path: '/up', timeout: '5s' }, env: { A: '1' }, host: 'client' },
  b: { command: ['node', 'b.js'], timeout: '1s' },
  rules: [{ at: '$.id', key: ['id'], tolerance: 0, pattern: /x/, compare() {} }],
  routes: ['/orders/{id}', { route: '/search', read: true }],
  identities: { ann: 'token' },
  data: { tables: { users: 'people', orders: { columns: { total: { personal: true } } } } },
  concurrency: 1,
  shadow: { sample: 1 },
};
const KEYS = ['url', 'at', 'command', 'module', 'other', '1 2', 'constructor', 'toString'];
const VALUES = [undefined, null, '', 'x', url, -1, 0, 1.5, 2, NaN, Infinity, true, [], [''], {}, /x/, () => {}];

/** The value with one thing set anew, at the end of a path that `turns` choose. */
function changed(value, [turn, ...turns], key, next) {
  const keys = value?.constructor === Object || Array.isArray(value) ? Object.keys(value) : [];
  if (turn === undefined || keys.length === 0)
    return key && value?.constructor === Object ? { ...value, [key]: next } : next;
  const own = keys[turn % keys.length];
  return Object.assign(Array.isArray(value) ? [] : {}, value, { [own]: changed(value[own], turns, key, next) });
}

test('a config is proven sound without ajv only if ajv finds it so', () => {
  const ajv = new Ajv({ strict: false }).addKeyword({ keyword: 'code', validate: isCode });
  const fits = ajv.compile(CONFIG_SCHEMA);
  expect(plainlyFits(CONFIG_SCHEMA, SOUND)).toBe(true);
  const turns = fc.array(fc.nat(99), { maxLength: 6 });
  fc.assert(
    fc.property(turns, fc.option(fc.constantFrom(...KEYS), { freq: 2 }), fc.constantFrom(...VALUES), (...change) => {
      const config = changed(SOUND, ...change);
      return !plainlyFits(CONFIG_SCHEMA, config) || fits(config);
    }),
    { seed: 1, numRuns: 5000 },
  );
});
