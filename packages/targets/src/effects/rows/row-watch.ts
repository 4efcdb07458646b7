import type { Side, Vault, Watching } from '#core';
import { databaseAt } from '../../database/address.js';
import type { Database } from '../../database/database.js';
import type { RowWatch } from '../with-effects.js';

/** The database that each side last wrote to, and whether that side still runs. */
export type Writers = Partial<Record<Side, { database: Database; running: boolean }>>;

export interface RowSettings extends Watching {
  /** `{port}` stands for the port of the running side. */
  address: string;
  root: string;
  vault: Vault;
  /** Whether the side starts afresh each time that it is opened. */
  restartable: boolean;
  /** Shared by both sides. */
  writers: Writers;
}

/** Undefined where no table is chosen, and for exports, which no write changes. */
export function rowWatch(settings: RowSettings): RowWatch | undefined {
  const { address, root, tables = ['*'] } = settings;
  const at = (port: string): Database => databaseAt(address.replaceAll('{port}', port), root);
  if (tables.length === 0 || at('1').engine === 'exports') return undefined;
  // A side may store times as it starts.
  const since = Date.now();
  return {
    watched: tables.map((name) => `table:${name}`),
    async open({ urls: [url] }) {
      const { WatchedRows } = await import('./watch-rows.js');
      return new WatchedRows(at(url ? new URL(url).port : ''), settings, since);
    },
  };
}
