import type { Dialect } from '../../sql/tokens.js';
import type { ColumnType, Family } from '../../vocabulary/data.js';
import type { Both, Remark } from './sides.js';

/** For the families that an engine has no type for, those that it keeps them in. */
const STAND_INS: Record<Dialect, Partial<Record<Family, readonly Family[]>>> = {
  postgres: {},
  mysql: { uuid: ['text', 'bytes'], array: ['json'] },
  sqlite: {
    boolean: ['integer', 'decimal'],
    decimal: ['text'],
    uuid: ['text', 'bytes'],
    date: ['text'],
    time: ['text'],
    timestamp: ['text'],
    instant: ['text'],
    json: ['text'],
    array: ['text', 'json'],
  },
};

const DOUBLE_DIGITS = 15;
/** MySQL's TEXT and BLOB, which are its usual types for what other engines do not limit. */
const ROOMY = 2 ** 16 - 1;
const ENDLESS = Number.POSITIVE_INFINITY;
const UUID_LENGTH: Partial<Record<Family, number>> = { text: 32, bytes: 16 };

const magnitudeOf = ({ bits = 64, unsigned }: ColumnType): number => (unsigned ? bits : bits - 1);
const placesOf = ({ family, scale }: ColumnType): number => (family === 'integer' ? 0 : (scale ?? ENDLESS));

/** The greatest whole number that it holds. */
function greatestOf(type: ColumnType): number {
  if (type.family === 'integer') return 2 ** magnitudeOf(type);
  return type.precision === undefined ? ENDLESS : 10 ** (type.precision - placesOf(type));
}

/** What B's exact number cannot hold of A's. SQLite keeps 64-bit integers and doubles, whatever size is declared. */
function numberLoss(a: ColumnType, b: ColumnType, dialects: Both<Dialect>): string | undefined {
  if (dialects.b === 'sqlite' && dialects.a !== 'sqlite') {
    const isTooLong = placesOf(a) > 0 ? (a.precision ?? 0) > DOUBLE_DIGITS : greatestOf(a) > 2 ** 63;
    return isTooLong ? 'holds fewer digits' : undefined;
  }
  if (placesOf(b) < placesOf(a)) return 'keeps fewer decimal places';
  if (b.unsigned && !a.unsigned) return 'holds no negative numbers';
  return greatestOf(b) < greatestOf(a) ? 'holds a smaller range of numbers' : undefined;
}

function lossWithin(a: ColumnType, b: ColumnType, dialects: Both<Dialect>): string | undefined {
  if (a.item && b.item) return lossOf(a.item, b.item, dialects);
  if (a.family === 'float') return (b.bits ?? 64) < (a.bits ?? 64) ? 'is a less precise float' : undefined;
  if (a.family === 'text' || a.family === 'bytes') {
    const isUsual = a.length === undefined && dialects.a !== dialects.b && (b.length ?? 0) >= ROOMY;
    if ((b.length ?? ENDLESS) < (a.length ?? ENDLESS) && !isUsual) return 'has a shorter maximum length';
    const isHeld = dialects.a !== 'sqlite' && dialects.b !== 'sqlite' && a.declared.includes(`(${a.length})`);
    if (isHeld && (b.length ?? ENDLESS) > (a.length ?? ENDLESS)) return 'has a longer maximum length';
    return b.charset && b.charset !== a.charset && !(b.charset === 'utf8mb3' && a.charset)
      ? `holds only the characters of ${b.charset}`
      : undefined;
  }
  return (b.scale ?? ENDLESS) < (a.scale ?? 0) ? 'keeps fewer places of a second' : undefined;
}

function standsFor(family: Family, type: ColumnType, dialect: Dialect): boolean {
  const isTooShort = family === 'uuid' && (type.length ?? ENDLESS) < (UUID_LENGTH[type.family] ?? 0);
  return STAND_INS[dialect][family]?.includes(type.family) === true && !isTooShort;
}

/** In words that follow the column's name. Nothing if B's type holds all that A's does, with the same meaning. */
function lossOf(a: ColumnType, b: ColumnType, dialects: Both<Dialect>): string | undefined {
  const isExact = ({ family }: ColumnType): boolean => family === 'integer' || family === 'decimal';
  const isText = ({ family }: ColumnType): boolean => family === 'text' || family === 'enum';
  if (isExact(a) && isExact(b)) return numberLoss(a, b, dialects);
  if (a.family === 'other' && b.family === 'other') return a.declared === b.declared ? undefined : 'has another type';
  if (a.family === b.family) return lossWithin(a, b, dialects);
  if (isText(a) && isText(b)) return undefined;
  if (dialects.a !== dialects.b && (standsFor(a.family, b, dialects.b) || standsFor(b.family, a, dialects.a)))
    return a.family === 'text' && b.family === 'decimal' ? 'has another type' : undefined;
  switch (`${a.family} ${b.family}`) {
    case 'boolean integer':
      return undefined;
    case 'decimal float':
      return dialects.a === 'sqlite' && b.bits === 64 ? undefined : 'is no longer an exact number';
    case 'integer float':
      return 'is no longer an exact number';
    case 'float decimal':
      return b.precision === undefined ? undefined : 'keeps a fixed number of decimal places';
    case 'timestamp instant':
      return 'gains a time zone';
    case 'instant timestamp':
      return dialects.b === 'sqlite' ? undefined : 'loses its time zone';
    default:
      return 'has another type';
  }
}

export function compareTypes(column: string, { a, b }: Both<ColumnType>, dialects: Both<Dialect>): Remark {
  if (b.family === 'any') return undefined;
  if (a.family === 'any') return 'the types of columns that declare none on A';
  const unknown = [a, b].find(({ family, item }) => (item?.family ?? family) === 'other');
  if (unknown && dialects.a !== dialects.b) return `the type ${unknown.declared}`;
  // One model of an ORM is INTEGER in every engine, and the rows show whether today's values fit.
  if (
    dialects.a === 'sqlite' &&
    /^int(?:eger)?$/i.test(a.declared) &&
    b.family === 'integer' &&
    b.bits === 32 &&
    !b.unsigned
  )
    return "whether SQLite's INTEGER columns will outgrow the 32 bits that they have on B";
  const loss = lossOf(a, b, dialects);
  if (!loss) return undefined;
  const [ours, theirs] = [a, b].map(({ declared, length }) =>
    length === undefined || length >= ROOMY || declared.includes(`${length}`)
      ? declared
      : `${declared} up to ${length}`,
  ) as [string, string];
  return {
    kind: 'type',
    column,
    words: `${loss} on B: it is ${ours} on A and ${theirs} on B`,
    a: ours,
    b: theirs,
    shared: loss === 'has another type' ? `is of the family ${a.family} on A and ${b.family} on B` : `${loss} on B`,
    seen: `${ours}\0${theirs}`.toLowerCase(),
  };
}
