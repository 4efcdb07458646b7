import type { Table } from '#core';
import type { Snapshot } from './database.js';

/** Where a snapshot's tables are stored. */
export interface Storage {
  /** Equal for one stored table, whatever address led to it. */
  placeOf(table: Table): string;
  /** Where equal places leave a doubt: the lock that this connection holds on its server, and whether it sees one. */
  lock?: { name: string; sees(name: string): Promise<boolean> };
}

const storages = new WeakMap<Snapshot, Storage>();

/** A snapshot of a database that takes SQL. */
export function snapshotOf(storage: Storage, parts: Pick<Snapshot, 'catalog' | 'rows' | 'close'>): Snapshot {
  const snapshot: Snapshot = {
    ...parts,
    queries: true,
    live: true,
    async isSame(own, other, theirs) {
      const { placeOf, lock } = storages.get(other) ?? {};
      if (storage.placeOf(own) !== placeOf?.(theirs)) return false;
      return storage.lock && lock ? storage.lock.sees(lock.name) : true;
    },
  };
  storages.set(snapshot, storage);
  return snapshot;
}
