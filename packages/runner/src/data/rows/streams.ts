import { type Row, type Side, type Table, UserError } from '#core';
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
 * The order to ask of each side, where both have it for free: that of a primary key of integers. Sorting by anything else
 * would load the servers, and costs more than setting rows aside.
 */
export function sharedOrder({ key = [], columns, pair }: Layout): Record<Side, string[]> | undefined {
  const names = (side: Side): string[] =>
    key.flatMap((index) => {
      const column = columns[index];
      return column?.[side]?.type.family === 'integer' && !column.transformed ? column[side].name : [];
    });
  const order = { a: names('a'), b: names('b') };
  const isPrimary = (side: Side): boolean =>
    order[side].length === key.length && JSON.stringify(order[side]) === JSON.stringify(pair[side]?.key);
  return isPrimary('a') && isPrimary('b') ? order : undefined;
}

/** Whether a table has any row, whatever the config leaves out. */
export async function hasRows(snapshot: Snapshot, table: Table): Promise<boolean> {
  const columns = table.columns.slice(0, 1).map(({ name }) => name);
  for await (const batch of snapshot.rows(table, { columns })) if (batch.length > 0) return true;
  return false;
}
