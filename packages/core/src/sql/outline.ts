import type { RowSet } from '../vocabulary/observation.js';
import { splitSql } from './split.js';
import { type SqlToken, sqlTokens } from './tokens.js';

export type Tokens = readonly SqlToken[];

const VERB = /^(?:select|values|table|insert|replace|update|delete|merge)$/;
const AFTER_LIST = /^(?:from|into|where|group|having|window|order|limit|offset|fetch|for|union|intersect|except|;)$/;
const AFTER_ORDER = /^(?:limit|offset|fetch|for|lock|into|;)$/;
const BEFORE_LIST = /^(?:all|distinct|distinctrow|straight_join|high_priority|sql_\w+)$/;
const BEFORE_TABLE = /^(?:from|into|update|table|view|truncate)$/;
const NO_TABLE = /^(?:if|not|exists|only|or|ignore|replace|lateral|table|select|values)$/;

/** A keyword in lower case, or a sign. Nothing that is quoted is one. */
export const keywordOf = (token: SqlToken | undefined): string =>
  token?.kind === 'word' || token?.kind === 'sign' ? token.value : '';

export const isName = (token: SqlToken | undefined): boolean => token?.kind === 'word' || token?.kind === 'name';

/** In the dialect that fits the text, so that both sides go by the same reading. */
export const tokensOf = (sql: string): Tokens => sqlTokens(sql, splitSql(sql).dialect);

/** The index of the first token from `from` on that passes a test and is in no brackets that open after it, or the length. */
export function findOuter(tokens: Tokens, test: (keyword: string, at: number) => boolean, from = 0): number {
  for (let at = from, depth = 0; at < tokens.length; at++) {
    const keyword = keywordOf(tokens[at]);
    if (depth === 0 && keywordOf(tokens[at - 1]) !== '.' && test(keyword, at)) return at;
    if (keyword === '(' || keyword === '[') depth++;
    else if (keyword === ')' || keyword === ']') depth--;
  }
  return tokens.length;
}

/** The items of a list with commas that starts at `from`, and ends with a closing bracket or at a keyword. */
export function listAt(tokens: Tokens, from: number, ends?: RegExp): Tokens[] {
  const isEnd = (keyword: string, at: number): boolean =>
    keyword === ',' ||
    keyword === ')' ||
    (ends?.test(keyword) === true && !/^(?:as|distinct|within)$/.test(keywordOf(tokens[at - 1])));
  const items: Tokens[] = [];
  let end = from - 1;
  do {
    const start = end + 1;
    end = findOuter(tokens, isEnd, start);
    items.push(tokens.slice(start, end));
  } while (keywordOf(tokens[end]) === ',');
  return items;
}

/** What a statement says of its result. */
export interface Outline {
  /** That of the statement itself, behind any WITH. */
  verb: string;
  /** Its select list, or what it returns. */
  items: Tokens[];
  /** The terms of its own ORDER BY, without their directions. */
  order?: Tokens[];
}

function itemsOf(tokens: Tokens, verb: number): Tokens[] {
  if (keywordOf(tokens[verb]) !== 'select') {
    const returning = findOuter(tokens, (keyword) => keyword === 'returning', verb);
    return returning < tokens.length ? listAt(tokens, returning + 1, AFTER_ORDER) : [];
  }
  let first = verb + 1;
  while (BEFORE_LIST.test(keywordOf(tokens[first]))) first++;
  if (keywordOf(tokens[first]) === 'on') first = findOuter(tokens, (keyword) => keyword === ')', first + 2) + 1;
  return listAt(tokens, first, AFTER_LIST);
}

function orderOf(tokens: Tokens): Tokens[] | undefined {
  const at = findOuter(tokens, (keyword, index) => keyword === 'order' && keywordOf(tokens[index + 1]) === 'by');
  if (at === tokens.length) return undefined;
  const isManner = (keyword: string): boolean => /^(?:asc|desc|nulls|collate|using)$/.test(keyword);
  return listAt(tokens, at + 2, AFTER_ORDER).map((term) => term.slice(0, findOuter(term, isManner)));
}

/** How a statement's own LIMIT, FETCH or OFFSET cuts its result. */
export function cutsOf(tokens: Tokens): Pick<RowSet, 'limit' | 'offset'> {
  const after = (keywords: RegExp): number => findOuter(tokens, (keyword) => keywords.test(keyword)) + 1;
  const [limit, fetch] = [after(/^limit$/), after(/^fetch$/)];
  // `LIMIT 20, 10` skips twenty rows.
  const hasComma = keywordOf(tokens[limit + 1]) === ',';
  const skipped = tokens[hasComma ? limit : after(/^offset$/)];
  const most =
    keywordOf(tokens.at(-1)) === 'ties' ? undefined : (tokens[limit + (hasComma ? 2 : 0)] ?? tokens[fetch + 1]);
  return {
    ...(most && keywordOf(most) !== 'all' && { limit: most.kind === 'number' ? Number(most.text) : true }),
    ...(skipped &&
      skipped.text !== '0' &&
      !AFTER_LIST.test(keywordOf(skipped)) &&
      keywordOf(skipped) !== ',' && { offset: true }),
  };
}

export function outlineOf(tokens: Tokens): Outline {
  const isWith = keywordOf(tokens[0]) === 'with';
  const opens = (at: number): boolean =>
    keywordOf(tokens[at]) === '(' && (at === 0 || keywordOf(tokens[at - 1]) === ')');
  const at = isWith ? findOuter(tokens, (keyword, index) => VERB.test(keyword) || opens(index)) : 0;
  if (opens(at)) {
    const end = findOuter(tokens, (keyword) => keyword === ')', at + 1);
    const inner = outlineOf(tokens.slice(at + 1, end));
    const isJoined = /^(?:union|intersect|except)$/.test(keywordOf(tokens[end + 1]));
    return { ...inner, order: orderOf(tokens) ?? (isJoined ? undefined : inner.order) };
  }
  const verb = keywordOf(tokens[at]);
  return {
    verb,
    items: itemsOf(tokens, at),
    order: /^(?:select|values|table)$/.test(verb) ? orderOf(tokens) : undefined,
  };
}

/** The first table that a statement names, in lower case and without its schema. */
export function tableOf(tokens: Tokens): string | undefined {
  // Whether each open bracket holds a query: `extract(year FROM day)` does not.
  const open: boolean[] = [];
  for (const [index, token] of tokens.entries()) {
    const keyword = keywordOf(token);
    if (keyword === '(')
      open.push(/^(?:\(|with)$/.test(keywordOf(tokens[index + 1])) || VERB.test(keywordOf(tokens[index + 1])));
    if (keyword === ')') open.pop();
    if (!BEFORE_TABLE.test(keyword) || open.at(-1) === false || keywordOf(tokens[index - 1]) === 'distinct') continue;
    let at = index + 1;
    while (NO_TABLE.test(keywordOf(tokens[at]))) at++;
    while (keywordOf(tokens[at + 1]) === '.') at += 2;
    if (isName(tokens[at])) return tokens[at]?.value.toLowerCase();
  }
  return undefined;
}
