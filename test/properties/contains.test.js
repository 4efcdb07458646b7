import fc from 'fast-check';
import { expect, test } from 'vitest';
import { contains } from '../../packages/core/dist/index.js';
import { holds } from './support.js';

const text = fc.string({ unit: fc.constantFrom(...'"e:/Zé😀'), maxLength: 12 });

test('the quick search for a text in bytes finds what the plain search finds', () =>
  holds(
    fc.property(text, text, text, fc.boolean(), (before, sought, after, present) => {
      const bytes = Buffer.from(before + (present ? sought : sought.slice(1)) + after);
      expect(contains(bytes, sought)).toBe(bytes.includes(sought));
    }),
    2000,
  ));
