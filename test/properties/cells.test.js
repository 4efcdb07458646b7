import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonical, cellReader } from '../../packages/core/dist/index.js';
import { holds } from './support.js';

const LOOSE = { family: 'text', loose: true };

/** Whether two cells are equal, each with its column's type or its family. */
function same([one, own], [other, theirs]) {
  const [a, b] = [own, theirs].map((type) => (typeof type === 'string' ? { family: type } : type));
  return canonical(cellReader(a, b)(one)) === canonical(cellReader(b, a)(other));
}

test('an integer equals the decimal that spells it, and not its neighbour', () => {
  holds(
    fc.property(fc.bigInt(-(2n ** 70n), 2n ** 70n), fc.constantFrom('', '.0', '.000'), (integer, zeros) => {
      expect(same([integer, 'integer'], [`${integer}${zeros}`, 'decimal'])).toBe(true);
      expect(same([integer + 1n, 'integer'], [`${integer}${zeros}`, 'decimal'])).toBe(false);
      expect(same([integer, 'integer'], [`${integer}.000000000000000000001`, 'decimal'])).toBe(false);
    }),
  );
});

test('a float equals the decimal that spells it, and never that text', () => {
  holds(
    fc.property(fc.double(), (float) => {
      expect(same([float, 'float'], [`${float}`, 'decimal'])).toBe(true);
      expect(same([float, 'float'], [`${float}`, 'text'])).toBe(false);
    }),
  );
});

test('two spellings of a time are equal only if their microseconds and offsets are', () => {
  const times = fc.tuple(fc.constantFrom(0, 1, 10, 100_000, 500_000), fc.constantFrom('', 'Z', '+02:00', '-02:00'));
  holds(
    fc.property(times, times, ([micros, zone], [otherMicros, otherZone]) => {
      const long = `2024-02-29T23:59:50.${`${micros}`.padStart(6, '0')}${zone}`;
      const short = `2024-02-29 23:59:${50 + otherMicros / 1e6}${otherZone.replace('Z', '+00').replace(':00', '')}`;
      expect(same([long, LOOSE], [short, 'instant'])).toBe(micros === otherMicros && zone === otherZone);
    }),
  );
});

test('different cells of one column stay different', () => {
  const texts = [
    '',
    ' ',
    '1',
    '1.0',
    'null',
    '"1"',
    '{"$json":1}',
    '12:00',
    ' 12:00',
    '12:00 ',
    '12:00.0',
    'NaN',
    'a\0',
  ];
  const cells = fc.constantFrom(null, 2, Number.NaN, 2n ** 63n, Buffer.from('1'), Buffer.alloc(0), ...texts);
  const others = fc.constantFrom('text', 'integer', 'bytes', 'time', 'instant', 'uuid', 'json');
  holds(
    fc.property(cells, cells, others, (one, other, family) => {
      fc.pre(!Object.is(one, other) && !(family === 'json' && `${[one, other].sort()}` === '1,1.0'));
      const read = cellReader(LOOSE, { family });
      expect(canonical(read(one))).not.toBe(canonical(read(other)));
    }),
    3000,
  );
});

test('JSON is equal however it is laid out, also where SQLite stored it as a number', () => {
  holds(
    fc.property(fc.jsonValue(), (value) => {
      const stored = typeof value === 'number' ? value : JSON.stringify(value, null, 1);
      expect(same([stored, { family: 'json', loose: true }], [JSON.stringify(value), 'json'])).toBe(true);
    }),
  );
});
