import type { Dialect } from '../../sql/tokens.js';
import { distinct } from '../../support/collections.js';
import type { Column, ColumnPair, Family, Table, TablePair } from '../../vocabulary/data.js';
import type { DifferenceKind } from '../../vocabulary/outcome.js';
import { column, condition, type Expression, isCall, NULL, operandsOf, partsOf } from './expression.js';
import { readExpression } from './read-expression.js';

/** A difference of schema, before it has its id. */
export interface Change {
  kind: DifferenceKind;
  column?: string;
  /** Finishes a sentence that starts with the table, or with the table and column. */
  words: string;
  a: string;
  b: string;
  /** Names a cause that many columns may share. It holds no literal, as one may be a secret. */
  shared?: string;
  /** Exactly what was seen, where the cause's name does not say it. Without `shared`, it makes a finding of its own. */
  seen?: string;
}

/** A change, or words for what could not be compared, or nothing. */
export type Remark = Change | string | undefined;

export type Both<Item> = { a: Item; b: Item };

export interface Check {
  written: string;
  /** The conditions that must all hold. Those that a column's type stands for are in its `limits`. */
  conditions: Expression[];
}

/** What a column may hold, whether its type or a check says so. */
export interface Limits {
  required: boolean;
  length?: number;
  /** The only texts that it allows. */
  values?: string[];
}

/** One side's table, in A's terms. */
export interface TableSide {
  side: 'a' | 'b';
  dialect: Dialect;
  table: Table;
  /** By their names on this side. One that a rule ignores is absent. */
  pairs: ReadonlyMap<string, ColumnPair>;
  read(sql: string): Expression;
  /** The column of this name on this side. */
  column(name: string): Expression;
  /** Whether both sides have each column that these name. */
  isShared(...expressions: Expression[]): boolean;
  checks: Check[];
  limits(column: Column): Limits;
}

export const columnsIn = (...expressions: readonly Expression[]): string[] =>
  distinct(expressions.flatMap(partsOf).flatMap(({ kind, name }) => (kind === 'column' ? [name] : []))).sort();

/** The family that a pair's literals are read by: the one that says more. */
export function familyOf({ a, b }: Pick<ColumnPair, 'a' | 'b'>): Family | undefined {
  const families = [a, b].flatMap((it) => (it ? [it.type.family] : []));
  if (families.includes('boolean')) return 'boolean';
  const told = families.filter((family) => family !== 'any' && family !== 'text');
  return told.find((family) => family !== 'integer') ?? told[0] ?? families.find((family) => family === 'text');
}

/** The column that a condition forbids to be NULL. */
export function requiredBy(it: Expression): string | undefined {
  const [test] = it.args;
  if (!isCall(it, 'not') || !test || !isCall(test, 'is') || test.args[0] !== NULL) return undefined;
  return test.args[1]?.kind === 'column' ? test.args[1].name : undefined;
}

/** The values of a condition such as `x IN (…)`. A check lets NULL pass, so `OR x IS NULL` adds nothing. */
export function listedBy(it: Expression, kind: 'text' | 'number'): string[] | undefined {
  const isNullTest = (one: Expression): boolean =>
    isCall(one, 'is') && one.args[0] === NULL && one.args[1]?.kind === 'column';
  const options = operandsOf(it, 'or').filter((one) => !isNullTest(one));
  const isOption = (one: Expression): boolean =>
    isCall(one, '=') && one.args[0]?.kind === 'column' && one.args[1]?.kind === kind;
  if (options.length === 0 || !options.every(isOption) || columnsIn(it).length > 1) return undefined;
  return options.map(({ args }) => `${args[1]?.name}`);
}

function lengthBy(it: Expression): number | undefined {
  const [measure, most] = it.args;
  const isLimit = isCall(it, '<=') && isCall(measure, 'length') && measure?.args[0]?.kind === 'column';
  return isLimit && most?.kind === 'number' ? Number(most.name) : undefined;
}

/** Takes a condition into its column's limits, if it is one that a type could stand for. */
function absorb(it: Expression, limits: Limits | undefined): boolean {
  if (!limits) return false;
  const [values, length] = [listedBy(it, 'text'), lengthBy(it)];
  if (values) limits.values = values.filter((value) => limits.values?.includes(value) ?? true);
  else if (requiredBy(it) !== undefined) limits.required = true;
  // The check is compared too, unless a type stands for it.
  else if (length !== undefined) limits.length = Math.min(length, limits.length ?? length);
  return values !== undefined || requiredBy(it) !== undefined;
}

export const allowsLength = (it: Expression, most: number | undefined): boolean =>
  most !== undefined && most <= (lengthBy(it) ?? -1);

export function sideOf(pair: TablePair, side: 'a' | 'b', dialect: Dialect): TableSide {
  const table = pair[side] as Table;
  const pairs = new Map(pair.columns.flatMap((it) => (it[side] ? [[it[side].name, it] as const] : [])));
  const shared = new Set(pair.columns.filter(({ a, b }) => a && b).map(({ name }) => name));
  const columnOf = (name: string): Expression => {
    const found = pairs.get(name);
    return found ? column(found.name, familyOf(found)) : column(`${name} (ignored)`);
  };
  const fold = (name: string): string => (dialect === 'postgres' ? name : name.toLowerCase());
  const scope = new Map(table.columns.map(({ name }) => [fold(name), columnOf(name)]));
  const read = (sql: string): Expression => readExpression(sql, dialect, (name) => scope.get(fold(name)));
  const limits = new Map(
    table.columns.map(({ name, type, nullable }): [string, Limits] => [
      columnOf(name).name,
      { required: !nullable || table.key?.includes(name) === true, length: type.length, values: type.values },
    ]),
  );
  const checks = table.checks.map((written) => ({
    written,
    conditions: operandsOf(condition(read(written)), 'and').filter(
      (it) => !absorb(it, limits.get(`${columnsIn(it)[0]}`)),
    ),
  }));
  return {
    side,
    dialect,
    table,
    pairs,
    read,
    column: columnOf,
    isShared: (...expressions) => columnsIn(...expressions).every((name) => shared.has(name)),
    checks,
    limits: ({ name }) => limits.get(columnOf(name).name) as Limits,
  };
}

/** The values of the lookup table that a column refers to, where that stands for the other side's list of values. */
export function lookupOf(
  own: TableSide,
  other: TableSide,
  name: string,
): { table: string; values: string[] } | undefined {
  const theirs = own.pairs.get(name)?.[other.side];
  if (!theirs || !other.limits(theirs).values) return undefined;
  const key = own.table.foreignKeys.find(({ columns, values }) => values && columns[0] === name);
  return key?.values && { table: key.table, values: key.values };
}
