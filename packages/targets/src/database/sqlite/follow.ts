import { statSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import type { Follower } from '../database.js';
import { openFile, type SqliteFile } from './file.js';
import { snapshotIn } from './snapshot.js';

const MOST_COPIED = 64 * 2 ** 20;

/** Without WAL a reader keeps writers out. So a file that has changed is copied to memory, and is let go of at once. */
export function followSqlite(at: SqliteFile): Follower {
  let open: { file: Sqlite.Database; id: string; version?: string } | undefined;
  let opened = 0;
  const close = (): void => {
    open?.file.close();
    open = undefined;
  };
  return {
    close,
    async snapshot() {
      const stats = statSync(at.path, { throwIfNoEntry: false });
      const id = `${stats?.dev} ${stats?.ino}`;
      if (open?.id !== id) close();
      if (!stats) return undefined;
      if (!open) opened++;
      open ??= { file: openFile(at, true), id };
      const { file } = open;
      const pragma = (name: string): string => `${file.pragma(name, { simple: true })}`;
      const release = (): void => {
        if (file.inTransaction) file.exec('ROLLBACK');
      };
      release();
      file.exec('BEGIN; SELECT count(*) FROM sqlite_master');
      // The versions count from when a connection was opened.
      const [schema, data] = [`${opened} ${pragma('schema_version')}`, `${opened} ${pragma('data_version')}`];
      const copies =
        data !== open.version && stats.size > 0 && stats.size <= MOST_COPIED && pragma('journal_mode') !== 'wal';
      open.version = data;
      const copy = copies ? new (file.constructor as typeof Sqlite)(file.serialize()).defaultSafeIntegers() : undefined;
      if (copy) release();
      const snapshot = snapshotIn(copy ?? file, id, copy ? () => copy.close() : release);
      return Object.assign(snapshot, { stamp: async (table?: unknown) => (table ? data : schema) });
    },
  };
}
