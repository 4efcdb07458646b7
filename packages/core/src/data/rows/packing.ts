import { parseJson } from '../../formats/json.js';
import { digest } from '../../support/digest.js';
import { canonical } from '../../values/canonical.js';
import type { Value } from '../../values/value.js';
import type { Row } from '../../vocabulary/data.js';
import type { Side } from '../../vocabulary/observation.js';
import { AlreadyRead, type Layout, valueAt } from './layout.js';

function packed(value: Value | undefined): unknown {
  if (value === undefined) return [];
  return typeof value === 'object' && value !== null ? [canonical(value)] : value;
}

function unpacked(item: Value | string[]): Value | undefined {
  if (!Array.isArray(item)) return item;
  return item.length > 0 ? parseJson(Buffer.from(item[0] as string)) : undefined;
}

/** The values in some of a row's columns, as a line with no tab. Two lines are equal exactly when the values are. */
export function packRow(layout: Layout, side: Side, row: Row, indexes: readonly number[] = layout.all): string {
  return JSON.stringify(indexes.map((index) => packed(valueAt(layout, side, row, index))));
}

export const unpackRow = (line: string): Row => JSON.parse(line).map((item: Value) => new AlreadyRead(unpacked(item)));

/** Equal exactly when the values in some columns are. As a text, it has no tab and no line break. */
export type RowKey = string | number;

const LONGEST_KEY = 1000;

/** That of all columns is the packed row, unless it is long. */
export function keyOf(layout: Layout, indexes: readonly number[], side: Side, row: Row): RowKey {
  const only = indexes.length === 1 ? valueAt(layout, side, row, indexes[0] as number) : undefined;
  if (typeof only === 'number') return only;
  const line = typeof only === 'string' ? `[${JSON.stringify(only)}]` : packRow(layout, side, row, indexes);
  return line.length > LONGEST_KEY ? digest(line, 64) : line;
}
