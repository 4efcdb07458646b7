import { keywordOf, listAt, type Tokens } from './outline.js';

/** What ends a value in a statement. */
export const AFTER_VALUE = /^(?:and|or|where|from|then|returning|order|group|limit|;)$/;

const GIVES_ROWS = /^(?:values?|select)$/;

/** The expressions of each row that the `VALUES` or the `SELECT` at an index gives. */
function rowsAt(tokens: Tokens, at: number): Tokens[][] {
  return keywordOf(tokens[at]) === 'select'
    ? [listAt(tokens, at + 1, AFTER_VALUE)]
    : listAt(tokens, at + 1, /^(?:on|returning)$/).map((row) => listAt(row, 1));
}

/** Each row of a `(columns) VALUES (…), (…)` or a `(columns) SELECT …`, as its columns' names and expressions. */
export function* insertedRows(tokens: Tokens): Generator<[name: string, value: Tokens][]> {
  for (const [at, token] of tokens.entries()) {
    if (!GIVES_ROWS.test(keywordOf(token)) || keywordOf(tokens[at - 1]) !== ')') continue;
    let opening = at;
    while (opening > 0 && keywordOf(tokens[opening]) !== '(') opening--;
    const names = listAt(tokens, opening + 1).map((column) => column.at(-1)?.value ?? '');
    for (const row of rowsAt(tokens, at)) yield row.map((value, index) => [names[index] ?? '', value]);
  }
}

/** Each row of an INSERT that lists no columns, with the name of its table. */
export function* unlistedRows(tokens: Tokens): Generator<{ table: string; values: Tokens[] }> {
  for (const [start, token] of tokens.entries()) {
    if (!/^(?:insert|replace)$/.test(keywordOf(token))) continue;
    let at = start + 1;
    while (at < tokens.length && keywordOf(tokens[at]) !== '(' && !GIVES_ROWS.test(keywordOf(tokens[at]))) at++;
    if (GIVES_ROWS.test(keywordOf(tokens[at])))
      for (const values of rowsAt(tokens, at)) yield { table: tokens[at - 1]?.value ?? '', values };
  }
}
