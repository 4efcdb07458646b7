import { type Column, entryOf, type Table } from '#core';

export type Query = (sql: string, params?: unknown[]) => Promise<Record<string, unknown>[]>;

/** SQLite joins at most 500 queries into one. */
const MOST_JOINED = 200;
/** A table with more rows is not taken for a list of allowed values. */
const MOST_LOOKED_UP = 300;

/** What each query gave in its column `v`, with few round trips. */
export async function askAll(query: Query, selects: readonly string[]): Promise<string[][]> {
  const answers = selects.map((): string[] => []);
  const numbered = selects.map((select, index) => `SELECT ${index} AS n, v FROM (${select}) AS asked`);
  for (let from = 0; from < numbered.length; from += MOST_JOINED)
    for (const { n, v } of await query(numbered.slice(from, from + MOST_JOINED).join(' UNION ALL ')))
      if (v !== null) answers[Number(n)]?.push(`${v}`);
  return answers;
}

interface Dialect {
  quote: (name: string) => string;
  asText: (expression: string) => string;
}

/** Adds what only the rows can tell: how far each column with a sequence has come, and what each lookup allows. */
export async function readContents(query: Query, tables: readonly Table[], { quote, asText }: Dialect): Promise<void> {
  const readable = new Map(tables.filter(({ problem }) => !problem).map((table) => [table.name, table]));
  const takers = new Map<string, ((values: string[]) => void)[]>();
  const ask = (table: Table, expression: string, take: (values: string[]) => void): void => {
    const from = table.path.map(quote).join('.');
    entryOf(takers, `SELECT ${asText(expression)} AS v FROM ${from} LIMIT ${MOST_LOOKED_UP}`, () => []).push(take);
  };
  const isText = ({ type }: Column): boolean => type.family === 'text';
  for (const table of readable.values()) {
    for (const { name, sequence, type } of table.columns)
      if (sequence && ['integer', 'decimal'].includes(type.family))
        ask(table, `${(sequence.step ?? 1n) < 0n ? 'min' : 'max'}(${quote(name)})`, ([highest]) => {
          if (highest) sequence.highest = BigInt(highest.replace(/\..*/, ''));
        });
    for (const key of table.foreignKeys) {
      const lookup = readable.get(key.table);
      const column = lookup?.columns.find(({ name }) => name === key.references[0]);
      if (lookup && column && key.columns.length === 1 && isText(column))
        ask(lookup, quote(column.name), (values) => {
          if (values.length < MOST_LOOKED_UP) key.values = values;
        });
    }
  }
  const answers = await askAll(query, [...takers.keys()]);
  for (const [index, list] of [...takers.values()].entries()) for (const take of list) take(answers[index] ?? []);
}

/** The words whose condition holds. */
export const thoseOf = (conditions: Record<string, unknown>): string[] =>
  Object.keys(conditions).filter((words) => conditions[words]);

export const doubleQuoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;
