import { statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import { doubleQuoted } from '../catalog/contents.js';
import { sqliteCatalog } from '../catalog/sqlite.js';
import type { Snapshot } from '../database.js';
import { Batch } from '../rows.js';
import { snapshotOf } from '../same-table.js';
import { type Spelling, selectOf } from '../select.js';
import { openFile, rowsOf, type SqliteFile, storedBytes } from './file.js';

export function sqliteSnapshot(at: SqliteFile): Snapshot {
  const file = openFile(at, true);
  // A transaction takes its snapshot when it first reads.
  file.exec('BEGIN; SELECT count(*) FROM sqlite_master');
  const { dev, ino } = statSync(at.path, { bigint: true });
  return snapshotIn(file, `${dev} ${ino}`, () => file.close());
}

/** The snapshot that an open file shows. `place` tells it from other files, and `end` is called when it is closed. */
export function snapshotIn(file: Sqlite.Database, place: string, end: () => void): Snapshot {
  // The bytes of UTF-16 are not in the order of its code points.
  const isUtf8 = file.pragma('encoding', { simple: true }) === 'UTF-8';
  file.function('equiv_utf8', (cell) => (typeof cell === 'string' ? Buffer.from(cell) : cell));
  const spelling: Spelling = {
    quote: doubleQuoted,
    order: (_, quoted) => (isUtf8 ? `${quoted} COLLATE BINARY` : `equiv_utf8(${quoted})`),
    mark: (_, cell) => (storedBytes(cell) ? 'CAST(? AS TEXT)' : '?'),
    parameter: (cell) => storedBytes(cell) ?? cell,
  };
  const readings = new Set<Generator>();
  return snapshotOf(
    { placeOf: ({ path }) => `${place} ${path.at(-1)}` },
    {
      catalog: () =>
        sqliteCatalog(async (sql, params = []) =>
          file
            .prepare<unknown[], Record<string, unknown>>(sql)
            .safeIntegers(false)
            .all(...params),
        ),
      async *rows(table, reading) {
        const rows = rowsOf(file, selectOf(spelling, table, reading));
        readings.add(rows);
        let batch = new Batch();
        for (const row of rows) {
          batch.add(row);
          if (!batch.isFull) continue;
          yield batch.rows;
          batch = new Batch();
          // The driver blocks, and the other side's socket and signals wait for a turn.
          await nextTurn();
        }
        if (!readings.delete(rows)) throw new Error('the snapshot was closed');
        if (batch.rows.length > 0) yield batch.rows;
      },
      async close() {
        // The driver does not close a file that is being read.
        for (const rows of readings) rows.return(undefined);
        readings.clear();
        end();
      },
    },
  );
}
