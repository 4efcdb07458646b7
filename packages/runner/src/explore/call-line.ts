import { clip, type HttpRequest, headerOf, isCall, isCredential, lineOf, listed } from '#core';

/** A request in one line, with its body and the headers that are neither credentials nor usual. */
export function callLine(request: HttpRequest): string {
  const line = lineOf(request);
  const body = isCall(request) || !request.body ? '' : ` ${clip(request.body.replace(/(?<!\s)\s*\n\s*/g, ' '), 200)}`;
  const headers = request.headers
    .filter((header) => !isCredential(header) && !/^(?:accept|content-type),application\/json$/i.test(`${header}`))
    .map(([name, value]) => `${name}: ${clip(value, 60)}`);
  if (body && headerOf(request.headers, 'content-type') === undefined) headers.push('no Content-Type');
  return clip(line, 300) + (headers.length > 0 ? ` [${listed(headers, 4)}]` : '') + body;
}
