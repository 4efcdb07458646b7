import { readNumber } from '../values/number.js';
import { textOf } from '../values/value.js';
import { fromJson, withoutEntities } from './escapes.js';
import type { FoundSecret } from './find-secrets.js';
import { STRING } from './matches.js';

/** The stretches of each format that a text of its value may be written as. */
export const CELLS = {
  markup:
    /<!\[CDATA\[(?<plain>.*?)\]\]>|>(?<text>(?:[^<>]|<!--[^<>]*-->)+)(?=<)|=\s*(?:"(?<double>[^"]*)"|'(?<single>[^']*)'|(?<unquoted>[^\s"'<>]+))/dgs,
  table: /"(?<quoted>[^"]*(?:""[^"]*)*)"|(?<plain>[^,\t\r\n]+)/dg,
  json: new RegExp(
    String.raw`"(?<json>${STRING})"|(?<=[:,[]\s?)(?<bare>-?\d[\d.eE+-]*)|^data: ?(?<plain>[^[{\r\n].*)`,
    'dgm',
  ),
  tsv: /(?<plain>[^\t\r\n]+)/dg,
};

/** A number as it is compared, however it is written. */
export const numberText = (written: string): string => textOf(readNumber(written)) as string;

const READERS: Partial<Record<string, (written: string) => string>> = {
  text: (written) => withoutEntities(written.replace(/<!--.*?-->/gs, '')),
  double: withoutEntities,
  single: withoutEntities,
  unquoted: withoutEntities,
  quoted: (written) => written.replaceAll('""', '"'),
  json: fromJson,
  bare: numberText,
};

export const collapsed = (text: string): string => text.replace(/[ \t\r\n\f]+/g, ' ').trim();

export function cellsOf(text: string, pattern: RegExp, offset = 0): FoundSecret[] {
  return [...text.matchAll(pattern)].flatMap(({ groups = {}, indices }) => {
    const [form, written] = Object.entries(groups).find(([, it]) => it !== undefined) as [string, string];
    const start = offset + (indices?.groups?.[form]?.[0] ?? 0);
    // The space around a text decides how a page looks, so it stays.
    const [from, to] = form === 'text' ? [written.search(/\S|$/), written.trimEnd().length] : [0, written.length];
    const value = collapsed(READERS[form]?.(written) ?? written);
    const cell: FoundSecret = {
      start: start + from,
      end: start + to,
      name: '',
      value,
      ...(form === 'bare' && { bare: true }),
    };
    return form === 'text' && /^[[{]/.test(value) ? [cell, ...cellsOf(written, CELLS.json, start)] : [cell];
  });
}

/** Everything in a body that could be a whole value, whatever its format. */
export function allCells(text: string): FoundSecret[] {
  return cellsOf(text, /^\s*</.test(text) ? CELLS.markup : /^\s*[[{]/.test(text) ? CELLS.json : CELLS.table);
}
