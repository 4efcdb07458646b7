import { fromJson } from './escapes.js';
import type { FoundSecret } from './find-secrets.js';
import { STRING } from './matches.js';
import { isSecretName, isSecretValue } from './secret-names.js';

/* In a table of settings, one column names what another holds. */

/** How the rows that a statement gave begin. */
const ROWS_START = '{"columns":[';
const CELL = new RegExp(String.raw`"(${STRING})":(?:\{"\$bytes":)?"(${STRING})"|\},\{|"${STRING}"`, 'dg');

export const isValueColumn = (column: string): boolean => /val(?:ue)?(?:[-_]?(?:str(?:ing)?|text))?$/i.test(column);

/** The secret's name that a cell holds, also where signs close it, as in `${DB_PASSWORD}`. */
export function settingName(cell: unknown): string | undefined {
  const name = typeof cell === 'string' && cell.length <= 255 ? cell.replace(/\W+$/, '') : '';
  return isSecretName(name) ? name : undefined;
}

/** The secret settings among the rows that a statement gave. */
export function inSettings(json: string): FoundSecret[] {
  if (!json.startsWith(ROWS_START)) return [];
  const rows: FoundSecret[][] = [[]];
  for (const { 0: token, 1: name, 2: written = '', indices } of json.matchAll(CELL)) {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    if (token === '},{') rows.push([]);
    else if (name !== undefined) rows.at(-1)?.push({ start, end, name, value: fromJson(written) });
  }
  return rows.flatMap((cells) => {
    const [name] = cells.flatMap((it) => (isValueColumn(it.name) ? [] : (settingName(it.value) ?? [])));
    if (name === undefined) return [];
    return cells.filter((it) => isValueColumn(it.name) && isSecretValue(name, it.value)).map((it) => ({ ...it, name }));
  });
}
