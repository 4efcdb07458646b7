import type { Dialect } from '#core';
import type { Result } from './database.js';

export const WRITE_IN_READ = 'a write in a read-only transaction';

type Codes = Partial<Record<Dialect, readonly (string | number | RegExp)[]>>;

/** By SQLSTATE on PostgreSQL and by number on MySQL. SQLite has one code for most faults, so there its words tell. */
const CLASSES: Record<string, Codes> = {
  [WRITE_IN_READ]: { postgres: ['25006'], mysql: [1792], sqlite: ['SQLITE_READONLY'] },
  'a broken unique key': {
    postgres: ['23505'],
    mysql: [1022, 1062, 1169, 1586],
    sqlite: ['SQLITE_CONSTRAINT_UNIQUE', 'SQLITE_CONSTRAINT_PRIMARYKEY', 'SQLITE_CONSTRAINT_ROWID'],
  },
  'a broken foreign key': {
    postgres: ['23503', '23001'],
    mysql: [1216, 1217, 1451, 1452],
    sqlite: [/^FOREIGN KEY constraint failed/],
  },
  'a broken check': { postgres: ['23514'], mysql: [3819, 4025], sqlite: ['SQLITE_CONSTRAINT_CHECK'] },
  'a null in a NOT NULL column': {
    postgres: ['23502'],
    mysql: [1048, 1263, 1364],
    sqlite: ['SQLITE_CONSTRAINT_NOTNULL'],
  },
  'a syntax error': {
    postgres: ['42601'],
    mysql: [1064, 1136, 1149, 1222],
    sqlite: [
      /syntax error$|^incomplete input|^unrecognized token|more than one statement|values for \d+ columns$|values were supplied$|same number of result columns$/,
    ],
  },
  'an unknown table': {
    postgres: ['42P01', '3F000'],
    mysql: [1049, 1051, 1109, 1146],
    sqlite: [/^no such (?:table|view)/],
  },
  'an unknown column': { postgres: ['42703'], mysql: [1054], sqlite: [/^no such column|has no column named/] },
  'an ambiguous column': { postgres: ['42702'], mysql: [1052], sqlite: [/^ambiguous column name/] },
  'a wrong type': {
    postgres: ['22P02', '22007', '22008', '42804', '42846', /^operator does not exist/],
    mysql: [1265, 1292, 1366, 3140, 4078],
    sqlite: ['SQLITE_MISMATCH', 'SQLITE_CONSTRAINT_DATATYPE', /^malformed JSON/],
  },
  'an unknown function': {
    postgres: ['42883'],
    mysql: [1305, 1582, 1630],
    sqlite: [/^no such function|^wrong number of arguments to function/],
  },
  'a name that is taken': {
    postgres: ['42P07', '42701', '42710'],
    mysql: [1050, 1060, 1061],
    sqlite: [/ already exists$|^duplicate column name/],
  },
  'a number out of range': { postgres: ['22003'], mysql: [1264, 1690], sqlite: [/^integer overflow/] },
  'a value that is too long': { postgres: ['22001'], mysql: [1406], sqlite: ['SQLITE_TOOBIG'] },
  'a division by zero': { postgres: ['22012'], mysql: [1365] },
  'a subquery with several rows': { postgres: ['21000'], mysql: [1242] },
  'a misused aggregate': { postgres: ['42803'], mysql: [1055, 1111, 1140], sqlite: [/^misuse of aggregate/] },
  'an error that a trigger or routine raised': {
    postgres: ['P0001'],
    mysql: [1644],
    sqlite: ['SQLITE_CONSTRAINT_TRIGGER'],
  },
  'a lack of permission': { postgres: ['42501'], mysql: [1044, 1142, 1143, 1227, 1370], sqlite: ['SQLITE_AUTH'] },
  'an aborted transaction': { postgres: ['25P02'] },
};

/** These tell of the moment, not of the statement: a lock, a deadlock, a timeout, a shutdown, a full disk. */
const PASSING: Record<Dialect, RegExp> = {
  postgres: /^(?:08(?!P01)|40|53|55P03|57|58|25P03|25P04|XX)/,
  mysql:
    /^(?:1020|1021|1030|1037|1038|104[01]|1053|1114|115[2-9]|116[01]|1205|1213|1226|1317|1461|1927|1969|3024|3572|4031)$/,
  sqlite: /^SQLITE_(?:BUSY|LOCKED|NOMEM|INTERRUPT|IOERR|CORRUPT|FULL|CANTOPEN|PROTOCOL|NOTADB)/,
};

/** An engine's refusal of a statement as its result. Undefined if the error is no answer to the statement. */
export function refusalOf(dialect: Dialect, code: string | number, message: string): Result | undefined {
  if (PASSING[dialect].test(`${code}`)) return undefined;
  const fits = (sign: string | number | RegExp): boolean =>
    sign instanceof RegExp ? sign.test(message) : sign === code;
  const known = Object.keys(CLASSES).find((name) => CLASSES[name]?.[dialect]?.some(fits));
  return { error: known ?? `${dialect} error ${code === 'SQLITE_ERROR' ? `"${message}"` : code}`, message };
}

/** A read-only transaction would not hold a statement that ends it, changes a setting or writes to a file of the server. */
export const NOT_A_QUERY: Result = { error: WRITE_IN_READ, message: 'only a query can run as a read' };
