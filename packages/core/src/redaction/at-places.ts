import { readBody } from '../formats/body.js';
import { type Cursor, descend, eachAttached, itemsAt } from '../places/place-tree.js';
import { fieldName } from '../places/print.js';
import { eachText, type Key, type Value } from '../values/value.js';
import { CELLS, cellsOf, collapsed, numberText } from './cells.js';
import { fromForm } from './escapes.js';
import type { FoundSecret } from './find-secrets.js';
import { STRING } from './matches.js';

const JSON_TOKEN = new RegExp(String.raw`"${STRING}"|[[\]{},]|-?\d[\d.eE+-]*`, 'g');
/** Attributes that say how an element looks or what it is for, and hold none of its data. */
const STRUCTURAL = /^@(?:class|id|style|type|name|for|rel|role|xmlns|lang)$/;

/** The strings and numbers at or below the places. `json` is valid, and `root` is its value. */
function inJson(json: string, root: Value, cursor: Cursor<true>): FoundSecret[] {
  const found: FoundSecret[] = [];
  const open: { value: Value | undefined; cursor: Cursor<true>; hit: boolean; key: Key | undefined; name: string }[] =
    [];
  for (const { 0: token, index } of json.matchAll(JSON_TOKEN)) {
    const parent = open.at(-1);
    if (token === ']' || token === '}') open.pop();
    else if (parent && token === ',') parent.key = typeof parent.key === 'number' ? parent.key + 1 : undefined;
    else if (parent && parent.key === undefined) parent.key = JSON.parse(token);
    else {
      const key = parent?.key ?? '';
      const value = parent ? (parent.value as Record<Key, Value> | null | undefined)?.[key] : root;
      const here = parent ? descend(parent.cursor, key, value) : cursor;
      const hit = parent?.hit || itemsAt(here).length > 0;
      const name = typeof key === 'string' ? key : (parent?.name ?? '');
      const end = index + token.length;
      if (token === '[' || token === '{')
        open.push({ value, cursor: here, hit, key: token === '[' ? 0 : undefined, name });
      else if (hit && token[0] === '"') found.push({ start: index + 1, end: end - 1, name, value: JSON.parse(token) });
      else if (hit) found.push({ start: index, end, name, value: numberText(token), bare: true });
    }
  }
  return found;
}

/** The fields of a form or a query. `wanted` is asked for each name. */
export function inPairs(text: string, pattern: RegExp, wanted: (name: string) => boolean): FoundSecret[] {
  return [...text.matchAll(pattern)].flatMap(({ 0: pair, 1: name = '', 2: value = '', index }) => {
    const end = index + pair.length;
    return wanted(fromForm(name))
      ? [{ start: end - value.length, end, name: fromForm(name), value: fromForm(value) }]
      : [];
  });
}

function inMultipart(text: string, wanted: (name: string) => boolean): FoundSecret[] {
  const fields = text.matchAll(/; name="([^"\r\n]*)"(?:\r?\n[\w-]+:[^\r\n]*)*\r?\n\r?\n(.*?)\r?\n--/dgs);
  return [...fields].flatMap(({ 1: name = '', 2: value = '', indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    return wanted(name) ? [{ start, end, name, value }] : [];
  });
}

/** Where a body's text holds the values that lie at or below some places. */
export function leavesAt(text: string, contentType: string | undefined, cursor: Cursor<true>): FoundSecret[] {
  const isField = (name: string): boolean => {
    // Frameworks write the field `email` of `user` as `user[email]`.
    const steps = name.split(/[[\]]+/).filter(Boolean);
    let here = cursor;
    const nested = steps.some((step) => {
      here = descend(here, /^\d+$/.test(step) ? Number(step) : step, undefined);
      return itemsAt(here).length > 0;
    });
    return nested || itemsAt(cursor).length > 0 || itemsAt(descend(cursor, name, undefined)).length > 0;
  };
  if (/x-www-form-urlencoded/i.test(contentType ?? '')) return inPairs(text, /(?:^|&)([^&=]+)=([^&]*)/g, isField);
  if (/^multipart\/form-data/i.test(contentType ?? '')) return inMultipart(text, isField);
  // A placeholder may stand where JSON wants a value.
  const whole = /^\s*[[{]/.test(text) ? text.replace(/\{\{[^{}"]+\}\}/g, (it) => '1'.repeat(it.length)) : undefined;
  const asJson = whole === undefined ? undefined : readBody(Buffer.from(whole), 'application/json');
  if (asJson?.format === 'json')
    return inJson(whole as string, asJson.value, cursor).map((leaf) => {
      const written = text.slice(leaf.start, leaf.end);
      return written.includes('{{') ? { ...leaf, value: written } : leaf;
    });
  const { format, markup, value, pastLimit } = readBody(Buffer.from(text), contentType);
  if (format === 'text' || format === 'bytes')
    // The places in a body that is too much to read may be anywhere.
    return itemsAt(cursor).length > 0 || (pastLimit && cursor)
      ? [{ start: 0, end: text.length, name: 'body', value: text }]
      : [];
  const names = new Map<string, string>();
  eachAttached(value, cursor, (_, at, place) =>
    eachText(at, (leaf, path) => {
      if (!STRUCTURAL.test(`${path.at(-1)}`)) names.set(collapsed(leaf), fieldName([...place, ...path]));
    }),
  );
  if (names.size === 0) return [];
  const cells = markup ? CELLS.markup : format === 'csv' ? CELLS.table : format === 'tsv' ? CELLS.tsv : CELLS.json;
  return cellsOf(text, cells).flatMap((cell) => {
    const name = names.get(cell.value);
    return name === undefined ? [] : [{ ...cell, name }];
  });
}
