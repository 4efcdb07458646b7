import { type Fields, parseJson, plural, UserError, type Value } from '#core';
import { cellOf, familyOf } from './extended-json.js';
import { chunksOf, LONGEST_ROW, tooLong } from './files.js';
import { MOST_COLUMNS, type Survey, widen } from './survey.js';

const [NEWLINE, SPACE, QUOTE, COMMA, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN, CLOSE] = Buffer.from('\n ",\\[]{}');

/** The objects in a file, whether they stand one on a line, are indented over several, or are the items of an array. */
async function* documentsIn(path: string): AsyncGenerator<Fields[]> {
  let [line, firstLine, depth, held] = [1, 1, 0, 0];
  let [inString, escaped, inList] = [false, false, false];
  let begun: Buffer[] = [];
  const fault = (title: string, detail: string): UserError =>
    new UserError(title, { place: `${path}:${firstLine}`, detail });
  const invalid = (): UserError => fault('the row is not valid JSON', 'Mend it, or export the table again');
  const parse = (bytes: Buffer): Fields => {
    try {
      return parseJson(bytes) as Fields;
    } catch (error) {
      throw error instanceof RangeError ? fault(`the JSON ${error.message}`, 'Export that field as text') : invalid();
    }
  };
  const split = (chunk: Buffer): Fields[] => {
    const documents: Fields[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (inString) {
        if (byte === NEWLINE) throw invalid();
        inString = escaped || byte !== QUOTE;
        escaped = !escaped && byte === BACKSLASH;
      } else if (byte === NEWLINE) line++;
      else if (depth > 0) {
        if (byte === QUOTE) inString = true;
        else if (byte === OPEN) depth++;
        else if (byte === CLOSE && --depth === 0) {
          const end = chunk.subarray(start, at + 1);
          documents.push(parse(held > 0 ? Buffer.concat([...begun, end]) : end));
          [begun, held] = [[], 0];
        }
      } else if (byte > (SPACE as number) && byte !== COMMA) {
        firstLine = line;
        if (byte === OPEN) [start, depth] = [at, 1];
        else if (byte === (inList ? CLOSE_LIST : OPEN_LIST)) inList = !inList;
        else throw fault('this is not a JSON object', 'Each row is an object, on a line of its own or in one array');
      }
    }
    if (depth > 0) {
      begun.push(chunk.subarray(start));
      held += chunk.length - start;
    }
    return documents;
  };
  for await (const chunk of chunksOf(path)) {
    yield split(chunk);
    if (held > LONGEST_ROW) throw tooLong(`${path}:${firstLine}`);
  }
  if (depth > 0 || inList) throw fault('the file is cut short: it ends in the middle of its JSON', 'Export it again');
}

/** Its columns are the fields of all its rows. One that a row lacks is NULL there. */
export async function surveyJson(path: string): Promise<Survey> {
  const columns: Survey['columns'] = new Map();
  for await (const documents of documentsIn(path)) {
    for (const document of documents)
      for (const name in document) columns.set(name, widen(columns.get(name), familyOf(document[name] as Value)));
    if (columns.size > MOST_COLUMNS)
      throw new UserError(`its rows have more than ${plural(MOST_COLUMNS, 'field name')}`, { place: path });
  }
  return {
    columns,
    async *rows(names) {
      for await (const documents of documentsIn(path))
        yield documents.map((row) =>
          names.map((name) => (Object.hasOwn(row, name) ? cellOf(row[name] as Value) : null)),
        );
    },
  };
}
