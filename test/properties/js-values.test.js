import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeValue, encodeValue, valueAnswer } from '../../packages/core/dist/index.js';
import { holds, judged, picker, SILENT } from './support.js';

const KEYS = ['a', 'b', '0', '__proto__', 'constructor', '$Date', '$$Date', '$undefined', '$class', '$unseen', '$ref'];

/** Few of each kind and near to each other, so that two values are often equal or nearly so. */
const LEAVES = [
  ...[
    undefined,
    null,
    true,
    0,
    -0,
    1,
    1e21,
    0.1,
    NaN,
    Infinity,
    1n,
    '',
    '1',
    'NaN',
    '\ud800',
    Symbol.for('a'),
    Symbol.iterator,
  ].map((it) => () => it),
  ...[0, 1].flatMap((n) => [
    () => new Date(n),
    () => new RegExp('a/', n ? 'g' : ''),
    () => Object.assign(/a/g, { lastIndex: n }),
    () => new URL(`http://a/${n}`),
    () => Object(n),
    () => Object(`${n}`),
    () => Buffer.from([n]),
    () => Buffer.from(`\ufeffa longer text ${n}`),
    () => new Uint8Array([n]),
    () => new Uint8Array([n]).buffer,
    () => new DataView(new Uint8Array([9, n]).buffer, 1),
    () => new Float64Array([n ? 0 : -0]),
    () => new BigInt64Array([BigInt(n)]),
    () => new Array(n + 1),
  ]),
];

function withFields(owner, pick, depth) {
  for (let count = pick([0, 1, 2]); count > 0; count--) {
    const value = make(pick, depth - 1);
    Object.defineProperty(owner, pick(KEYS), { value, enumerable: true, configurable: true, writable: true });
  }
  return owner;
}

/** A Set or a Map has one entry, since their order counts for equiv alone. */
function make(pick, depth) {
  if (depth === 0) return pick(LEAVES)();
  const inner = () => make(pick, depth - 1);
  return pick([
    inner,
    () => Array.from({ length: pick([0, 1, 2, 3]) }, inner),
    () => Object.assign(new Array(3), { [pick([0, 2, 'a'])]: inner() }),
    () => withFields({}, pick, depth),
    () => withFields(Object.create(null), pick, depth),
    () => ({ [Symbol.for('key')]: inner() }),
    () => new Set([inner()]),
    () => new Map([[inner(), inner()]]),
    () => Object.assign(new (pick([Error, TypeError]))(pick(['a', 'b']), { cause: inner() }), { code: inner() }),
    () => {
      const ring = { item: inner() };
      return Object.assign(ring, { self: new Map([[1, ring]]) });
    },
  ])();
}

const throughJson = (value) => JSON.parse(JSON.stringify(encodeValue(value)));

test('a value comes back from its JSON as it was', () =>
  holds(
    fc.property(picker, (pick) => {
      const value = make(pick, 3);
      const copy = decodeValue(throughJson(value));
      expect(isDeepStrictEqual(copy, value)).toBe(true);
      expect(JSON.stringify(encodeValue(copy))).toBe(JSON.stringify(encodeValue(value)));
    }),
    1000,
  ));

test('two values match just when Node calls them deeply and strictly equal, skimmed or not', async () => {
  const seen = { true: 0, false: 0 };
  const choices = fc.array(fc.nat(1000), { minLength: 30, maxLength: 30 });
  const madeBy = (numbers) => {
    let at = 0;
    return make((list) => list[numbers[at++ % numbers.length] % list.length], 3);
  };
  await holds(
    fc.asyncProperty(choices, fc.nat(12), fc.nat(1000), async (numbers, at, other) => {
      const [a, b] = [madeBy(numbers), madeBy(numbers.with(at, other))];
      const answers = [await valueAnswer({ returned: a }), await valueAnswer({ returned: b })];
      const { differences, unverified } = judged(...answers);
      expect(differences).toEqual(judged(...answers, { rules: [SILENT] }).differences);
      const equal = isDeepStrictEqual(a, b);
      seen[equal]++;
      expect({ equal: differences.length === 0, unverified }).toEqual({ equal });
    }),
    2000,
  );
  expect(Math.min(seen.true, seen.false)).toBeGreaterThan(200);
});

test('a graph in which all point at all is written once, whatever the order of its keys', () => {
  const graph = (names) => {
    const nodes = Object.fromEntries(names.map((name) => [name, { name }]));
    for (const node of Object.values(nodes)) Object.assign(node, nodes);
    return nodes;
  };
  const names = [...'abcdefghijklmnopqrst'];
  const json = JSON.stringify(encodeValue(graph(names)));
  expect(json.length).toBeLessThan(50_000);
  expect(JSON.stringify(encodeValue(graph(names.toReversed())))).toBe(json);
  const copy = decodeValue(JSON.parse(json));
  expect(copy.t.a.k).toBe(copy.k);
});

test('getters that lead on for ever are given up', () => {
  const endless = () => Object.defineProperties({}, { a: { get: endless }, b: { get: endless } });
  expect(encodeValue(endless())).toEqual({ $unseen: 'a value that is too large' });
});
