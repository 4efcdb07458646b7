import type { Key } from '../values/value.js';
import type { Ending } from '../vocabulary/observation.js';

/** Stands in a path for every index of an array. */
export const EVERY = -1;

const NAME = /^[A-Za-z_$@][\w$@-]*$/;
const MARKUP_NAME = /^(?:@(?:\{[^}]*\})?[^/[\]\s{]+|\??[\p{L}\p{N}_.-]+|text\(\)|node\(\))$/u;
const DATA_KEY = /^(?:\d+|\d{4}-\d\d-\d\d\S*|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,})$/i;

/** Whether a key is data and no field's name: a number, a day, a UUID or a long run of hex digits. */
export const isDataKey = (key: string): boolean => DATA_KEY.test(key);

/** A path with `EVERY` for each index, and for each key of an object that is used as a table. */
export function generalPath(path: readonly Key[]): Key[] {
  return path.map((key) => (typeof key === 'number' || isDataKey(key) ? EVERY : key));
}

/** A written place with `[*]` for each index. */
export const withoutIndexes = (place: string): string => place.replace(/\[\d+\]/g, '[*]');

function jsonStep(key: Key): string {
  if (typeof key === 'number') return key === EVERY ? '[*]' : `[${key}]`;
  return NAME.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

function markupStep(key: Key): string {
  if (typeof key === 'string') return `/${key}`;
  return key === EVERY ? '[*]' : `[${key + 1}]`;
}

/** The place that `parsePlace` reads back as this path. `markup` says that the body is XML or HTML. */
export function printPlace(path: readonly Key[], markup: boolean): string {
  const [part, ...steps] = path;
  if (part !== 'body') return path.join(';');
  if (steps.length === 0) return part;
  const asXPath = markup && steps.every((key) => typeof key === 'number' || MARKUP_NAME.test(key));
  return asXPath ? steps.map(markupStep).join('') : `$${steps.map(jsonStep).join('')}`;
}

export interface BodyKind {
  /** It is XML or HTML. */
  markup: boolean;
  /** It was parsed, and is not plain text or bytes. */
  tree: boolean;
  /** The part that it is, if it is not the answer's own body. */
  part?: string;
  /** What the answer's ending is called, if it has one. */
  ending?: Ending['at'];
}

/** A place in a body, as that place in a part. */
export const inPart = (part: string, place: string): string =>
  place === 'body' || place === '$' ? part : `${part} ${place}`;

/** The place as findings name it: with no indexes, and a cookie as a whole. */
export function printGeneralPlace(path: readonly Key[], kind: BodyKind): string {
  const { part, ending } = kind;
  if (path[0] !== 'body') return path[0] === 'status' ? (ending ?? 'status') : `${path[0]}`;
  if (part) return inPart(part, inBody(path, kind));
  return ending === 'exit' && path.length === 1 ? 'stdout' : inBody(path, kind);
}

function inBody(path: readonly Key[], { markup, tree }: BodyKind): string {
  if (path.length === 1 && tree && !markup) return '$';
  const place = printPlace(generalPath(path), markup);
  return place.startsWith('/') ? place.replaceAll('[*]', '').replace(/(?<=.)\/(?:text|node)\(\)$/, '') : place;
}

/** The nearest name in a path: the field, element, header or cookie attribute. */
export function fieldName(path: readonly Key[]): string {
  return `${path.findLast((key) => typeof key === 'string' && key !== 'text()') ?? ''}`;
}
