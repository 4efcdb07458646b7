// The process that runs a session's statements. The driver cannot interrupt one, so only a kill stops it.
import { isReadingSql, messageOf, type Row, sqlTokens } from '#core';
import { sqliteType } from '../catalog/types.js';
import type { Result } from '../database.js';
import { NOT_A_QUERY, refusalOf } from '../refusals.js';
import { Batch, TOO_LARGE } from '../rows.js';
import type { Statement } from '../select.js';
import { openFile, rowsOf, type SqliteFile, toCells } from './file.js';

export interface Asked extends Statement {
  writes: boolean;
}

/** A text says why there is no result. */
export type Reply = Result | string;

const at: SqliteFile = JSON.parse(process.argv[2] as string);
let file = openFile(at, true);

/** SQLite would take a whole number for a float, and takes no boolean. */
const bound = (params: Row): Row =>
  params.map((cell) => (typeof cell === 'boolean' || Number.isSafeInteger(cell) ? BigInt(cell as number) : cell));

function run({ sql, params, writes }: Asked): Reply {
  const tokens = sqlTokens(sql, 'sqlite');
  const verb = tokens[0]?.value ?? '';
  if (!writes && !isReadingSql(sql)) {
    if (!tokens.some(({ value }) => value === 'pragma')) file.prepare(sql);
    return NOT_A_QUERY;
  }
  if (writes && file.readonly) {
    file.close();
    file = openFile(at, false);
  }
  file.pragma(`query_only = ${!writes}`);
  const statement = file.prepare<Row, Row>(sql);
  if (!writes && !statement.readonly && !['pragma', 'explain'].includes(verb)) return NOT_A_QUERY;
  const counts = !statement.readonly && ['insert', 'replace', 'update', 'delete', 'with'].includes(verb);
  if (!statement.reader) {
    const { changes } = statement.run(...params);
    return { columns: [], rows: [], ...(counts && { count: changes }) };
  }
  const isPlain = statement.readonly && ['select', 'with', 'values'].includes(verb);
  const bare = sql.slice(0, tokens.find(({ text }) => text === ';')?.start);
  const batch = new Batch();
  for (const row of isPlain ? rowsOf(file, { sql: bare, params }) : statement.raw().iterate(...params)) {
    toCells(row);
    batch.add(row);
    if (batch.isTooLarge) return TOO_LARGE;
  }
  const columns = statement
    .columns()
    .map(({ name, type }) => ({ name, type: { family: sqliteType(type ?? '').family, loose: true as const } }));
  return { columns, rows: batch.rows, ...(counts && { count: batch.rows.length }) };
}

function reply(asked: Asked): Reply {
  try {
    return run({ ...asked, params: bound(asked.params) });
  } catch (error) {
    const { code = 'SQLITE_ERROR' } = error as { code?: string };
    // A write that the file itself refuses tells of its permissions.
    const refusal =
      asked.writes && code.startsWith('SQLITE_READONLY') ? undefined : refusalOf('sqlite', code, messageOf(error));
    return refusal ?? messageOf(error);
  }
}

process.on('message', (asked: Asked) => process.send?.(reply(asked)));
process.on('disconnect', () => file.close());
process.send?.('ready');
