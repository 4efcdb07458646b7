import { type Family, isReadingSql, sqlTokens } from '#core';
import { doubleQuoted } from '../catalog/contents.js';
import { postgresCatalog } from '../catalog/postgres.js';
import { backstopFor, batchesOf, resultOf, type Server, sessionOf, setUp } from '../connection.js';
import type { Result, Session, Snapshot } from '../database.js';
import { NOT_A_QUERY, refusalOf } from '../refusals.js';
import { snapshotOf } from '../same-table.js';
import { type Spelling, selectOf } from '../select.js';
import { parameterOf } from './cells.js';
import { connect, type PostgresConnection } from './connect.js';

/** These bear only on how values are written. */
const OUTPUT = [
  "client_encoding = 'UTF8'",
  'DateStyle = ISO',
  'IntervalStyle = postgres',
  'extra_float_digits = 3',
  'bytea_output = hex',
];
const READING = [
  "TimeZone = 'UTC'",
  'row_security = off',
  'statement_timeout = 0',
  'idle_in_transaction_session_timeout = 0',
];
/** The time at which a server started tells it from its replicas and copies, as its system identifier does not. */
const FACTS = `
  SELECT extract(epoch FROM pg_postmaster_start_time()) || ' ' || current_database() AS place,
    current_setting('server_encoding') AS encoding,
    ARRAY(SELECT json_build_array(nspname, relname) FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
      WHERE relkind = 'r' AND relhassubclass) AS parents,
    (SELECT set_config(name, '0', true) FROM pg_settings WHERE name = 'transaction_timeout')`;
const ORDERED_AS_TEXT: readonly Family[] = ['text', 'enum', 'json', 'array', 'other'];

const schemaOf = ({ url }: Server): string | undefined => url.searchParams.get('schema') ?? undefined;

/** `LOCAL` settings end with their transaction, so a pooler hands them to no other client. */
const set = (scope: 'LOCAL' | 'SESSION', settings: readonly string[]): string =>
  settings.map((setting) => `SET ${scope} ${setting};`).join(' ');

function settingsOf(server: Server): string[] {
  const schema = schemaOf(server);
  return schema === undefined ? OUTPUT : [...OUTPUT, `search_path = ${doubleQuoted(schema)}`];
}

async function begin(server: Server, connection: PostgresConnection, more: readonly string[] = []): Promise<void> {
  const [found] = await connection.query(
    `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${set('LOCAL', [...settingsOf(server), ...more])} SELECT current_schema() AS schema`,
  );
  if (schemaOf(server) !== undefined && !found?.schema) throw new Error('it has no such schema that the user may use');
  await connection.learnTypes();
}

export async function snapshot(server: Server): Promise<Snapshot> {
  const connection = await connect(server);
  return snapshotOn(server, connection, async () => connection.close());
}

/** Begins a snapshot on a connection. `close` ends it. */
export async function snapshotOn(
  server: Server,
  connection: PostgresConnection,
  close: Snapshot['close'],
): Promise<Snapshot> {
  const { place, encoding, parents } = await setUp(server, connection, async () => {
    await begin(server, connection, READING);
    const [facts] = await connection.query(FACTS);
    await connection.query('SAVEPOINT equiv');
    return facts as { place: string; encoding: string; parents: string[][] };
  });
  /** An error would otherwise end the snapshot for all later readings. */
  const recover = () => connection.query('ROLLBACK TO equiv').catch(() => {});
  const asText = (quoted: string): string =>
    encoding === 'UTF8' ? `${quoted}::text COLLATE "C"` : `convert_to(${quoted}::text, 'UTF8')`;
  const spelling: Spelling = {
    quote: doubleQuoted,
    // An index has its nulls last, so it is used only where their place is not asked for.
    order: ({ type, nullable }, quoted) =>
      `${ORDERED_AS_TEXT.includes(type.family) ? asText(quoted) : quoted}${nullable ? ' NULLS FIRST' : ''}`,
    mark: (position) => `$${position}`,
    parameter: parameterOf,
  };
  return snapshotOf(
    { placeOf: ({ path }) => JSON.stringify([place, path]) },
    {
      catalog: () => postgresCatalog(connection.query, schemaOf(server)),
      async *rows(table, reading) {
        // A table that inherits from another is read in its own right.
        const only = parents.some((path) => path.every((part, at) => part === table.path[at]));
        try {
          yield* batchesOf(connection, selectOf(spelling, table, reading, only));
        } finally {
          await recover();
        }
      },
      close,
    },
  );
}

function refusal(error: unknown): Result | undefined {
  const { severity, code, message } = error as { severity?: string; code: string; message: string };
  return severity ? refusalOf('postgres', code, message) : undefined;
}

export async function session(server: Server): Promise<Session> {
  const connection = await connect(server);
  const { query } = connection;
  await setUp(server, connection, () => begin(server, connection).then(() => query('ROLLBACK')));
  let hasWritten = false;

  const run: Session['run'] = async (sql, { writes, params = [], timeout }) => {
    if (writes) {
      if (!hasWritten) await query(set('SESSION', settingsOf(server)));
      hasWritten = true;
      const result = await resultOf(connection, { sql, params }, timeout);
      const verb = sqlTokens(sql, 'postgres')[0]?.value;
      if (verb === 'create' || verb === 'do') await connection.learnTypes();
      // Or later writes would go to another schema than the address names.
      if (verb === 'reset' || verb === 'discard') await query(set('SESSION', settingsOf(server)));
      return result;
    }
    const nested = hasWritten && (await connection.inTransaction());
    const opening = nested ? 'SAVEPOINT equiv; SET LOCAL transaction_read_only = on' : 'BEGIN READ ONLY';
    const limit = `SELECT set_config('statement_timeout', '${backstopFor(timeout)}', true) WHERE current_setting('statement_timeout') = '0'`;
    // Once a transaction has read, it cannot be made writable.
    await query(`${opening}; ${set('LOCAL', hasWritten ? OUTPUT : settingsOf(server))} ${limit}`);
    try {
      if (isReadingSql(sql)) return await resultOf(connection, { sql, params }, timeout);
      await connection.parse(sql);
      return NOT_A_QUERY;
    } finally {
      await query(nested ? 'ROLLBACK TO equiv; RELEASE equiv' : 'ROLLBACK').catch(connection.close);
    }
  };
  return sessionOf(connection, run, refusal);
}
