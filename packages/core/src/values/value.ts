/** A leaf that no JavaScript primitive can hold. Two are equal when type and text are. */
export class Opaque {
  constructor(
    /** A number that a double would round, the digest of some bytes, or the order of an element's children. */
    readonly type: 'number' | 'bytes' | 'order',
    readonly text: string,
  ) {}
}

export interface Fields {
  [name: string]: Value;
}

/** What every body format and header is read into. `undefined` stands for a place that is absent. */
export type Value = null | boolean | number | string | Opaque | Value[] | Fields;

export type Key = string | number;

export function isFields(value: Value | undefined): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Opaque);
}

/** An object with no prototype, so that any name can be set on it. */
export function noFields(): Fields {
  return Object.create(null);
}

export function fieldOf(fields: Fields, name: string): Value | undefined {
  return Object.hasOwn(fields, name) ? fields[name] : undefined;
}

export function typeOf(value: Value | undefined): string {
  if (value === undefined) return 'absent';
  if (value === null) return 'null';
  if (value instanceof Opaque) return value.type;
  return Array.isArray(value) ? 'array' : typeof value;
}

export function isEqual(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (a instanceof Opaque) return b instanceof Opaque && a.text === b.text;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((it, at) => isEqual(it, b[at]));
  if (!isFields(a) || !isFields(b)) return false;
  const names = Object.keys(a);
  return names.length === Object.keys(b).length && names.every((it) => Object.hasOwn(b, it) && isEqual(a[it], b[it]));
}

/** The text of a string or a number. */
export function textOf(value: Value | undefined): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return `${value}`;
  return value instanceof Opaque && value.type === 'number' ? value.text : undefined;
}

export function childrenOf(value: Value | undefined): Iterable<[Key, Value]> {
  if (Array.isArray(value)) return value.entries();
  return isFields(value) ? Object.entries(value) : [];
}

/** Calls `visit` for each string and number in a value. The path is only valid during the call. */
export function eachText(
  value: Value,
  visit: (text: string, path: Key[], value: Value) => void,
  path: Key[] = [],
): void {
  const text = textOf(value);
  if (text !== undefined) visit(text, path, value);
  for (const [key, child] of childrenOf(value)) {
    path.push(key);
    eachText(child, visit, path);
    path.pop();
  }
}

/** A copy with plain numbers, for users' own functions. A number that a double would round becomes its digits. */
export function toPlain(value: Value | undefined): unknown {
  if (value instanceof Opaque) return value.text;
  if (Array.isArray(value)) return value.map(toPlain);
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, toPlain(child)]));
}
