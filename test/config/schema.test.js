import { createRequire } from 'node:module';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { settingsOf } from '../../scripts/reference.js';
import { project } from '../support/project.js';

const require = createRequire(import.meta.url);
const published = require('equiv/config.schema.json');
const { validateConfig } = require('../../packages/bundle/dist/validators.cjs');

const url = 'http://localhost:3000';
const SOUND = {
  $schema: './node_modules/equiv/config.schema.json',
  a: { url, start: 'npm start', ready: { path: '/up', timeout: '5s' }, env: { A: '1' }, host: 'client' },
  b: { command: ['node', 'b.js'], timeout: '1s' },
  rules: [{ at: '$.id', key: ['id'], tolerance: 0, pattern: 'x' }],
  routes: ['/orders/{id}', { route: '/search', read: true }],
  identities: { ann: 'token' },
  data: { tables: { users: 'people', orders: { columns: { total: { personal: true } } } } },
  concurrency: 1,
  gate: { waivers: [{ criterion: 'shadow', reason: 'rare', lower: { samples: 5 } }] },
};
const KEYS = ['url', 'at', 'command', 'module', 'other', '1 2', 'auth', 'compare', 'toString'];
const VALUES = [null, '', 'x', url, -1, 0, 1.5, 2, true, [], [''], {}];

/** The value with one thing set anew, at the end of a path that `turns` choose. */
function changed(value, [turn, ...turns], key, next) {
  const keys = value?.constructor === Object || Array.isArray(value) ? Object.keys(value) : [];
  if (turn === undefined || keys.length === 0)
    return key && value?.constructor === Object ? { ...value, [key]: next } : next;
  const own = keys[turn % keys.length];
  return Object.assign(Array.isArray(value) ? [] : {}, value, { [own]: changed(value[own], turns, key, next) });
}

test("the editors' schema is plain JSON Schema, and takes just the JSON that equiv does", () => {
  const keywords = ['markdownDescription', 'patternErrorMessage', 'allowComments', 'allowTrailingCommas'];
  const fits = new Ajv({ keywords, strictTypes: false }).compile(published);
  expect([fits(SOUND), fits({ ...SOUND, input: [] })]).toEqual([true, false]);
  const turns = fc.array(fc.nat(99), { maxLength: 6 });
  fc.assert(
    fc.property(turns, fc.option(fc.constantFrom(...KEYS), { freq: 2 }), fc.constantFrom(...VALUES), (...change) => {
      const config = changed(SOUND, ...change);
      return fits(config) === validateConfig(config);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test('each key has a description', () => {
  expect(settingsOf().filter(({ description }) => !description)).toEqual([]);
  expect(published.properties.gate.properties.maxAge.description).toMatch(/^How old .* Default: `24h`\.$/);
});

test('a config may name its schema, and is checked without loading ajv', async () => {
  const watch = "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')));";
  const folder = project({ 'equiv.config.json': SOUND, 'watch.cjs': watch, 'cases.http': 'GET /' });
  const { code, stderr } = await folder.run(['list', 'cases.http'], { NODE_OPTIONS: '--require ./watch.cjs' });
  expect([code, stderr.includes('validators.cjs'), stderr.includes('/ajv/')]).toEqual([0, true, false]);
});
