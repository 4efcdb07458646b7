import { stringifyJson } from '../../formats/json.js';
import { View } from '../../http/view.js';
import { type Fields, isFields, type Value } from '../../values/value.js';
import type { CellType } from '../../vocabulary/data.js';
import type { Answer, Part } from '../../vocabulary/observation.js';

export const VERBS = ['inserted', 'updated', 'deleted'] as const;
export type Verb = (typeof VERBS)[number];
export const isVerb = (name: string): name is Verb => VERBS.includes(name as Verb);

/** What a write did to one table, in A's terms. An updated row has its key and the columns that changed. */
export interface Changes extends Record<Verb, Fields[]> {
  /** The columns that identify a row. */
  key: string[];
  /** Whether the database numbers the rows itself. */
  numbered?: boolean;
  types: Record<string, CellType>;
  /** The columns that hold a time of this run in whole seconds. Such a clock may not move from one write to the next. */
  coarse?: string[];
  /** The columns in which a finer clock moved from a time of this run to that of the write. */
  ticks?: string[];
  /** The random-looking keys in these rows that the database had before the first write. No write made them. */
  old?: string[];
}

const PREFIX = 'table:';

export const isTablePart = (name: string): boolean => name.startsWith(PREFIX);
export const tableOfPart = (name: string): string => name.slice(PREFIX.length);

export const jsonPart = (name: string, value: Value): Part => ({
  name,
  type: 'application/json',
  body: Buffer.from(stringifyJson(value)),
});

/** Empty lists are left out. */
export function partOfChanges(table: string, changes: Changes): Part {
  const said = Object.entries(changes).filter(([, it]) => (Array.isArray(it) ? it.length > 0 : it));
  return jsonPart(PREFIX + table, Object.fromEntries(said));
}

/** A table with no part did not change. */
export function changesIn(part: View | undefined): Changes {
  const value = part?.body.value;
  return { inserted: [], updated: [], deleted: [], key: [], types: {}, ...(isFields(value) ? value : {}) };
}

/** The tokens in an answer's rows that are known not to be new. */
export function oldKeysIn(answer: Answer): string[] {
  return [...new View(answer, '/').others].flatMap(([name, part]) => (isTablePart(name) && changesIn(part).old) || []);
}
