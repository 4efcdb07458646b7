import { randomUUID } from 'node:crypto';
import { type Family, isReadingSql, type Row } from '#core';
import { mysqlCatalog, quote } from '../catalog/mysql.js';
import { backstopFor, batchesOf, resultOf, type Sent, type Server, sessionOf, setUp } from '../connection.js';
import type { Result, Session, Snapshot } from '../database.js';
import { NOT_A_QUERY, refusalOf, WRITE_IN_READ } from '../refusals.js';
import { snapshotOf } from '../same-table.js';
import { type Spelling, selectOf } from '../select.js';
import { UTC } from './cells.js';
import { connect, type MysqlConnection } from './connect.js';

/** A server may be set to convert results, or to cut them short. */
const OUTPUT =
  'character_set_client = utf8mb4, character_set_results = utf8mb4, sql_select_limit = 18446744073709551615';
const YEAR = 365 * 86_400;
const READING = `time_zone = '${UTC}', net_write_timeout = ${YEAR}, wait_timeout = ${YEAR}, sql_big_selects = 1,
  max_sort_length = 8192, sql_mode = replace(@@sql_mode, 'PAD_CHAR_TO_FULL_LENGTH', '')`;
const FACTS = `SELECT database() AS home, version() AS version, @@lower_case_table_names AS caseless,
  concat_ws(' ', @@hostname, @@port, @@datadir) AS place`;
const ORDERED_AS_TEXT: readonly Family[] = ['text', 'enum', 'uuid', 'json'];
const MOST_CONVERTED = 500;

const SPELLING: Spelling = {
  quote,
  order: ({ type }, quoted) =>
    ORDERED_AS_TEXT.includes(type.family) ? `CAST(CONVERT(${quoted} USING utf8mb4) AS BINARY)` : quoted,
  mark: () => '?',
  parameter(cell, { type }) {
    if (type.family === 'float' && type.bits === 32 && typeof cell === 'number') return Math.fround(cell);
    return type.family === 'instant' && typeof cell === 'string' ? cell.replace(/\+00(?::00)?$/, '') : cell;
  },
};

export async function snapshot(server: Server): Promise<Snapshot> {
  let hasShapes = false;
  const connection = await connect(server, () => hasShapes);
  const { query } = connection;
  const name = `equiv-${randomUUID()}`;
  const { home, place, caseless, locked } = await setUp(server, connection, async () => {
    const [facts] = (await query(FACTS)) as [{ home: string | null; version: string; place: string; caseless: number }];
    if (!facts.home) throw new Error('its address names no database');
    const limits = facts.version.includes('MariaDB')
      ? 'max_statement_time = 0, idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0'
      : 'max_execution_time = 0';
    await query(`SET ${OUTPUT}, ${READING}, ${limits}`);
    // Containers of one image may share all of their place. A cluster may refuse the lock, which is only a name.
    const locked = await query(`DO get_lock('${name}', 0)`).catch(() => undefined);
    await query('SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY');
    await query('START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY');
    return { ...facts, locked };
  });
  const sees = async (lock: string): Promise<boolean> =>
    !!(await query('SELECT is_used_lock(?) AS holder', [lock]))[0]?.holder;
  return snapshotOf(
    {
      placeOf({ path }) {
        const text = JSON.stringify([place, [home, ...path].slice(-2)]);
        return caseless ? text.toLowerCase() : text;
      },
      lock: locked && { name, sees },
    },
    {
      async catalog() {
        // It reads definitions as the server writes them by default. Users' conditions keep the server's own mode.
        await query("SET @equiv_mode = @@sql_mode, sql_mode = '', sql_quote_show_create = 1");
        return mysqlCatalog(query).finally(() => query('SET sql_mode = @equiv_mode'));
      },
      async *rows(table, reading) {
        hasShapes = table.columns.some(({ type }) => type.family === 'other');
        yield* batchesOf(connection, selectOf(SPELLING, table, reading));
      },
      close: async () => connection.close(),
    },
  );
}

function refusal(error: unknown): Result | undefined {
  const { errno, sqlState, message } = error as { errno: number; sqlState?: string; message: string };
  return sqlState ? refusalOf('mysql', errno, message) : undefined;
}

/** A session keeps the server's zone, since it bears on what statements mean. Only the server knows that zone's rules. */
async function toUtc({ query }: MysqlConnection, { columns, rows }: Sent & { rows: Row[] }): Promise<void> {
  for (const [at, { type }] of columns.entries()) {
    const timed = type.family === 'instant' ? rows.filter((row) => /^[1-9]/.test(`${row[at]}`)) : [];
    for (let from = 0; from < timed.length; from += MOST_CONVERTED) {
      const some = timed.slice(from, from + MOST_CONVERTED);
      const terms = some.map(
        (row, n) => `convert_tz('${`${row[at]}`.slice(0, -UTC.length)}', @@time_zone, '${UTC}') AS t${n}`,
      );
      const [times] = await query(`SELECT ${terms}`);
      for (const [n, row] of some.entries()) row[at] = `${times?.[`t${n}`]}${UTC}`;
    }
  }
}

/** Sets a time limit where the server has none. MariaDB runs only the first comment, and MySQL only the second. */
const limitOf = (ms: number): string =>
  `SET @equiv = NULL
  /*M!100102 , max_statement_time = if(@@max_statement_time, @@max_statement_time, ${ms / 1000}) */
  /*!50708 , max_execution_time = if(@@max_execution_time, @@max_execution_time, ${ms}) */`;

export async function session(server: Server): Promise<Session> {
  const connection = await connect(server);
  const { query } = connection;
  await setUp(server, connection, () => query(`SET ${OUTPUT}`));
  let hasWritten = false;

  /** A transaction cannot turn read-only halfway, so one on another connection is asked if it would take the statement. */
  async function wouldWrite(sql: string): Promise<boolean> {
    const other = await connect(server);
    try {
      await other.query('SET lock_wait_timeout = 1');
      await other.query('START TRANSACTION READ ONLY');
      await other.prepare(sql);
      return false;
    } catch (error) {
      return (refusal(error) as { error?: string } | undefined)?.error === WRITE_IN_READ;
    } finally {
      other.close();
    }
  }

  let limited: Promise<unknown> | undefined;
  const run: Session['run'] = async (sql, { writes, params = [], timeout }) => {
    const answer = async (): Promise<Result> => {
      const result = await resultOf(connection, { sql, params }, timeout);
      await toUtc(connection, result);
      return result;
    };
    limited ??= query(limitOf(backstopFor(timeout)));
    await limited;
    hasWritten ||= writes;
    if (writes) return answer();
    if (!isReadingSql(sql)) return connection.prepare(sql).then(() => NOT_A_QUERY);
    const nested = hasWritten && (await connection.inTransaction());
    if (nested && (await wouldWrite(sql))) return NOT_A_QUERY;
    await query(nested ? 'SAVEPOINT equiv' : 'START TRANSACTION READ ONLY');
    return answer().finally(() =>
      query(nested ? 'ROLLBACK TO equiv' : 'ROLLBACK AND NO CHAIN NO RELEASE').catch(connection.close),
    );
  };
  return sessionOf(connection, run, refusal);
}
