import fc from 'fast-check';
import { expect } from 'vitest';

/** `FUZZ=100 npx vitest run test/properties/parsers.test.js` runs a hundred times the rounds, with new seeds. */
const FUZZ = Number(process.env.FUZZ ?? 0);

export const patience = { timeout: FUZZ > 0 ? 0 : 60_000 };
export const rounds = (numRuns) => (FUZZ > 0 ? { numRuns: numRuns * FUZZ } : { numRuns, seed: 20300101 });

const SIGNS = [...'\n\r\t\0 "\'`\\/{}[]()<>$%#@:;,.=&?*-^|é\ufeff\u2028😀'];
const WORDS = ['{{', '}}', '\r\n', '-1', '1e999', '9'.repeat(20), '%zz', '\\u', '\\x', '__proto__', 'constructor'];
const piece = fc.oneof(fc.constantFrom(...SIGNS), fc.constantFrom(...WORDS), fc.string({ unit: 'binary' }));
const position = fc.noBias(fc.nat());

const TEXT_EDITS = [
  (before, middle, after, put) => before + put + middle + after,
  (before, _, after, put) => before + put + after,
  (before, _, after) => before + after,
  (before, middle, after) => before + middle.repeat(3) + after,
  (before, middle, after) => middle + before + after,
  (before, _, after, put) => before.replace(/\w*$/, '') + put + after.replace(/^\w*/, ''),
  (before) => before,
];

function editText(text, [edit, at, length, put]) {
  const start = at % (text.length + 1);
  return TEXT_EDITS[edit](text.slice(0, start), text.slice(start, start + length), text.slice(start + length), put);
}

const textEdit = fc.tuple(fc.nat(TEXT_EDITS.length - 1), position, fc.nat(12), piece);

/** One of some valid texts with a few slips in it, or now and then any text at all. */
export const mutatedText = (...texts) =>
  fc.oneof(fc.string({ unit: piece }), {
    weight: 15,
    arbitrary: fc
      .tuple(fc.constantFrom(...texts), fc.array(textEdit, { minLength: 1, maxLength: 4 }))
      .map(([text, edits]) => edits.reduce(editText, text)),
  });

function slotsOf(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]);
}

const misfit = fc.constantFrom(undefined, null, true, 0, -1, 1.5, 1e300, '', 'x', 'constructor', [], {}, [null], [[]]);

/** JSON text that is still JSON, with a few values lost, retyped, misspelt or put in another's place. */
export const mutatedJson = (document) =>
  fc.array(fc.tuple(position, fc.nat(3), misfit, textEdit, position), { minLength: 1, maxLength: 3 }).map((edits) => {
    const copy = structuredClone(document);
    for (const [at, way, other, edit, from] of edits) {
      const slots = slotsOf(copy);
      const [[parent, key], [donor, name]] = [at, from].map((index) => slots[index % slots.length]);
      if (way === 3) parent[key] = structuredClone(donor[name]);
      else
        parent[key] =
          way === 2 && typeof parent[key] === 'string' ? editText(parent[key], edit) : structuredClone(other);
    }
    return JSON.stringify(copy, null, 1);
  });

/** Gives the result of some work, or nothing if it was refused in words that name `place`. */
export async function resultOrRefusal(work, place) {
  try {
    return await work();
  } catch (error) {
    if (error.name !== 'UserError') throw error;
    expect(error.message).toMatch(place);
  }
}
