import { type Catalog, type Column, type ForeignKey, groupBy, type Table, type Trigger } from '#core';
import { doubleQuoted, type Query, readContents, thoseOf } from './contents.js';
import { after, clausesOf, isWord, itemsOf, type Piece, piecesOf, termOf, written } from './ddl.js';
import { sqliteType } from './types.js';

type Found = Awaited<ReturnType<Query>>[number];

const lower = (name: unknown): string => `${name}`.toLowerCase();
const piecesIn = (object: Found | undefined): Piece[] => piecesOf(`${object?.sql ?? ''}`, 'sqlite');

function columnOf(row: Found, definition: readonly Piece[], isStrict: boolean): Column {
  const type = sqliteType(`${row.type}`);
  if (!isStrict || type.family === 'any') type.loose = true;
  if (lower(after(definition, 'collate')[0]?.value) === 'nocase') type.caseless = true;
  const [generated] = clausesOf(definition, 'as');
  return {
    name: `${row.name}`,
    type,
    nullable: !Number(row.notnull),
    ...(row.dflt_value !== null && { default: `${row.dflt_value}` }),
    ...(generated && { generated }),
  };
}

function triggerOf(object: Found): Trigger {
  const event = piecesIn(object).find((piece) => isWord(piece, 'insert', 'update', 'delete'));
  return { title: `the trigger ${object.name}`, events: [`${event?.value.toUpperCase()}`] };
}

async function foreignKeysOf(query: Query, table: string, definitions: readonly Piece[][]): Promise<ForeignKey[]> {
  const rows = await query('SELECT * FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq', [table]);
  // SQLite numbers them from the last that is written.
  const clauses = definitions.map((definition) => after(definition, 'references')).filter(({ length }) => length > 0);
  return [...groupBy(rows, ({ id }) => id).values()].map((parts, index) => ({
    columns: parts.map(({ from }) => `${from}`),
    table: `${parts[0]?.table}`,
    references: parts.flatMap(({ to }) => (to === null ? [] : [`${to}`])),
    onDelete: `${parts[0]?.on_delete}`,
    onUpdate: `${parts[0]?.on_update}`,
    ...(isWord(after(clauses[index] ?? [], 'deferrable', 'initially')[0], 'deferred') && { deferred: true }),
  }));
}

/** Adds its unique indexes, and tells whether its key has an index, which the rowid has not. */
async function readIndexes(query: Query, table: Table, objects: readonly Found[]): Promise<boolean> {
  const rows = await query(
    `SELECT list.name AS id, list."unique", origin, partial, term.name, coll
     FROM pragma_index_list(?) list, pragma_index_xinfo(list.name) term WHERE term.key ORDER BY list.seq DESC, seqno`,
    [table.name],
  );
  const isColumn = ({ name, coll, partial }: Found): boolean =>
    !Number(partial) &&
    table.columns.some((it) => it.name === name && (lower(coll) !== 'nocase' || it.type.caseless === true));
  const uniques = rows.filter(({ unique }) => Number(unique));
  for (const [id, terms] of groupBy(uniques, ({ id }) => id)) {
    if (terms.every(isColumn)) {
      if (terms[0]?.origin !== 'pk') table.uniques.push(terms.map(({ name }) => `${name}`));
      continue;
    }
    const pieces = piecesIn(objects.find(({ name }) => name === id));
    const stated = itemsOf(pieces).map(termOf);
    table.uniqueIndexes?.push({
      terms: terms.map(({ name, coll }, index) => stated[index] ?? `${doubleQuoted(`${name}`)} COLLATE ${coll}`),
      where: written(after(pieces, 'where')) || undefined,
    });
  }
  if (uniques.length < rows.length) table.notCompared?.push('plain indexes');
  return rows.some(({ origin }) => origin === 'pk');
}

/** `objects` are what `sqlite_schema` holds of it: itself, its indexes and its triggers. */
async function tableOf(query: Query, listed: Found, objects: readonly Found[]): Promise<Table> {
  const name = `${listed.name}`;
  const own = listed.type === 'table' ? objects.find(({ type }) => type === 'table') : undefined;
  const definitions = itemsOf(piecesIn(own));
  const table: Table = {
    name,
    path: [name],
    kind: listed.type === 'view' ? 'view' : 'table',
    columns: [],
    uniques: [],
    uniqueIndexes: [],
    checks: definitions.flatMap((definition) => clausesOf(definition, 'check')),
    foreignKeys: await foreignKeysOf(query, name, definitions),
    triggers: objects.filter(({ type }) => type === 'trigger').map(triggerOf),
    notCompared: thoseOf({ 'how virtual tables search': listed.type === 'virtual' }),
  };
  const rows = await query('SELECT * FROM pragma_table_xinfo(?) WHERE hidden <> 1', [name]).catch((error: Error) => {
    table.problem = error.message;
    return [];
  });
  table.columns = rows.map((row) => columnOf(row, definitions[Number(row.cid)] ?? [], Number(listed.strict) === 1));
  const key = rows.filter(({ pk }) => Number(pk)).sort((one, other) => Number(one.pk) - Number(other.pk));
  if (key.length === 0 && !own) return table;
  if (key.length > 0) table.key = key.map(({ name }) => `${name}`);
  const hasKeyIndex = await readIndexes(query, table, objects);
  const rowid = hasKeyIndex ? undefined : table.columns.find(({ name }) => name === table.key?.[0]);
  if (rowid) Object.assign(rowid, { nullable: false, sequence: {} });
  return table;
}

/** A foreign key may spell names in any letter case, and leave out the key that it refers to. */
function resolveForeignKeys(tables: readonly Table[]): void {
  const byName = new Map(tables.map((table) => [lower(table.name), table]));
  for (const key of tables.flatMap(({ foreignKeys }) => foreignKeys)) {
    const parent = byName.get(lower(key.table));
    if (!parent) continue;
    const spelled = (name: string): string => parent.columns.find((it) => lower(it.name) === lower(name))?.name ?? name;
    key.table = parent.name;
    key.references = key.references.length > 0 ? key.references.map(spelled) : (parent.key ?? []);
  }
}

/** The next rowid is above the highest in the table and, under AUTOINCREMENT, above any that it ever held. */
async function readSequences(query: Query, tables: readonly Table[], hasMarks: boolean): Promise<void> {
  const rows = hasMarks
    ? await query('SELECT name, CAST(CAST(seq AS INTEGER) AS TEXT) AS seq FROM sqlite_sequence')
    : [];
  const marks = new Map(rows.map(({ name, seq }) => [name, BigInt(`${seq ?? 0}`)]));
  for (const { name, columns } of tables)
    for (const { sequence } of columns) {
      if (!sequence) continue;
      const { highest = 0n } = sequence;
      const mark = marks.get(name) ?? highest;
      sequence.next = mark > highest ? mark + 1n : highest + 1n;
    }
}

/** The tables and views of the main database, without SQLite's own and those that hold a virtual table's content. */
export async function sqliteCatalog(query: Query): Promise<Catalog> {
  const objects = groupBy(await query('SELECT * FROM sqlite_schema'), ({ tbl_name }) => lower(tbl_name));
  const listed = await query(
    `SELECT * FROM pragma_table_list WHERE schema = 'main' AND type <> 'shadow' AND name NOT GLOB 'sqlite_*' ORDER BY name`,
  );
  const tables: Table[] = [];
  for (const row of listed) tables.push(await tableOf(query, row, objects.get(lower(row.name)) ?? []));
  resolveForeignKeys(tables);
  await readContents(query, tables, { quote: doubleQuoted, asText: (expression) => `CAST(${expression} AS TEXT)` });
  await readSequences(query, tables, objects.has('sqlite_sequence'));
  return { engine: 'sqlite', tables };
}
