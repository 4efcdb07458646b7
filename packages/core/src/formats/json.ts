import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { lazy } from '../support/lazy.js';
import { readNumber } from '../values/number.js';
import { type Fields, noFields, Opaque, type Value } from '../values/value.js';
import { LIMITS, PastLimit } from '../vocabulary/limits.js';

/*
 * JSON.parse does all the parsing. It rounds long numbers and drops repeated keys, so a scan first looks for those.
 * Where a text has any, they are tagged in the text, and the tags are taken off the parsed value.
 */
const TAG = randomUUID();
const [QUOTE, BACKSLASH, COLON, MINUS, ZERO, NINE] = [0x22, 0x5c, 0x3a, 0x2d, 0x30, 0x39];
/** A double keeps every decimal of up to this many digits. */
const SAFE_DIGITS = 15;

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Counts the members of all objects, and lists the edits that tag numbers and, if asked, keys. */
function scan(bytes: Buffer, tagKeys: boolean, keepSpelling: boolean): { members: number; edits: Edit[] } {
  const edits: Edit[] = [];
  const length = bytes.length;
  let members = 0;
  let depth = 0;
  let closingQuote = 0;
  for (let at = 0; at < length; at++) {
    let byte = bytes[at] as number;
    if (byte === QUOTE) {
      for (at++; at < length; at++) {
        byte = bytes[at] as number;
        if (byte === QUOTE) break;
        if (byte === BACKSLASH) at++;
      }
      closingQuote = at;
    } else if (byte === COLON) {
      members++;
      if (tagKeys) edits.push({ start: closingQuote, end: closingQuote, text: TAG + members });
    } else if ((byte >= ZERO && byte <= NINE) || byte === MINUS) {
      const start = at;
      let exponent = false;
      for (; at + 1 < length; at++) {
        byte = bytes[at + 1] as number;
        if ((byte | 0x20) === 0x65) exponent = true;
        else if ((byte < ZERO || byte > NINE) && byte !== 0x2e && byte !== MINUS && byte !== 0x2b) break;
      }
      if (!exponent && at - start < SAFE_DIGITS && !keepSpelling) continue;
      const literal = bytes.toString('latin1', start, at + 1);
      const number = keepSpelling ? new Opaque('number', literal) : readNumber(literal);
      if (typeof number === 'number') continue;
      JSON.parse(literal);
      edits.push({ start, end: at + 1, text: `["${TAG}","${number.text}"]` });
    } else if ((byte | 0x20) === 0x7b) {
      if (++depth > LIMITS.depth) throw new PastLimit(`nests deeper than ${LIMITS.depth} levels`);
    } else if ((byte | 0x20) === 0x7d) depth--;
  }
  return { members, edits };
}

function parseEdited(bytes: Buffer, edits: readonly Edit[]): Value {
  let text = '';
  let from = 0;
  for (const edit of edits) {
    text += bytes.toString('utf8', from, edit.start) + edit.text;
    from = edit.end;
  }
  return JSON.parse(text + bytes.toString('utf8', from));
}

function countMembers(value: Value[] | Fields): number {
  let count = 0;
  if (Array.isArray(value)) {
    for (const item of value) if (typeof item === 'object' && item !== null) count += countMembers(item as Fields);
    return count;
  }
  for (const name in value) {
    const child = value[name];
    count += typeof child === 'object' && child !== null ? 1 + countMembers(child as Fields) : 1;
  }
  return count;
}

function untagNumbers(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value))
    return value[0] === TAG ? new Opaque('number', value[1] as string) : value.map(untagNumbers);
  const fields = value as Fields;
  for (const name in fields) {
    if (typeof fields[name] === 'object') fields[name] = untagNumbers(fields[name]);
  }
  return fields;
}

/** The last of a repeated key keeps its name, as most parsers have it. Earlier ones are kept beside it. */
function untagKeys(value: Value): Value {
  if (typeof value !== 'object' || value === null || value instanceof Opaque) return value;
  if (Array.isArray(value)) return value.map(untagKeys);
  const fields = noFields();
  const repeats = new Map<string, number>();
  for (const [tagged, child] of Object.entries(value)) {
    const name = tagged.slice(0, tagged.lastIndexOf(TAG));
    const repeat = repeats.get(name) ?? 0;
    if (repeat > 0) fields[`${name}\0(repeat ${repeat})`] = fields[name] as Value;
    repeats.set(name, repeat + 1);
    fields[name] = untagKeys(child);
  }
  return fields;
}

/** Reads JSON and loses no digit and no repeated key. With `keepSpelling`, 1.50 and 1.5 stay apart. */
export function parseJson(bytes: Buffer, keepSpelling = false): Value {
  if (!isUtf8(bytes)) throw new SyntaxError('the JSON is not UTF-8');
  const { members, edits } = scan(bytes, false, keepSpelling);
  const value = parseEdited(bytes, edits);
  if (typeof value !== 'object' || value === null) return value;
  if (countMembers(value as Fields) === members) return edits.length > 0 ? untagNumbers(value) : value;
  return untagKeys(untagNumbers(parseEdited(bytes, scan(bytes, true, keepSpelling).edits)));
}

/** The value of a JSON text, or undefined if it is not JSON. */
export function tryJson(text: string | Buffer, keepSpelling = false): Value | undefined {
  try {
    return parseJson(typeof text === 'string' ? Buffer.from(text) : text, keepSpelling);
  } catch {
    return undefined;
  }
}

export const startsAsJsonTree = (text: string | Buffer): boolean =>
  /^\s*[[{]/.test(typeof text === 'string' ? text : text.toString('latin1', 0, 1024));

/** As `tryJson`, for text that may be anything. Only an object or an array counts, or `"a"` would equal `a`. */
export function tryJsonTree(text: string | Buffer): Value | undefined {
  return startsAsJsonTree(text) ? tryJson(text) : undefined;
}

/** Writes a value that `parseJson` read, with keys in their order and numbers with all their digits. */
export function stringifyJson(value: Value): string {
  if (value instanceof Opaque) return value.text;
  if (Array.isArray(value)) return `[${value.map(stringifyJson).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return `{${Object.entries(value).map(([name, child]) => `${JSON.stringify(name)}:${stringifyJson(child)}`)}}`;
}

/** The reader for JSON with comments, and for the positions of values. */
export const jsonc = lazy<typeof import('jsonc-parser')>('jsonc-parser');
