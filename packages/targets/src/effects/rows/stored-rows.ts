import {
  type Catalog,
  type Cell,
  plural,
  type Row,
  type RowChange,
  type Table,
  UserError,
  type WatchedTable,
  weightOf,
} from '#core';
import type { Snapshot } from '../../database/database.js';

const MOST_ROWS = 250_000;
const MOST_BYTES = 128 * 2 ** 20;

/** A table's rows as they were last read, by their keys. Rows that share a key are numbered. */
interface Held {
  table: WatchedTable;
  rows: Map<unknown, Row>;
  bytes: number;
  stamp?: string;
}

const spelt = (cell: Cell | undefined): string =>
  typeof cell === 'bigint' ? `${cell}` : Buffer.isBuffer(cell) ? `x${cell.toString('base64')}` : JSON.stringify(cell);

const isSameCell = (one: Cell | undefined, other: Cell | undefined): boolean =>
  Object.is(one, other) || (typeof one === 'object' && spelt(one) === spelt(other));

function idOf(row: Row, key: readonly number[]): unknown {
  const first = row[key[0] as number];
  if (key.length === 1 && typeof first !== 'object') return first;
  return (key.length > 0 ? key.map((index) => row[index]) : row).map(spelt).join();
}

const columnsOf = ({ columns }: Table): string[] => columns.map(({ name }) => name);

function tooMuch({ pair }: WatchedTable): UserError {
  const limit = `${plural(MOST_ROWS, 'row')} or ${MOST_BYTES / 2 ** 20} MiB`;
  return new UserError(`with ${pair.name}, the tables that are watched for changes hold more than ${limit}`, {
    detail: `Name fewer in "effects.tables" ([] for none), or narrow this one with "data.tables.${pair.name}.where"`,
  });
}

/** The rows of a table whose columns may have changed, as they would be with its new ones. */
function relaid({ table, rows }: Held, now: WatchedTable): Map<unknown, Row> {
  const [old, names] = [columnsOf(table.stored), columnsOf(now.stored)];
  if (`${old} ${table.key}` === `${names} ${now.key}`) return rows;
  const [laid, repeats] = [new Map<unknown, Row>(), new Map<unknown, number>()];
  for (const row of rows.values()) {
    const cells = names.map((name) => row[old.indexOf(name)] ?? null);
    laid.set(freeId(laid, idOf(cells, now.key), repeats), cells);
  }
  return laid;
}

function freeId(rows: ReadonlyMap<unknown, Row>, id: unknown, repeats: Map<unknown, number>): unknown {
  let free = id;
  while (rows.has(free)) {
    repeats.set(id, (repeats.get(id) ?? 0) + 1);
    free = `${id}\0${repeats.get(id)}`;
  }
  return free;
}

/** A copy of the watched tables of one database, which tells what has changed each time that it is brought up to date. */
export class StoredRows {
  private held = new Map<string, Held>();
  private previous: Held[] = [];
  private schema: { tables: WatchedTable[]; stamp?: string } | undefined;

  constructor(private readonly choose: (catalog: Catalog) => WatchedTable[]) {}

  get tables(): string[] {
    return [...this.held.keys()];
  }

  /** Whether a row had this key before the last update. */
  hadKey(key: unknown): boolean {
    return this.previous.some(({ rows }) => rows.has(key));
  }

  private async tablesIn(snapshot: Snapshot): Promise<WatchedTable[]> {
    const stamp = await snapshot.stamp?.();
    if (stamp !== undefined && stamp === this.schema?.stamp) return this.schema.tables;
    const catalog = await snapshot.catalog();
    if (catalog.problem) throw new Error(catalog.problem);
    this.schema = { tables: this.choose(catalog), stamp };
    return this.schema.tables;
  }

  /** Reads one table, and keeps the rows that it held already. `room` is what the limits leave for it. */
  private async read(snapshot: Snapshot, table: WatchedTable, old: ReadonlyMap<unknown, Row>, room: [number, number]) {
    const { stored, key, where } = table;
    if (stored.problem) throw new Error(`${stored.name}: ${stored.problem}`);
    const [rows, repeats] = [new Map<unknown, Row>(), new Map<unknown, number>()];
    let bytes = 0;
    for await (const batch of snapshot.rows(stored, { columns: columnsOf(stored), where })) {
      for (const row of batch) {
        const id = freeId(rows, idOf(row, key), repeats);
        const before = old.get(id);
        rows.set(id, before?.every((cell, at) => isSameCell(cell, row[at])) ? before : row);
        bytes += weightOf(row);
      }
      if (rows.size > room[0] || bytes > room[1]) throw tooMuch(table);
    }
    return { rows, bytes };
  }

  /** With no snapshot, the database is empty. If it rejects, the copy stays as it was. */
  async update(snapshot: Snapshot | undefined): Promise<Map<WatchedTable, () => RowChange[]>> {
    this.previous = [];
    const held = new Map<string, Held>();
    const changes = new Map<WatchedTable, () => RowChange[]>();
    const room: [number, number] = [MOST_ROWS, MOST_BYTES];
    for (const table of snapshot ? await this.tablesIn(snapshot) : []) {
      const last = this.held.get(table.pair.name);
      // A condition may depend on other tables, or on the time.
      const stampOf = async () => (table.where ? undefined : snapshot?.stamp?.(table.stored));
      const stamp = last && (await stampOf());
      let now = last;
      if (!now || stamp === undefined || stamp !== now.stamp || table !== now.table) {
        const old = last ? relaid(last, table) : new Map<unknown, Row>();
        const read = await this.read(snapshot as Snapshot, table, old, room);
        now = { ...read, table, stamp: stamp ?? (await stampOf()) };
        changes.set(table, () => changesBetween(old, read.rows));
      }
      held.set(table.pair.name, now);
      room[0] -= now.rows.size;
      room[1] -= now.bytes;
    }
    for (const [name, { table, rows }] of this.held)
      if (!held.has(name)) changes.set(table, () => changesBetween(rows, new Map()));
    this.previous = [...this.held.values()];
    this.held = held;
    return changes;
  }
}

function changesBetween(old: ReadonlyMap<unknown, Row>, rows: ReadonlyMap<unknown, Row>): RowChange[] {
  const changes: RowChange[] = [];
  for (const [id, after] of rows) if (old.get(id) !== after) changes.push({ before: old.get(id), after });
  const kept = rows.size - changes.filter(({ before }) => !before).length;
  if (kept < old.size) for (const [id, before] of old) if (!rows.has(id)) changes.push({ before });
  return changes;
}
