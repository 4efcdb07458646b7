import { figure, plural } from '#core';
import { blocks, bullets, code, heading, table, text } from '../../markdown.js';
import type { Fate, StoredColumn, StoredData, StoredTable } from '../stored.js';

const ENGINES = { sqlite: 'SQLite', postgres: 'PostgreSQL', mysql: 'MySQL or MariaDB', exports: 'a folder of exports' };

const codes = (items: readonly string[] = []): string => items.map((it) => (it ? code(it) : 'empty')).join(', ');
const amount = (count: number | undefined): string => (count === undefined ? '' : figure(count));

const fateWords = ({ fate, b = '' }: Fate): string =>
  fate.map((word) => (word === 'renamed' ? `renamed to ${code(b)}` : word)).join(', ');

function columnRow(column: StoredColumn, declares: boolean): string[] {
  const { name, type, declared, observed, hidden, allows } = column;
  return [
    code(name),
    type && code(type),
    declares ? (declared.nullable ? 'yes' : 'no') : '',
    observed ? (observed.nulls > 0 ? amount(observed.nulls) : 'none') : '',
    codes(declared.values),
    hidden ? 'not shown' : codes(observed?.values),
    amount(declared.maxLength),
    amount(observed?.maxLength),
    fateWords(column) + (allows.length > 0 ? `: ${allows.map(text).join('; ')}` : ''),
  ];
}

/** An export declares nothing. */
function renderTable(stored: StoredTable, declares: boolean): string {
  const { name, kind, rows, where, key, uniques, checks, foreignKeys, columns } = stored;
  const action = (event: string, does: string): string =>
    /^no action$/i.test(does) ? '' : `, on ${event} ${text(does.toLowerCase())}`;
  return blocks(
    heading(4, code(name)),
    `A ${kind}${rows === undefined ? ', not read' : ` of ${plural(rows, 'row')}`}. On B: ${fateWords(stored)}` +
      (where === undefined ? '.' : ` to the rows where ${code(where)}.`),
    bullets([
      ...(key ? [`${declares ? 'Primary key' : 'Key'}: ${codes(key)}`] : []),
      ...uniques.map((it) => `Unique: ${codes(it)}`),
      ...foreignKeys.map(
        (it) =>
          `Foreign key: ${codes(it.columns)} to ${code(it.table)} (${codes(it.references)})` +
          action('delete', it.onDelete) +
          action('update', it.onUpdate),
      ),
      ...checks.map((it) => `Check: ${code(it)}`),
    ]),
    table(
      [
        'Column',
        'Type',
        'May be NULL',
        'NULLs seen',
        'Values allowed',
        'Values seen',
        'Length allowed',
        'Longest seen',
        'On B',
      ],
      columns.map((column) => columnRow(column, declares)),
    ),
  );
}

export function renderStored({ engine, tables }: StoredData): string {
  return blocks(
    heading(3, 'Stored data'),
    `A's data is in ${ENGINES[engine]}. What is preserved has to reach B exactly, with its constraints, as ` +
      `${code('equiv data')} checks. What was seen is from all rows of one snapshot. Values are listed only where a ` +
      'column looks like an enum. Lengths are in characters, and for blobs in bytes.',
    tables.length === 0 && 'It has no tables.',
    ...tables.map((it) => renderTable(it, engine !== 'exports')),
  );
}
