import type { Family, Row } from '#core';

/** What one pass over a file found out. */
export interface Survey {
  /** In the file's order. A column with nothing but NULL has no family. */
  columns: Map<string, Family | undefined>;
  /** How a CSV file writes NULL, where its fields prove that. */
  provenNull?: string;
  /** A word in it that may be NULL or text. */
  possibleNull?: string;
  /** `nullMark` is how it writes NULL, where that is known from elsewhere. */
  rows(columns: readonly string[], nullMark?: string): AsyncIterable<Row[]>;
}

export const MOST_COLUMNS = 4096;

export const TIME = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]* ?(?:Z|UTC|[-+][\d:]+)?)?$/;

/** The family of a column that holds values of both. */
export function widen(one: Family | undefined, other: Family | undefined): Family | undefined {
  return one === undefined || other === undefined || one === other ? (one ?? other) : 'any';
}
