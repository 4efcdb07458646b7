import { isUtf8 } from 'node:buffer';
import { tryJson } from '../formats/json.js';
import { readNumber } from '../values/number.js';
import { isFields, type Value } from '../values/value.js';
import type { Cell, CellType, Family } from '../vocabulary/data.js';
import { asStored } from './exported-cells.js';

type Respelling = (text: string) => Value;

const TIME =
  /^(?:(\d{4}-\d\d-\d\d)[T ])?(\d\d:\d\d)(?:(:\d\d)(?:\.(\d{1,20}))?)?(?: ?(?:(Z|UTC)|([-+]\d\d)(?::?(\d\d))?))?$/;
export const PLAIN_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?$/i;
const UUID = /^([\da-f]{8})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{4})-?([\da-f]{12})$/i;
const TRUTH = /^(?:(t|true)|f|false)$/i;

/** One spelling for a time. Its offset, or that it has none, is part of its value. */
const asTime: Respelling = (text) => {
  const [, day, clock, seconds = ':00', fraction = '', utc, hours, minutes = '00'] = TIME.exec(text) ?? [];
  if (!clock) return text;
  const offset = utc ? '+00:00' : hours ? `${hours}:${minutes}` : '';
  return `${day ? `${day} ` : ''}${clock}${seconds}${`.${fraction}`.replace(/\.?0*$/, '')}${offset}`;
};

/** A scalar is tagged, or JSON's null would equal SQL's, and its strings plain text. */
const asJson: Respelling = (text) => {
  const value = tryJson(text);
  if (value === undefined) return text;
  return Array.isArray(value) || (isFields(value) && !('$json' in value)) ? value : { $json: value };
};

const asNumber: Respelling = (text) => {
  if (PLAIN_NUMBER.test(text)) return readNumber(text);
  return /^(?:NaN|-?Infinity)$/.test(text) ? { $number: text } : text;
};

const asUuid: Respelling = (text) => UUID.exec(text)?.slice(1).join('-').toLowerCase() ?? text;

const asBit: Respelling = (text) => {
  const truth = TRUTH.exec(text);
  return truth ? Number(truth[1] !== undefined) : asNumber(text);
};

function withoutPadding(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ') end--;
  return text.slice(0, end);
}

/** A control character, but for a tab or a line end, marks binary data. */
const isText = (bytes: Buffer): boolean => isUtf8(bytes) && !/[^\t\n\r -\u{10ffff}]/u.test(bytes.toString());

const OF_TEXT: Partial<Record<Family, Respelling>> = {
  time: asTime,
  timestamp: asTime,
  instant: asTime,
  json: asJson,
  array: asJson,
  uuid: asUuid,
};

const OF_NUMBERS: Partial<Record<Family, Respelling>> = {
  boolean: asBit,
  integer: asNumber,
  decimal: asNumber,
  float: asNumber,
};

/** A text is read by the type that a store really holds it in: its own, else the other side's. */
function respellingOf(own: CellType, other: CellType | undefined, retyped: boolean): Respelling | undefined {
  if (!own.loose && own.family !== 'text') return OF_TEXT[own.family] ?? OF_NUMBERS[own.family];
  if (!other) return undefined;
  if (own.fixed === 'padded' && other.fixed) return withoutPadding;
  const asText = other.loose && !(own.family === 'json' && other.family === 'json') ? undefined : OF_TEXT[other.family];
  return asText ?? (retyped && own.family === 'text' ? OF_NUMBERS[other.family] : undefined);
}

/**
 * Reads a column's cells as values, so that equal values are equal whatever their types. `other` is the column that they
 * are compared with. With `retyped`, a change of type is reported elsewhere, and a text equals the number that it spells,
 * and the bytes that encode it. It can be applied to what it gave.
 */
export function cellReader(own: CellType, other?: CellType, retyped = false): (cell: Cell) => Value {
  if (other && (own.exported || other.exported)) {
    const { family, convert } = asStored(own, other);
    const read = cellReader({ family }, { family });
    // An export may keep the padding of a char(n) or not.
    const isPadded = own.fixed === 'padded' || other.fixed === 'padded';
    return (cell) => read(convert(isPadded && typeof cell === 'string' ? withoutPadding(cell) : cell));
  }
  const respell = respellingOf(own, other, retyped);
  // SQLite stores a JSON text that is a bare number as that number.
  const isJson = own.family === 'json' && other?.family === 'json';
  const isEncoded = retyped && own.family === 'bytes' && other?.family === 'text';
  return (cell) => {
    if (isJson && (typeof cell === 'number' || typeof cell === 'bigint')) return asJson(`${cell}`);
    if (typeof cell === 'string') return respell ? respell(cell) : cell;
    if (typeof cell === 'number') return Number.isFinite(cell) ? cell : { $number: `${cell}` };
    if (typeof cell === 'boolean') return Number(cell);
    if (typeof cell === 'bigint') return readNumber(`${cell}`);
    if (isEncoded && Buffer.isBuffer(cell) && isText(cell)) return cell.toString();
    const value = Buffer.isBuffer(cell) ? { $bytes: cell.toString('hex') } : cell;
    const hex = other?.family === 'uuid' && isFields(value) ? value.$bytes : undefined;
    return typeof hex === 'string' && hex.length === 32 ? asUuid(hex) : value;
  };
}
