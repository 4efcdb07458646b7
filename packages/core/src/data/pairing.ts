import { descend, itemsAt } from '../places/place-tree.js';
import { tableEndpoint } from '../places/table.js';
import type { RuleSet } from '../rules/rule-set.js';
import { groupBy } from '../support/collections.js';
import { listed } from '../support/text.js';
import type { Catalog, ColumnPair, DataConfig, Table, TablePair } from '../vocabulary/data.js';
import { UserError } from '../vocabulary/error.js';
import type { Rule } from '../vocabulary/rule.js';
import { spreadPersonal } from './personal.js';

interface Named {
  name: string;
}

interface Paired<Item, Settings> extends Named {
  a?: Item;
  b?: Item;
  settings: Settings;
}

/** Finds an item by its name or, where that is unambiguous, by its name in another letter case. */
function finder<Item extends Named>(items: readonly Item[]): (name: string) => Item | undefined {
  const alike = groupBy(items, ({ name }) => name.toLowerCase());
  return (name) => {
    const found = alike.get(name.toLowerCase()) ?? [];
    return found.length === 1 ? found[0] : found.find((it) => it.name === name);
  };
}

/** Pairs the tables of two stores, or the columns of two tables. `written` are the config's entries at `place`. */
function pairByName<Item extends Named, Settings extends { b?: string }>(
  ours: readonly Item[],
  theirs: readonly Item[],
  written: Record<string, string | Settings> = {},
  place: string,
  /** Whether an entry may name what A lacks. */
  isMade: (settings: Settings) => boolean,
): Paired<Item, Settings>[] {
  const [onA, onB] = [finder(ours), finder(theirs)];
  const pairs = new Map(
    ours.map((a): [string, Paired<Item, Settings>] => [a.name, { name: a.name, a, settings: {} as Settings }]),
  );
  for (const [name, entry] of Object.entries(written)) {
    const settings = (typeof entry === 'string' ? { b: entry } : entry) as Settings;
    const a = onA(name);
    if (!a && !isMade(settings))
      throw new UserError(`A has no "${name}"`, { place, detail: `It has ${listed([...pairs.keys()], 20) || 'none'}` });
    pairs.set(a?.name ?? name, { name: a?.name ?? name, a, settings });
  }
  const taken = new Set<Item>();
  // A name that is declared goes before one that is the same, and that before one in another letter case.
  const rank = ({ name, settings }: Paired<Item, Settings>): number =>
    settings.b ? 0 : onB(name)?.name === name ? 1 : 2;
  for (const pair of [...pairs.values()].sort((one, other) => rank(one) - rank(other))) {
    const b = onB(pair.settings.b ?? pair.name);
    if (!b || (taken.has(b) && !pair.settings.b)) continue;
    pair.b = b;
    taken.add(b);
  }
  const added = theirs
    .filter((b) => !taken.has(b))
    .map((b) => ({ name: pairs.has(b.name) ? `${b.name} (on B)` : b.name, b, settings: {} as Settings }));
  return [...pairs.values(), ...added];
}

/** Whether a rule leaves out a table, or one of its columns. */
function isLeftOut(rules: RuleSet, table: string, column: string | undefined, onlyOnB: boolean): boolean {
  const { tree } = rules.for(tableEndpoint(table));
  const atTable = descend(tree && [tree], `table:${table}`, undefined);
  const at = column === undefined ? atTable : descend(atTable, column, undefined);
  const leavesOut = ({ ignore, allowAdded, pattern }: Rule): boolean =>
    !pattern && (ignore || (onlyOnB && allowAdded)) === true;
  return itemsAt(at).some(({ rule }) => leavesOut(rule));
}

/** Pairs the tables and columns of A and B by the config, and else by name. What a rule ignores is left out. */
export function pairTables(a: Catalog, b: Catalog | undefined, config: DataConfig, rules: RuleSet): TablePair[] {
  const hasSequences = a.sequences && b?.sequences;
  const listedIn = (it?: Catalog): Table[] => [...(it?.tables ?? []), ...((hasSequences && it?.sequences) || [])];
  const pairs = pairByName(listedIn(a), listedIn(b), config.tables, 'data.tables', () => false)
    .filter((pair) => !isLeftOut(rules, pair.name, undefined, !pair.a))
    .map((pair) => {
      const columns: ColumnPair[] = pairByName(
        pair.a?.columns ?? [],
        pair.b?.columns ?? [],
        pair.a?.problem ? {} : pair.settings.columns,
        `data.tables.${pair.name}.columns`,
        ({ transform }) => transform !== undefined || pair.settings.transform !== undefined,
      );
      const isAdded = ({ a: own, settings }: ColumnPair): boolean => !own && !settings.transform;
      return { ...pair, columns: columns.filter((it) => !isLeftOut(rules, pair.name, it.name, isAdded(it))) };
    });
  spreadPersonal(pairs);
  return pairs;
}
