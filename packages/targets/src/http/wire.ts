import { validateHeaderName, validateHeaderValue } from 'node:http';
import type { Duplex, Readable } from 'node:stream';

/** A body that is still arriving. Its trailers are set before it ends. */
export type Upload = Readable & { rawTrailers?: string[] };

/** A request as it goes out. Header names and values alternate, in order, with their case and repeats. */
export interface WireRequest {
  method: string;
  url: string;
  headers: string[];
  body?: Buffer | Upload;
}

/** Takes a response as it arrives. Exactly one of `end`, `upgrade` and `error` is called, last. */
export interface Receiver {
  /** A 1xx response. */
  interim?(status: number, headers: string[]): void;
  head(status: number, reason: string, headers: string[]): void;
  /** The chunk's memory may be used again afterwards. Returns false to pause the response until `resume`. */
  data(chunk: Buffer): boolean;
  end(trailers: string[]): void;
  upgrade?(headers: string[], socket: Duplex, rest: Buffer): void;
  error(error: Error): void;
}

export interface Call {
  resume(): void;
  abort(reason: Error): void;
}

export interface Client {
  send(request: WireRequest, receiver: Receiver): Call;
  close(): Promise<void>;
}

/** Shorter than any server keeps an idle connection, so that a request does not meet one as it closes. */
export const IDLE_MS = 1000;

export function wireHeader(headers: readonly string[], name: string): string | undefined {
  for (let at = 0; at < headers.length; at += 2) {
    const key = headers[at] as string;
    if (key.length === name.length && (key === name || key.toLowerCase() === name)) return headers[at + 1];
  }
  return undefined;
}

export const statedLength = (headers: readonly string[]): number => Number(wireHeader(headers, 'content-length')) || 0;

export function withoutHeaders(headers: readonly string[], drop: (name: string) => boolean): string[] {
  const kept: string[] = [];
  for (let at = 0; at < headers.length; at += 2) {
    const name = headers[at] as string;
    if (!drop(name.toLowerCase())) kept.push(name, headers[at + 1] as string);
  }
  return kept;
}

export function pairsOf(headers: readonly string[]): [string, string][] {
  const pairs: [string, string][] = [];
  for (let at = 0; at < headers.length; at += 2) pairs.push([headers[at] as string, headers[at + 1] as string]);
  return pairs;
}

/** Whether Node will send a header that its tolerant parser has read. */
export function isSendable([name, value]: [string, string]): boolean {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
    return true;
  } catch {
    return false;
  }
}

/** The headers with `Content-Length` last, since Node re-encodes a `Content-Disposition` that follows it. */
export function withLength(headers: readonly string[], length: string | undefined): string[] {
  const others = withoutHeaders(headers, (name) => name === 'content-length');
  return length === undefined ? others : [...others, 'Content-Length', length];
}

export const HOP_BY_HOP = new Set([
  'connection',
  'keep-alive',
  'proxy-connection',
  'transfer-encoding',
  'upgrade',
  'http2-settings',
]);
