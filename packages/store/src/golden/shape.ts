import { parsePlace } from '#core';
import { isObject } from '../files.js';

type Test = (value: unknown) => boolean;
/** A test for each field that may be there. */
type Shape = Record<string, Test>;

const text: Test = (value) => typeof value === 'string';
const number: Test = (value) => typeof value === 'number';
const listOf =
  (test: Test): Test =>
  (value) =>
    Array.isArray(value) && value.every(test);
const mapOf =
  (test: Test): Test =>
  (value) =>
    isObject(value) && Object.values(value).every(test);
const trueOr =
  (test: Test): Test =>
  (value) =>
    value === true || test(value);
const texts = listOf(text);

function misfitIn(shape: Shape, value: Record<string, unknown>): string | undefined {
  for (const name in value) if (Object.hasOwn(shape, name) && !shape[name]?.(value[name])) return name;
  return undefined;
}

const object =
  (shape: Shape, ...required: string[]): Test =>
  (value) =>
    isObject(value) && misfitIn(shape, value) === undefined && required.every((name) => name in value);

const place: Test = (value) => typeof value === 'string' && parsePlace(value).length > 0;
const BODY: Shape = { layout: text, end: text, text, lines: texts, base64: text };

const CASE: Shape = {
  identity: text,
  problem: text,
  probe: object({ kind: text, of: text, from: text, detail: text }, 'kind', 'of', 'from'),
  makes: mapOf(object({ at: place, after: text, before: text, skip: number, prefer: text }, 'at')),
  noise: listOf(object({ at: text, skip: number }, 'at')),
  request: object({ ...BODY, line: text, path: text, packing: texts, headers: texts }),
  response: object({
    ...BODY,
    type: text,
    rowSet: object(
      { types: listOf(object({ family: text }, 'family')), orderBy: trueOr(texts), limit: trueOr(number) },
      'types',
    ),
    parts: mapOf(object({ ...BODY, type: text })),
    headers: texts,
    failure: text,
    unobserved: text,
    time: text,
    took: number,
  }),
};

const GOLDEN: Shape = {
  client: text,
  origin: text,
  keyId: text,
  redacted: listOf(listOf((value) => text(value) || isObject(value))),
  watched: texts,
  generated: mapOf(text),
};

/** The field of a golden's file, which someone may have edited, that holds the wrong kind of value. */
export const misfitOfGolden = (golden: object): string | undefined => misfitIn(GOLDEN, golden as never);

export const misfitOfCase = (stored: object): string | undefined => misfitIn(CASE, stored as never);
