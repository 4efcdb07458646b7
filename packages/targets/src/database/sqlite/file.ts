import { existsSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import { type Cell, driver, messageOf, type Row, UserError } from '#core';
import { LaunchError } from '../../launch-error.js';
import { integerCell } from '../rows.js';
import type { Statement } from '../select.js';

export interface SqliteFile {
  path: string;
  foreignKeys: boolean;
}

/** The driver loads its compiled part only when it first opens a database. */
function compiledDriver(): typeof Sqlite {
  const Driver = driver<typeof Sqlite>('better-sqlite3', 'SQLite');
  try {
    new Driver(':memory:').close();
    return Driver;
  } catch {
    throw new UserError("SQLite's driver is not compiled for this version of Node", {
      detail: 'Compile it with: npm rebuild better-sqlite3',
    });
  }
}

/** Never makes the file. */
export function openFile({ path, foreignKeys }: SqliteFile, readonly: boolean): Sqlite.Database {
  const Driver = compiledDriver();
  let file: Sqlite.Database | undefined;
  try {
    file = new Driver(path, { readonly, fileMustExist: true });
    // The driver turns them on, unlike SQLite itself.
    file.pragma(`foreign_keys = ${foreignKeys}`);
    file.pragma('schema_version');
    return file.defaultSafeIntegers();
  } catch (error) {
    file?.close();
    throw new LaunchError(`cannot open ${path}: ${existsSync(path) ? messageOf(error) : 'there is no such file'}`);
  }
}

/** Puts cells in place of what the driver read. Tells whether it may have replaced bytes that are no valid text. */
export function toCells(row: Row): boolean {
  let doubtful = false;
  for (let at = 0; at < row.length; at++) {
    const cell = row[at];
    if (typeof cell === 'bigint') row[at] = integerCell(cell);
    else if (typeof cell === 'string' && cell.includes('\ufffd')) doubtful = true;
  }
  return doubtful;
}

/** The bytes of a cell that stands for a text that is not valid. */
export function storedBytes(cell: Cell): Buffer | undefined {
  const hex = (cell as { $invalidText?: string } | null)?.$invalidText;
  return hex === undefined ? undefined : Buffer.from(hex, 'hex');
}

/** The rest of a query's rows, with the bytes of each text that is not valid. */
function* withBytes(file: Sqlite.Database, { sql, params }: Statement, width: number, offset: number): Generator<Row> {
  const encoding = `${file.pragma('encoding', { simple: true })}`.toLowerCase();
  const decoder = new TextDecoder(encoding, { fatal: true });
  const names = Array.from({ length: width }, (_, at) => `c${at}`);
  const bytes = names.map((name) => `iif(typeof(${name}) = 'text', CAST(${name} AS BLOB), NULL)`);
  const query = `WITH equiv_rows(${names}) AS (${sql}\n) SELECT ${[...names, ...bytes]} FROM equiv_rows LIMIT -1 OFFSET ${offset}`;
  for (const row of file
    .prepare<Row, Row>(query)
    .raw()
    .iterate(...params)) {
    const stored = row.splice(width) as (Buffer | null)[];
    if (toCells(row))
      for (const [at, text] of stored.entries()) {
        try {
          if (text) decoder.decode(text);
        } catch {
          row[at] = { $invalidText: text?.toString('hex') ?? '' };
        }
      }
    yield row;
  }
}

/** A query's rows. It starts over from the first that has a doubtful text, so that all others are read at full speed. */
export function* rowsOf(file: Sqlite.Database, statement: Statement): Generator<Row> {
  let [count, width] = [0, 0];
  for (const row of file
    .prepare<Row, Row>(statement.sql)
    .raw()
    .iterate(...statement.params)) {
    if (toCells(row)) {
      width = row.length;
      break;
    }
    count++;
    yield row;
  }
  if (width > 0) yield* withBytes(file, statement, width, count);
}
