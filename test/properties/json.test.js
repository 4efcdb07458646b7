import { compare } from 'equiv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { skimJson } from '../../packages/core/dist/formats/json-skim.js';
import { containerEnd, sharedLength } from '../../packages/core/dist/formats/json-tokens.js';
import { isIdentical, learnNoise, parseJson, toPlain, tryJson, View } from '../../packages/core/dist/index.js';
import { exactNumber } from '../../packages/core/dist/values/number.js';
import { answer, change, differs, holds, jsonTree, judged, picker, SILENT, shuffle, spell } from './support.js';

test('JSON equals itself and each of its respellings', () =>
  holds(
    fc.property(jsonTree, picker, (tree, pick) => {
      const { differences, unverified } = judged(answer(spell(tree, pick)), answer(spell(tree, pick)));
      expect({ differences, unverified }).toEqual({ differences: [] });
    }),
    1000,
  ));

test('any single change of meaning in JSON is found, from either side and in any order of items', () =>
  holds(
    fc.property(jsonTree, picker, (tree, pick) => {
      const [a, b] = [tree, change(tree, pick)].map((it) => answer(spell(it, pick)));
      const rules = [{ at: '$..*', unordered: true }];
      expect([differs(a, b), differs(b, a), differs(a, b, { rules })]).toEqual([true, true, true]);
    }),
    1000,
  ));

test('items in any order are the same under unordered, and at most one difference without it', () =>
  holds(
    fc.property(fc.array(jsonTree, { maxLength: 8 }), picker, (items, pick) => {
      const [a, b] = [items, shuffle(items, pick)].map((it) => answer(spell({ items: it }, pick)));
      expect(judged(a, b, { rules: [{ at: '$', unordered: true }] }).differences).toEqual([]);
      const rows = items.map((item, id) => ({
        members: [
          ['id', `${id}`],
          ['item', item],
        ],
      }));
      const [ours, theirs] = [rows, shuffle(rows, pick)].map((it) => spell({ items: it }));
      const kinds = judged(answer(ours), answer(theirs)).differences.map(({ kind }) => kind);
      expect(kinds).toEqual(ours === theirs ? [] : ['order']);
    }),
  ));

test('an item put in anywhere is one difference', () =>
  holds(
    fc.property(fc.array(jsonTree, { maxLength: 8 }), jsonTree, fc.nat(8), (items, item, at) => {
      const [a, b] = [items, items.toSpliced(at, 0, item)].map((it) => answer(spell({ items: it })));
      expect(judged(a, b).differences.map(({ kind }) => kind)).toEqual(['items']);
    }),
  ));

test('skimming JSON finds what the plain walk finds', () =>
  holds(
    fc.property(jsonTree, picker, fc.nat(2), (tree, pick, changes) => {
      const changed = Array.from({ length: changes }).reduce((it) => change(it, pick), tree);
      const [a, b] = [tree, changed].map((it) => answer(spell(it, pick)));
      expect(judged(a, b)).toEqual(judged(a, b, { rules: [SILENT] }));
    }),
    2000,
  ));

test('a noisy field is judged the same by the shortcuts as by the plain walk', () => {
  const tokens = fc.constantFrom(
    fc.uuid(),
    fc.integer({ min: 100_000 }),
    fc.nat().map((n) => `t-${n}x9Qz`),
  );
  const samples = tokens.chain((token) =>
    fc.tuple(
      fc.uniqueArray(token, { minLength: 9, maxLength: 9 }),
      fc.array(fc.oneof({ weight: 5, arbitrary: token }, fc.constantFrom(null, '', 7, '7')), {
        minLength: 3,
        maxLength: 3,
      }),
    ),
  );
  const rows = (values, last = 'x') =>
    answer(JSON.stringify(values.map((ref, id) => ({ id, ref, note: id === 2 ? last : 'x' }))));
  holds(
    fc.property(samples, fc.constantFrom('x', 'y'), ([ofA, ofB], last) => {
      const sides = [0, 3, 6].map((from) => rows(ofA.slice(from, from + 3)));
      const { noise } = learnNoise(sides.map((it) => new View(it, '/')));
      const [fast, plain] = [[], [SILENT, { ...SILENT, at: '$..*' }]].map((rules) =>
        judged(sides[0], rows(ofB, last), { noise, rules }),
      );
      expect(fast.differences).toEqual(plain.differences);
    }),
  );
});

test('long stretches that both bodies share may go unread, whatever they hold, with no change of verdict', () => {
  const filler = JSON.stringify(Array(300).fill({ note: 'a,"ref":', n: 1.5 }));
  const member = fc.oneof(
    fc.constantFrom(`"rows":${filler}`, `"more":${filler}`, '"ref":@', '"meta":{"n":1,"ref":@}', '"list":[1,{"x":@}]'),
    fc.constantFrom('"ref":"fixed"', '"other":@', '"a,":":1}"', '"broken":tru', '"n":#'),
    fc.tuple(fc.constantFrom('a', 'b'), jsonTree).map(([name, tree]) => `"${name}":${spell(tree)}`),
  );
  const ids = fc.uniqueArray(fc.uuid(), { minLength: 4, maxLength: 4 });
  const flaw = fc.constantFrom('', '', 'retyped', 'respelt', 'spaced', 'changed');
  const body = (members, id, number = '1.5') =>
    answer(`{${members.join()}}`.replaceAll(':@', `:${JSON.stringify(id)}`).replaceAll(':#', `:${number}`));
  holds(
    fc.property(
      fc.array(member, { minLength: 2, maxLength: 5 }),
      ids,
      flaw,
      fc.boolean(),
      (members, ids, flaw, learn) => {
        const samples = ids.slice(1).map((id) => body(members, id));
        const noise = learn ? learnNoise(samples.map((it) => new View(it, '/'))).noise : [];
        const number = { respelt: '1.50', spaced: ' 1.5', changed: '2' }[flaw];
        const b = body(members, flaw === 'retyped' ? 7 : ids[learn ? 0 : 1], number);
        const [fast, plain] = [[], [SILENT]].map((rules) => judged(samples[0], b, { noise, rules }).differences);
        if (tryJson(b.body)) expect(fast.map(({ finding }) => finding)).toEqual(plain.map(({ finding }) => finding));
        expect(fast.length > 0).toBe(plain.length > 0);
      },
    ),
    1500,
  );
});

test('skimming passes no text that the parser refuses', () => {
  const sign = fc.constantFrom(...'{}[]",:\\0-.eE+ntu \n\0', '');
  holds(
    fc.property(jsonTree, picker, fc.nat(), sign, fc.nat(1), (tree, pick, where, put, taken) => {
      const text = spell(tree, pick);
      const at = where % text.length;
      const [whole, edited] = [text, text.slice(0, at) + put + text.slice(at + taken)].map((it) => Buffer.from(it));
      const other = Buffer.from(spell(tree, pick));
      const passed = [
        [edited, edited],
        [whole, edited],
        [other, edited],
        [edited, other],
      ].some(([a, b]) => skimJson(a, b, { leaves: () => true, respelt() {}, skips: () => false }));
      expect(passed && tryJson(edited) === undefined).toBe(false);
      const list = Buffer.from(`[${edited}]`);
      const words = new DataView(list.buffer, list.byteOffset, list.length);
      expect(containerEnd(list, words, 0, list.length, 31) === list.length).toBe(tryJson(list) !== undefined);
    }),
    3000,
  );
});

test('the first byte that differs is found at any distance', () =>
  holds(
    fc.property(fc.nat(40_000), fc.nat(9), fc.nat(3000), (shared, shift, rest) => {
      const [one, other] = [0, shift].map((lead, side) =>
        Buffer.from(`${'-'.repeat(lead)}${'x'.repeat(shared)}${`${side}x`.repeat(rest)}`),
      );
      expect(sharedLength(one, 0, other, shift)).toBe(shared);
    }),
  ));

test('the parser reads what JSON.parse reads, where that loses nothing', () =>
  holds(
    fc.property(fc.json(), (text) => {
      expect(JSON.stringify(toPlain(parseJson(Buffer.from(text))))).toBe(JSON.stringify(JSON.parse(text)));
    }),
  ));

test('answers that pass as identical also match when they are walked', () =>
  holds(
    fc.property(fc.uint8Array(), fc.constantFrom('application/json', 'text/html', 'text/csv', 'x'), (bytes, type) => {
      const [a, b] = ['Mon', 'Tue'].map((date) => answer(bytes, type, [['date', date]]));
      expect(isIdentical(a, b)).toBe(true);
      expect(differs(a, b, { rules: [{ at: '$.none', transform: (value) => value }] })).toBe(false);
    }),
  ));

test('a number that is taken as spelt exactly has the spelling that is worked out for it', () =>
  holds(
    fc.property(fc.stringMatching(/^-?[0019]{1,4}(\.[0019]{1,4})?$/), (literal) => {
      expect(exactNumber(literal)).toBe(exactNumber(`${literal}e0`));
    }),
  ));

test('the library judges alike whether or not it looks at the answers before it redacts them', () => {
  const rules = [{ at: '$.absent', transform: (value) => value }];
  const secret = fc.constantFrom('', '', 'kX9fQ2mZ7pL4vB8n', 'Zq81LmT0vc7HpW3d');
  return holds(
    fc.asyncProperty(jsonTree, picker, fc.boolean(), secret, secret, async (tree, pick, changed, ours, theirs) => {
      const [a, b] = [
        [tree, ours],
        [changed ? change(tree, pick) : tree, theirs],
      ].map(([it, token]) => ({
        status: 200,
        headers: { 'content-type': 'application/json' },
        body: `{"token":"${token}","note":"for ${token}","it":${spell(it, pick)}}`,
      }));
      const [quick, redacted] = [await compare(a, b), await compare(a, b, { rules })];
      // Each call has its own key for digests.
      const told = ({ outcome, findings }) => JSON.stringify([outcome, findings]).replace(/[\da-f]{16}/g, '');
      expect(told(quick)).toBe(told(redacted));
      expect(JSON.stringify(quick)).not.toMatch(/kX9fQ2|Zq81Lm/);
    }),
    200,
  );
});
