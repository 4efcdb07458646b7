import type { Engine } from '../vocabulary/data.js';

export type Dialect = Exclude<Engine, 'exports'>;

export const DIALECTS: readonly Dialect[] = ['postgres', 'mysql', 'sqlite'];

export interface SqlToken {
  /** A `word` is a keyword or a bare name, and a `name` is quoted. */
  kind: 'word' | 'name' | 'string' | 'number' | 'parameter' | 'sign' | 'comment';
  /** As it is written. */
  text: string;
  /** A word in lower case, a name or a string without its quotes and escapes, and else its text. */
  value: string;
  start: number;
  /** The text ends inside it. */
  unclosed?: true;
}

const SPACE = /\s*/y;
const WORD = /[a-z_\u0080-\uffff][\w$\u0080-\uffff]*/iy;
const NUMBER = /0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/iy;
const PARAMETER = /\$\d+|\?\d*/y;
const SIGN = /<=>|->>|#>>|!~\*|!?~~\*?|::|:=|<>|!=|<=|>=|==|\|\||&&|->|#>|=>|<<|>>|@>|<@|!~|~\*|[\s\S]/y;
const DOLLAR_QUOTE = /\$(?:[a-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/iy;
const LINE_COMMENT: Record<Dialect, RegExp> = {
  postgres: /--[^\r\n]*/y,
  sqlite: /--[^\n]*/y,
  mysql: /(?:#|--(?!\S))[^\n]*/y,
};
/** MySQL runs what stands in these, so only their marks are comments. */
const EXECUTABLE = /\/\*M?!\d*|\*\/(?!\*)/y;
const ESCAPES: Record<string, string> = { 0: '\0', b: '\b', n: '\n', r: '\r', t: '\t' };

function matchAt(pattern: RegExp, sql: string, start: number): string | undefined {
  pattern.lastIndex = start;
  return pattern.test(sql) ? sql.slice(start, pattern.lastIndex) : undefined;
}

/** From `start` to `end`, or to the end of the text if there is none. */
function spanning(kind: SqlToken['kind'], sql: string, start: number, end?: number, value?: string): SqlToken {
  const text = sql.slice(start, end);
  return { kind, text, value: value ?? text, start, ...(end === undefined && { unclosed: true }) };
}

function blockComment(sql: string, start: number, nests: boolean): SqlToken {
  const marks = nests ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = start + 2;
  for (let depth = 1, mark = marks.exec(sql); mark; mark = marks.exec(sql)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return spanning('comment', sql, start, marks.lastIndex);
  }
  return spanning('comment', sql, start);
}

/** `opening` is where its quote stands, which a letter may come before. */
function quoted(kind: SqlToken['kind'], sql: string, start: number, opening: number, escapes: boolean): SqlToken {
  const quote = sql[opening] === '[' ? ']' : sql[opening];
  let [value, from] = ['', opening + 1];
  for (let at = from; at < sql.length; at++) {
    if (sql[at] !== quote && !(escapes && sql[at] === '\\')) continue;
    value += sql.slice(from, at);
    if (sql[at] === quote && (quote === ']' || sql[at + 1] !== quote)) return spanning(kind, sql, start, at + 1, value);
    const next = sql[++at] ?? '';
    value += ESCAPES[next] ?? next;
    from = at + 1;
  }
  return spanning(kind, sql, start);
}

function dollarQuoted(sql: string, start: number, tag: string): SqlToken {
  const end = sql.indexOf(tag, start + tag.length);
  if (end < 0) return spanning('string', sql, start);
  return spanning('string', sql, start, end + tag.length, sql.slice(start + tag.length, end));
}

/** The first token at or after `from`. */
export function sqlTokenAt(sql: string, from: number, dialect: Dialect): SqlToken | undefined {
  const start = from + (matchAt(SPACE, sql, from) as string).length;
  const first = sql[start];
  if (first === undefined) return undefined;
  const [isPostgres, isMysql] = [dialect === 'postgres', dialect === 'mysql'];
  const matching = (kind: SqlToken['kind'], pattern: RegExp): SqlToken | undefined => {
    const text = matchAt(pattern, sql, start);
    return text ? { kind, text, value: kind === 'word' ? text.toLowerCase() : text, start } : undefined;
  };

  const comment = matching('comment', LINE_COMMENT[dialect]) ?? (isMysql && matching('comment', EXECUTABLE));
  if (comment) return comment;
  if (sql.startsWith('/*', start)) return blockComment(sql, start, isPostgres);
  if (first === "'" || (first === '"' && isMysql)) return quoted('string', sql, start, start, isMysql);
  if (first === '"' || (first === '`' && !isPostgres) || (first === '[' && dialect === 'sqlite'))
    return quoted('name', sql, start, start, false);
  if (sql[start + 1] === "'" && (isPostgres ? /[benx]/i : /[bnx]/i).test(first))
    return quoted('string', sql, start, start + 1, isMysql || /e/i.test(first));
  const tag = isPostgres && matchAt(DOLLAR_QUOTE, sql, start);
  if (tag) return dollarQuoted(sql, start, tag);
  return (
    matching('word', WORD) ?? matching('number', NUMBER) ?? matching('parameter', PARAMETER) ?? matching('sign', SIGN)
  );
}

/** A text's tokens as one engine reads them under its default settings, without the comments. It never throws. */
export function sqlTokens(sql: string, dialect: Dialect): SqlToken[] {
  const tokens: SqlToken[] = [];
  let token = sqlTokenAt(sql, 0, dialect);
  for (; token; token = sqlTokenAt(sql, token.start + token.text.length, dialect))
    if (token.kind !== 'comment') tokens.push(token);
  return tokens;
}
