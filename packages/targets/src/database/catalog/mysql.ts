import { type Catalog, type Column, type ColumnType, type ForeignKey, groupBy, type Table } from '#core';
import { type Query, readContents, thoseOf } from './contents.js';
import { after, clausesOf, isWord, itemsOf, type Piece, piecesOf, termOf, written } from './ddl.js';
import { mysqlType } from './types.js';

type Found = Awaited<ReturnType<Query>>[number];

const TABLES = `SELECT table_name AS name, table_type AS kind FROM information_schema.tables
  WHERE table_schema = DATABASE() AND table_type NOT IN ('SEQUENCE', 'TEMPORARY') ORDER BY 1`;
const COLUMNS = `SELECT table_name AS owner, column_name AS name, column_type AS declared, is_nullable AS nullable,
    character_set_name AS charset, collation_name AS collated
  FROM information_schema.columns WHERE table_schema = DATABASE() ORDER BY ordinal_position`;
const TRIGGERS = `SELECT event_object_table AS owner, trigger_name AS name, event_manipulation AS event
  FROM information_schema.triggers WHERE trigger_schema = DATABASE() ORDER BY 2`;
const ROUTINES = 'SELECT 1 FROM information_schema.routines WHERE routine_schema = DATABASE() LIMIT 1';

const WHOLE_CHARSET = /^(?:utf8mb4|utf16|utf16le|utf32|gb18030)$/;
const TABLE_ACCESS_DENIED = 1142;

export const quote = (name: string): string => `\`${name.replaceAll('`', '``')}\``;
const namesIn = (pieces: readonly Piece[]): string[] => itemsOf(pieces).map(([name]) => `${name?.value}`);

/** MariaDB's JSON is LONGTEXT with this check. */
const isJson = (definition: readonly Piece[]): boolean =>
  clausesOf(definition, 'check').includes(`json_valid(${definition[0]?.text})`);

function typeOf(row: Found, definition: readonly Piece[]): ColumnType {
  const declared = `${row.declared}`;
  if (declared.startsWith('enum(')) return { family: 'enum', declared, values: namesIn(piecesOf(declared, 'mysql')) };
  if (isJson(definition)) return { family: 'json', declared: 'json' };
  const type = mysqlType(declared);
  if (type.family !== 'text') return type;
  if (!WHOLE_CHARSET.test(`${row.charset}`)) type.charset = `${row.charset}`.replace(/^utf8$/, 'utf8mb3');
  if (`${row.collated}`.endsWith('_ci')) type.caseless = true;
  return type;
}

function defaultOf(definition: readonly Piece[], { family }: ColumnType): string {
  const rest = after(definition, 'default');
  const end = rest.findIndex((piece, index) => index > 0 && isWord(piece, 'on', 'comment', 'check', 'invisible'));
  const shown = written(end < 0 ? rest : rest.slice(0, end));
  // MySQL shows a text in hex if it has a character that takes four bytes.
  if (!shown.startsWith('0x') || (family !== 'text' && family !== 'enum')) return shown;
  return `'${Buffer.from(shown.slice(2), 'hex').toString().replace(/['\\]/g, '$&$&')}'`;
}

function columnOf(row: Found, definition: readonly Piece[], next: bigint): Column {
  const type = typeOf(row, definition);
  const fallback = defaultOf(definition, type);
  const [generated] = clausesOf(definition, 'as');
  return {
    name: `${row.name}`,
    type,
    nullable: row.nullable === 'YES',
    ...(fallback && { default: fallback }),
    ...(generated && { generated }),
    ...(definition.some((piece) => isWord(piece, 'auto_increment')) && { sequence: { next } }),
  };
}

function foreignKeyOf(definition: readonly Piece[]): ForeignKey {
  const parent = after(definition, 'references');
  const actionOn = (event: string): string =>
    /^(?:SET \w+|CASCADE|RESTRICT)/.exec(written(after(parent, 'on', event)))?.[0] ?? 'NO ACTION';
  return {
    columns: namesIn(definition),
    table: (parent[1]?.text === '.' ? [parent[0], parent[2]] : [parent[0]]).map((name) => name?.value).join('.'),
    references: namesIn(parent),
    onDelete: actionOn('delete'),
    onUpdate: actionOn('update'),
  };
}

function addIndex(table: Table, definition: readonly Piece[]): void {
  const terms = itemsOf(definition);
  const isPrimary = isWord(definition[0], 'primary');
  if (isPrimary) table.key = namesIn(definition);
  if (terms.flat().some(({ items }) => items)) {
    const asSql = ([name, prefix]: Piece[]): string | undefined =>
      prefix?.items && `left(${name?.text}, ${prefix.text.slice(1, -1)})`;
    table.uniqueIndexes?.push({ terms: terms.map((term) => asSql(term) ?? termOf(term)) });
  } else if (!isPrimary) table.uniques.push(namesIn(definition));
}

function addDefinition(table: Table, definition: readonly Piece[]): void {
  const [first] = definition;
  if (isWord(first, 'primary', 'unique')) addIndex(table, definition);
  else if (isWord(first, 'key', 'fulltext', 'spatial')) table.notCompared = ['plain indexes'];
  else if (after(definition, 'foreign', 'key').length > 0) table.foreignKeys.push(foreignKeyOf(definition));
  else if (after(definition, 'on', 'update').length > 0)
    table.triggers?.push({ title: `the ON UPDATE of ${first?.value}`, events: ['UPDATE'] });
  if (!isJson(definition) && !isWord(after(definition, 'not')[0], 'enforced'))
    table.checks.push(...clausesOf(definition, 'check'));
}

/**
 * Each table is read from `SHOW CREATE TABLE`. In `information_schema`, MariaDB hides constraints from a user who may only
 * read, MySQL caches the next id for a day, and the two spell defaults differently.
 */
async function tableOf(
  query: Query,
  listed: Found,
  columns: readonly Found[],
  triggers: readonly Found[],
): Promise<Table> {
  const name = `${listed.name}`;
  const table: Table = {
    name,
    path: [name],
    kind: listed.kind === 'VIEW' ? 'view' : 'table',
    columns: [],
    uniques: [],
    uniqueIndexes: [],
    checks: [],
    foreignKeys: [],
    triggers: triggers.map((it) => ({ title: `the trigger ${it.name}`, events: [`${it.event}`] })),
  };
  let pieces: Piece[] = [];
  try {
    await query(`SELECT * FROM ${quote(name)} LIMIT 0`);
    const [shown] = table.kind === 'table' ? await query(`SHOW CREATE TABLE ${quote(name)}`) : [];
    pieces = piecesOf(`${shown?.['Create Table'] ?? ''}`, 'mysql');
  } catch (error) {
    table.problem = (error as Error).message;
  }
  const definitions = itemsOf(pieces);
  const next = BigInt(after(pieces, 'auto_increment')[1]?.value ?? 1);
  const definitionOf = ({ name }: Found): Piece[] =>
    definitions.find(([first]) => first?.kind !== 'word' && first?.value === name) ?? [];
  table.columns = columns.map((row) => columnOf(row, definitionOf(row), next));
  for (const definition of definitions) addDefinition(table, definition);
  return table;
}

/** MariaDB has sequences of their own too, which a default draws from. */
async function readSequence(query: Query, column: Column): Promise<void> {
  const name = /^nextval\((.*)\)$/.exec(column.default ?? '')?.[1];
  if (!name) return;
  const [row] = await query(`SELECT next_not_cached_value AS next, increment FROM ${name}`).catch(() => []);
  column.sequence = row ? { next: BigInt(`${row.next}`), step: BigInt(`${row.increment}`) || 1n } : {};
}

/** The server lists only tables that the user has a right to. One who may read all is told that this one does not exist. */
const hidesTables = (query: Query): Promise<boolean> =>
  query('SELECT 1 FROM `equiv: no such table` LIMIT 0').then(
    () => false,
    (error: { errno?: number }) => error.errno === TABLE_ACCESS_DENIED,
  );

/** The tables and views of the database that the connection is in. */
export async function mysqlCatalog(query: Query): Promise<Catalog> {
  const byTable = async (sql: string) => groupBy(await query(sql), ({ owner }) => `${owner}`);
  const [columns, triggers] = [await byTable(COLUMNS), await byTable(TRIGGERS)];
  const tables: Table[] = [];
  for (const row of await query(TABLES))
    tables.push(await tableOf(query, row, columns.get(`${row.name}`) ?? [], triggers.get(`${row.name}`) ?? []));
  for (const column of tables.flatMap((table) => table.columns)) await readSequence(query, column);
  const asText = (expression: string): string => `CONVERT(${expression} USING utf8mb4) COLLATE utf8mb4_bin`;
  await readContents(query, tables, { quote, asText });
  const grants = JSON.stringify(await query('SHOW GRANTS'));
  return {
    engine: 'mysql',
    tables,
    notCompared: thoseOf({
      routines: (await query(ROUTINES)).length,
      'triggers, which the user has no right to see': triggers.size === 0 && !/ALL PRIVILEGES|\bTRIGGER\b/.test(grants),
    }),
    ...((await hidesTables(query)) && {
      problem: 'the user may not read the whole database, and so may not see all of its tables',
    }),
  };
}
