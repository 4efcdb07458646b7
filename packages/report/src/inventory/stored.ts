import {
  type Column,
  descend,
  distinct,
  type Engine,
  itemsAt,
  type Observed,
  type RuleSet,
  type Table,
  type TablePair,
  tableEndpoint,
} from '#core';
import { ruleWords } from './leeway.js';

/** What is to become of a table or a column on the way to B. */
export interface Fate {
  /** `preserved` and `ignored` stand alone. */
  fate: ('preserved' | 'renamed' | 'transformed' | 'filtered' | 'ignored')[];
  /** Its name on B, where it is renamed. */
  b?: string;
}

export interface StoredColumn extends Fate {
  name: string;
  /** As its engine writes it. Empty where none is declared. */
  type: string;
  declared: { nullable: boolean; values?: string[]; maxLength?: number };
  /** Absent where no row was read. */
  observed?: Observed;
  /** Its values are secret, personal or redacted, and are not shown. */
  hidden?: true;
  /** What the rules let B do. */
  allows: string[];
}

export interface StoredTable extends Fate, Pick<Table, 'name' | 'kind' | 'key' | 'uniques' | 'checks' | 'foreignKeys'> {
  /** Absent where it was not read. */
  rows?: number;
  /** The config's condition for the rows of A that are compared. */
  where?: string;
  columns: StoredColumn[];
}

/** The contract of A's database. */
export interface StoredData {
  engine: Engine;
  tables: StoredTable[];
}

export interface TableSources {
  /** Absent where a rule ignores the table. */
  pair: TablePair | undefined;
  rules: RuleSet;
  /** What its rows held, with an entry for each column. Absent where it was not read. */
  read: { rows: number; columns: Observed[] } | undefined;
  isHidden(column: string): boolean;
}

function fateOf(name: string, b: string | undefined, transformed: unknown, filtered?: unknown): Fate {
  const renamed = b !== undefined && b !== name;
  const fate = ([renamed && 'renamed', transformed && 'transformed', filtered && 'filtered'] as Fate['fate']).filter(
    Boolean,
  );
  return { fate: fate.length > 0 ? fate : ['preserved'], ...(renamed && { b }) };
}

function columnOf({ name, type, nullable }: Column, index: number, table: string, sources: TableSources): StoredColumn {
  const { pair, rules, read, isHidden } = sources;
  const { settings } = pair?.columns.find((it) => it.name === name) ?? {};
  const { tree } = rules.for(tableEndpoint(table));
  const place = descend(descend(tree && [tree], `table:${table}`, undefined), name, undefined);
  const own = settings ? distinct(itemsAt(place).map(({ rule }) => rule)) : [];
  const isTransformed = settings?.transform ?? pair?.settings.transform ?? own.some(({ strict }) => !strict);
  const observed = read?.rows ? read.columns[index] : undefined;
  const hidden = isHidden(name);
  return {
    name,
    type: type.declared,
    declared: { nullable, values: type.values, maxLength: type.length },
    // In a small table, the longest password is one person's.
    observed: hidden && observed ? { nulls: observed.nulls } : observed,
    ...(hidden && { hidden }),
    ...(settings ? fateOf(name, settings.b, isTransformed) : { fate: ['ignored'] }),
    allows: own.map(ruleWords),
  };
}

export function storedTableOf(table: Table, sources: TableSources): StoredTable {
  const { name, kind, key, uniques, checks, foreignKeys } = table;
  const { b, where: written, filter } = sources.pair?.settings ?? {};
  const where = typeof written === 'string' ? written : written?.a;
  const columns = table.columns.map((column, index) => columnOf(column, index, name, sources));
  const isTransformed = columns.some(({ fate }) => fate[0] !== 'preserved');
  return {
    name,
    kind,
    rows: sources.read?.rows,
    ...(sources.pair ? fateOf(name, b, isTransformed, written ?? filter) : { fate: ['ignored'] }),
    where,
    key,
    uniques,
    checks,
    foreignKeys,
    columns,
  };
}
