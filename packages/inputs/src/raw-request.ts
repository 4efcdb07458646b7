import { isUtf8 } from 'node:buffer';
import { METHODS } from 'node:http';
import { type Header, headerOf, percentEncode } from '#core';

/** Why a captured entry is not a request to replay. */
export type NoRequest = string;

const REPLAYED = new Set(METHODS.filter((method) => method !== 'CONNECT'));
/** What spoke of the captured connection, its proxies and its client's address. */
const OF_THE_HOP =
  /^(?:host|connection|keep-alive|te|upgrade|expect|content-length|transfer-encoding|http2-settings|alt-used|proxy-.*|forwarded|x-forwarded-(?:for|host|port|server)|x-real-ip)$/i;
/** A method, or the name of a header. */
export const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const READABLE_CODING = /^\s*(?:gzip|deflate|br|identity)\b/i;

export const WEBSOCKET: NoRequest = 'it opens a WebSocket';

export function whyNotReplayed(method: string): NoRequest | undefined {
  if (REPLAYED.has(method)) return undefined;
  return method === 'CONNECT' ? 'it opens a tunnel' : 'it has no HTTP method';
}

export const opensWebSocket = (headers: readonly Header[]): boolean =>
  /websocket/i.test(headerOf(headers, 'upgrade') ?? headerOf(headers, ':protocol') ?? '');

/** The origin of a bare host, such as a `Host` header names. Only its port can tell that it is served over TLS. */
export function originOfHost(host: string | undefined, secure = host?.endsWith(':443')): string | undefined {
  const url = `${secure ? 'https' : 'http'}://${host}`;
  return host && /^[\w.:[\]-]{2,260}$/.test(host) && URL.canParse(url) ? new URL(url).origin : undefined;
}

/** A request's target, in which each character stands for one byte, as an origin and a path that keeps its spelling. */
export function splitTarget(target: string): { origin?: string; url: string } | undefined {
  if (/^\/[!"$-~]*$/.test(target)) return { url: target };
  const [whole, scheme, host, rest = ''] = /^(?:(https?):\/\/(?:[^/?#]*@)?([^/?#]*)|(?=\/))([^#]*)/i.exec(target) ?? [];
  const origin = scheme && originOfHost(host, scheme.length === 5);
  const bytes = Buffer.from(rest, 'latin1');
  if (whole === undefined || (scheme && !origin) || !isUtf8(bytes)) return undefined;
  return {
    origin,
    url: bytes
      .toString()
      .replace(/^\/?/, '/')
      .replace(/[^!-~]+/g, percentEncode),
  };
}

/** The headers that a replay sends. */
export function replayedHeaders(captured: readonly Header[]): Header[] {
  return captured
    .filter(([name, value]) => TOKEN.test(name) && !OF_THE_HOP.test(name) && !/[^\t -~\x80-\xff]/.test(value))
    .map(([name, value]): Header => {
      if (name.toLowerCase() !== 'accept-encoding') return [name, value];
      // Browsers ask for codings that Node cannot always read, and such an answer could not be compared.
      const codings = value.split(',').filter((coding) => READABLE_CODING.test(coding));
      return [name, codings.join(',').trim() || 'identity'];
    });
}
