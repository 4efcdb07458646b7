import type { Value } from '../../values/value.js';
import type { Cell, ColumnPair, Row, Table, TablePair } from '../../vocabulary/data.js';
import { UserError } from '../../vocabulary/error.js';
import type { Side } from '../../vocabulary/observation.js';
import { cellReader } from '../cells.js';

type Reader = (cell: Cell | undefined) => Value | undefined;

export interface ComparedColumn extends ColumnPair {
  read: Record<Side, Reader>;
  /** A user's function gives its values on A. */
  transformed: boolean;
  /** Identical cells are equal values. In an export they need not be. */
  literal: boolean;
}

/** How the rows of a pair of tables line up. On both sides, a row has one cell for each of `columns`. */
export interface Layout {
  pair: TablePair;
  columns: ComparedColumn[];
  /** The indexes of all columns. */
  all: number[];
  /** The indexes of the columns that identify a row, if any do. */
  key?: number[];
  /** Whether both sides hold the key to be unique. */
  unique: boolean;
}

/** Stands for a cell in a row that was set aside. A reader gives its value as it is. */
export class AlreadyRead {
  constructor(readonly value: Value | undefined) {}
}

export function readerOf({ a, b }: ColumnPair, side: Side): Reader {
  const [own, other] = side === 'a' ? [a, b] : [b, a];
  const read = cellReader(own?.type ?? { family: 'any' }, other?.type, true);
  return (cell) => (cell instanceof AlreadyRead ? cell.value : cell === undefined ? cell : read(cell));
}

const asItIs: Reader = (cell) => (cell instanceof AlreadyRead ? cell.value : (cell as Value));

function comparedColumns({ columns, settings }: TablePair): ComparedColumn[] {
  return columns.flatMap((column) => {
    const transformed = Boolean(settings.transform ?? column.settings.transform);
    const isCompared = (column.a || transformed) && column.b;
    const a: Reader = transformed ? asItIs : readerOf(column, 'a');
    const literal = !column.a?.type.exported && !column.b?.type.exported;
    return isCompared ? [{ ...column, transformed, literal, read: { a, b: readerOf(column, 'b') } }] : [];
  });
}

/** The keys of one side that lie in compared columns: its primary key, and the others that allow no NULL. */
function keysOf(table: Table, columns: readonly ComparedColumn[], side: Side): Record<'primary' | 'other', number[][]> {
  const indexes = (keys: string[][]): number[][] =>
    keys
      .map((names) => names.map((name) => columns.findIndex((it) => it[side]?.name === name)))
      .filter((key) => key.every((index) => columns[index]?.b && (columns[index].a ?? columns[index].transformed)));
  return {
    primary: indexes(table.key ? [table.key] : []),
    other: indexes(table.uniques).filter((key) => key.every((index) => !columns[index]?.[side]?.nullable)),
  };
}

function declaredKey({ name: table, settings }: TablePair, columns: readonly ComparedColumn[]): number[] | undefined {
  const key = [settings.key ?? []].flat().map((name) => {
    const exact = columns.findIndex((it) => it.name === name);
    const index = exact >= 0 ? exact : columns.findIndex((it) => it.name.toLowerCase() === name.toLowerCase());
    if (index >= 0) return index;
    throw new UserError(`${name} is not a column that is compared`, {
      place: `data.tables.${table}.key`,
      detail: 'A column of the key has to be on both sides, and no rule may ignore it',
    });
  });
  return key.length > 0 ? key : undefined;
}

/** Both sides have the table. */
export function layoutOf(pair: TablePair): Layout {
  const columns = comparedColumns(pair);
  const [a, b] = [keysOf(pair.a as Table, columns, 'a'), keysOf(pair.b as Table, columns, 'b')];
  const key = declaredKey(pair, columns) ?? [...a.primary, ...b.primary, ...a.other, ...b.other][0];
  // An export's key is only a guess.
  const unique =
    columns.every(({ literal }) => literal) &&
    [a, b].every(({ primary, other }) =>
      [...primary, ...other].some((own) => own.every((index) => key?.includes(index))),
    );
  return { pair, columns, all: columns.map((_, index) => index), key, unique };
}

export const valueAt = ({ columns }: Layout, side: Side, row: Row, index: number): Value | undefined =>
  (columns[index] as ComparedColumn).read[side](row[index]);

/** About how many bytes of memory a row or a cell takes. */
export function weightOf(cell: Cell | Row | undefined): number {
  if (typeof cell === 'string' || Buffer.isBuffer(cell)) return cell.length + 32;
  if (typeof cell !== 'object' || cell === null) return 16;
  let weight = 64;
  for (const child of Array.isArray(cell) ? cell : Object.values(cell)) weight += weightOf(child);
  return weight;
}
