import { posix } from 'node:path';
import {
  callRequest,
  decodeValue,
  type Fields,
  isFields,
  listed,
  messageOf,
  parseJson,
  queryRequest,
  stringifyJson,
  UserError,
  type Value,
} from '#core';
import type { InputText } from '../input-text.js';
import type { ReadCase, Reader } from '../reader.js';

const isText = (value: Value): boolean => typeof value === 'string';
const isContent = (value: Value): boolean => isText(value) || (isFields(value) && isText(value.base64 ?? null));
const isParameter = (value: Value): boolean =>
  isFields(value) ? /^\{"\$bytes":"(?:[\da-f]{2})*"\}$/i.test(stringifyJson(value)) : !Array.isArray(value);
const allAre = (test: (value: Value) => boolean) => (value: Value) =>
  isFields(value) && Object.values(value).every(test);

/** Each key of a case: how to tell a good value, and how to describe one. */
type Keys = Record<string, [(value: Value) => boolean, string]>;

const SHARED: Keys = {
  name: [isText, 'a text'],
  endpoint: [(value) => isText(value) && /^\S+$/.test(`${value}`), 'a name with no spaces'],
};
const QUERY_KEYS: Keys = {
  ...SHARED,
  sql: [(value) => isText(value) && `${value}`.trim() !== '', 'a statement, as a text'],
  params: [
    (value) => Array.isArray(value) && value.every(isParameter),
    'a list of texts, numbers, booleans, nulls or { "$bytes": "hex digits" }',
  ],
};
const CALL_KEYS: Keys = {
  ...SHARED,
  function: [(value) => isText(value) && /^\S+$/.test(`${value}`), 'the name of a function'],
  args: [Array.isArray, 'a list'],
  stdin: [isContent, 'a text, or { "base64": "…" }'],
  files: [allAre(isContent), 'an object of paths, each with a text or { "base64": "…" }'],
  env: [allAre(isText), 'an object of texts'],
};
const LOOKS_LIKE_CALLS = /^\[\s*\{[\s\S]*?"(?:args|stdin|sql)"\s*:/i;

/** A command would take a tag as plain JSON, but one that is wrong is far more likely meant for a function. */
function checkArguments(args: Value, place: string): void {
  const json = stringifyJson(args);
  try {
    if (json.includes('"$')) decodeValue(JSON.parse(json));
  } catch (error) {
    throw new UserError(`an argument is wrong: ${messageOf(error)}`, {
      place,
      detail: 'A field that only looks like a tag takes one more dollar, as in "$$Date"',
    });
  }
}

function readCall(entry: Value, index: number, input: InputText): ReadCase {
  const line = input.lineOf([index]);
  const place = `${input.place}:${line}`;
  if (!isFields(entry)) throw new UserError('a case must be an object, such as { "name": "…", "args": [] }', { place });
  const keys = 'sql' in entry || 'params' in entry ? QUERY_KEYS : CALL_KEYS;
  for (const [key, value] of Object.entries(entry)) {
    const [isGood, wanted] = (Object.hasOwn(keys, key) && keys[key]) || [];
    if (!isGood)
      throw new UserError(`a case has no key "${key}"`, {
        place,
        detail: `Its keys are ${listed(Object.keys(keys), 9)}`,
      });
    if (!isGood(value)) throw new UserError(`"${key}" must be ${wanted}`, { place });
  }
  const { name, endpoint, args = [], function: own, ...rest } = entry;
  const stem = posix.parse(input.place).name.replace(/[\s{}]+/g, '-');
  if (keys === QUERY_KEYS) {
    if (!entry.sql) throw new UserError('a case with "params" needs "sql"', { place });
    return { name: name as string | undefined, line, request: queryRequest(entry as Fields & { sql: string }, stem) };
  }
  if (Object.keys(rest).length === 0) checkArguments(args, place);
  const given: Fields = { args, ...(own !== undefined && { function: own }), ...rest };
  return {
    name: name as string | undefined,
    line,
    request: callRequest(`${endpoint ?? own ?? stem}`, stringifyJson(given)),
  };
}

/** A JSON list of inputs for a command, a function or a database. */
export const callFileReader: Reader = {
  title: 'JSON lists of calls or queries',
  extensions: ['.json'],
  recognises: ({ extension, jsonHead }) => extension === '.json' && LOOKS_LIKE_CALLS.test(jsonHead),
  presumes: ({ extension, jsonHead }) => extension === '.json' && jsonHead.startsWith('['),
  read(input) {
    // `json` gives the line of any fault. The second reading keeps each number as it is written.
    const entries = (input.json && parseJson(Buffer.from(input.text), true)) as Value[];
    return {
      cases: entries.map((entry, index) => readCall(entry, index, input)),
      skipped: [],
      generated: {},
      secrets: {},
    };
  },
};
