import fc from 'fast-check';
import { expect, test } from 'vitest';
import { guessing, judge, learnNoise, RuleSet, View } from '../../packages/core/dist/index.js';

const RUNS = 200;
const rules = new RuleSet();
const bytes = (length) =>
  fc.noBias(fc.uint8Array({ minLength: length, maxLength: length })).map((array) => Buffer.from(array));
const spelled = (length, encoding) => bytes(length).map((buffer) => buffer.toString(encoding));
const drawn = (length, alphabet) =>
  bytes(length).map((buffer) => [...buffer].map((byte) => alphabet[byte % alphabet.length]).join(''));
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

const LONG = {
  uuid: spelled(16, 'hex').map((hex) => hex.replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')),
  hex: spelled(12, 'hex'),
  base64: spelled(20, 'base64'),
  base64url: spelled(16, 'base64url'),
  'escaped base64': spelled(24, 'base64').map(encodeURIComponent),
  nanoid: drawn(21, `${LETTERS}${LETTERS.toUpperCase()}0123456789_-`),
  ulid: drawn(26, '0123456789ABCDEFGHJKMNPQRSTVWXYZ'),
  cuid: drawn(24, `${LETTERS}0123456789`),
  prefixed: drawn(24, `${LETTERS}${LETTERS.toUpperCase()}0123456789`).map((text) => `cus_${text}`),
};
const SHORT = {
  'short hex': spelled(4, 'hex'),
  'short base36': drawn(8, `${LETTERS}0123456789`),
  'short base64url': spelled(6, 'base64url'),
  'temporary name': drawn(6, `${LETTERS}${LETTERS.toUpperCase()}0123456789`).map((text) => `myScratch${text}`),
  'signed fraction': bytes(6).map((buffer) => `${buffer.readUIntBE(0, 6) / 2 ** 48 - 0.5}`),
};
const SETTINGS = [(token) => token, (token) => `see /files/${token}/raw?x=1 now`, (token) => `ref=${token}&size=10`];

const answerOf = (text) => ({
  kind: 'answer',
  status: 200,
  headers: [['content-type', 'application/json']],
  body: Buffer.from(JSON.stringify({ text })),
  time: 0,
  took: 0,
});

function differs(samples, b, once) {
  const answers = samples.map(answerOf);
  const guess = once ? guessing(answers[0], { once, hurried: true, known: () => false }) : undefined;
  const { noise } = learnNoise(
    answers.map((answer) => new View(answer, '/')),
    { guess },
  );
  const { differences, unverified } = judge(answers[0], answerOf(b), { endpoint: 'GET /', url: '/', rules, noise });
  return differences.length > 0 || unverified !== undefined;
}

/** How many of the draws fail, since no rule can tell every unlucky draw from a change. */
function failures(arbitrary, fails) {
  const draws = fc.sample(fc.tuple(arbitrary, arbitrary, arbitrary), { seed: 11, numRuns: RUNS });
  return SETTINGS.flatMap((setting) =>
    draws.filter((tokens) => fails(tokens.map(setting))).map((tokens) => tokens.map(setting)),
  );
}

const rarely = (found, share) =>
  expect(found.length, JSON.stringify(found.slice(0, 3))).toBeLessThanOrEqual(share * RUNS * SETTINGS.length);

test.for(Object.keys({ ...LONG, ...SHORT }))('a third %s token matches what two others taught', (kind) => {
  rarely(
    failures(LONG[kind] ?? SHORT[kind], ([first, second, third]) => differs([first, second], third)),
    kind in LONG ? 0.001 : 0.01,
  );
});

test.for(Object.keys(LONG))('a %s token in the one answer to a write is taken as made', (kind) => {
  rarely(
    failures(LONG[kind], ([first, , third]) => differs([first], third, true)),
    0.02,
  );
});

test.for(Object.keys({ ...LONG, ...SHORT }))('a change beside a %s token is always found', (kind) => {
  const changed = (text) =>
    text.includes('/raw')
      ? text.replace('/raw', '/row')
      : text.includes('size')
        ? text.replace('size=10', 'size=11')
        : `${text} x`;
  rarely(
    failures(
      LONG[kind] ?? SHORT[kind],
      ([first, second, third]) => !differs([first, second], changed(third)) || !differs([first], changed(third), true),
    ),
    0,
  );
});

test('the words before a token in the one answer to a write are compared', () => {
  expect(differs(['ord_live_aB3dE5fG7hJ9kL1mN3'], 'ord_live_zY8xW6vU4tS2rQ0pO9', true)).toBe(false);
  expect(differs(['ord_live_aB3dE5fG7hJ9kL1mN3'], 'ord_test_zY8xW6vU4tS2rQ0pO9', true)).toBe(true);
});

test.for([
  ['iphone14pro128gbwhite', 'iphone14pro256gbblack'],
  ['Report2023Q1DraftV1', 'Report2023Q2FinalV1'],
])('the slug %s in the one answer to a write is compared, unless it has a random end', ([a, b]) => {
  expect(differs([a], b, true)).toBe(true);
  expect(differs([`${a}x7k2m9`], `${a}p4z8c1`, true)).toBe(false);
});
