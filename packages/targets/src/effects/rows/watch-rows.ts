import {
  describeChanges,
  isNamed,
  messageOf,
  type Part,
  plural,
  Redactor,
  type RowChange,
  UserError,
  type WatchedTable,
  watchedTables,
} from '#core';
import type { Database, Follower } from '../../database/database.js';
import { isSameDatabase } from '../../database/same-database.js';
import type { RowSettings } from './row-watch.js';
import { StoredRows } from './stored-rows.js';

const MOST_CHANGED = 10_000;

/** Watches the database of one running side, a write at a time. */
export class WatchedRows {
  private readonly rows: StoredRows;
  /** The keys of the rows that writes have inserted. */
  private readonly inserted = new Set<unknown>();
  private readonly writer: { database: Database; running: boolean };
  private follower: Follower | undefined;
  private isShared: boolean | undefined;
  private began = 0;

  constructor(
    private readonly database: Database,
    private readonly settings: RowSettings,
    private readonly since: number,
  ) {
    this.rows = new StoredRows((catalog) => watchedTables(catalog, settings));
    this.writer = { database, running: true };
  }

  /** A snapshot is held only while it is read, so that it never stands in the way of the side. */
  private async update(): ReturnType<StoredRows['update']> {
    this.follower ??= await this.database.follow?.();
    const snapshot = await (this.follower ?? this.database).snapshot();
    return this.rows.update(snapshot).finally(() => snapshot?.close());
  }

  /** One database serves both sides only if they take turns, and each starts afresh. */
  private async checkUnshared(): Promise<void> {
    const { side, writers, restartable } = this.settings;
    writers[side] = this.writer;
    const other = writers[side === 'a' ? 'b' : 'a'];
    if (!other || (restartable && !other.running)) return;
    this.isShared ??= await isSameDatabase(this.database, other.database);
    if (this.isShared) throw new Error('A and B name the same database. Give each its own, or a "reset"');
  }

  /** With a mistaken address or name, nothing would change on either side, and every write would match. */
  private checkTables(before: readonly string[]): void {
    const known = [...before, ...this.rows.tables];
    const missing = this.settings.tables?.find((name) => !known.some((it) => isNamed(it, name)));
    if (missing) throw new Error(`it has no table ${missing}, which "effects.tables" names, or a rule ignores it`);
    if (known.length === 0) throw new Error(`${this.database.identity} is missing, or has no table to watch`);
  }

  /** Notes the keys that a write made, and gives the test for those that no write did. */
  private noteKeys(changed: readonly { table: WatchedTable; rows: RowChange[] }[]): (value: unknown) => boolean {
    const met = new Set<unknown>();
    for (const { table, rows } of changed)
      for (const { before, after } of rows)
        for (const cell of table.key.map((index) => (before ?? after)?.[index])) {
          if (before) met.add(cell);
          // A key may be borrowed from the row of another table.
          else if (!this.rows.hadKey(cell)) this.inserted.add(cell);
        }
    return (value) =>
      typeof value === 'string' && !this.inserted.has(value) && (met.has(value) || this.rows.hadKey(value));
  }

  private async changes(): Promise<Part[]> {
    const { side, vault } = this.settings;
    const { tables } = this.rows;
    const call = { time: this.began, took: Date.now() - this.began };
    const changed = [...(await this.update())].map(([table, changes]) => ({ table, rows: changes() }));
    if (side === 'a') this.checkTables(tables);
    if (changed.reduce((sum, { rows }) => sum + rows.length, 0) > MOST_CHANGED)
      throw new Error(`the write changed more than ${plural(MOST_CHANGED, 'row')}`);
    const write = { call, since: this.since, vault, isOldKey: this.noteKeys(changed) };
    return changed.flatMap(({ table, rows }) => describeChanges(table, rows, write) ?? []);
  }

  private readonly explain = (error: unknown): never => {
    if (error instanceof UserError) throw error;
    const reason = new Redactor(undefined, {}, this.database.secrets).label(messageOf(error));
    throw new Error(`the rows that ${this.settings.side.toUpperCase()} stored could not be read: ${reason}`);
  };

  async before(): Promise<void> {
    await this.checkUnshared()
      .then(() => this.update())
      .catch(this.explain);
    this.began = Date.now();
  }

  after(): Promise<Part[]> {
    return this.changes().catch(this.explain);
  }

  async close(): Promise<void> {
    this.writer.running = false;
    this.follower?.close();
  }
}
