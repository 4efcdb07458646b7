import { parseJson, tryJson } from '../../formats/json.js';
import { canonical } from '../../values/canonical.js';
import { type Fields, isFields, toPlain, type Value } from '../../values/value.js';
import type { Cell, Column, Family, PlainRow, Row, Table } from '../../vocabulary/data.js';
import { messageOf, UserError } from '../../vocabulary/error.js';
import type { Side } from '../../vocabulary/observation.js';
import type { Masked } from '../../vocabulary/outcome.js';
import { cellReader } from '../cells.js';
import type { Discretion } from './discretion.js';
import { type Layout, readerOf } from './layout.js';
import { shortened, writeFields } from './samples.js';
import { bytesOf, isTree } from './tags.js';

/** The columns to read on one side, and how such a row becomes one of the layout. Undefined is a row that is left out. */
export interface Intake {
  columns: string[];
  shape?: (row: Row) => Row | undefined;
}

export function plainOf(value: Value | undefined): unknown {
  if (!isFields(value) || isTree(value)) return toPlain(value);
  return bytesOf(value) ?? ('$number' in value ? Number(value.$number) : toPlain(value.$json));
}

function timeOf(date: Date, family: Family | undefined): string {
  const written = date.toISOString();
  if (family === 'date') return written.replace('T00:00:00.000Z', '');
  return family === 'timestamp' ? written.replace('T', ' ').replace(/\.?0*Z$/, '') : written;
}

/** What a user's function gave, as a column of this family would hold it. */
export function cellOf(given: unknown, family: Family | undefined): Cell {
  if (given === undefined || given === null) return null;
  if (given instanceof Promise) throw new TypeError('it must return a value, and not wait');
  if (given instanceof Date) return timeOf(given, family);
  if (given instanceof Uint8Array) return Buffer.from(given);
  if (typeof given === 'function' || typeof given === 'symbol') throw new TypeError(`it gave a ${typeof given}`);
  if (typeof given !== 'object') {
    if (family !== 'json') return given as Cell;
    return typeof given === 'string' && tryJson(given) === undefined ? JSON.stringify(given) : `${given}`;
  }
  const json = JSON.stringify(given, (_, item) => {
    if (item instanceof Map || item instanceof Set) return [...item];
    return typeof item === 'bigint' ? `\0${item}\0` : item;
  });
  return parseJson(Buffer.from(json.replace(/"\\u0000(-?\d+)\\u0000"/g, '$1')));
}

/** A side's rows as they are. */
export const plainIntake = ({ columns }: Layout, side: Side): Intake => ({
  columns: columns.flatMap((column) => column[side]?.name ?? []),
});

/** The rows that B should hold for A's, by the config's filter and transforms. What they change is counted in `masked`. */
export function expectedIntake(layout: Layout, discretion: Discretion, masked: Masked): Intake {
  const { pair, columns } = layout;
  const { filter, transform } = pair.settings;
  if (!filter && !columns.some(({ transformed }) => transformed)) return plainIntake(layout, 'a');
  const [ours, theirs] = [pair.a, pair.b] as [Table, Table];
  const names = ours.columns.map(({ name }) => name);
  const readers = ours.columns.map(({ type }) => cellReader(type));
  const known = new Set([...ours.columns, ...theirs.columns, ...columns].map(({ name }) => name));
  const targets = columns.map((column) => ({
    ...column,
    source: names.indexOf((column.a as Column | undefined)?.name as string),
    asOnA: readerOf(column, 'a'),
  }));
  const fieldsOf = (row: Row, as: (value: Value) => unknown): PlainRow => {
    const fields: PlainRow = {};
    for (const [index, read] of readers.entries())
      if (row[index] !== undefined) fields[names[index] as string] = as(read(row[index]));
    return fields;
  };
  let calling = '';

  function isKept(plain: PlainRow): boolean {
    calling = 'filter';
    const kept: unknown = filter?.(plain);
    if (kept instanceof Promise) throw new TypeError('it must return true or false, and not wait');
    return Boolean(kept);
  }

  function transformedRow(row: Row): PlainRow {
    calling = 'transform';
    const given = transform?.(fieldsOf(row, plainOf));
    if (typeof given !== 'object' || given === null || given instanceof Promise)
      throw new TypeError('it must return a row, and not wait');
    for (const name in given) if (!known.has(name)) throw new TypeError(`it gave ${name}, a column of neither side`);
    return given;
  }

  function shape(row: Row): Row | undefined {
    const plain = fieldsOf(row, plainOf);
    if (filter && !isKept(plain)) {
      masked.rules++;
      return undefined;
    }
    const whole = transform ? transformedRow(row) : plain;
    return targets.map(({ name, source, transformed, settings, asOnA, read, b }) => {
      const cell = row[source] as Cell;
      if (!transformed) return cell;
      let given = whole[name];
      if (settings.transform) {
        calling = `columns.${name}.transform`;
        given = settings.transform(given, plain);
      }
      const before = asOnA(cell);
      if (given === plain[name] && (typeof given !== 'object' || given === null)) return before as Cell;
      const value = read.b(cellOf(given, b?.type.family)) as Value;
      // A function sees a long number inside JSON as a string, and may hand it back untouched.
      if (isTree(before) && canonical(value) === canonical(toPlain(before) as Value)) return before as Cell;
      if (canonical(value) !== canonical(before)) masked.rules++;
      return value;
    });
  }

  function failure(error: unknown, row: Row): UserError {
    const fields = fieldsOf(row, (value) => value) as Fields;
    const keyNames = layout.key?.map((index) => columns[index]?.a?.name) ?? [];
    const key = Object.entries(fields).filter(([name]) => !keyNames[0] || keyNames.includes(name));
    const which = shortened(writeFields(Object.fromEntries(key), discretion));
    return new UserError(`the function failed on the row ${which}: ${discretion.message(messageOf(error), [fields])}`, {
      place: `data.tables.${pair.name}.${calling}`,
    });
  }

  return {
    columns: names,
    shape(row) {
      try {
        return shape(row);
      } catch (error) {
        throw failure(error, row);
      }
    },
  };
}
