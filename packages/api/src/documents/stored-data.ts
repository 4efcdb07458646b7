import {
  type Catalog,
  ColumnProfile,
  Discretion,
  holdsGroup,
  messageOf,
  pairTables,
  Redactor,
  type Reporter,
  type Table,
  tableEndpoint,
  withLimits,
} from '#core';
import { type Inventory, type StoredTable, storedTableOf, type TableSources } from '#report';
import type { Database, Snapshot } from '#targets';
import type { Project } from '../project/project.js';

async function readTable(snapshot: Snapshot, table: Table, report: Reporter): Promise<TableSources['read']> {
  if (table.problem) throw new Error(table.problem);
  const profiles = table.columns.map((column) => new ColumnProfile(column));
  let rows = 0;
  for await (const batch of snapshot.rows(table, { columns: table.columns.map(({ name }) => name) })) {
    for (const [index, profile] of profiles.entries()) for (const row of batch) profile.add(row[index] ?? null);
    rows += batch.length;
    report({ type: 'progress', doing: `Reading the rows of ${table.name}`, done: rows });
  }
  return { rows, columns: profiles.map(({ observed }) => observed) };
}

/** The contract of A's database, from one snapshot. What cannot be read is a gap. */
export async function storedDataOf(
  project: Project,
  database: Database,
  group: string | undefined,
): Promise<Pick<Inventory, 'stored' | 'gaps'>> {
  const { rules, config, vault } = project;
  const redactor = new Redactor(vault, {}, database.secrets);
  const gaps: Inventory['gaps'] = [];
  const lacking = (endpoint: string) => (error: unknown) => {
    const detail = redactor.label(messageOf(error));
    gaps.push({ kind: 'unread-data', endpoint, detail, first: 'make it readable', command: 'equiv inventory' });
    return undefined;
  };

  async function tablesOf(snapshot: Snapshot, catalog: Catalog): Promise<StoredTable[]> {
    const pairs = new Map(pairTables(catalog, undefined, config.data ?? {}, rules).map((it) => [it.name, it]));
    const tables: StoredTable[] = [];
    const declared = catalog.tables.map((table) => withLimits(table, catalog.engine));
    for (const table of declared.sort((one, other) => (one.name < other.name ? -1 : 1))) {
      const pair = pairs.get(table.name);
      if (!holdsGroup(pair?.settings, group)) continue;
      const read = pair && (await readTable(snapshot, table, project.follow).catch(lacking(tableEndpoint(table.name))));
      const discretion = pair && new Discretion(pair, vault);
      const isHidden = (column: string): boolean => discretion?.hides(column) ?? false;
      tables.push(storedTableOf(table, { pair, rules, read, isHidden }));
    }
    return tables;
  }

  const snapshot = await database.snapshot().catch(lacking("A's database"));
  try {
    const catalog = await snapshot?.catalog().catch(lacking("A's database"));
    return {
      stored: snapshot && catalog && { engine: catalog.engine, tables: await tablesOf(snapshot, catalog) },
      gaps,
    };
  } finally {
    await snapshot?.close();
  }
}
