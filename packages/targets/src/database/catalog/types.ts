import type { ColumnType, Family } from '#core';

type Meaning = Omit<ColumnType, 'declared'>;
/** The first pattern that fits a type's name, in lower case and without its sizes, gives its meaning. */
type Names = readonly (readonly [RegExp, Family, Partial<Meaning>?])[];

const POSTGRES: Names = [
  [/^boolean$/, 'boolean'],
  [/^smallint$/, 'integer', { bits: 16 }],
  [/^integer$/, 'integer', { bits: 32 }],
  [/^bigint$/, 'integer', { bits: 64 }],
  [/^numeric$/, 'decimal'],
  [/^real$/, 'float', { bits: 32 }],
  [/^double precision$/, 'float', { bits: 64 }],
  [/^(?:character|bpchar)$/, 'text', { fixed: 'padded' }],
  [/^(?:text|character varying|name)$/, 'text'],
  [/(?:^|\.)citext$/, 'text', { caseless: true }],
  [/^uuid$/, 'uuid'],
  [/^bytea$/, 'bytes'],
  [/^date$/, 'date'],
  [/^time with/, 'time', { scale: 6 }],
  [/^timestamp without/, 'timestamp', { scale: 6 }],
  [/^timestamp with/, 'instant', { scale: 6 }],
  [/^jsonb?$/, 'json'],
];

const MYSQL: Names = [
  [/^tinyint/, 'integer', { bits: 8 }],
  [/^(?:smallint|year)/, 'integer', { bits: 16 }],
  [/^mediumint/, 'integer', { bits: 24 }],
  [/^int/, 'integer', { bits: 32 }],
  [/^bigint/, 'integer', { bits: 64 }],
  [/^decimal/, 'decimal'],
  [/^float/, 'float', { bits: 32 }],
  [/^double/, 'float', { bits: 64 }],
  [/^tinytext/, 'text', { length: 255 }],
  [/^text/, 'text', { length: 2 ** 16 - 1 }],
  [/^mediumtext/, 'text', { length: 2 ** 24 - 1 }],
  [/^char/, 'text', { fixed: 'bare' }],
  [/^(?:varchar|longtext)/, 'text'],
  [/^tinyblob/, 'bytes', { length: 255 }],
  [/^blob/, 'bytes', { length: 2 ** 16 - 1 }],
  [/^mediumblob/, 'bytes', { length: 2 ** 24 - 1 }],
  [/^(?:binary|varbinary|longblob)/, 'bytes'],
  [/^uuid/, 'uuid'],
  [/^datetime/, 'timestamp', { scale: 0 }],
  [/^timestamp/, 'instant', { scale: 0 }],
  [/^date/, 'date'],
  [/^time/, 'time', { scale: 0 }],
  [/^json/, 'json'],
];

/** SQLite takes any name. These are the customary ones, and then the words by which it picks how to store a value. */
const SQLITE: Names = [
  [/^(?:any)?$/, 'any'],
  [/^bool/, 'boolean'],
  [/^(?:timestamptz|timestamp with time zone)/, 'instant'],
  [/^(?:datetime|timestamp)/, 'timestamp'],
  [/^date$/, 'date'],
  [/^time\b/, 'time'],
  [/^json/, 'json'],
  [/^(?:uuid|guid)/, 'uuid'],
  [/^(?:interval|point)/, 'other'],
  [/^tinyint/, 'integer', { bits: 8 }],
  [/^(?:smallint|int2)/, 'integer', { bits: 16 }],
  [/^mediumint/, 'integer', { bits: 24 }],
  [/int/, 'integer', { bits: 64 }],
  [/^n?char(?:acter)?$/, 'text', { fixed: 'bare' }],
  [/char|clob|text/, 'text'],
  [/blob|binary/, 'bytes'],
  [/real|floa|doub/, 'float', { bits: 64 }],
  [/^(?:dec|num)/, 'decimal'],
];

const SIZES = /\s*\(\s*(\d+)\s*(?:,\s*(-?\d+)\s*)?\)/;

function sized(family: Family, size: number, places: number): Partial<Meaning> {
  if (family === 'decimal') return { precision: size, scale: places };
  if (family === 'text' || family === 'bytes') return { length: size };
  return ['time', 'timestamp', 'instant'].includes(family) ? { scale: size } : {};
}

function typeBy(names: Names, declared: string): ColumnType {
  const name = declared.replace(SIZES, '').toLowerCase();
  const [, family = 'other', meaning] = names.find(([pattern]) => pattern.test(name)) ?? [];
  const [, size, places = 0] = SIZES.exec(declared) ?? [];
  return { family, declared, ...meaning, ...(size && sized(family, Number(size), Number(places))) };
}

export const postgresType = (declared: string): ColumnType => typeBy(POSTGRES, declared);

export function mysqlType(declared: string): ColumnType {
  if (/^(?:tinyint|bit)\(1\)/.test(declared)) return { family: 'boolean', declared };
  return { ...typeBy(MYSQL, declared), ...(/ unsigned\b/.test(declared) && { unsigned: true }) };
}

export const sqliteType = (declared: string): ColumnType =>
  /^tinyint\s*\(1\)/i.test(declared) ? { family: 'boolean', declared } : typeBy(SQLITE, declared);
