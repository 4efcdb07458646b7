import {
  type Catalog,
  compareSchemas,
  type DataConfig,
  distinct,
  type Judgement,
  judge,
  listed,
  messageOf,
  nothingMasked,
  type Observation,
  pairTables,
  plural,
  Redactor,
  SIDES,
  type Side,
  type TablePair,
  tableEndpoint,
  UserError,
} from '#core';
import { withoutRestated } from '#core/rows';
import { type Database, LaunchError, type Snapshot } from '#targets';
import { tellOfExpired } from '../announce.js';
import type { RunSetup } from '../setup.js';
import { compareRows } from './rows/compare-rows.js';
import { describeTable, type RowCounts, tableEvent } from './table-event.js';

export interface DataSetup extends RunSetup {
  config: DataConfig;
  /** How long a live B may trail A, in milliseconds. */
  lag: number;
  /** A folder for rows that do not fit in memory. */
  spill: string;
  /** Narrows the run to some of the tables. Default: all. */
  choose?(pairs: readonly TablePair[]): TablePair[];
}

/** What a run covered. */
export interface DataScope {
  /** The names of all that there is to compare, even where the run was narrowed. */
  tables: string[];
  /** How many rows were read on each side. */
  rows: RowCounts;
  /** What equiv cannot compare between these stores. */
  notCompared: string[];
}

interface Opened {
  database: Database;
  snapshot: Snapshot;
  catalog: Catalog;
}

async function open(database: Database): Promise<Opened> {
  const snapshot = await database.snapshot();
  try {
    return { database, snapshot, catalog: await snapshot.catalog() };
  } catch (error) {
    await snapshot.close();
    throw error instanceof UserError ? error : new LaunchError(`its schema cannot be read: ${messageOf(error)}`);
  }
}

async function refuseSelfComparison(pairs: readonly TablePair[], { a, b }: Record<Side, Opened>): Promise<void> {
  for (const pair of pairs)
    if (pair.a && pair.b && (await a.snapshot.isSame(pair.a, b.snapshot, pair.b)))
      throw new UserError(`${pair.name} is the same table on A and on B, so comparing it would show nothing`, {
        detail: 'Check both addresses. For two tables of one database, pair them in "data.tables" and pass --table',
      });
}

/** Loaders such as pgloader put the tables in a schema of their own. */
function hintAtSchema(pairs: readonly TablePair[]): string | undefined {
  const lost = new Set(pairs.filter(({ b }) => !b).map(({ name }) => name.toLowerCase()));
  const [schema, ...others] = distinct(
    pairs.flatMap(({ a, b }) => (!a && b?.path[1] && lost.has(b.path[1].toLowerCase()) ? [b.path[0]] : [])),
  );
  return schema && others.length === 0
    ? `B has tables of A's in the schema ${schema}. If they are meant to be there, add ?schema=${schema} to its address`
    : undefined;
}

async function judgeRows(
  pair: TablePair,
  sides: Record<Side, Opened>,
  setup: DataSetup,
): Promise<{ judgement: Judgement; rows?: RowCounts }> {
  const unread = (unverified?: string) => ({ judgement: { differences: [], masked: nothingMasked(), unverified } });
  if (!pair.a || !pair.b || [pair.a.kind, pair.b.kind].includes('sequence')) return unread();
  const broken = SIDES.find((side) => pair[side]?.problem);
  if (broken) return unread(`it cannot be read on ${broken.toUpperCase()}: ${pair[broken]?.problem}`);
  try {
    return await compareRows(pair, sides, setup);
  } catch (error) {
    if (error instanceof UserError) throw error;
    return unread(`its rows could not all be read: ${messageOf(error)}`);
  }
}

async function compare(a: Opened, b: Opened | LaunchError, setup: DataSetup, redactor: Redactor): Promise<DataScope> {
  const { report, rules, choose } = setup;
  const all = pairTables(a.catalog, 'catalog' in b ? b.catalog : undefined, setup.config, rules);
  const pairs = choose?.(all) ?? all;
  const scope: DataScope = { tables: all.map(({ name }) => name), rows: { a: 0, b: 0 }, notCompared: [] };
  if ('catalog' in b) await refuseSelfComparison(pairs, { a, b });
  report({ type: 'loaded', mode: 'data', flows: pairs.length, cases: pairs.length });

  if (b instanceof LaunchError) {
    const failure: Observation = { kind: 'failure', reason: redactor.label(b.message), time: Date.now(), took: 0 };
    for (const pair of pairs) {
      const own = describeTable(pair.a);
      const judgement = judge(own, failure, { endpoint: tableEndpoint(pair.name), url: '/', rules });
      report(tableEvent(pair.name, judgement, { a: own, b: failure }, setup, redactor));
    }
    return scope;
  }

  const schemas = compareSchemas(all, { a: a.catalog.engine, b: b.catalog.engine });
  const chosen = new Set(pairs);
  for (const [index, pair] of all.entries()) {
    if (!chosen.has(pair)) continue;
    const { differences = [], notCompared = [], unverified } = schemas[index] ?? {};
    const { judgement, rows } = await judgeRows(pair, { a, b }, setup);
    const sides = { a: describeTable(pair.a, rows?.a), b: describeTable(pair.b, rows?.b) };
    const whole = {
      ...judgement,
      unverified: judgement.unverified ?? unverified,
      differences: withoutRestated(differences, judgement.differences),
    };
    report(tableEvent(pair.name, whole, sides, setup, redactor));
    scope.rows.a += rows?.a ?? 0;
    scope.rows.b += rows?.b ?? 0;
    scope.notCompared.push(...notCompared);
  }

  for (const [side, { catalog }] of Object.entries({ A: a, B: b }))
    if (catalog.problem) report({ type: 'notice', doubt: true, message: `On ${side}, ${catalog.problem}` });

  const ignored = a.catalog.tables.filter(({ name }) => !scope.tables.includes(name)).map(({ name }) => name);
  const notices = [
    hintAtSchema(all),
    ignored.length > 0 && `Your rules leave out ${plural(ignored.length, 'table')}: ${listed(ignored, 10)}`,
  ];
  for (const message of notices) if (message) report({ type: 'notice', message });
  if (a.catalog.sequences?.length && !b.catalog.sequences)
    scope.notCompared.push('sequences that fill no column by themselves');
  return { ...scope, notCompared: distinct([...scope.notCompared, ...(a.catalog.notCompared ?? [])]) };
}

/** Compares two stores, each from one snapshot: every table is a case, with the differences of its schema and of its rows. */
export async function runData(databases: Record<Side, Database>, setup: DataSetup): Promise<DataScope> {
  const redactor = new Redactor(setup.vault, {}, { ...databases.a.secrets, ...databases.b.secrets });
  const [a, b] = await Promise.all([databases.a, databases.b].map((it) => open(it).catch((error: Error) => error)));
  try {
    if (a instanceof LaunchError) throw new UserError(`A cannot be read: ${redactor.label(a.message)}`);
    for (const side of [a, b]) if (side instanceof Error && !(side instanceof LaunchError)) throw side;
    const scope = await compare(a as Opened, b as Opened | LaunchError, setup, redactor);
    if (!setup.choose && scope.rows.a === 0 && !(b instanceof Error))
      setup.report({ type: 'notice', doubt: true, message: 'No row of A was compared, so the run shows little' });
    tellOfExpired(setup);
    return scope;
  } finally {
    await Promise.all([a, b].map((side) => (side instanceof Error ? undefined : side?.snapshot.close())));
  }
}
