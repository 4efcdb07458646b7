import { keywordOf, listAt, type Tokens } from './outline.js';

/** What ends a value in a statement. */
export const AFTER_VALUE = /^(?:and|or|where|from|then|returning|order|group|limit|;)$/;

/** Each row of a `(columns) VALUES (…), (…)` or a `(columns) SELECT …`, as its columns' names and expressions. */
export function* insertedRows(tokens: Tokens): Generator<[name: string, value: Tokens][]> {
  for (const [at, token] of tokens.entries()) {
    const keyword = keywordOf(token);
    if (!/^(?:values?|select)$/.test(keyword) || keywordOf(tokens[at - 1]) !== ')') continue;
    let opening = at;
    while (opening > 0 && keywordOf(tokens[opening]) !== '(') opening--;
    const names = listAt(tokens, opening + 1).map((column) => column.at(-1)?.value ?? '');
    const rows =
      keyword === 'select'
        ? [listAt(tokens, at + 1, AFTER_VALUE)]
        : listAt(tokens, at + 1, /^(?:on|returning)$/).map((row) => listAt(row, 1));
    for (const row of rows) yield row.map((value, index) => [names[index] ?? '', value]);
  }
}
