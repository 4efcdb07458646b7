import { holdsGroup, listed, parseDuration, type Reporter, type Side, type TablePair, UserError } from '#core';
import { type DataScope, type RunResult, runData, Tally } from '#runner';
import { EvidenceWriter, localFolder, makeLocalFolder } from '#store';
import type { Database } from '#targets';
import { Project, type ProjectOptions } from '../project/project.js';

export interface DataOptions extends ProjectOptions {
  /** The address of A's database, in place of the config's. */
  a?: string;
  /** B's, likewise. */
  b?: string;
  /** Only these tables, by their names on A. Default: all. */
  table?: readonly string[];
  /** Only the tables that hold this group's gate. Default: all. */
  group?: string;
}

export interface DataResult extends RunResult, Omit<DataScope, 'tables'> {}

function databaseOf(project: Project, side: Side): Database {
  const database = project.sides.database(side);
  if (database) return database;
  throw new UserError(`${side.toUpperCase()} names no database`, {
    detail: `Pass --${side} with an address such as sqlite:shop.db or postgres://localhost/shop, or set "${side}.database" in the config`,
  });
}

function chosen(pairs: readonly TablePair[], { table, group }: DataOptions): TablePair[] {
  const named = table?.flatMap((name) => {
    const found = pairs.filter((it) => it.name.toLowerCase() === name.toLowerCase());
    if (found.length > 0) return found;
    const names = pairs.map((it) => it.name);
    throw new UserError(`there is no table "${name}" to compare`, { detail: `The tables are ${listed(names, 20)}` });
  });
  return pairs.filter((pair) => (named?.includes(pair) ?? true) && holdsGroup(pair.settings, group));
}

/** Compares the schemas and the rows of two databases. It writes to neither, and starts and resets nothing. */
export async function data(options: DataOptions = {}): Promise<DataResult> {
  const project = await Project.open(options);
  const databases = { a: databaseOf(project, 'a'), b: databaseOf(project, 'b') };
  const config = project.config.data ?? {};
  const tally = new Tally();
  const report: Reporter = (event) => {
    tally.follow(event);
    writer.log.follow(event);
    project.follow(event);
  };
  makeLocalFolder(project.root);
  const store = await project.openEvidence();
  const writer = new EvidenceWriter(
    store,
    { ...project.runHead('data', databases.b, databases.a), rules: project.dataDigest },
    report,
  );
  const { tables, ...scope } = await runData(databases, {
    ...project.setup(report),
    config,
    lag: parseDuration(config.lag ?? '1s'),
    spill: localFolder(project.root),
    ...((options.table ?? options.group) !== undefined && { choose: (pairs) => chosen(pairs, options) }),
  }).catch(async (error) => {
    await store.close();
    throw error;
  });
  writer.log.noteData({ type: 'data', tables, rows: scope.rows.a, notCompared: scope.notCompared });
  await writer.close();
  await project.finish(tally.result.verdict);
  return { ...tally.result, ...scope };
}
