import { type Fields, type HttpRequest, headerOf, percentDecode } from '#core';
import type { Parts } from './draft.js';
import { asText, encode, readJson, readPairs, writeJson, writePairs } from './draft-text.js';

const HEADERS = /^(?:accept|accept-language|content-type|range)$/i;

/** Whether a text stays one segment of a path, however often it is decoded. */
const isOneSegment = (text: string): boolean => !/^[.\s]*$|[/\\;?#\0]|%(?:2[ef5]|5c)/i.test(text);

export function httpParts(request: HttpRequest, endpoint: string): Parts {
  const [, path = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(request.url) ?? [];
  const [segments, patterns] = [path.split('/'), (endpoint.split(' ')[1] ?? '').split('/')];
  const names = segments.map((_, at) =>
    segments.length === patterns.length && /^\{[^{}]+\}$/.test(patterns[at] ?? '')
      ? `${at} ${patterns[at]}`
      : undefined,
  );
  const { body = '', binary, packing } = request;
  const type = headerOf(request.headers, 'content-type') ?? '';
  const form = /x-www-form-urlencoded/i.test(type);
  const read = binary || packing || body === '' ? undefined : form ? readPairs(body) : readJson(body);
  const given = request.headers.filter(([name]) => HEADERS.test(name) && !/^multipart/i.test(type));
  return {
    tree: {
      path: Object.fromEntries(names.flatMap((name, at) => (name ? [[name, percentDecode(segments[at] ?? '')]] : []))),
      // A URL that an answer handed out has its own query.
      ...(path.startsWith('/') && { query: readPairs(query) }),
      headers: Object.fromEntries(given),
      ...(read !== undefined && { body: read }),
    },
    write(tree) {
      const values = names.map((name) => name && asText((tree.path as Fields)[name] ?? ''));
      const headers = Object.entries(tree.headers as Fields).map(([name, value]) => [name, asText(value)] as const);
      if (values.some((it) => it !== undefined && !isOneSegment(it))) return undefined;
      if (headers.some(([, value]) => /[^ -~\uE000\uE001]/.test(value))) return undefined;
      const pairs = tree.query === undefined ? query : writePairs(tree.query);
      return {
        ...request,
        url: segments.map((it, at) => (values[at] ? encode(values[at]) : it)).join('/') + (pairs && `?${pairs}`),
        headers: [...request.headers.filter((header) => !given.includes(header)), ...headers],
        ...(tree.body !== undefined && { body: form ? writePairs(tree.body) : writeJson(tree.body) }),
      };
    },
  };
}
