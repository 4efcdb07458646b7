import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSecrets, mayHoldSecrets, secretsFrom } from '../../packages/core/dist/redaction/find-secrets.js';
import { Redactor } from '../../packages/core/dist/redaction/redactor.js';
import { SECRET_ENDING } from '../../packages/core/dist/redaction/secret-names.js';
import { Dictionary } from '../../packages/core/dist/tokens/dictionary.js';
import { unmarked, WITH_SECRET } from '../support/secret-samples.js';
import { holds } from './support.js';

const oneOf = (list) => fc.constantFrom(...list.split('|'));
const joined = (...parts) => fc.tuple(...parts).map((all) => all.join(''));

const name = joined(
  fc.oneof(
    oneOf('||x_|-|--|a.b-|user|é|a--'),
    fc.integer({ min: 15, max: 43 }).map((length) => '-'.padEnd(length, 'x')),
  ),
  fc.mixedCase(fc.stringMatching(new RegExp(`^(?:${SECRET_ENDING})$`))),
);
const value = oneOf(
  'Zq81xK0pLm42Vb7Tn3Rw9c|hunter22|123456|two words1|true|{{a}}s3cret-x|bob:pa55word|4111111111111111',
);

/** N stands for a name, and V for a value. */
const NAMED = String.raw`"N":"V"|"N" : V|"f(N)":{"$bytes":"V"}|\"N\":\"V\"|"N","value":"V"|N='V'|&N=V|u[N]=V|u%5BN%5D=V|<N>V</a>|<N a="b"><![CDATA[V]]>|N: V|"Ns": ["V","V"]|(N: $v) "v":"V"|"N","V"|{"args":["N","V"]}| N V|/N/V|<input name="N" value="V">|<META name=N content=V>|\nN = V\n|N=\"V\"|"N"=>"V"|"N" value="V"|N is V|{"columns":[],"rows":[{"k":"N","value":"V"}]}`;
const SHAPED =
  'eyJhbGciOiJ9.V.V|Bearer V|Basic V|x://V@h|x://u:V@h|/reset/V|/password/reset/V|/verify-email/V|/confirm/V|/activate/V|/magic/V|/invite/V|/unsubscribe/V|/my-token/V|/apikey/V|/bot1:V|hooks.slack.com/services/a/b/V|/api/webhooks/1/V|sk_live_V|rk_test_V|ghp_V|gho_V|ghu_V|ghs_V|ghr_V|github_pat_V|xoxb-V|AKIAV|AIzaV|PRIVATE KEY-----V-----END|?key=V|&key=V|?appid=V|&APPID=V|&app_key=V|?code=V|&code=V|"Card":{"number":"V"|cardNo=V|"pan":"V"|pan=V| -u V| -U=V|"-u","V"| --user V| --proxy-user=V';
const ESCAPES = [
  encodeURIComponent,
  (text) => encodeURIComponent(encodeURIComponent(text)),
  ...['&quot;', '&#34;', '&#034;', '&#X22;', '\\u0022'].map((quote) => (text) => text.replaceAll('"', quote)),
  (text) => text.replaceAll('=', '\\u003D'),
];

const filled = fc
  .tuple(fc.oneof(oneOf(NAMED), oneOf(SHAPED)), name, value)
  .map(([form, name, value]) => form.replace(/(?<!E|card)N|(?<!RI)V/g, (it) => (it === 'N' ? name : value)));
const sample = fc.constantFrom(...WITH_SECRET.map(unmarked));
const piece = fc.oneof(
  sample,
  sample.map((text) => JSON.stringify([text])),
  { weight: 4, arbitrary: filled },
  fc.tuple(filled, fc.constantFrom(...ESCAPES)).map(([text, escaped]) => escaped(text)),
  fc.tuple(filled, fc.nat(30)).map(([text, length]) => text.slice(0, length)),
  oneOf('author|shipping|design |passed|"|\n|Űass|😀|s|,'),
);
const texts = fc.array(joined(piece, oneOf('| | |,|&')), { maxLength: 4 }).map((all) => all.join(''));

function everywhere(text) {
  const places = [...Array(text.length).keys()];
  return new Proxy({}, { get: () => places });
}

test('the places at which the patterns are tried give all that trying them everywhere does', () => {
  let found = 0;
  holds(
    fc.property(texts, (text) => {
      const secrets = secretsFrom(text, everywhere);
      found += secrets.length;
      expect(findSecrets(text)).toEqual(secrets);
    }),
    2500,
  );
  expect(found).toBeGreaterThan(1000);
});

test('no body is cleared that holds a secret, wherever that lies and whatever it shares with a clean one', () => {
  const clean = Buffer.alloc(70_000, ' ');
  expect(mayHoldSecrets(clean)).toBe(false);
  holds(
    fc.property(texts, fc.integer({ min: 32_650, max: 32_900 }), fc.nat(1), (text, at, kept) => {
      const body = Buffer.concat([clean.subarray(0, at), Buffer.from(text), clean.subarray(at + kept * text.length)]);
      if (findSecrets(`${body}`).length > 0)
        expect([mayHoldSecrets(body), mayHoldSecrets(body, clean)]).toEqual([true, true]);
    }),
    500,
  );
});

test('no answer is left alone that redaction would change, whatever holds the secret and in whatever encoding', () => {
  const origins = { replace: (text) => text, replaceInHeader: (_, text) => text };
  const answerWith = (body, headers = []) => ({ kind: 'answer', status: 200, headers, body: Buffer.from(body) });
  const ANSWERS = [
    (text) => answerWith(text),
    (text) => answerWith(Buffer.from(text, 'latin1')),
    (text) => answerWith(Buffer.from(`\ufeff${text}`, 'utf16le')),
    (text) => answerWith('', [['x-note', text]]),
    (text) => answerWith(JSON.stringify({ sql: `INSERT INTO users VALUES ('ann', '${text}')` })),
  ];
  function isChanged(answer) {
    const [{ body, headers }] = new Redactor().observations([answer], origins);
    return `${body}${headers}`.replaceAll('\0', '').includes('REDACTED-');
  }
  const isCleared = (answer) => new Redactor().leavesAlone([answerWith('plain'), answer]);
  expect(isCleared(answerWith('{"author":"ann"}'))).toBe(true);
  for (const answer of WITH_SECRET.map((it) => answerWith(unmarked(it))))
    expect([isChanged(answer), isCleared(answer)]).toEqual([true, false]);
  holds(
    fc.property(
      texts,
      fc.constantFrom(...ANSWERS),
      (text, write) => !(isChanged(write(text)) && isCleared(write(text))),
    ),
    500,
  );
});

test('a secret is found at the end of a text of any length', () => {
  for (const length of [0, 65_520, 65_523, 65_524, 65_535, 200_000])
    expect(findSecrets(`${'é'.repeat(length)}&pwd=hunter22`)).toMatchObject([{ start: length + 5, value: 'hunter22' }]);
});

test('long runs of near matches are read to their end, and hide no secret after them', () => {
  for (const run of ['pin=', 'token={{', 'pin"\na:', 'Bearer ', '"pins":["', '\npin: ', '://a:'])
    expect(findSecrets(`${run.repeat(30_000)} &pwd=hunter22`).at(-1).value).toBe('hunter22');
});

test('known values are found wherever they stand, among few or many and in a short or a long text', () => {
  const values = fc.uniqueArray(fc.stringMatching(/^<[ab€]{4,9}>$/), { minLength: 1, maxLength: 60, size: 'max' });
  holds(
    fc.property(values, fc.array(fc.nat(400), { minLength: 1, size: 'medium' }), (known, gaps) => {
      const dictionary = new Dictionary();
      let text = '';
      const expected = gaps.map((gap) => {
        const item = known[gap % known.length];
        dictionary.set(item, item);
        text += 'a'.repeat(gap) + item;
        expect(dictionary.find(text).at(-1).item).toBe(item);
        return { start: text.length - item.length, end: text.length, item };
      });
      expect(dictionary.find(text)).toEqual(expected);
    }),
    60,
  );
});
