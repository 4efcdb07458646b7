import { basename } from 'node:path';
import { asBytes, type Header, type HttpRequest, jsonc, percentEncode, withoutHeader } from '#core';
import { asBody, bytesOfFile, mediaTypeOf, multipart, type Part } from '../body.js';
import { type Entries, entriesIn } from '../loose.js';
import { withDefault } from '../written/headers.js';
import { includedFile } from '../written/included-file.js';
import { refuse } from '../written/unsendable.js';
import { encodeAround } from '../written/variables.js';
import type { WrittenFile } from '../written/written-file.js';
import { enabledIn, listOf, textOf } from './json.js';

const LANGUAGES = new Map([
  ['json', 'application/json'],
  ['xml', 'application/xml'],
  ['html', 'text/html'],
  ['javascript', 'application/javascript'],
]);

const fileTypeOf = (path: string): string =>
  mediaTypeOf(path) ??
  { json: 'application/json', csv: 'text/csv' }[/\.(json|csv)$/.exec(path)?.[1] ?? ''] ??
  'application/octet-stream';

/** Postman lets JSON have comments, and sends it without them. */
function withoutComments(json: string): string {
  if (!/\/[/*]/.test(json)) return json;
  const scanner = jsonc().createScanner(json);
  let kept = '';
  while (scanner.getPosition() < json.length) {
    scanner.scan();
    const token = json.slice(scanner.getTokenOffset(), scanner.getPosition());
    if (!/^\/[/*]/.test(token)) kept += token;
  }
  return kept;
}

/** The body of a request in any of Postman's modes, and its headers with the `Content-Type` that Postman would add. */
export function withBody(request: HttpRequest, body: Entries, { variables, context }: WrittenFile): HttpRequest {
  const fill = (value: unknown): string => variables.fill(textOf(value));
  const sending = (type: string, bytes: string, headers: readonly Header[] = request.headers): HttpRequest => ({
    ...request,
    headers: withDefault(headers, 'Content-Type', type),
    ...asBody(bytes),
  });
  const contentOf = (path: string): string =>
    path
      ? bytesOfFile(includedFile(path, context))
      : refuse('its body names no file', 'Choose one in Postman, and export the collection again');
  const mode = textOf(body.mode);
  const content = body[mode];
  switch (mode) {
    case '':
    case 'none':
      return request;
    case 'raw': {
      const language = textOf(entriesIn(entriesIn(body.options).raw).language);
      const text = language === 'json' ? withoutComments(textOf(content)) : textOf(content);
      return text === '' ? request : sending(LANGUAGES.get(language) ?? 'text/plain', asBytes(fill(text)));
    }
    case 'urlencoded': {
      const pairs = enabledIn(content).map(({ key, value }) =>
        [key, value].map((it) => encodeAround(fill(it), percentEncode)).join('='),
      );
      const form = typeof content === 'string' ? asBytes(fill(content)) : pairs.join('&');
      return form === '' ? request : sending('application/x-www-form-urlencoded', form);
    }
    case 'formdata': {
      const parts = enabledIn(content).flatMap(({ key, value, type, src, contentType }): Part[] => {
        const [name, given] = [fill(key), fill(contentType)];
        if (type !== 'file') return [{ name, content: asBytes(fill(value)), type: given }];
        return (listOf(src).length > 0 ? listOf(src) : ['']).map(fill).map((path) => ({
          name,
          content: contentOf(path),
          filename: basename(path),
          type: given || fileTypeOf(path),
        }));
      });
      if (parts.length === 0) return request;
      const { boundary, bytes } = multipart(parts);
      return sending(
        `multipart/form-data; boundary=${boundary}`,
        bytes,
        withoutHeader(request.headers, 'content-type'),
      );
    }
    case 'file': {
      const { src, content: inline } = entriesIn(content);
      return sending(fileTypeOf(textOf(src)), !src && inline ? asBytes(fill(inline)) : contentOf(fill(src)));
    }
    case 'graphql': {
      const { query, operationName, variables: given } = entriesIn(content);
      const fields = [
        `"query":${JSON.stringify(fill(query))}`,
        operationName && `"operationName":${JSON.stringify(fill(operationName))}`,
        textOf(given).trim() && `"variables":${fill(given)}`,
      ];
      return sending('application/json', asBytes(`{${fields.filter(Boolean)}}`));
    }
    default:
      return refuse(`"${mode}" is not one of Postman's kinds of body`);
  }
}
