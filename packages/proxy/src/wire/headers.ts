import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { type TargetConfig, withAnyPort } from '#core';
import { HOP_BY_HOP, wireHeader, withoutHeaders } from '#targets';

/** A `Connection` header cannot take these away: they frame the message. */
const FRAMING = new Set(['content-length', 'host']);

/** Marks a request that the proxy sent and no client did. */
export const SHADOW_HEADER = 'x-equiv-shadow';

export function hasBody({ rawHeaders }: IncomingMessage): boolean {
  return (
    wireHeader(rawHeaders, 'transfer-encoding') !== undefined ||
    (wireHeader(rawHeaders, 'content-length') ?? '0') !== '0'
  );
}

/** The headers that are meant for the far end, and not for this connection. */
export function endToEnd(headers: readonly string[]): string[] {
  const connection = wireHeader(headers, 'connection');
  const named =
    connection && !/^(?:keep-alive|close)$/i.test(connection) ? connection.toLowerCase().match(/[^\s,]+/g) : undefined;
  return withoutHeaders(
    headers,
    (name) => HOP_BY_HOP.has(name) || (named?.includes(name) === true && !FRAMING.has(name)),
  );
}

/** Whether a target gets the `Host` that the client sent. One with a public name is likely to route by its own. */
export function takesClientHost({ url, host }: TargetConfig): boolean {
  const { hostname } = new URL(withAnyPort(url));
  return host ? host === 'client' : isIP(hostname.replace(/^\[|\]$/g, '')) !== 0 || !hostname.includes('.');
}

/** The client's headers as both sides get them, with `X-Forwarded-*` brought up to date. */
export function forwardedHeaders({ rawHeaders, socket }: IncomingMessage): string[] {
  const headers = endToEnd(rawHeaders);
  const address = (socket.remoteAddress ?? 'unknown').replace(/^::ffff:/, '');
  const last = headers.findLastIndex(
    (name, at) => at % 2 === 0 && name.length === 15 && name.toLowerCase() === 'x-forwarded-for',
  );
  if (last < 0) headers.push('X-Forwarded-For', address);
  else headers[last + 1] += `, ${address}`;
  if (wireHeader(headers, 'x-forwarded-proto') === undefined)
    headers.push('X-Forwarded-Proto', 'encrypted' in socket ? 'https' : 'http');
  const host = wireHeader(headers, 'host');
  if (host !== undefined && wireHeader(headers, 'x-forwarded-host') === undefined)
    headers.push('X-Forwarded-Host', host);
  return headers;
}

/** Takes off the `-shadow` that Envoy adds to the host of a mirrored request. */
export function restoreMirroredHost(headers: string[]): void {
  for (let at = 0; at < headers.length; at += 2) {
    if (/^(?:x-forwarded-)?host$/i.test(headers[at] as string))
      headers[at + 1] = (headers[at + 1] as string).replace(/-shadow(?=(?::\d+)?$)/, '');
  }
}

/** The path and query of a request's target. An origin in it is dropped, since only A and B are ever contacted. */
export function pathAndQuery(target: string): string {
  return target[0] === '/' || target === '*'
    ? target
    : target.replace(/^[a-z][\w+.-]*:\/\/[^/?]*/i, '').replace(/^\/?/, '/');
}
