import { SQL_START, sqlIn } from '../calls/call.js';
import { AFTER_VALUE, insertedRows } from '../sql/inserts.js';
import { findOuter, isName, keywordOf, type Tokens, tokensOf } from '../sql/outline.js';
import { parametersIn } from '../sql/parameters.js';
import type { SqlToken } from '../sql/tokens.js';
import { unescapeJson } from './escapes.js';
import type { FoundSecret } from './find-secrets.js';
import { isSecretName, isSecretValue } from './secret-names.js';

const PARAM = /\{"\$bytes":"([^"]*)"\}|"([^"\\]*(?:\\.[^"\\]*)*)"|[^,[\]]+/dg;

/** The expressions that are put into a named column, compared with one, or given as a password. */
function* namedValues(tokens: Tokens): Generator<[name: string, value: Tokens]> {
  for (const row of insertedRows(tokens)) yield* row;
  for (const [at, token] of tokens.entries()) {
    const [keyword, next] = [keywordOf(token), keywordOf(tokens[at + 1])];
    if (keyword === 'identified' && next === 'by') yield ['password', tokens.slice(at + 2, at + 3)];
    else if (isName(token) && isSecretName(token.value)) {
      const isEnd = (word: string): boolean => word === ',' || word === ')' || AFTER_VALUE.test(word);
      if (/^(?:==?|<>|!=|in|like|\(|)$/.test(next))
        yield [token.value, tokens.slice(at + 1, findOuter(tokens, isEnd, at + 1))];
      let before = at - 1;
      while (keywordOf(tokens[before]) === '.') before -= 2;
      if (/^(?:==?|<>|!=)$/.test(keywordOf(tokens[before]))) yield [token.value, tokens.slice(before - 1, before)];
    }
  }
}

/** Where a string's content stands in the statement. */
function contentOf({ text, start }: SqlToken): [start: number, end: number] {
  const opening = /^(?:\$[^$]*\$|\w?['"])/.exec(text)?.[0] ?? '';
  return [start + opening.length, start + text.length - (text[0] === '$' ? opening.length : 1)];
}

/** The secrets among the literals and the parameters in the input of a case for a database. */
export function inStatement(json: string): FoundSecret[] {
  const sql = sqlIn(json);
  if (sql === undefined) return [];
  const tokens = tokensOf(sql);
  const names = new Map<SqlToken, string>();
  for (const [name, value] of namedValues(tokens)) if (isSecretName(name)) for (const it of value) names.set(it, name);

  const found: FoundSecret[] = [];
  let [read, offset] = [0, SQL_START.length];
  const inJson = (at: number): number => {
    offset += JSON.stringify(sql.slice(read, at)).length - 2;
    read = at;
    return offset;
  };
  for (const token of tokens) {
    const name = names.get(token);
    if (name === undefined || (token.kind !== 'string' && !/^(?:0x.+|\d{4,})$/.test(token.text))) continue;
    const [start, end] = token.kind === 'string' ? contentOf(token) : [token.start, token.start + token.text.length];
    found.push({ name, value: sql.slice(start, end), start: inJson(start), end: inJson(end) });
  }
  const first = inJson(sql.length) + '","params":['.length;
  const params = [...json.slice(first, -2).matchAll(PARAM)];
  for (const [token, index] of parametersIn(tokens)) {
    const [name, indices] = [names.get(token), params[index]?.indices];
    const [start, end] = (indices?.[1] ?? indices?.[2] ?? indices?.[0] ?? []).map((at) => first + at);
    if (name === undefined || start === undefined || end === undefined) continue;
    const written = json.slice(start, end);
    found.push({ name, value: unescapeJson(written) ?? written, start, end, ...(json[end] !== '"' && { bare: true }) });
  }
  return found.filter(({ name, value }) => isSecretValue(name, value));
}
