import { type Catalog, type Column, type ColumnType, groupBy, type Sequence, sqlTokens, type Table } from '#core';
import { askAll, doubleQuoted, type Query, readContents, thoseOf } from './contents.js';
import * as sql from './postgres-queries.js';
import { postgresType } from './types.js';

interface Named {
  schema: string;
  name: string;
  /** The search path finds it by its name alone. */
  visible: boolean;
}

const nameOf = ({ schema, name, visible }: Named): string => (visible ? name : `${schema}.${name}`);

interface TableRow extends Named {
  id: string;
  kind: string;
  problem?: string;
  policies: boolean;
  grants: boolean;
}

interface ColumnRow {
  name: string;
  type: string;
  declared: string;
  required: boolean;
  generated: boolean;
  expression?: string;
  caseless?: boolean;
  sequence?: string;
}

interface TypeRow extends Pick<ColumnRow, 'declared' | 'required' | 'expression'> {
  id: string;
  kind: string;
  base: string;
  labels: string[];
  checks: string[];
}

interface ConstraintRow extends Named {
  kind: string;
  expression: string;
  columns: string[];
  references: string[];
  onDelete: string;
  onUpdate: string;
  validated: boolean;
  deferred: boolean;
}

interface IndexRow {
  primary: boolean;
  unique: boolean;
  where?: string;
  nullsEqual?: boolean;
  columns: string[];
  terms: string[];
}

type TriggerRow = { name: string } & Record<'INSERT' | 'UPDATE' | 'DELETE', boolean>;
type Types = ReadonlyMap<string, TypeRow>;

const ACTIONS: Record<string, string> = { r: 'RESTRICT', c: 'CASCADE', n: 'SET NULL', d: 'SET DEFAULT' };

const rowsOf = async <Row>(query: Query, text: string, ...params: unknown[]): Promise<Row[]> =>
  (await query(text, params)).map(({ json }) => JSON.parse(`${json}`));

function typeOf(id: string, declared: string, types: Types): ColumnType {
  const own = types.get(id);
  if (!own) return postgresType(declared);
  if (own.kind === 'd') return typeOf(own.base, own.declared, types);
  if (own.kind === 'e') return { family: 'enum', declared, values: own.labels };
  return { family: 'array', declared, item: typeOf(own.base, declared.replace(/\[\]$/, ''), types) };
}

/** The domain that a type is, then the one that this is built on, and so on. */
function domainsOf(id: string, types: Types): TypeRow[] {
  const own = types.get(id);
  return own?.kind === 'd' ? [own, ...domainsOf(own.base, types)] : [];
}

/** A domain's checks, as checks of a column that has it. */
const checksOf = ({ name, type }: ColumnRow, types: Types): string[] =>
  domainsOf(type, types)
    .flatMap(({ checks }) => checks)
    .map((check) => check.replace(/'[^']*'|\bVALUE\b/g, (met) => (met === 'VALUE' ? doubleQuoted(name) : met)));

function columnOf(row: ColumnRow, types: Types, sequence: Sequence | undefined, encoding: string): Column {
  const type = typeOf(row.type, row.declared, types);
  const layers = [row, ...domainsOf(row.type, types)];
  const expression = layers.find((layer) => layer.expression)?.expression;
  if (row.caseless) type.caseless = true;
  if (type.family === 'text' && !['UTF8', 'SQL_ASCII'].includes(encoding)) type.charset = encoding.toLowerCase();
  return {
    name: row.name,
    type,
    nullable: !layers.some(({ required }) => required),
    ...(expression && { [row.generated ? 'generated' : 'default']: expression }),
    ...(sequence && { sequence: { ...sequence } }),
  };
}

/** Only a sequence's own row tells where it stands once it has been set and not yet called. */
async function readSequences(query: Query, schema?: string): Promise<Map<string, Named & { sequence: Sequence }>> {
  const rows = await rowsOf<Named & { id: string; quoted: string; step: string; readable: boolean }>(
    query,
    sql.SEQUENCES,
    schema ?? null,
  );
  const nexts = await askAll(
    query,
    rows.map(({ quoted, step, readable }) =>
      readable
        ? `SELECT (last_value::numeric + is_called::int * ${step})::text AS v FROM ${quoted}`
        : 'SELECT NULL::text AS v',
    ),
  );
  return new Map(
    rows.map(({ id, step, ...named }, index) => {
      const [next] = nexts[index] ?? [];
      return [id, { ...named, sequence: { step: BigInt(step), ...(next && { next: BigInt(next) }) } }];
    }),
  );
}

/** A default that names its sequence as a text, as old schemas do, has no recorded tie to it. */
function sequenceNamedIn(expression: string | undefined, sequences: ReadonlyMap<string, Named>): string | undefined {
  const written = /^nextval\(\('(.+)'::text\)::regclass\)$/.exec(expression ?? '')?.[1];
  if (!written) return undefined;
  const name = sqlTokens(written, 'postgres')
    .map(({ value }) => value)
    .join('');
  return [...sequences].find(([, it]) => name === nameOf(it) || name === `${it.schema}.${it.name}`)?.[0];
}

const looseSequence = (named: Named, sequence: Sequence): Table => ({
  name: nameOf(named),
  path: [named.schema, named.name],
  kind: 'sequence',
  columns: [{ name: 'last_value', type: { family: 'integer', declared: 'bigint' }, nullable: false, sequence }],
  uniques: [],
  checks: [],
  foreignKeys: [],
});

function keysOf(indexes: readonly IndexRow[]): Pick<Table, 'key' | 'uniques' | 'uniqueIndexes'> {
  const uniques = indexes.filter(({ unique, primary }) => unique && !primary);
  const isPlain = (it: IndexRow): boolean => !it.where && !it.nullsEqual && it.columns.length === it.terms.length;
  return {
    key: indexes.find(({ primary }) => primary)?.columns,
    uniques: uniques.filter(isPlain).map(({ columns }) => columns),
    uniqueIndexes: uniques
      .filter((index) => !isPlain(index))
      .map(({ terms, where, nullsEqual }) => ({ terms, where, ...(nullsEqual && { nullsEqual }) })),
  };
}

/** The tables of one schema, or of all the user's. No query here fails for want of a right, as that would end the snapshot. */
export async function postgresCatalog(query: Query, schema?: string): Promise<Catalog> {
  type DatabaseRow = { encoding: string; routines: boolean };
  const [{ encoding, routines }] = (await rowsOf(query, sql.DATABASE, schema ?? null)) as [DatabaseRow];
  const listed = await rowsOf<TableRow>(query, sql.TABLES, schema ?? null);
  const byTable = async <Row>(text: string): Promise<(id: string) => Row[]> => {
    const rows = await rowsOf<Row & { owner: string }>(query, text, `{${listed.map(({ id }) => id)}}`);
    const groups = groupBy(rows, ({ owner }) => owner);
    return (id) => groups.get(id) ?? [];
  };
  const columns = await byTable<ColumnRow>(sql.COLUMNS);
  const constraints = await byTable<ConstraintRow>(sql.CONSTRAINTS);
  const indexes = await byTable<IndexRow>(sql.INDEXES);
  const triggers = await byTable<TriggerRow>(sql.TRIGGERS);
  const types = new Map((await rowsOf<TypeRow>(query, sql.TYPES)).map((type) => [type.id, type]));
  const sequences = await readSequences(query, schema);
  const allColumns = listed.flatMap(({ id }) => columns(id));
  for (const column of allColumns) column.sequence ??= sequenceNamedIn(column.expression, sequences);

  const tables = listed.map(({ id, ...row }): Table => {
    const ofKind = (wanted: string): ConstraintRow[] => constraints(id).filter(({ kind }) => kind === wanted);
    return {
      name: nameOf(row),
      path: [row.schema, row.name],
      kind: 'vm'.includes(row.kind) ? 'view' : 'table',
      columns: columns(id).map((it) => columnOf(it, types, sequences.get(it.sequence ?? '')?.sequence, encoding)),
      ...keysOf(indexes(id)),
      checks: [...ofKind('c').map(({ expression }) => expression), ...columns(id).flatMap((it) => checksOf(it, types))],
      foreignKeys: ofKind('f').map((key) => ({
        columns: key.columns,
        table: nameOf(key),
        references: key.references,
        onDelete: ACTIONS[key.onDelete] ?? 'NO ACTION',
        onUpdate: ACTIONS[key.onUpdate] ?? 'NO ACTION',
        ...(!key.validated && { unvalidated: true }),
        ...(key.deferred && { deferred: true }),
      })),
      triggers: triggers(id).map(({ name, INSERT, UPDATE, DELETE }) => ({
        title: `the trigger ${name}`,
        events: thoseOf({ INSERT, UPDATE, DELETE }),
      })),
      notCompared: thoseOf({
        'plain indexes': indexes(id).some(({ unique }) => !unique),
        'exclusion constraints': ofKind('x').length,
        'whether old rows meet checks that are NOT VALID': ofKind('c').some(({ validated }) => !validated),
        'row security policies': row.policies,
        'when materialized views are refreshed': row.kind === 'm',
        partitions: row.kind === 'p',
        grants: row.grants,
      }),
      problem: row.problem,
    };
  });
  await readContents(query, tables, { quote: doubleQuoted, asText: (expression) => `${expression}::text` });
  const used = new Set(allColumns.map(({ sequence }) => sequence));
  const loose = [...sequences].flatMap(([id, it]) => (used.has(id) ? [] : [looseSequence(it, it.sequence)]));
  return { engine: 'postgres', tables, sequences: loose, notCompared: thoseOf({ routines }) };
}
