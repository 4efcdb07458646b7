import { pipeline } from 'node:stream';
import type { CsvError } from 'csv-parse';
import { lazy, plural, UserError } from '#core';
import { chunksOf, LONGEST_ROW, linesIn, tooLong } from './files.js';
import { MOST_COLUMNS } from './survey.js';

const csv = lazy<typeof import('csv-parse')>('csv-parse');

export interface Dialect {
  delimiter: string;
  /** Whether a field may be in quotes. If not, a quote is a character like any other. */
  quotes: boolean;
  lineEnds: string[];
}

export interface CsvRecord {
  fields: string[];
  /** Which fields were in quotes. Absent if none was. */
  quoted?: boolean[];
}

const SEPARATOR_LINE = /^"?sep=(.)"?\s*$/i;

/** As its first line has it. In a file without quotes, a carriage return can be data. */
export async function dialectOf(path: string, format: 'csv' | 'tsv', quotes: boolean): Promise<Dialect> {
  let head = '';
  for await (const chunk of chunksOf(path)) {
    head = `${chunk}`;
    break;
  }
  const [, first = '', end] = /([^\r\n]*\S[^\r\n]*)(\r\n|\r|\n)?/.exec(head.trimStart()) ?? [];
  const bare = first.replace(/"[^"]*"/g, '');
  const [usual = ','] = format === 'tsv' ? ['\t'] : [',', ';', '\t', '|'].filter((sign) => bare.includes(sign));
  const lineEnds = quotes || end !== '\n' ? ['\r\n', '\n', '\r'] : ['\n'];
  return { delimiter: SEPARATOR_LINE.exec(first)?.[1] ?? usual, quotes, lineEnds };
}

/** The parser can tell this too, but takes several times as long when it does. */
function quotedIn(raw: string, fields: readonly string[]): boolean[] {
  let at = 0;
  return fields.map((field) => {
    const quoted = raw[at] === '"';
    at += field.length + 1 + (quoted ? field.split('"').length + 1 : 0);
    return quoted;
  });
}

function headerOf(fields: readonly string[], place: string): string[] {
  const names = fields.map((field) => field.trim());
  // A spreadsheet may end each line with separators.
  while (names.length > 1 && names.at(-1) === '') names.pop();
  const fault = (title: string): UserError =>
    new UserError(title, { place, detail: 'The first line must name each column once, with no title above it' });
  if (names.length > MOST_COLUMNS) throw fault(`the header has more than ${plural(MOST_COLUMNS, 'column')}`);
  if (names.some((name) => name.includes('\0'))) throw new UserError('the file is not UTF-8 text', { place });
  if (/^-?[\d.]+$/.test(names[0] as string)) throw fault('the file has no header: it starts with a number');
  if (names.includes('')) throw fault(`column ${names.indexOf('') + 1} has no name`);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated !== undefined) throw fault(`two columns are named ${repeated}`);
  return names;
}

/** A file's rows in batches, each with the header. A blank line is a row only where there is one column. */
export async function* recordsIn(
  path: string,
  { delimiter, quotes, lineEnds }: Dialect,
): AsyncGenerator<{ header: string[]; records: CsvRecord[] }> {
  const parser = csv().parse({
    delimiter,
    quote: quotes && '"',
    record_delimiter: lineEnds,
    relax_column_count: true,
    raw: true,
  });
  let header: string[] | undefined;
  let records: CsvRecord[] = [];
  let [line, held, width, unparsed] = [1, 0, 0, 0];
  // The parser's own limit does not count separators.
  async function* bounded(): AsyncGenerator<Buffer> {
    for await (const chunk of chunksOf(path)) {
      if (unparsed > LONGEST_ROW) throw tooLong(`${path}:${line}`);
      unparsed += chunk.length;
      yield chunk;
    }
  }
  const take = (fields: string[], raw: string): void => {
    if (width !== 1 && fields.length === 1 && raw.trim() === '') return;
    if (!header) {
      if (!SEPARATOR_LINE.test(raw)) [header, width] = [headerOf(fields, `${path}:${line}`), fields.length];
    } else if (fields.length !== width || (width > header.length && fields.slice(header.length).some(Boolean)))
      throw new UserError(`the row has ${plural(fields.length, 'field')}, and the header names ${header.length}`, {
        place: `${path}:${line}`,
        detail: 'Look for a title above the header, a separator that is not in quotes, or a file that is cut short',
      });
    else records.push(quotes && raw.includes('"') ? { fields, quoted: quotedIn(raw, fields) } : { fields });
  };
  try {
    for await (const first of pipeline(bounded(), parser, () => {})) {
      unparsed = 0;
      for (let item = first; item !== null; item = parser.read()) {
        take(item.record, item.raw);
        line += linesIn(item.raw) + Number(item.raw.endsWith('\r'));
        held += item.raw.length;
      }
      if (!header || held < 32 * 1024) continue;
      yield { header, records };
      [records, held] = [[], 0];
    }
  } catch (error) {
    if (error instanceof UserError) throw error;
    // The parser's own messages quote the field, which may be a secret.
    const { code, lines, raw = '' } = error as CsvError & { lines: number; raw?: string };
    const place = `${path}:${lines - linesIn(raw.trimEnd()) - Number(raw.endsWith('\n') && code !== 'CSV_QUOTE_NOT_CLOSED')}`;
    throw code === 'CSV_QUOTE_NOT_CLOSED'
      ? new UserError('a quote is not closed, or the file is cut short', { place })
      : new UserError('a quote stands in the middle of a field', {
          place,
          detail: 'Put the whole field in quotes, and double each quote inside it',
        });
  }
  if (header) yield { header, records };
}
