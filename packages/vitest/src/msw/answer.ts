import { STATUS_CODES } from 'node:http';
import { type Answer, declaredCharset, headerOf, lazy, OWN_HOST, UNDECODED, withOrigin } from '#core';

const iconv = lazy<typeof import('iconv-lite')>('iconv-lite');

const FRAMING = /^(?:connection|keep-alive|transfer-encoding|trailer|content-length|equiv-.*)$/;
const BODILESS = new Set([204, 205, 304]);

/** A golden holds text in UTF-8, whatever charset it declares. */
function inOwnCharset(body: Buffer, type: string | undefined): Buffer {
  const charset = declaredCharset(body, type);
  if (!charset || body.length === 0 || /^(?:utf-?8|binary)$/.test(charset)) return body;
  // "utf-16" leaves the order of bytes to a mark.
  return iconv().encode(body.toString(), new TextDecoder(charset).encoding, { addBOM: charset === 'utf-16' });
}

function inHeader(name: string, value: string, base: string): string {
  const { hostname, pathname } = new URL(base);
  if (name === 'location' && /^\/(?!\/)/.test(value)) return pathname.replace(/\/$/, '') + value;
  return withOrigin(name === 'set-cookie' ? value.replace(`=${OWN_HOST}`, `=${hostname}`) : value, base);
}

/** A recorded answer as A would give it at a base URL, with no compression. */
export function responseOf({ status, headers, body }: Answer, method: string, base: string): Response {
  const undecoded = headerOf(headers, UNDECODED);
  const isCoded = undecoded !== undefined && undecoded === headerOf(headers, 'content-encoding')?.toLowerCase();
  const own = Buffer.from(withOrigin(body.toString('latin1'), base), 'latin1');
  const bytes = undecoded ? own : inOwnCharset(own, headerOf(headers, 'content-type'));
  const hasBody = method !== 'HEAD' && !BODILESS.has(status);
  const kept = headers
    .filter(([name]) => !FRAMING.test(name) && (isCoded || name !== 'content-encoding'))
    .map(([name, value]): [string, string] => [name, inHeader(name, value, base)]);
  const length = hasBody ? `${bytes.length}` : headerOf(headers, 'content-length');
  if (length !== undefined) kept.push(['content-length', length]);
  return new Response(hasBody ? bytes : null, { status, statusText: STATUS_CODES[status], headers: kept });
}
