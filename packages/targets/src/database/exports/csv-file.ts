import { type Family, PLAIN_NUMBER, UserError } from '#core';
import { type Dialect, dialectOf, recordsIn } from './csv-records.js';
import { type Survey, TIME, widen } from './survey.js';

/** The ways in which files write NULL, outside quotes. */
const MARKS = ['', '\\N', 'NULL'];
const QUOTED_EMPTY = '""';
const ESCAPE = /\\([\\0bfnrtv])/g;
const ESCAPED: Record<string, string> = { '\\': '\\', 0: '\0', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** What the fields of a file show of the program that wrote it. */
interface Habits {
  dialect: Dialect;
  columns: { name: string; family?: Family | undefined; marks: Set<string> }[];
  /** It puts every field in quotes. */
  quotesAll: boolean;
  /** Some backslash in it starts no escape. */
  plainBackslash: boolean;
  /** It was read without quotes, and has a field that only quoting explains. */
  needsQuotes: boolean;
}

function familyOf(field: string): Family {
  if (PLAIN_NUMBER.test(field)) return 'decimal';
  if (TIME.test(field)) return 'timestamp';
  if (/^(?:t|f|true|false)$/i.test(field)) return 'boolean';
  if (/^[\\0]{1,2}x[\da-f]*$/i.test(field)) return 'bytes';
  return /^[[{]/.test(field) ? 'json' : 'text';
}

async function habitsOf(path: string, dialect: Dialect): Promise<Habits> {
  const habits: Habits = { dialect, columns: [], quotesAll: true, plainBackslash: false, needsQuotes: false };
  for await (const { header, records } of recordsIn(path, dialect)) {
    if (habits.columns.length === 0) habits.columns = header.map((name) => ({ name, marks: new Set() }));
    habits.needsQuotes ||= !dialect.quotes && header.some((name) => name.startsWith('"'));
    for (const { fields, quoted } of records)
      habits.columns.forEach((column, index) => {
        const field = fields[index] as string;
        if (!quoted?.[index] && MARKS.includes(field)) column.marks.add(field);
        else if (field === '') column.marks.add(QUOTED_EMPTY);
        else if (column.family !== 'any') column.family = widen(column.family, familyOf(field));
        habits.quotesAll &&= quoted?.[index] === true;
        if (dialect.quotes || field === '\\N') return;
        habits.plainBackslash ||= field.includes('\\') && field.replace(ESCAPE, '').includes('\\');
        habits.needsQuotes ||= field.includes('""') && /^"[^"]*"$/.test(field.replace(/(?<=.)""(?=.)/g, ''));
      });
  }
  return habits;
}

/** Databases write tab-separated files with escapes and no quotes, and spreadsheets with quotes and no escapes. */
async function habitsOfTabs(path: string): Promise<Habits> {
  const withQuotes = async (): Promise<Habits> => habitsOf(path, await dialectOf(path, 'tsv', true));
  try {
    const habits = await habitsOf(path, await dialectOf(path, 'tsv', false));
    return habits.needsQuotes ? await withQuotes().catch(() => habits) : habits;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return withQuotes().catch(() => Promise.reject(error));
  }
}

/**
 * A file writes NULL in one way, and the other marks in it are text. A mark that stands among numbers, times or booleans
 * cannot be text, so it settles which.
 */
function nullsOf({ dialect, columns, quotesAll }: Habits): Pick<Survey, 'provenNull' | 'possibleNull'> {
  const typed = columns.filter(({ family }) => family === 'decimal' || family === 'timestamp' || family === 'boolean');
  const firstIn = (some: Habits['columns'], marks: string[]): string | undefined =>
    marks.find((mark) => some.some((column) => column.marks.has(mark)));
  const provenNull = dialect.quotes
    ? (firstIn(typed, quotesAll ? [QUOTED_EMPTY] : MARKS) ??
      (firstIn(columns, [QUOTED_EMPTY]) && firstIn(columns, [''])))
    : (firstIn(columns, ['\\N']) ?? firstIn(typed, ['NULL', '']));
  if (provenNull !== undefined) return { provenNull };
  return { possibleNull: firstIn(columns, [dialect.quotes ? '\\N' : 'NULL']) };
}

export async function surveyCsv(path: string, format: 'csv' | 'tsv'): Promise<Survey> {
  const habits = await (format === 'tsv' ? habitsOfTabs(path) : habitsOf(path, await dialectOf(path, format, true)));
  const { dialect, columns, plainBackslash } = habits;
  const nulls = nullsOf(habits);
  const hasEscapes = !dialect.quotes && !plainBackslash;
  const textOf = (field: string): string =>
    hasEscapes && field.includes('\\') ? field.replace(ESCAPE, (_, sign: string) => ESCAPED[sign] as string) : field;
  return {
    columns: new Map(columns.map(({ name, family }) => [name, family])),
    ...nulls,
    async *rows(names, mark = nulls.provenNull ?? (dialect.quotes ? '' : undefined)) {
      const isNull = (field: string, quoted = false): boolean =>
        quoted ? field === '' && mark === QUOTED_EMPTY : field === mark;
      const indexes = names.map((name) => columns.findIndex((column) => column.name === name));
      for await (const { records } of recordsIn(path, dialect))
        yield records.map(({ fields, quoted }) =>
          indexes.map((index) =>
            isNull(fields[index] as string, quoted?.[index]) ? null : textOf(fields[index] as string),
          ),
        );
    },
  };
}
