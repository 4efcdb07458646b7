import {
  type Fields,
  fromForm,
  isFields,
  percentDecode,
  percentEncode,
  stringifyJson,
  textOf,
  tryJson,
  type Value,
} from '#core';

/*
 * In a draft, texts are plain and a numbered token stands for each placeholder. So no edit can break a placeholder, and
 * no generated text can become one.
 */
export const TOKEN = /\uE000(\d+)\uE001/g;
const BARE_TOKEN = /"(\uE000\d+\uE001)\uE001"/g;

export const hasToken = (text: string): boolean => text.includes('\uE000');

export const asText = (value: Value): string => textOf(value) ?? (value === null ? '' : stringifyJson(value));
export const encode = (text: string): string =>
  text.replace(/\uE000\d+\uE001|[^\uE000]+/g, (it) => (hasToken(it) ? it : percentEncode(it)));

/** A repeated name has a list. */
export function readPairs(text: string): Fields {
  const fields: Fields = Object.create(null);
  for (const pair of text.split('&').filter(Boolean)) {
    const [name = '', ...rest] = pair.split('=').map(fromForm);
    const earlier = fields[name];
    fields[name] = earlier === undefined ? rest.join('=') : [earlier, rest.join('=')].flat();
  }
  return fields;
}

export function writePairs(fields: Value | undefined, prefix?: string): string {
  const pair = (name: string, value: Value): string =>
    isFields(value)
      ? writePairs(value, name)
      : `${encode(name).replace(/%5[BD]/g, percentDecode)}=${encode(asText(value))}`;
  return Object.entries(isFields(fields) ? fields : {})
    .flatMap(([name, value]) => [value].flat().map((it) => pair(prefix ? `${prefix}[${name}]` : name, it)))
    .filter(Boolean)
    .join('&');
}

export function readJson(text: string): Value | undefined {
  const quoted = text.replace(/"(?:[^"\\]|\\.)*"|(\uE000\d+\uE001)/gs, (it, bare) => (bare ? `"${bare}\uE001"` : it));
  return /^\s*[[{]/.test(text) ? tryJson(quoted, true) : undefined;
}

export const writeJson = (value: Value): string => stringifyJson(value).replace(BARE_TOKEN, '$1');
