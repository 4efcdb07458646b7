import { literal, percentEncode, placeholder, type Style } from '#core';
import { isEntries } from '../loose.js';

/** Stands for a value that is known only when the request is sent: a made value or a secret. */
export class Later {
  constructor(
    readonly name: string,
    /** Whether JSON has it without quotes. */
    readonly bare = false,
  ) {}
}

export type Encode = (text: string) => string;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  isEntries(value) && !(value instanceof Later);

export function writeJson(value: unknown): string {
  if (value instanceof Later) return value.bare ? placeholder(value.name) : `"${placeholder(value.name)}"`;
  if (Array.isArray(value)) return `[${value.map(writeJson).join(',')}]`;
  if (!isEntries(value)) return literal(JSON.stringify(value ?? null));
  return `{${Object.entries(value).map(([name, item]) => `${writeJson(name)}:${writeJson(item)}`)}}`;
}

/** One value as text. A list or an object is written as JSON. */
export function writeText(value: unknown, encode: Encode): string {
  if (value instanceof Later) return placeholder(value.name);
  return encode(typeof value === 'object' && value !== null ? JSON.stringify(value) : `${value ?? ''}`);
}

const DELIMITERS = new Map([
  ['spaceDelimited', '%20'],
  ['pipeDelimited', '%7C'],
  ['tabDelimited', '%09'],
]);

/** The items of a list or the names and values of an object, each written out. */
function partsOf(value: unknown, explode: boolean, encode: Encode): string[] {
  if (Array.isArray(value)) return value.map((item) => writeText(item, encode));
  if (!isRecord(value)) return [writeText(value, encode)];
  return Object.entries(value).map(([name, item]) => `${encode(name)}${explode ? '=' : ','}${writeText(item, encode)}`);
}

function deepPairs(name: string, value: unknown): string[] {
  if (!isRecord(value) && !Array.isArray(value)) return [`${name}=${writeText(value, percentEncode)}`];
  return Object.entries(value).flatMap(([key, item]) => deepPairs(`${name}%5B${percentEncode(key)}%5D`, item));
}

/** A parameter as the `name=value` pairs of a query, a form or a cookie. */
export function writePairs(field: string, value: unknown, { style, explode, mediaType }: Style): string[] {
  const encode = style === 'cookie' ? literal : percentEncode;
  const name = encode(field);
  if (mediaType) return [`${name}=${writeText(value, encode)}`];
  if (style === 'deepObject') return deepPairs(name, value);
  const parts = partsOf(value, explode, encode);
  if (!explode) return [`${name}=${parts.join(DELIMITERS.get(style) ?? ',')}`];
  return isRecord(value) ? parts : parts.map((part) => `${name}=${part}`);
}

/** A parameter as it stands in a path or a header. */
export function writeInline(name: string, value: unknown, given: Style, encode: Encode): string {
  const { style, explode, mediaType } = given;
  if (mediaType) return writeText(value, encode);
  if (style === 'matrix') return `;${writePairs(name, value, given).join(';')}`;
  const parts = partsOf(value, explode, encode);
  if (style === 'label') return `.${parts.join(explode ? '.' : ',')}`;
  return parts.join(DELIMITERS.get(style) ?? ',');
}
