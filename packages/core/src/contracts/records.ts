import { OWN_ID } from '../made/names.js';
import { isDataKey } from '../places/print.js';
import { digest } from '../support/digest.js';
import { looksRandom } from '../tokens/random.js';
import { type Fields, isFields, textOf, typeOf, type Value } from '../values/value.js';
import { MARK, stringFormatOf } from './string-formats.js';

const MAY_BE_FRESH = /\d\d:\d\d:\d\d|^1\d{9}(?:\d{3})?(?:\.\d+)?$|^-?\d+\.\d{3}/;
/** An object with this many keys is a map if its values are alike. */
const MOST_FIELDS = 200;

/**
 * Names the record that an object is, or is part of, so that seeing it again adds no weight: by its id or else by its
 * plain values, less those that may be new in each answer.
 */
export function recordOf(fields: Fields, parent: string): string {
  let plain = parent;
  for (const name in fields) {
    const value = fields[name];
    const text = typeof value === 'boolean' ? `${value}` : textOf(value);
    if (text === undefined) continue;
    if (OWN_ID.test(name)) return `#${text}`;
    if (!MAY_BE_FRESH.test(text) && !looksRandom(text)) plain += `\0${text}`;
  }
  return plain.length > 64 ? digest(plain) : plain;
}

/** Whether an object has an id of its own. */
export const isRecord = (fields: Fields): boolean => Object.keys(fields).some((name) => OWN_ID.test(name));

/** Whether a key can only be data. */
export const isEntryKey = (key: string): boolean =>
  isDataKey(key) || MARK.test(key) || (looksRandom(key) && /\d\D+\d/.test(key)) || stringFormatOf(key) !== undefined;

/** `{ "u1": { "id": "u1" } }`, or `{ "sku-12": 3 }`, but not `{ "p95": 3 }` or `{ "name": { "key": "name" } }`. */
function isKeyedById(key: string, value: Value | undefined): boolean {
  if (/^[a-z]+[-:]\d+$|^[a-z]+_?\d{3,}$/i.test(key) && !/^(?:sha|md|crc|iso|rfc|utf|p9)/i.test(key)) return true;
  if (!isFields(value)) return false;
  return /^[a-z]{1,8}_?\d+$/i.test(key) || Object.keys(value).some((name) => OWN_ID.test(name) && value[name] === key);
}

/** Whether the objects at one place are maps: all their keys are data, whatever each looks like. */
export function areMaps(objects: readonly Fields[]): boolean {
  const counts = new Map<string, number>();
  const types = new Set<string>();
  let filled = 0;
  let byId = true;
  for (const fields of objects) {
    let any = false;
    for (const key in fields) {
      any = true;
      counts.set(key, (counts.get(key) ?? 0) + 1);
      if (fields[key] !== null) types.add(typeOf(fields[key]));
      byId &&= isEntryKey(key) || isKeyedById(key, fields[key]);
    }
    if (any) filled++;
  }
  if (counts.size === 0 || types.size > 1) return false;
  const scattered = counts.size >= 10 && [...counts.values()].every((count) => count * 2 < filled);
  return byId || scattered || counts.size > MOST_FIELDS;
}
