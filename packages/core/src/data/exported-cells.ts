import { tryJson } from '../formats/json.js';
import { exactNumber, readNumber } from '../values/number.js';
import { isFields, type Value } from '../values/value.js';
import type { Cell, CellType, Family } from '../vocabulary/data.js';

const ZONED = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(\.\d+)? ?(?:Z|UTC|([-+]\d\d):?(\d\d)?(?::(\d\d))?)$/;
const HEX = /^(?:\\x|0x|x'|)((?:[\da-f]{2})*)'?$/i;
const ARRAY_ITEM = /"((?:[^"\\]|\\.)*)"|[^{},]+|[{}]/gs;
const AS_JSON = new Map(Object.entries({ '{': '[', '}': ']', NULL: 'null' }));
const TIMES: readonly Family[] = ['date', 'timestamp', 'instant'];
const NUMBERS: readonly Family[] = ['boolean', 'integer', 'decimal', 'float'];
/** What a JSON file tells apart from text. */
const TYPED: readonly Family[] = ['instant', 'json', 'uuid', 'bytes'];

const isOfJson = ({ exported, spelled }: CellType): boolean => exported === true && !spelled;

/** A time in UTC, with no offset. */
function inUtc(text: string): string {
  const [, day, clock, fraction = '', hours = '+00', minutes = '00', seconds = '00'] = ZONED.exec(text) ?? [];
  const time = day ? Date.parse(`${day}T${clock}${hours}:${minutes}`) : Number.NaN;
  // Before time zones, places were ahead by minutes and seconds.
  const ahead = Number(hours[0] + seconds) * 1000;
  return Number.isNaN(time) ? text : new Date(time - ahead).toISOString().slice(0, -5) + fraction;
}

/** A store with no type for days holds one as its midnight. */
const asDayOrUtc = (text: string): string => inUtc(text).replace(/[T ]00:00(?::00(?:\.0+)?)?$/, '');

const asNumber = (text: string): Value =>
  /^-?(?:0|[1-9]\d*)\b/.test(text) && exactNumber(text) ? readNumber(text) : text;

/** JSON has no other way to write these. */
const asNonFinite = (text: string): Cell => (/^(?:NaN|-?Infinity)$/.test(text) ? Number(text) : text);

/** MySQL's client writes a BIT as it does a blob. */
const asBits = (text: string): Cell => (/^0x[\da-f]+$/i.test(text) ? BigInt(text) : text);

function asBytes(text: string): Buffer {
  const hex = HEX.exec(text)?.[1];
  if (hex !== undefined) return Buffer.from(hex, 'hex');
  const bytes = Buffer.from(text, 'base64');
  return bytes.toString('base64') === text.replaceAll('\n', '') ? bytes : Buffer.from(text);
}

/** A PostgreSQL array, as JSON or as `{1,"a b"}`. Neither says its items' type, so each goes by its looks. */
function asArray(cell: Cell, isSpelled: boolean): Cell {
  const itemOf = (item: Value): Value => {
    if (Array.isArray(item)) return item.map(itemOf);
    if (typeof item === 'boolean' && isSpelled) return item ? 't' : 'f';
    if (typeof item !== 'string') return item;
    const text = inUtc(item).replace(/^([\d-]{10}) (?=\d\d:)/, '$1T');
    return isSpelled ? asNumber(text) : text;
  };
  const spell = (item: string, quoted?: string): string =>
    AS_JSON.get(item) ?? JSON.stringify(quoted?.replace(/\\(.)/gs, '$1') ?? item);
  if (typeof cell !== 'string') return Array.isArray(cell) ? itemOf(cell) : cell;
  return itemOf(tryJson(cell.startsWith('{') ? cell.replace(ARRAY_ITEM, spell) : cell) ?? cell);
}

/** In a JSON file, a JSON column's scalars stand bare, and its null is NULL. */
function asDocument(cell: Cell, own: CellType, other: CellType): Cell {
  const parsed = typeof cell === 'string' && (!isOfJson(own) || /^\s*[[{"]/.test(cell)) ? tryJson(cell) : undefined;
  if (cell === null || (parsed === null && isOfJson(other))) return null;
  const value = (parsed === undefined ? cell : parsed) as Value;
  return Array.isArray(value) || isFields(value) ? value : { $json: value };
}

/** The family of an export's column beside a database's: the database's, unless that may hold anything. */
function besideStored(exported: CellType, { family, loose }: CellType): Family {
  if (family === 'integer' && exported.family === 'boolean') return 'boolean';
  if (family !== 'text' && family !== 'any') return family;
  if (isOfJson(exported) && TYPED.includes(exported.family) && exported.family !== 'bytes') return exported.family;
  if (loose && exported.family === 'timestamp') return 'timestamp';
  return family === 'any' && exported.family === 'bytes' ? 'bytes' : family;
}

function ofTwoExports(both: readonly CellType[]): Family {
  const families = both.map(({ family }) => family);
  if (families.every((family) => TIMES.includes(family))) return 'timestamp';
  if (both.every(isOfJson)) return 'text';
  if (families.every((family) => NUMBERS.includes(family))) return families.includes('boolean') ? 'boolean' : 'decimal';
  const typed = both.find(isOfJson)?.family ?? (families[0] === families[1] ? families[0] : undefined);
  return typed ?? 'text';
}

/**
 * How to read one of two columns of which at least one is an export's: `convert` gives each cell as a column of `family`
 * would hold it. Both sides get the same treatment, so text that was copied as it stood stays equal.
 */
export function asStored(own: CellType, other: CellType): { family: Family; convert(cell: Cell): Cell } {
  const both = [own, other];
  const stored = both.find(({ exported }) => !exported);
  const family = stored ? besideStored(stored === own ? other : own, stored) : ofTwoExports(both);
  const isSpelled = both.some(({ spelled }) => spelled);
  const reading = (as: Family, ofText: (text: string) => Cell = (text) => text) => ({
    family: as,
    convert: (cell: Cell) => (typeof cell === 'string' ? ofText(cell) : cell),
  });
  if (family === 'json') return { family, convert: (cell) => asDocument(cell, own, other) };
  if (family === 'bytes') return reading(family, asBytes);
  if (family === 'array') return { family, convert: (cell) => asArray(cell, isSpelled) };
  // A JSON file tells a number from its digits, and so does SQLite.
  if (NUMBERS.includes(family))
    return isOfJson(own) || (own.loose && !isSpelled) ? reading('text', asNonFinite) : reading(family, asBits);
  if (family === 'other' && isSpelled && !stored?.loose) return reading('decimal', asBits);
  if (family === 'any' || family === 'other') return reading(isSpelled && !isOfJson(own) ? 'decimal' : 'text');
  if (!TIMES.includes(family)) return reading(family);
  if (stored && !stored.loose && TIMES.includes(stored.family))
    return reading('timestamp', family === 'date' ? asDayOrUtc : inUtc);
  if (both.some((it) => it.exported && it.family === 'instant')) return reading('timestamp', asDayOrUtc);
  return reading('timestamp', isSpelled && stored?.family !== 'text' ? asNumber : undefined);
}
