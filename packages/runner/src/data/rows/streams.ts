import { type Engine, type Family, type Row, type Side, type Table, UserError } from '#core';
import type { Intake, Layout } from '#core/rows';
import type { Reading, Snapshot } from '#targets';

/** One side's table, and how its rows are taken in. */
export interface Source {
  table: Table;
  intake: Intake;
  where: string | undefined;
}

export function sourceOf({ pair }: Layout, side: Side, intake: Intake, snapshot: Snapshot): Source {
  const { where: given } = pair.settings;
  const where = typeof given === 'string' ? given : given?.[side];
  if (where !== undefined && !snapshot.queries)
    throw new UserError(`${side.toUpperCase()} is a folder of exports, which takes no SQL condition`, {
      place: `data.tables.${pair.name}.where`,
      detail: 'Give one for the database alone, as in { "a": "…" }, or use "filter"',
    });
  return { table: pair[side] as Table, intake, where };
}

/** A side's rows in the layout. `count` is told how many of each batch were read, and how many kept. */
export async function* rowsOf(
  snapshot: Snapshot,
  { table, intake: { columns, shape }, where }: Source,
  reading: Pick<Reading, 'orderBy' | 'having'>,
  count?: (read: number, kept: number) => void,
): AsyncGenerator<Row[]> {
  for await (const batch of snapshot.rows(table, { columns, where, ...reading })) {
    const rows = shape ? batch.map(shape).filter((row) => row !== undefined) : batch;
    count?.(batch.length, rows.length);
    yield rows;
  }
}

/**
 * The order to ask of each side, where that is cheap. A primary key of integers has one for free. For another key, most
 * stores give rows as they were loaded, which is alike on both sides. But MySQL gives them by key, so the other side sorts.
 */
export function sharedOrder(
  layout: Layout,
  engines: Record<Side, Engine>,
): Partial<Record<Side, string[]>> | undefined {
  const columns = layout.key?.flatMap((index) => layout.columns[index] ?? []) ?? [];
  const names = (side: Side): string[] => columns.flatMap((column) => column[side]?.name ?? []);
  const isPrimary = (side: Side): boolean => JSON.stringify(names(side)) === JSON.stringify(layout.pair[side]?.key);
  const hold = (...families: (Family | undefined)[]): boolean =>
    columns.every(({ a, b }) => families.includes(a?.type.family) && families.includes(b?.type.family));
  if (!isPrimary('a') || !isPrimary('b')) return undefined;
  if (hold('integer')) return { a: names('a'), b: names('b') };
  if ((engines.a === 'mysql') === (engines.b === 'mysql') || !hold('integer', 'text', 'uuid', 'bytes'))
    return undefined;
  return engines.a === 'mysql' ? { b: names('b') } : { a: names('a') };
}

/** Whether a table has any row, whatever the config leaves out. */
export async function hasRows(snapshot: Snapshot, table: Table): Promise<boolean> {
  const columns = table.columns.slice(0, 1).map(({ name }) => name);
  for await (const batch of snapshot.rows(table, { columns })) if (batch.length > 0) return true;
  return false;
}
