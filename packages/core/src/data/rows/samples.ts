import { clip } from '../../support/text.js';
import { canonical } from '../../values/canonical.js';
import type { Fields, Value } from '../../values/value.js';
import type { Row } from '../../vocabulary/data.js';
import type { Side } from '../../vocabulary/observation.js';
import type { Discretion } from './discretion.js';
import { type Layout, valueAt } from './layout.js';

const LONGEST_KEY = 120;

/** Some of a row's values, by their columns' names. */
export function fieldsOf(layout: Layout, indexes: readonly number[], side: Side, row: Row): Fields {
  const entries = indexes.map((index) => [layout.columns[index]?.name, valueAt(layout, side, row, index)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** `id=7, name="Ann"`, in full. `other` is the row that it is set against. */
export function writeFields(fields: Fields, discretion: Discretion, other: Fields = {}): string {
  const write = ([name, value]: [string, Value]) =>
    `${name}=${canonical(discretion.show(name, value, other[name], fields))}`;
  return Object.entries(fields).map(write).join(', ');
}

/** The copy lets go of the long text that a slice would keep alive. */
export const shortened = (text: string): string => Buffer.from(clip(text, LONGEST_KEY)).toString();
