import { type Cell, type Family, type Fields, isFields, readNumber, textOf, typeOf, type Value } from '#core';
import { TIME } from './survey.js';

type Typed = [Family, Cell];

const IN_UTC = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d{3})?Z$/;

function numberOf(value: Value): Typed | undefined {
  if (typeof value !== 'string') return undefined;
  if (/^(?:NaN|-?Infinity)$/.test(value)) return ['decimal', Number(value)];
  return /^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$/i.test(value) ? ['decimal', readNumber(value)] : undefined;
}

function dateOf(value: Value): Typed | undefined {
  // The usual form needs no parsing, which is slow.
  const [, seconds, fraction = '.000'] = (typeof value === 'string' && IN_UTC.exec(value)) || [];
  if (seconds) return ['instant', `${seconds}${fraction}Z`];
  const date = new Date(
    typeof value === 'string' ? value : Number(textOf(isFields(value) ? value.$numberLong : value)),
  );
  if (Number.isNaN(date.getTime())) return undefined;
  // A Date would drop what is finer than a millisecond, and read a time with no offset as local.
  const isWhole = typeof value !== 'string' || /:\d\d(?:\.\d{1,3})?(?:Z|[-+]\d\d:?\d\d)$/.test(value);
  return ['instant', isWhole ? date.toISOString() : value];
}

function binaryOf(value: Value, wrapper: Fields): Typed | undefined {
  const [base64, subtype] = isFields(value) ? [value.base64, value.subType] : [value, wrapper.$type];
  if (typeof base64 !== 'string' || !/^[\w+/]*=*$/.test(base64)) return undefined;
  const bytes = Buffer.from(base64, 'base64');
  if (Number(subtype) !== 4 || bytes.length !== 16) return ['bytes', bytes];
  return ['uuid', bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')];
}

const WRAPPERS = new Map<string, (value: Value, wrapper: Fields) => Typed | undefined>([
  ['$oid', (value) => (typeof value === 'string' ? ['text', value] : undefined)],
  ['$uuid', (value) => (typeof value === 'string' ? ['uuid', value.toLowerCase()] : undefined)],
  ['$date', dateOf],
  ['$binary', binaryOf],
  ['$numberInt', numberOf],
  ['$numberLong', numberOf],
  ['$numberDouble', numberOf],
  ['$numberDecimal', numberOf],
]);

/** What one of MongoDB's wrappers stands for. A malformed one, or one with more fields, stays an object. */
function unwrap(value: Value): Typed | undefined {
  if (!isFields(value)) return undefined;
  const [name = '', ...more] = Object.keys(value).filter((key) => key !== '$type' || !('$binary' in value));
  return more.length > 0 ? undefined : WRAPPERS.get(name)?.(value[name] as Value, value);
}

/** Inside a document, bytes and numbers that JSON lacks are text, as a JSON column would hold them. */
function plain(value: Value): Value {
  const [, cell] = unwrap(value) ?? [];
  if (Buffer.isBuffer(cell)) return cell.toString('base64');
  if (cell !== undefined) return typeof cell === 'number' && !Number.isFinite(cell) ? `${cell}` : (cell as Value);
  if (Array.isArray(value)) return value.map(plain);
  if (isFields(value)) for (const name in value) value[name] = plain(value[name] as Value);
  return value;
}

/** A document's field as an SQL column would hold it. */
export const cellOf = (value: Value): Cell =>
  typeof value === 'object' ? (unwrap(value)?.[1] ?? plain(value)) : value;

export function familyOf(value: Value): Family | undefined {
  if (value === null) return undefined;
  if (typeof value === 'string') return TIME.test(value) ? 'timestamp' : 'text';
  if (typeof value === 'boolean') return 'boolean';
  return typeOf(value) === 'number' ? 'decimal' : (unwrap(value)?.[0] ?? 'json');
}
