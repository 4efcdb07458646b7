// The values that hold no others, each made from the content of its tag, which is checked.
import type { Encoded, Tagged } from './tags.js';

const ERRORS = ['Error', 'EvalError', 'RangeError', 'ReferenceError', 'SyntaxError', 'TypeError', 'URIError'];

export const isTagged = (value: Encoded | undefined): value is Tagged =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function need(isGood: boolean, wanted: string): asserts isGood {
  if (!isGood) throw new TypeError(`takes ${wanted}`);
}

export function text(content: Encoded | undefined, pattern: RegExp, wanted: string): string {
  need(typeof content === 'string' && pattern.test(content), wanted);
  return content as string;
}

export function listOf(content: Encoded | undefined): Encoded[] {
  need(Array.isArray(content), 'a list');
  return content as Encoded[];
}

/** In memory of their own: Node cuts small Buffers from one pool, which `.buffer` would give away. */
export function bytesOf(content: Encoded): Uint8Array<ArrayBuffer> {
  if (typeof content === 'string') return new TextEncoder().encode(content);
  const wanted = 'a text, { "hex": "…" } or { "base64": "…" }';
  const { hex, base64 } = isTagged(content) ? content : ({} as Tagged);
  if (hex === undefined) return new Uint8Array(Buffer.from(text(base64, /^[\w+/-]*=*$/, wanted), 'base64'));
  need(`${hex}`.length % 2 === 0, wanted);
  return new Uint8Array(Buffer.from(text(hex, /^[\da-f]*$/i, wanted), 'hex'));
}

export function binary(kind: string, bytes: Uint8Array<ArrayBuffer>): object {
  if (kind === 'Buffer') return Buffer.from(bytes.buffer);
  if (kind === 'DataView') return new DataView(bytes.buffer);
  if (kind !== 'SharedArrayBuffer') return kind === 'ArrayBuffer' ? bytes.buffer : bytes;
  const shared = new SharedArrayBuffer(bytes.length);
  new Uint8Array(shared).set(bytes);
  return shared;
}

export function dateOf(content: Encoded): Date {
  const date = new Date(typeof content === 'number' || typeof content === 'string' ? content : Number.NaN);
  need(
    content === null || !Number.isNaN(date.getTime()),
    'a time such as "2024-03-05T14:07:09Z", or null for an invalid Date',
  );
  return date;
}

export function regExpOf(content: Encoded): RegExp {
  const literal = text(content, /^\/.+\/[a-z]*$/s, 'a text such as "/a+/g"');
  const end = literal.lastIndexOf('/');
  return new RegExp(literal.slice(1, end), literal.slice(end + 1));
}

export function errorOf(content: Encoded): Error {
  need(content === 'AggregateError' || ERRORS.includes(`${content}`), 'the name of a built-in class of errors');
  return content === 'AggregateError' ? new AggregateError([]) : new (Reflect.get(globalThis, `${content}`))();
}

export function symbolOf({ $Symbol: description, $registered }: Tagged): symbol {
  if (description === null) return Symbol();
  if ($registered) return Symbol.for(`${description}`);
  const known = Reflect.get(Symbol, /^Symbol\.(\w+)$/.exec(`${description}`)?.[1] ?? '');
  return typeof known === 'symbol' ? known : Symbol(`${description}`);
}
