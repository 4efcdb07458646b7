import type { Family, Row } from '#core';

/** What one pass over a file found out. */
export interface Survey {
  /** In the file's order. A column with nothing but NULL has no family. */
  columns: Map<string, Family | undefined>;
  rows(columns: readonly string[]): AsyncIterable<Row[]>;
}

export const MOST_COLUMNS = 4096;

export const TIME = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]* ?(?:Z|UTC|[-+][\d:]+)?)?$/;

/** The family of a column that holds values of both. */
export function widen(one: Family | undefined, other: Family | undefined): Family | undefined {
  return one === undefined || other === undefined || one === other ? (one ?? other) : 'any';
}
