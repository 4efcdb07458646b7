import { splice } from '../support/text.js';
import type { Tokens } from './outline.js';
import { type Dialect, type SqlToken, sqlTokens } from './tokens.js';

/** Each of a statement's parameters, with the index of its value. Beside `$1`, a `?` is PostgreSQL's operator. */
export function parametersIn(tokens: Tokens): Map<SqlToken, number> {
  const all = tokens.filter(({ kind }) => kind === 'parameter');
  const numbered = all.filter(({ text }) => text !== '?');
  return new Map(
    numbered.length > 0 ? numbered.map((it) => [it, Number(it.text.slice(1)) - 1]) : all.map((it, at) => [it, at]),
  );
}

/** A statement with its parameters as an engine writes them, be they `?` or `$1`. Undefined if the values do not fit them. */
export function withParameters<Item>(
  sql: string,
  values: readonly Item[],
  dialect: Dialect,
): { sql: string; params: Item[] } | undefined {
  const places = [...parametersIn(sqlTokens(sql, dialect))].map(([{ start, text }, index], at) => ({
    start,
    end: start + text.length,
    index,
    written: dialect === 'postgres' ? `$${at + 1}` : '?',
  }));
  if (places.some(({ index }) => !(index in values)) || new Set(places.map(({ index }) => index)).size < values.length)
    return undefined;
  if (dialect === 'postgres' && places.every(({ start }) => sql[start] === '$')) return { sql, params: [...values] };
  return {
    sql: splice(sql, places, ({ written }) => written),
    params: places.map(({ index }) => values[index] as Item),
  };
}
