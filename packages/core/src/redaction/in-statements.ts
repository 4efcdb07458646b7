import { SQL_START, sqlIn } from '../calls/call.js';
import { AFTER_VALUE, insertedRows, unlistedRows } from '../sql/inserts.js';
import { findOuter, isName, keywordOf, type Tokens, tokensOf } from '../sql/outline.js';
import { parametersIn } from '../sql/parameters.js';
import type { SqlToken } from '../sql/tokens.js';
import { fromJson } from './escapes.js';
import type { FoundSecret } from './find-secrets.js';
import { STRING } from './matches.js';
import { isSecretName, isSecretValue } from './secret-names.js';
import { isValueColumn, settingName } from './settings.js';

/** A statement's literals and parameters, each with where it stands in the case's input. */
type Given = Map<SqlToken, Omit<FoundSecret, 'name'>>;
type Named = [name: string | undefined, value: Tokens];

const PARAM = new RegExp(String.raw`\{"\$bytes":"([^"]*)"\}|"(${STRING})"|[^,[\]]+`, 'dg');
/** One word of letters with digits or signs. */
const JUMBLED = /^(?=.*[a-z])(?=.*[\d!#$%&*+=?@^~])\S{6,}$/i;
/** A time, a UUID, an email address, a URL, or JSON. */
const PLAIN_DATA = /^\d{4}-\d\d-\d\d|^[\da-f]{8}(?:-[\da-f]{4}){3}-|^[\w.+-]+@[\w-]+\.[a-z.]{2,}$|^https?:|^[[{]/i;

const ACCOUNTS = /(?:user|account|login|member|admin|customer|employee)s?$/i;

/** Where a string's content stands in the statement. */
function contentOf({ text, start }: SqlToken): [start: number, end: number] {
  const opening = /^(?:\$[^$]*\$|\w?['"])/.exec(text)?.[0] ?? '';
  return [start + opening.length, start + text.length - (text[0] === '$' ? opening.length : 1)];
}

function givenIn(json: string, sql: string, tokens: Tokens): Given {
  const given: Given = new Map();
  let [read, offset] = [0, SQL_START.length];
  const inJson = (at: number): number => {
    offset += JSON.stringify(sql.slice(read, at)).length - 2;
    read = at;
    return offset;
  };
  for (const token of tokens) {
    if (token.kind !== 'string' && !/^(?:0x.+|\d{4,})$/.test(token.text)) continue;
    const [start, end] = token.kind === 'string' ? contentOf(token) : [token.start, token.start + token.text.length];
    given.set(token, { value: sql.slice(start, end), start: inJson(start), end: inJson(end) });
  }
  const first = inJson(sql.length) + '","params":['.length;
  const params = [...json.slice(first, -2).matchAll(PARAM)];
  for (const [token, index] of parametersIn(tokens)) {
    const indices = params[index]?.indices;
    const [start, end] = (indices?.[1] ?? indices?.[2] ?? indices?.[0] ?? []).map((at) => first + at);
    if (start === undefined || end === undefined) continue;
    const written = json.slice(start, end);
    given.set(token, { value: fromJson(written), start, end, ...(json[end] !== '"' && { bare: true }) });
  }
  return given;
}

const settingIn = (tokens: Tokens, given: Given): string | undefined =>
  tokens.flatMap((token) => settingName(given.get(token)?.value) ?? [])[0];

/** The name of the secrets that a column holds, if it does. `setting` is one that its row or statement gives as a text. */
const secretIn = (column: string, setting: string | undefined): string | undefined =>
  isSecretName(column) ? column : isValueColumn(column) ? setting : undefined;

function* inserted(tokens: Tokens, given: Given): Generator<Named> {
  for (const row of insertedRows(tokens)) {
    const others = row.flatMap(([column, value]) => (isValueColumn(column) ? [] : value));
    for (const [column, value] of row) yield [secretIn(column, settingIn(others, given)), value];
  }
}

/** Any column may be a secret's, so each value that could pass for one counts. */
function* insertedUnlisted(tokens: Tokens, given: Given): Generator<Named> {
  for (const { table, values } of unlistedRows(tokens)) {
    let name = [table.replace(/s$/i, '')].find(isSecretName);
    // An account's first text is its name, and any word after that may be its password.
    const words = ACCOUNTS.test(table) ? values.flat().filter((it) => /[a-z]/i.test(given.get(it)?.value ?? '')) : [];
    const afterName = new Set(words.slice(1));
    for (const token of values.flat()) {
      const text = given.get(token)?.value ?? '';
      if (afterName.has(token) && /^\S{4,}$/.test(text) && !PLAIN_DATA.test(text)) yield ['password', [token]];
      if (settingName(text) && !/\d/.test(text)) name = settingName(text);
      else if (JUMBLED.test(text) && !PLAIN_DATA.test(text)) yield [name ?? 'secret', [token]];
      else if (/[a-z]/i.test(text) && !/^\d{4}-\d\d-\d\d/.test(text)) yield [name, [token]];
    }
  }
}

/** What is assigned to a column, compared with one, or given as a password. */
function* assigned(tokens: Tokens, given: Given): Generator<Named> {
  const setting = settingIn(tokens, given);
  const isEnd = (word: string): boolean => word === ',' || word === ')' || AFTER_VALUE.test(word);
  for (const [at, token] of tokens.entries()) {
    const next = keywordOf(tokens[at + 1]);
    if (keywordOf(token) === 'identified' && next === 'by') yield ['password', tokens.slice(at + 2, at + 3)];
    // `VALUE (…)` gives rows.
    const name = isName(token) ? secretIn(token.value, next === '(' ? undefined : setting) : undefined;
    if (name === undefined) continue;
    if (/^(?:==?|<>|!=|in|like|\(|)$/.test(next)) yield [name, tokens.slice(at + 1, findOuter(tokens, isEnd, at + 1))];
    let before = at - 1;
    while (keywordOf(tokens[before]) === '.') before -= 2;
    if (/^(?:==?|<>|!=)$/.test(keywordOf(tokens[before]))) yield [name, tokens.slice(before - 1, before)];
  }
}

/** The secrets among the literals and the parameters in the input of a case for a database. */
export function inStatement(json: string): FoundSecret[] {
  const sql = sqlIn(json);
  if (sql === undefined) return [];
  const tokens = tokensOf(sql);
  const given = givenIn(json, sql, tokens);
  const names = new Map<SqlToken, string>();
  for (const find of [insertedUnlisted, inserted, assigned])
    for (const [name, value] of find(tokens, given)) if (name) for (const token of value) names.set(token, name);
  return [...given].flatMap(([token, it]) => {
    const name = names.get(token);
    return name !== undefined && isSecretValue(name, it.value) ? [{ name, ...it }] : [];
  });
}
