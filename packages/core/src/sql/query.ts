import { callAnswer, callRequest, SUCCESS } from '../calls/call.js';
import { cellReader } from '../data/cells.js';
import { stringifyJson } from '../formats/json.js';
import type { Value } from '../values/value.js';
import type { CellType, Row } from '../vocabulary/data.js';
import type { HttpRequest } from '../vocabulary/flow.js';
import type { Answer } from '../vocabulary/observation.js';
import { columnNames, sortColumns } from './columns.js';
import { cutsOf, outlineOf, tableOf, tokensOf } from './outline.js';

type Timing = Pick<Answer, 'time' | 'took'>;

/** A case for a database. Its endpoint is the one given, else the first table that it names, else `fallback`. */
export function queryRequest(
  { sql, params, endpoint }: { sql: string; params?: Value[]; endpoint?: string },
  fallback: string,
): HttpRequest {
  const name = endpoint ?? tableOf(tokensOf(sql)) ?? fallback;
  return callRequest(name.replace(/[\s{}]+/g, '-'), stringifyJson(params ? { sql, params } : { sql }));
}

export function errorAnswer({ error, message }: { error: string; message: string }, timing: Timing): Answer {
  const parts = [{ name: 'error', body: Buffer.from(message) }];
  return callAnswer({ ending: { at: 'result', text: error }, body: Buffer.alloc(0), parts, ...timing });
}

export function rowsAnswer(
  sql: string,
  result: { columns: readonly { name: string; type: CellType }[]; rows: readonly Row[]; count?: number },
  timing: Timing,
): Answer {
  const tokens = tokensOf(sql);
  const outline = outlineOf(tokens);
  const columns = columnNames(
    outline,
    result.columns.map(({ name }) => name),
  );
  const types = result.columns.map(({ type: { family, loose } }): CellType => ({ family, ...(loose && { loose }) }));
  const readers = types.map((type) => cellReader(type));
  const keys = columns.map((name) => `${JSON.stringify(name)}:`);
  const rows = result.rows.map(
    (cells) => `{${readers.map((read, at) => keys[at] + stringifyJson(read(cells[at] ?? null)))}}`,
  );
  // Engines disagree on what any other statement has written.
  const counted = /^(?:insert|replace|update|delete|merge)$/.test(outline.verb);
  const members = [
    ...(columns.length > 0 ? [`"columns":${JSON.stringify(columns)},"rows":[${rows}]`] : []),
    ...(counted ? [`"written":${result.count ?? rows.length}`] : []),
  ];
  const orderBy = outline.order && (sortColumns(outline, columns) ?? true);
  return callAnswer({
    ending: { at: 'result', text: SUCCESS },
    type: 'application/json',
    body: Buffer.from(`{${members}}`),
    rowSet: columns.length > 0 ? { types, orderBy, ...cutsOf(tokens) } : undefined,
    ...timing,
  });
}
