import { isSecretName } from '../redaction/secret-names.js';
import { isName, keywordOf, type Outline, type Tokens } from './outline.js';

/** What a name can follow without being an alias. */
const OPERATOR = /^(?:[^\w)\]]+|and|or|not|is|i?like|glob|regexp|collate|from|div|mod|escape)$/;
const NO_ALIAS = /^(?:end|null|true|false|isnull|notnull)$/;

const isStar = (item: Tokens): boolean => keywordOf(item.at(-1)) === '*';
const isColumn = (item: Tokens): boolean => item.every((token, at) => (at % 2 ? token.text === '.' : isName(token)));
const spelling = (item: Tokens): string =>
  item.map(({ kind, value, text }) => (kind === 'word' ? value : text)).join(' ');

/** An item of a select list without its alias, and the name that it goes by. */
function readItem(item: Tokens): { expression: Tokens; name: string } {
  const [before, last] = [item.at(-2), item.at(-1)];
  const name = (last?.kind === 'word' ? last.text : last?.value) ?? '';
  if (keywordOf(before) === 'as') return { expression: item.slice(0, -2), name };
  if (isColumn(item)) return { expression: item, name };
  if (isName(last) && !OPERATOR.test(keywordOf(before)) && !NO_ALIAS.test(keywordOf(last)))
    return { expression: item.slice(0, -1), name };
  const written = item.map(({ text, start }, at) => {
    const previous = item[at - 1];
    return previous && previous.start + previous.text.length < start ? ` ${text}` : text;
  });
  return { expression: item, name: written.join('') };
}

/** An alias must not hide that a column holds secrets, so the column's own name follows it: `p (password)`. */
function nameOf(item: Tokens): string {
  const { expression, name } = readItem(item);
  const own = isColumn(expression) ? (expression.at(-1)?.value ?? '') : '';
  return isSecretName(own) && !isSecretName(name) ? `${name} (${own})` : name;
}

/** The item that each column comes from. Those that a star stands for have none. */
function itemsByColumn({ items }: Outline, count: number): (Tokens | undefined)[] {
  const [first, last] = [items.findIndex(isStar), items.findLastIndex(isStar)];
  return Array.from({ length: count }, (_, at) => {
    if (first < 0) return items.length === count ? items[at] : undefined;
    const fromEnd = items.length - count + at;
    return at < first ? items[at] : fromEnd > last ? items[fromEnd] : undefined;
  });
}

/**
 * A result's columns as the statement names them, since each engine invents its own name for `count(*)`. Only what a
 * star stands for goes by the engine's names. A repeat has its number in front, so that it still ends as a secret's name does.
 */
export function columnNames(outline: Outline, given: readonly string[]): string[] {
  const seen = new Map<string, number>();
  return itemsByColumn(outline, given.length).map((item, at) => {
    const name = item ? nameOf(item) : outline.verb === 'values' ? `column${at + 1}` : (given[at] as string);
    const count = (seen.get(name.toLowerCase()) ?? 0) + 1;
    seen.set(name.toLowerCase(), count);
    return count > 1 ? `(${count}) ${name}` : name;
  });
}

/** The columns that a statement's ORDER BY goes by. Undefined if it also goes by something that the result lacks. */
export function sortColumns(outline: Outline, names: readonly string[]): string[] | undefined {
  const { order = [], items } = outline;
  const expressions = itemsByColumn(outline, names.length).map((item) => item && spelling(readItem(item).expression));
  const isAll = items.length === 1 && items[0]?.length === 1 && isStar(items[0]);
  const columns = order.map((term) => {
    if (term.length === 1 && term[0]?.kind === 'number') return names[Number(term[0].text) - 1];
    const name = isColumn(term) && (term.length === 1 || isAll) ? term.at(-1)?.value.toLowerCase() : undefined;
    const named = names.filter((it) => it.replace(/^\(\d+\) /, '').toLowerCase() === name);
    if (named.length === 1) return named[0];
    // A column that the list names without its table is in only one.
    const bare = term.length > 1 && isColumn(term) ? names[expressions.indexOf(spelling(term.slice(-1)))] : undefined;
    return names[expressions.indexOf(spelling(term))] ?? bare;
  });
  return columns.every((name) => name !== undefined) ? columns : undefined;
}
