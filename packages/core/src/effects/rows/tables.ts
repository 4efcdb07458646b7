import { pairTables } from '../../data/pairing.js';
import { isSecretName } from '../../redaction/secret-names.js';
import type { RuleSet } from '../../rules/rule-set.js';
import type { Catalog, DataConfig, Table, TableConfig, TablePair } from '../../vocabulary/data.js';
import { UserError } from '../../vocabulary/error.js';
import type { Side } from '../../vocabulary/observation.js';

/** A table as one side stores it, and as A's terms have it. The columns of both are in the same order. */
export interface WatchedTable {
  stored: Table;
  pair: TablePair & { a: Table };
  /** The indexes of the columns that identify a row. */
  key: number[];
  where?: string;
}

export interface Watching {
  side: Side;
  data: DataConfig;
  rules: RuleSet;
  /** By their names on A. Default: all. */
  tables?: readonly string[];
}

export const isNamed = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

function settingsIn<Settings extends { b?: string }>(entries: Record<string, string | Settings> = {}) {
  return Object.entries(entries).map(
    ([name, it]) => [name, typeof it === 'string' ? { b: it } : it] as [string, Settings],
  );
}

/** The config's entry for one of a side's tables or columns, with its name on A. */
function entryFor<Settings extends { b?: string }>(
  entries: Record<string, string | Settings> | undefined,
  own: string,
  side: Side,
): [string, Partial<Settings>] {
  const found = settingsIn(entries).find(([name, { b = name }]) => isNamed(side === 'a' ? name : b, own));
  return [found && side === 'b' ? found[0] : own, found?.[1] ?? {}];
}

function inTermsOfA(table: Table, { data, side }: Watching): Table {
  const namesIn = (own: string, columns: readonly string[]): string[] =>
    columns.map((column) => entryFor(entryFor(data.tables, own, side)[1].columns, column, side)[0]);
  const own = (columns: readonly string[]): string[] => namesIn(table.name, columns);
  return {
    ...table,
    name: entryFor(data.tables, table.name, side)[0],
    columns: table.columns.map((column) => ({ ...column, name: own([column.name])[0] as string })),
    key: table.key && own(table.key),
    uniques: table.uniques.map(own),
    foreignKeys: table.foreignKeys.map((it) => ({
      ...it,
      columns: own(it.columns),
      table: entryFor(data.tables, it.table, side)[0],
      references: namesIn(it.table, it.references),
    })),
  };
}

/** B's rows are taken as they are. A column whose name is a secret's on one side is hidden on both. */
function settingsFor(stored: Table, table: Table, { data, side }: Watching): TableConfig {
  const [, settings] = entryFor(data.tables, stored.name, side);
  const columns = settingsIn(settings.columns).flatMap(([name, { b, transform, personal }]) => {
    if (side === 'b' && !table.columns.some((it) => it.name === name)) return [];
    const hidden = b !== undefined && isSecretName(b) ? true : personal;
    return [[name, { ...(side === 'a' && { transform }), ...(hidden !== undefined && { personal: hidden }) }]];
  });
  return {
    ...(side === 'a' ? settings : { key: settings.key, where: settings.where }),
    columns: Object.fromEntries(columns),
  };
}

function keyOf({ name, a, settings }: WatchedTable['pair'], side: Side): number[] {
  const indexesOf = (names: readonly string[]): number[] =>
    names.map((column) => a.columns.findIndex((it) => isNamed(it.name, column)));
  const declared = settings.key && indexesOf([settings.key].flat());
  if (declared && !declared.includes(-1)) return declared;
  if (declared && side === 'a') throw new UserError('A has no such column', { place: `data.tables.${name}.key` });
  const unique = a.uniques.map(indexesOf).find((key) => key.every((index) => !a.columns[index]?.nullable));
  return a.key ? indexesOf(a.key) : (unique ?? []);
}

/** Those of one side's tables whose changes are compared. */
export function watchedTables({ engine, tables }: Catalog, watching: Watching): WatchedTable[] {
  const { side, rules, tables: chosen } = watching;
  const stored = new Map(tables.filter(({ kind }) => kind === 'table').map((it) => [inTermsOfA(it, watching), it]));
  const settings = Object.fromEntries(
    [...stored].map(([table, own]) => [table.name, settingsFor(own, table, watching)]),
  );
  return (
    pairTables({ engine, tables: [...stored.keys()] }, undefined, { tables: settings }, rules) as WatchedTable['pair'][]
  )
    .filter((pair) => chosen?.some((name) => isNamed(name, pair.name)) ?? true)
    .map((pair) => {
      const { where } = pair.settings;
      return {
        stored: stored.get(pair.a) as Table,
        pair,
        key: keyOf(pair, side),
        where: typeof where === 'object' ? where[side] : where,
      };
    });
}
