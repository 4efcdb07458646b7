import { expect, test } from 'vitest';
import { parseDuration } from '../../packages/core/dist/index.js';
import { project } from '../support/project.js';
import { json, serve } from '../support/server.js';

const CASES = { 'größen.http': '### find\nPOST /search\n' };

test.for([
  ['plainly', 'equiv.config.json', (text) => text],
  ['with a BOM, CRLF and blank lines', 'equiv.config.json', (text) => `\uFEFF\r\n${text.replaceAll('\n', '\r\n\r\n')}`],
  [
    'with comments and trailing commas',
    'equiv.config.jsonc',
    (text) => `// Größen\n${text.replace(/\n\}$/, ', /* end */ }')}`,
  ],
  ['under a name in capitals', 'Equiv.Config.JSON', (text) => text],
  ['as code with a BOM and CRLF', 'Equiv.config.ts', (text) => `\uFEFFexport default ${text.replaceAll('\n', '\r\n')}`],
  [
    'with methods, header names and units in other letter case',
    'equiv.config.json',
    (text) => text.replaceAll('POST', 'post').replace(/x-[\w-]+|30s|100\/s/g, (it) => it.toUpperCase()),
  ],
])('a config that is saved %s gives the same verdict', async ([, name, saved]) => {
  const side = (own) =>
    serve(({ headers }) =>
      json({ größe: own, tenant: headers['x-tenant'] }, { headers: Object.entries({ 'x-node': own, 'x-build': own }) }),
    );
  const [a, b] = [await side('a'), await side('b')];
  const settings = {
    headers: { 'x-tenant': 'shop' },
    timeout: '30s',
    rateLimit: '100/s',
    build: { header: 'x-build' },
  };
  const config = {
    a: { url: a.url, ...settings },
    b: { url: b.url, ...settings },
    inputs: ['größen.http'],
    routes: [{ route: 'POST /search', read: true }],
    rules: ['$.größe', 'header:x-node'].map((at) => ({
      at,
      endpoint: 'POST /search',
      ignore: true,
      reason: 'überall',
    })),
    checks: [{ id: 'mail', behaviour: 'mails', protocol: 'look', covers: ['POST /orders'] }],
  };
  const folder = project({ ...CASES, [name]: saved(JSON.stringify(config, null, 2)) });
  expect(await folder.json(['diff'])).toMatchObject({ code: 0, counts: { matched: 1 }, masked: { rules: 2 } });
});

test('a unit means the same in any letter case', () => {
  expect(['5MS', '2 S', '1m', '1Min', '1H', '1 D'].map(parseDuration)).toEqual([5, 2e3, 6e4, 6e4, 36e5, 864e5]);
});

const RULES =
  "export default {\n  rules: [\n    { at: '$.a', unordered: true },\n    {\n      at: '$.b',\n      LAST,\n    },\n  ],\n};";

test.for([
  ['equiv.config.yaml', 'inputs: []', /^equiv\.config\.yaml: equiv reads no config of this kind/],
  ['equiv.config.json.txt', '{}', /^equiv\.config\.json\.txt: equiv reads no config of this kind/],
  ['equiv.config.ts', 'const config = { redact: [] };', /^equiv\.config\.ts: the config exports nothing/],
  ['equiv.config.json', '{ "redact": ["$.a"],\n"redact": ["$.b"] }', /^equiv\.config\.json:2: redact is set twice/],
  ['equiv.config.TS', 'export default {}', /^equiv\.config\.TS: .* has to be in lower case/],
  ['equiv.config.json', Buffer.from('\uFEFF{}', 'utf16le'), /^equiv\.config\.json:1: the file is not UTF-8/],
  [
    'equiv.config.json',
    '{ "gate":\r\n\r\n{ "maxAge": "1M" } }',
    /^equiv\.config\.json:3: gate\.maxAge must be a duration/,
  ],
  [
    'equiv.config.json',
    '{\n"identities": {\n"a/b": "x" } }',
    /^equiv\.config\.json:3: identities\.a\/b must be a name/,
  ],
  [
    'equiv.config.json',
    '{ "routes": ["/a",\n"orders"] }',
    /^equiv\.config\.json:2: routes\[1\]: "orders" is not a route/,
  ],
  ['equiv.config.json', '{\n"redact": ["status"] }', /^equiv\.config\.json:2: redact\[0\]: status cannot be redacted/],
  [
    'equiv.config.json',
    '{ "a":\n{ "command": "jq ." } }',
    /^equiv\.config\.json:2: a\.command must be a list of the program/,
  ],
  [
    'equiv.config.js',
    RULES.replace('LAST', 'ignore: true'),
    /^equiv\.config\.js:4: rules\[1\]: "ignore" needs a "reason"/,
  ],
  [
    'equiv.config.js',
    RULES.replace('LAST', 'unordered: 1'),
    /^equiv\.config\.js:6: rules\[1\]\.unordered must be boolean/,
  ],
])('%s is refused with its place and the cause (%$)', async ([name, text, message]) => {
  const { code, stderr } = await project({ ...CASES, [name]: text }).run(['list', 'größen.http']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});
