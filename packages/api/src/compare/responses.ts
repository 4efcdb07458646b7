import { types } from 'node:util';
import {
  type Answer,
  type Header,
  headerOf,
  jsonOfValue,
  LIMITS,
  type Observation,
  UserError,
  unobserved,
} from '#core';

/** An HTTP response from any client. */
export interface ResponseParts {
  status: number;
  /** Default: none. */
  headers?: Headers | Record<string, string | readonly string[] | number | undefined>;
  /** Text or bytes, no longer compressed. Any other value stands for the JSON that it was parsed from. */
  body?: unknown;
  /** Where it came from, so that links to its own origin are not a difference. */
  url?: string;
}

const PARTS = new Set(['status', 'headers', 'body', 'url']);

/** Other libraries have their own class, so it goes by what it can do. */
export const isFetched = (value: unknown): value is Response =>
  typeof Object(value).arrayBuffer === 'function' && typeof Object(value).status === 'number';

export function isResponse(value: unknown): value is Response | ResponseParts {
  if (isFetched(value)) return true;
  const { status } = Object(value);
  if (!Number.isInteger(status) || status < 100 || status > 599) return false;
  const { headers = {}, url = '', ...rest } = value as ResponseParts;
  const wellFormed = typeof headers === 'object' && headers !== null && typeof url === 'string';
  const keys = Object.keys(value as object);
  return wellFormed && keys.every((key) => PARTS.has(key)) && (keys.includes('headers') || 'body' in rest);
}

function headersOf(headers: ResponseParts['headers'] = {}): Header[] {
  const entries = Symbol.iterator in headers ? [...(headers as Headers)] : Object.entries(headers);
  return entries.flatMap(([name, value = []]) => [value].flat().map((it): Header => [name.toLowerCase(), `${it}`]));
}

/** The bytes themselves. `Buffer.from` would take the items of a typed array, each cut to a byte. */
export function bytesIn(value: unknown): Buffer | undefined {
  if (ArrayBuffer.isView(value)) return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  return types.isAnyArrayBuffer(value) ? Buffer.from(value) : undefined;
}

function answerOfParts({ status, headers: given, body }: ResponseParts, time: number): Answer {
  const headers = headersOf(given);
  const answer = { kind: 'answer', status, headers, time, took: 0 } as const;
  const bytes = bytesIn(body);
  if (bytes) return { ...answer, body: bytes, undone: 'coding' };
  const typed = headerOf(headers, 'content-type') !== undefined;
  if (typeof body === 'string' || body === undefined || (body === null && !typed))
    return { ...answer, body: Buffer.from(body ?? ''), undone: 'charset' };
  if (!typed) headers.push(['content-type', 'application/json']);
  return { ...answer, body: Buffer.from(jsonOfValue(body)), undone: 'charset' };
}

/** It leaves the body of a `Response` unread. */
export async function answerOfResponse(response: Response | ResponseParts): Promise<Observation> {
  const time = Date.now();
  if (!isFetched(response)) return answerOfParts(response, time);
  if (response.bodyUsed)
    throw new UserError('the body of the response has been read already', {
      detail: 'Compare it before you read it, or read a copy: response.clone()',
    });
  const body = Buffer.from(await response.clone().arrayBuffer());
  if (body.length > LIMITS.body) return unobserved(`the body is larger than ${LIMITS.body >> 20} MiB`);
  // fetch decompresses what it receives, and leaves the header. A Response that code made holds what it was given.
  const undone = response.url ? 'coding' : undefined;
  return { kind: 'answer', status: response.status, headers: headersOf(response.headers), body, undone, time, took: 0 };
}
