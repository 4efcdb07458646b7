import type { Value } from '../values/value.js';

/** `mysql` is MariaDB too, and `exports` a folder of JSON Lines or CSV files. */
export type Engine = 'sqlite' | 'postgres' | 'mysql' | 'exports';

/** What a type means, whatever its engine calls it. A `timestamp` has no zone, and an `instant` has one. */
export type Family =
  | 'boolean'
  | 'integer'
  | 'decimal'
  | 'float'
  | 'text'
  | 'enum'
  | 'uuid'
  | 'bytes'
  | 'date'
  | 'time'
  | 'timestamp'
  | 'instant'
  | 'json'
  | 'array'
  | 'other'
  /** It declares no type. */
  | 'any';

/** What it takes to read a column's cells. */
export interface CellType {
  family: Family;
  /** Its store does not hold cells to the family, as in SQLite. */
  loose?: true;
  /** It is a `char(n)`, which its store gives `padded` with spaces to that width, or `bare`. */
  fixed?: 'padded' | 'bare';
  /** Its store writes each value as text, as CSV does. */
  spelled?: true;
  /** It is a column of an export, whose family is only what its cells look like. */
  exported?: true;
}

export interface ColumnType extends CellType {
  /** As its engine writes it. */
  declared: string;
  /** Of an integer or a float. */
  bits?: number;
  unsigned?: true;
  /** The digits of a decimal. */
  precision?: number;
  /** The places of a decimal, or of a time's seconds. */
  scale?: number;
  /** The most characters or bytes. */
  length?: number;
  /** Those of an enum. */
  values?: string[];
  /** Of an array's items. */
  item?: ColumnType;
  /** Its character set, if that lacks some of Unicode. */
  charset?: string;
  /** Its texts are equal whatever their letter case. */
  caseless?: true;
}

/** What hands out a column's values. */
export interface Sequence {
  /** The value that it would hand out next. Absent if the user may not read it. */
  next?: bigint;
  /** Default: 1. */
  step?: bigint;
  /** The highest that the column holds, or the lowest if it counts down. */
  highest?: bigint;
}

export interface Column {
  name: string;
  type: ColumnType;
  nullable: boolean;
  /** An expression in its engine's SQL. */
  default?: string;
  /** The expression that it is computed by. */
  generated?: string;
  sequence?: Sequence;
}

export interface ForeignKey {
  columns: string[];
  table: string;
  references: string[];
  onDelete: string;
  onUpdate: string;
  /** The rows that were there when it was made have not been checked. */
  unvalidated?: true;
  /** It is checked only when a transaction commits. */
  deferred?: true;
  /** All that it allows, where it refers to a short list of texts. */
  values?: string[];
}

/** A unique index that is more than a list of columns. Its terms and condition are in its engine's SQL. */
export interface UniqueIndex {
  terms: string[];
  where?: string;
  /** Two NULLs count as the same value. */
  nullsEqual?: true;
}

export interface Trigger {
  /** Such as `the trigger audit`. */
  title: string;
  /** `INSERT`, `UPDATE` or `DELETE`. */
  events: string[];
}

export interface Table {
  /** With `SCHEMA.` before it, unless the connection finds it without. */
  name: string;
  /** Its schema, if it has one, and its name there. */
  path: string[];
  kind: 'table' | 'view' | 'sequence';
  columns: Column[];
  /** Its primary key. */
  key?: string[];
  /** Its other unique constraints and indexes that cover whole columns in all rows. */
  uniques: string[][];
  uniqueIndexes?: UniqueIndex[];
  /** Expressions in its engine's SQL. */
  checks: string[];
  foreignKeys: ForeignKey[];
  triggers?: Trigger[];
  /** What else it has, in a few words each, such as `plain indexes`. */
  notCompared?: string[];
  /** Why it cannot be read, such as a view of a table that is gone. */
  problem?: string;
}

export interface Catalog {
  engine: Engine;
  tables: Table[];
  /** Those that fill no column, each with one column that stands for it. Absent where equiv does not read them. */
  sequences?: Table[];
  /** What else the store has, in a few words each, such as `routines`. */
  notCompared?: string[];
  /** Why there may be tables that are not listed. */
  problem?: string;
}

/**
 * One value as a store gives it. An integer is a number, or a bigint where that would round. A boolean is 1 or 0, and a
 * 32-bit float is the shortest number that names it. A decimal, JSON, an array (as JSON) and a time are text, the time as
 * in ISO 8601 and, for an instant, with its offset.
 */
export type Cell = Value | bigint | Buffer;

export type Row = Cell[];

/** A row as users' functions see it: by A's column names, with a string for a number that a double would round. */
// biome-ignore lint/suspicious/noExplicitAny: users annotate the rows that they expect
export type PlainRow = Record<string, any>;

export interface ColumnConfig {
  /** Its name on B. Default: the same, in any letter case. */
  b?: string;
  /** Gives the value that B should hold for A's. */
  // biome-ignore lint/suspicious/noExplicitAny: users annotate the values that they expect
  transform?: (value: any, row: PlainRow) => unknown;
  /** Its values are shown only as keyed digests. Default: only if it may repeat those of a column that is. */
  personal?: boolean;
}

export interface TableConfig {
  /** Its name on B. Default: the same, in any letter case. */
  b?: string;
  /** The columns that identify a row. Default: A's primary key, else B's, else a unique constraint, else the whole row. */
  key?: string | string[];
  /** By their names on A. A text stands for `b`. */
  columns?: Record<string, string | ColumnConfig>;
  /** An SQL condition for the rows to read: for both sides, or for each. */
  where?: string | { a?: string; b?: string };
  /** Whether a row of A is meant to be on B. */
  filter?: (row: PlainRow) => boolean;
  /** Gives the row that B should hold for A's. A field that A lacks is compared with B's column of that name. */
  transform?: (row: PlainRow) => PlainRow;
  /** The one group whose gate it holds. Default: every group's. */
  group?: string;
}

/** What may be transformed on the way from A's database to B's. All else is to be preserved exactly. */
export interface DataConfig {
  /** By their names on A. A text stands for `b`. */
  tables?: Record<string, string | TableConfig>;
  /** How long to wait before differing rows are read again from a live database. Default: 1s. */
  lag?: string;
}

/** A column on each side. One that a side lacks is absent there. */
export interface ColumnPair {
  /** In A's terms. */
  name: string;
  a?: Column;
  b?: Column;
  settings: ColumnConfig;
}

/** A table on each side. One that a side lacks is absent there. */
export interface TablePair {
  /** In A's terms. */
  name: string;
  a?: Table;
  b?: Table;
  /** Without those that a rule ignores. */
  columns: ColumnPair[];
  settings: TableConfig;
}
