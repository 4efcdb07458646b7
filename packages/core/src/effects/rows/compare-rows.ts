import type { At, Comparison } from '../../compare/comparison.js';
import { isIgnored } from '../../compare/comparison.js';
import { cellReader } from '../../data/cells.js';
import type { View } from '../../http/view.js';
import type { MadeValues } from '../../made/made-values.js';
import { descend } from '../../places/place-tree.js';
import { distinct, entryOf } from '../../support/collections.js';
import type { Fields, Value } from '../../values/value.js';
import type { Side } from '../../vocabulary/observation.js';
import { type Changes, changesIn, isTablePart, tableOfPart, VERBS } from './changes.js';
import { TableComparison } from './compare-table.js';
import { isNamed } from './tables.js';

type Sides = Record<Side, Changes>;

/** For each flow, by table, the columns in which a side has shown a clock of whole seconds. */
const coarseClocks = new WeakMap<MadeValues, Map<string, Record<Side, Set<string>>>>();

function coarseIn(made: MadeValues, part: string, sides: Sides): Record<Side, Set<string>> {
  const tables = coarseClocks.get(made) ?? new Map<string, Record<Side, Set<string>>>();
  coarseClocks.set(made, tables);
  const known = entryOf(tables, part, () => ({ a: new Set<string>(), b: new Set<string>() }));
  for (const side of ['a', 'b'] as const) for (const column of sides[side].coarse ?? []) known[side].add(column);
  return known;
}

/** A name as the other side spells it, where only its letter case differs. */
const speltAs = (names: readonly string[], name: string): string =>
  names.includes(name) ? name : (names.find((it) => isNamed(it, name)) ?? name);

/** A side's changes with A's names, and with their cells read by the types that they are compared with. */
function reread(own: Changes, other: Changes, names: readonly string[]): Changes {
  const columns = new Map(
    Object.entries(own.types).map(([name, type]) => {
      const theirs = other.types[speltAs(Object.keys(other.types), name)];
      return [name, { name: speltAs(names, name), read: cellReader(type, theirs, true) }];
    }),
  );
  const nameOf = (name: string): string => columns.get(name)?.name ?? name;
  const read = (row: Fields): Fields =>
    Object.fromEntries(Object.entries(row).map(([name, it]) => [nameOf(name), columns.get(name)?.read(it) ?? it]));
  const rows = Object.fromEntries(VERBS.map((verb) => [verb, own[verb].map(read)]));
  return { ...own, ...rows, key: own.key.map(nameOf), coarse: own.coarse?.map(nameOf), ticks: own.ticks?.map(nameOf) };
}

function tablesOf(a: View, b: View): Map<string, Sides> {
  const [ours, theirs] = [a, b].map(({ others }) => [...others.keys()].filter(isTablePart)) as [string[], string[]];
  return new Map(
    distinct([...ours, ...theirs.map((name) => speltAs(ours, name))]).map((part) => {
      const [onA, onB] = [changesIn(a.others.get(part)), changesIn(b.others.get(speltAs(theirs, part)))];
      const names = Object.keys(onA.types);
      return [part, { a: reread(onA, onB, names), b: reread(onB, onA, names) }];
    }),
  );
}

/** A table comes after those whose new keys it holds, so that they are paired before they have to tell its rows apart. */
function parentsFirst(tables: ReadonlyMap<string, Sides>): Set<string> {
  const makers = new Map<Value | undefined, string>();
  for (const [part, { a }] of tables)
    if (a.key.length === 1) for (const row of a.inserted) makers.set(row[a.key[0] as string], part);
  const [met, ordered] = [new Set<string>(), new Set<string>()];
  function visit(part: string | undefined): void {
    if (part === undefined || met.has(part)) return;
    met.add(part);
    for (const row of tables.get(part)?.a.inserted ?? []) for (const it of Object.values(row)) visit(makers.get(it));
    ordered.add(part);
  }
  for (const part of tables.keys()) visit(part);
  return ordered;
}

/** Compares what a write changed in each side's database. */
export function compareRows(comparison: Comparison, a: View, b: View, root: At): void {
  const { setting, path } = comparison;
  const tables = tablesOf(a, b);
  const { markup, tree, apart, ending } = setting;
  for (const part of parentsFirst(tables)) {
    const [sides, at] = [tables.get(part) as Sides, descend(root, part, undefined)];
    if (isIgnored(at)) continue;
    Object.assign(setting, { part, markup: false, tree: true, apart: undefined, ending: undefined });
    path.push('body');
    const table = new TableComparison(comparison, tableOfPart(part), sides, at, coarseIn(setting.made, part, sides));
    for (const verb of VERBS) table.compare(verb);
    path.pop();
  }
  Object.assign(setting, { part: undefined, markup, tree, apart, ending });
}
