import { statSync } from 'node:fs';
import { type Column, distinct, groupBy, messageOf, type Table, UserError } from '#core';
import { LaunchError } from '../../launch-error.js';
import type { Database, Snapshot } from '../database.js';
import { surveyCsv } from './csv-file.js';
import { type ExportFile, filesIn, stampOf } from './files.js';
import { surveyJson } from './json-file.js';
import { type Survey, widen } from './survey.js';

type Part = ExportFile & Survey & { nullMark?: string };

const filesOf = new WeakMap<Snapshot, Map<string, ExportFile[]>>();

/** Those of a table's files that name any column. */
async function partsOf(files: readonly ExportFile[]): Promise<Part[]> {
  const parts: Part[] = [];
  const headerOf = ({ columns }: Survey): string => JSON.stringify([...columns.keys()].sort());
  for (const file of files) {
    const survey = await (file.format === 'json' ? surveyJson(file.path) : surveyCsv(file.path, file.format));
    if (survey.columns.size === 0) continue;
    if (file.format !== 'json' && parts[0] && headerOf(parts[0]) !== headerOf(survey))
      throw new UserError(`its header is not that of ${parts[0].path}`, { place: `${file.path}:1` });
    parts.push({ ...file, ...survey });
  }
  return parts;
}

/** One program writes a folder's files of one format, so they settle for each other what a word such as `\N` is. */
function settleNulls(parts: readonly Part[], declared: string | undefined): void {
  for (const same of groupBy(parts, ({ format }) => format).values()) {
    const proven = distinct(same.flatMap(({ provenNull }) => provenNull ?? []));
    for (const part of same)
      part.nullMark = declared ?? (part.possibleNull && proven.length === 1 ? proven[0] : undefined);
  }
}

/** It names no file, so that the tables which share a problem are listed together. */
function problemOf(parts: readonly Part[]): string | undefined {
  if (parts.length === 0) return 'its file is empty, as a failed export would be. With no rows, it needs a header';
  const unsettled = parts.find(({ possibleNull, nullMark }) => possibleNull && nullMark === undefined);
  return (
    unsettled &&
    `nothing shows whether ${unsettled.possibleNull} in its file is NULL or text. Say how the files write NULL: add ?null=\\N, ?null=NULL or ?null=empty to the address`
  );
}

function tableOf(name: string, file: ExportFile, parts: readonly Part[]): Table {
  const columns = distinct(parts.flatMap((part) => [...part.columns.keys()])).map((column): Column => {
    const family = parts.map((part) => part.columns.get(column)).reduce(widen) ?? 'any';
    const spelled = file.format !== 'json' && { spelled: true as const };
    return { name: column, nullable: true, type: { family, declared: '', loose: true, exported: true, ...spelled } };
  });
  const key = [/^_id$/, /^id$/i].flatMap((pattern) => columns.filter((column) => pattern.test(column.name)))[0];
  return {
    name,
    path: file.table,
    kind: 'table',
    columns,
    ...(key && { key: [key.name] }),
    uniques: [],
    checks: [],
    foreignKeys: [],
    problem: problemOf(parts),
  };
}

async function surveyAll(tables: Map<string, ExportFile[]>, nullMark?: string): Promise<Map<string, Part[]>> {
  const surveyed = new Map<string, Part[]>();
  for (const [name, files] of tables) surveyed.set(name, await partsOf(files));
  settleNulls([...surveyed.values()].flat(), nullMark);
  return surveyed;
}

function snapshotOf(tables: Map<string, ExportFile[]>, nullMark?: string): Snapshot {
  let surveyed: Promise<Map<string, Part[]>> | undefined;
  const partsNamed = async (name: string): Promise<Part[]> => {
    surveyed ??= surveyAll(tables, nullMark);
    return (await surveyed).get(name) ?? [];
  };
  const snapshot: Snapshot = {
    queries: false,
    live: false,
    async catalog() {
      const found: Table[] = [];
      for (const [name, [file]] of tables) found.push(tableOf(name, file as ExportFile, await partsNamed(name)));
      return { engine: 'exports', tables: found };
    },
    async *rows(table, { columns }) {
      for (const part of await partsNamed(table.name)) {
        for await (const rows of part.rows(columns, part.nullMark)) if (rows.length > 0) yield rows;
        if (stampOf(part.path) !== part.stamp)
          throw new UserError('the file changed while it was read', {
            place: part.path,
            detail: 'Run this again when the export has finished',
          });
      }
    },
    async isSame(own, other, theirs) {
      const stamps = new Set(tables.get(own.name)?.map((file) => file.stamp));
      return (filesOf.get(other)?.get(theirs.name) ?? []).some((file) => stamps.has(file.stamp));
    },
    close: async () => {},
  };
  filesOf.set(snapshot, tables);
  return snapshot;
}

/** A folder of JSON Lines or CSV files, as a store with one table for each. `nulls` is how the CSV files write NULL. */
export function exportsAt(folder: string, nulls?: string): Database {
  return {
    engine: 'exports',
    identity: `exports:${folder}${nulls ? `?null=${nulls}` : ''}`,
    secrets: {},
    async snapshot() {
      try {
        if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error('there is no such folder');
        return snapshotOf(filesIn(folder), nulls === 'empty' ? '' : nulls);
      } catch (error) {
        throw error instanceof UserError ? error : new LaunchError(`cannot read ${folder}: ${messageOf(error)}`);
      }
    },
    session: () =>
      Promise.reject(
        new UserError('exports cannot be queried', {
          place: `exports:${folder}`,
          detail: 'Compare their rows with "equiv data", or run the queries on the database that they came from',
        }),
      ),
  };
}
