import type { Table } from '#core';
import { doubleQuoted } from '../catalog/contents.js';
import type { Server } from '../connection.js';
import type { Follower } from '../database.js';
import { connect, type PostgresConnection } from './connect.js';
import { snapshotOn } from './postgres.js';

/** Each write gives a row a new version, which the transaction that made it and its place tell from all others. */
const versionsIn = (source: string): string =>
  `(SELECT count(*) || ' ' || coalesce(sum(hashtidextended(ctid, xmin::text::bigint)), 0) FROM ${source})`;

/** The objects that users make have ids from 16384 on. */
const SCHEMA = ['pg_class WHERE oid', 'pg_attribute WHERE attrelid', 'pg_constraint WHERE oid']
  .map((source) => versionsIn(`${source} >= 16384`))
  .join(" || ' ' || ");

export function followPostgres(server: Server): Follower {
  let open: PostgresConnection | undefined;
  const close = (): void => {
    open?.close();
    open = undefined;
  };

  async function snapshot(): ReturnType<Follower['snapshot']> {
    open ??= await connect(server);
    const { query } = open;
    async function stamp(table?: Table): Promise<string | undefined> {
      const sql = table ? versionsIn(table.path.map(doubleQuoted).join('.')) : SCHEMA;
      // A foreign table has no versions, and a user may be denied them.
      const [found] = await query(`SELECT ${sql} AS stamp`).catch(() => query('ROLLBACK TO equiv'));
      return found?.stamp as string | undefined;
    }
    const end = (): Promise<void> => query('ROLLBACK').then(() => {}, close);
    return Object.assign(await snapshotOn(server, open, end), { stamp });
  }

  return {
    close,
    // The server may have ended the connection since it was last used.
    snapshot: () =>
      snapshot().catch((error) => {
        if (!open) throw error;
        close();
        return snapshot();
      }),
  };
}
