import type { Cell, Column, Row, Table } from '#core';
import type { Reading } from './database.js';

export interface Statement {
  sql: string;
  params: Row;
}

/** How an engine's SQL differs, where a table is read. */
export interface Spelling {
  quote(name: string): string;
  /** The term that orders a column as `Reading` asks. */
  order(column: Column, quoted: string): string;
  /** The mark of the parameter at a position, from 1. */
  mark(position: number, cell: Cell): string;
  /** A cell as the parameter that equals it. */
  parameter?(cell: Cell, column: Column): Cell;
}

/** As a balanced tree, since engines limit how deep an expression nests. */
function anyOf(conditions: readonly string[]): string {
  if (conditions.length < 2) return conditions[0] ?? '1 = 0';
  const half = conditions.length >> 1;
  return `(${anyOf(conditions.slice(0, half))} OR ${anyOf(conditions.slice(half))})`;
}

export function selectOf(spelling: Spelling, table: Table, reading: Reading, only = false): Statement {
  const { quote, order, mark, parameter = (cell) => cell } = spelling;
  const params: Row = [];
  const columnOf = (name: string): Column => table.columns.find((column) => column.name === name) as Column;
  const bind = (cell: Cell, name: string): string => mark(params.push(parameter(cell, columnOf(name))), cell);

  function having({ columns, values }: NonNullable<Reading['having']>): string {
    const [first = ''] = columns;
    if (columns.length === 1 && values.length > 0 && values.every(([cell]) => cell !== null))
      return `${quote(first)} IN (${values.map(([cell = null]) => bind(cell, first))})`;
    const equal = (name: string, cell: Cell = null): string =>
      `${quote(name)} ${cell === null ? 'IS NULL' : `= ${bind(cell, name)}`}`;
    return anyOf(values.map((row) => columns.map((name, at) => equal(name, row[at])).join(' AND ')));
  }

  // The line break ends a comment in the user's condition.
  const conditions = [reading.where, reading.having && having(reading.having)].flatMap((it) => (it ? `(${it}\n)` : []));
  const terms = (reading.orderBy ?? []).map((name) => order(columnOf(name), quote(name)));
  const sql = [
    `SELECT ${reading.columns.map(quote).join(', ') || 'NULL'}`,
    `FROM ${only ? 'ONLY ' : ''}${table.path.map(quote).join('.')}`,
    conditions.length > 0 ? `WHERE ${conditions.join(' AND ')}` : '',
    terms.length > 0 ? `ORDER BY ${terms.join(', ')}` : '',
  ].join(' ');
  return { sql, params };
}
