import { type Dialect, type SqlToken, sqlTokens } from '#core';

/** A token, or a pair of parentheses with the `items` that commas part in it. */
export interface Piece extends SqlToken {
  items?: Piece[][];
}

export function piecesOf(sql: string, dialect: Dialect): Piece[] {
  const top: Piece[] = [];
  const open: Required<Pick<Piece, 'items' | 'start' | 'text'>>[] = [];
  for (const token of sqlTokens(sql, dialect)) {
    const inner = open.at(-1);
    const list = inner?.items.at(-1) ?? top;
    if (token.text === '(') {
      const group = { ...token, items: [[]] };
      list.push(group);
      open.push(group);
    } else if (inner && token.text === ')') {
      inner.text = sql.slice(inner.start, token.start + 1);
      open.pop();
    } else if (inner && token.text === ',') inner.items.push([]);
    else list.push(token);
  }
  return top;
}

export const isWord = (piece: Piece | undefined, ...words: string[]): boolean =>
  piece?.kind === 'word' && words.includes(piece.value);

/** The pieces as they are written, with a space for whatever parts them. */
export const written = (pieces: readonly Piece[]): string =>
  pieces
    .map(({ text, start }, index) => {
      const before = pieces[index - 1];
      return before && before.start + before.text.length < start ? ` ${text}` : text;
    })
    .join('');

/** What follows the first place where these keywords stand in a row. Empty if there is none. */
export function after(pieces: readonly Piece[], ...words: string[]): Piece[] {
  const at = pieces.findIndex((_, start) => words.every((word, index) => isWord(pieces[start + index], word)));
  return at < 0 ? [] : pieces.slice(at + words.length);
}

/** The items in the first parentheses, such as a table's definitions or an index's terms. */
export const itemsOf = (pieces: readonly Piece[]): Piece[][] => pieces.find(({ items }) => items)?.items ?? [];

/** What stands in each pair of parentheses that comes right after the keyword. */
export const clausesOf = (pieces: readonly Piece[], word: string): string[] =>
  pieces.flatMap(({ items, text }, index) => (items && isWord(pieces[index - 1], word) ? [text.slice(1, -1)] : []));

/** A term of an index, without its direction. */
export const termOf = (term: readonly Piece[]): string =>
  written(isWord(term.at(-1), 'asc', 'desc') ? term.slice(0, -1) : term);
