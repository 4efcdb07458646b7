import {
  bodyBytes,
  byName,
  type Fields,
  type HttpRequest,
  headerOf,
  isFields,
  pathOf,
  percentDecode,
  readBody,
  tryJson,
  unpacked,
  type Value,
} from '#core';

/** A request by its meaning. */
export interface Shape {
  method: string;
  /** The segments of the path. */
  path: string[];
  /** The query and the body. */
  content: Value;
  /** By name, with `cookie:NAME` for each cookie. */
  headers: Map<string, string>;
}

/** Headers that tell of the client or of one attempt, and choose no answer. */
const INCIDENTAL =
  /^(?:host|connection|keep-alive|te|expect|transfer-encoding|content-(?:length|type|encoding)|accept-encoding|user-agent|referer|date|cache-control|pragma|priority|dnt|baggage|trace(?:parent|state)|sec-.*|x-forwarded-.*|.*-(?:request|correlation|trace)-?id|.*idempotency.*)$/;

export const segmentsOf = (url: string): string[] => pathOf(url).split('/').map(percentDecode);

function headersOf({ headers }: HttpRequest): Shape['headers'] {
  const names = headers.map(([name]) => name.toLowerCase()).filter((it) => it !== 'cookie' && !INCIDENTAL.test(it));
  const cookies = (headerOf(headers, 'cookie') ?? '').matchAll(/(?<![^\s=;,])([^\s=;,]+)=([^;,]*)/g);
  return new Map([
    ...names.map((name) => [name, headerOf(headers, name) ?? ''] as const),
    ...[...cookies].map(([, name, value = '']) => [`cookie:${name}`, value] as const),
  ]);
}

export function shapeOf(request: HttpRequest): Shape {
  const { method, url, headers } = request;
  const bytes = bodyBytes(unpacked(request)) ?? Buffer.alloc(0);
  const { format, value } = readBody(bytes, headerOf(headers, 'content-type'));
  // fetch calls a string plain text, whatever it holds.
  const json = format === 'text' ? tryJson(bytes) : undefined;
  const content: Fields = {
    query: byName(new URLSearchParams(url.slice(pathOf(url).length))),
    body: isFields(json) || Array.isArray(json) ? json : value,
  };
  return { method, path: segmentsOf(url), content, headers: headersOf(request) };
}

/** A client's request, if it is for A. */
export async function sentAs(request: Request, base: string): Promise<Shape | undefined> {
  const { origin, pathname, search } = new URL(request.url);
  if (!`${origin}${pathname}/`.startsWith(`${base}/`)) return undefined;
  return shapeOf({
    method: request.method,
    url: ((origin + pathname).slice(base.length) || '/') + search,
    headers: [...request.headers],
    body: Buffer.from(await request.clone().arrayBuffer()).toString('latin1'),
    binary: true,
  });
}
