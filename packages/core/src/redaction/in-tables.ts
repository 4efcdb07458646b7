import { fromJson } from './escapes.js';
import type { FoundSecret } from './find-secrets.js';
import { matchesAt } from './matches.js';
import { isSecretName, isSecretValue, SECRET_ENDING } from './secret-names.js';

/* CSV and TSV, where the first line names the columns. A table may stand inside a JSON string, as a command's input does. */

const TITLE = String.raw`(?:\\?")?[\w\u0080-\uffff#][\w\u0080-\uffff .#()/-]{0,60}(?:\\?")?`;
const SIGN = String.raw`(?:[,;\t]|\\t)`;
/** A secret's name, in a line that holds only titles. The line may begin a JSON string. */
const HEADER = new RegExp(
  String.raw`(?:${SECRET_ENDING})(?=(?:\\?")?(?:${SIGN}${TITLE}){0,200}(?:\r?\n|(?<escaped>(?:\\r)?\\n)))` +
    String.raw`(?<=(?:^|\n|\\n|[:,[]\s{0,40}")(?<line>${SIGN}?(?:${TITLE}${SIGN}){0,200}${TITLE}))`,
  'dyi',
);

/** Each reads a cell, quoted or not, and what ends it. */
function cellPatterns(sign: string): Record<'plain' | 'inJson', RegExp> {
  const escaped = sign === '\t' ? String.raw`\\t` : sign;
  return {
    plain: new RegExp(String.raw`(?:"([^"]*(?:""[^"]*)*)"|([^${sign}\r\n]*))(?:(${sign})|\r?\n|$)`, 'dy'),
    inJson: new RegExp(
      String.raw`(?:\\"((?:[^"\\]|\\[^"]|\\"\\")*)\\"|((?:[^"\\${sign}]|\\[^rnt])*))(?:(${escaped})|(?:\\r)?\\n|(?="))`,
      'dy',
    ),
  };
}
const CELL = new Map([...',;\t'].map((sign) => [sign, cellPatterns(sign)]));

function* rowsFrom(text: string, from: number, pattern: RegExp, isInJson: boolean): Generator<FoundSecret[]> {
  let row: FoundSecret[] = [];
  pattern.lastIndex = from;
  for (let cell = pattern.exec(text); cell; cell = pattern.exec(text)) {
    const [start = 0, end = 0] = cell.indices?.[1] ?? cell.indices?.[2] ?? [];
    const written = isInJson ? fromJson(text.slice(start, end)) : text.slice(start, end);
    row.push({ start, end, name: '', value: cell[1] ? written.replaceAll('""', '"') : written });
    if (cell[3]) continue;
    yield row;
    if (cell[0] === '') return;
    row = [];
  }
}

/** The cells below a secret's name. `starts` are those of the names' endings. */
export function inTables(text: string, starts: readonly number[]): FoundSecret[] {
  const found: FoundSecret[] = [];
  let reached = 0;
  for (const { groups = {}, indices } of matchesAt(HEADER, text, starts)) {
    const from = indices?.groups?.line?.[0] ?? 0;
    if (from < reached) continue;
    const isInJson = groups.escaped !== undefined;
    const first = /[,;\t]|\\t|\n|\\n/.exec(text.slice(from, from + 70))?.[0] ?? '';
    const pattern = CELL.get(first === '\\t' ? '\t' : first)?.[isInJson ? 'inJson' : 'plain'];
    // Below another line of cells it is a row, as in a list of names and values.
    const above = text.slice(Math.max(0, from - 70), from);
    const isRow = new RegExp(String.raw`${first.replace('\\', '\\\\')}(?! )(?:(?!\\n)[^\n])*(?:\n|\\n)$`).test(above);
    if (!pattern || isRow) continue;
    let names: string[] | undefined;
    for (const row of rowsFrom(text, from, pattern, isInJson)) {
      if (!names) {
        names = row.map(({ value }) => value.replace(/^\ufeff?"?|"$/g, '').replaceAll(' ', '_'));
        names = names.map((name) => (isSecretName(name) ? name : ''));
        if (!names.some(Boolean)) break;
      } else if (row.length === 1 && row[0]?.value !== '') break;
      else
        for (const [column, cell] of row.entries()) {
          const name = names[column];
          if (name && isSecretValue(name, cell.value)) found.push({ ...cell, name });
        }
      reached = row.at(-1)?.end ?? reached;
    }
    HEADER.lastIndex = Math.max(HEADER.lastIndex, reached);
  }
  return found;
}
