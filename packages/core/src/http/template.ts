import { tryJson } from '../formats/json.js';
import { digest } from '../support/digest.js';
import { asBytes, escapeRegExp, percentEncode } from '../support/text.js';
import type { Header, HttpRequest } from '../vocabulary/flow.js';
import { headerOf } from '../vocabulary/observation.js';
import { bytesOf, packed } from './packing.js';

export const PLACEHOLDER = /\{\{([^{}]+)\}\}/g;
export const BRACES = '$braces';
const SECRET = '$secret ';
const VERBATIM = ' verbatim';

export const placeholder = (name: string): string => `{{${name}}}`;
export const OWN_ORIGIN_NAME = '$origin';
const ORIGIN = placeholder(OWN_ORIGIN_NAME);
/** With `verbatim`, the value goes in just as it is, with no escapes for the text around it. */
export const secretPlaceholder = (name: string, verbatim = false): string =>
  placeholder(SECRET + name + (verbatim ? VERBATIM : ''));

/** Keeps literal text from being read as placeholders. */
export function literal(text: string): string {
  return text.includes('{{') ? text.replace(/\{\{(?=[^{}]+\}\})/g, placeholder(BRACES)) : text;
}

export type Context = 'url' | 'header' | 'form' | 'json' | 'xml' | 'text';

function bodyContext({ headers, body = '' }: HttpRequest): Context {
  const type = headerOf(headers, 'content-type') ?? (/^\s*(?:\[|\{(?!\{))/.test(body) ? 'json' : '');
  if (/x-www-form-urlencoded/i.test(type)) return 'form';
  if (/json/i.test(type)) return 'json';
  return /xml/i.test(type) ? 'xml' : 'text';
}

/** Rewrites the URL, each header value and the body of a request. */
export function mapRequest(
  request: HttpRequest,
  map: (text: string, context: Context, header?: string) => string,
): HttpRequest {
  return {
    ...request,
    url: map(request.url, 'url'),
    headers: request.headers.map(([name, value]): Header => [name, map(value, 'header', name.toLowerCase())]),
    ...(request.body === undefined ? {} : { body: map(request.body, bodyContext(request)) }),
  };
}

/** A client's request as a template in which nothing is a placeholder but the own origin that `withOwnOrigin` put there. */
export const asTemplate = (request: HttpRequest): HttpRequest =>
  mapRequest(request, (text) => (text.includes('{{') ? text.split(ORIGIN).map(literal).join(ORIGIN) : text));

/** The request with a placeholder wherever it names the origin that it was sent to, which each side fills with its own. */
export function withOwnOrigin(request: HttpRequest, origin: string): HttpRequest {
  const named = new RegExp(`(?:${escapeRegExp(origin)}|${escapeRegExp(percentEncode(origin))})(?![\\w.:-]|%3A)`, 'g');
  return mapRequest(request, (text) => text.replace(named, ORIGIN));
}

export function placeholdersIn({ url, headers, body = '' }: HttpRequest): string[] {
  const texts = [url, body, ...headers.map(([, value]) => value)].filter((text) => text.includes('{{'));
  return texts
    .flatMap((text) => [...text.matchAll(PLACEHOLDER)].map(([, name]) => name as string))
    .filter((name) => name !== BRACES);
}

export function secretNamesIn(request: HttpRequest): string[] {
  return placeholdersIn(request).flatMap((name) => secretNameOf(name) ?? []);
}

export function secretNameOf(name: string): string | undefined {
  return name.startsWith(SECRET) ? name.slice(SECRET.length).replace(VERBATIM, '') : undefined;
}

/** The environment variable that fills a secret's placeholder. */
export function secretVariable(name: string): string {
  return `EQUIV_SECRET_${name.toUpperCase().replace(/[^A-Z\d]+/g, '_')}`;
}

export const whyMissing = (secret: string): string =>
  `the secret "${secret}" is missing: set ${secretVariable(secret)}`;

/** Percent-encodes what cannot stand in a request line, and leaves the rest as written. */
export function encodeUrl(url: string): string {
  return url.replace(/[^\x21-\x7e]+/g, percentEncode);
}

/** Writes a value so that it stays one value where it lands. `lead` is the template's text before it. */
function encode(value: string, context: Context, lead: string, secret: boolean): string {
  // A made value may come out of a URL, and is then encoded already.
  const component = (): string =>
    secret ? percentEncode(value) : value.replace(/(?:[^%]|%(?![\da-f]{2}))+/gi, percentEncode);
  switch (context) {
    case 'url':
      if (lead === '' && /^(?:\/|https?:\/\/)/.test(value))
        return encodeUrl(value.replace(/^https?:\/\/[^/?]*|#.*/g, ''));
      return lead.includes('?') || secret ? component() : encodeUrl(value).replace(/[?#]/g, percentEncode);
    case 'form':
      return component();
    case 'json': {
      const inString = (lead.replace(/\\./gs, '').match(/"/g)?.length ?? 0) % 2 === 1;
      if (inString) return JSON.stringify(value).slice(1, -1);
      // An id that is a number on A may be a string on B.
      return tryJson(value) === undefined ? JSON.stringify(value) : value;
    }
    case 'xml':
      return value.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
    case 'header':
      return /[^\0-\xff]/.test(value) ? asBytes(value) : value;
    case 'text':
      return value;
  }
}

/** The request with its placeholders filled, or the name of the first one that has no value. */
export function fillRequest(
  request: HttpRequest,
  lookUp: (name: string) => string | undefined,
): HttpRequest | { missing: string } {
  let missing: string | undefined;
  const plain = mapRequest(request, (text, context) => {
    if (!text.includes('{{')) return text;
    return text.replace(PLACEHOLDER, (_, name: string, offset: number) => {
      if (name === BRACES) return '{{';
      const value = lookUp(name);
      if (value === undefined) missing ??= name;
      const secret = name.startsWith(SECRET);
      const verbatim = secret && name.endsWith(VERBATIM);
      const encoded = verbatim ? (value ?? '') : encode(value ?? '', context, text.slice(0, offset), secret);
      return request.binary && context !== 'url' && context !== 'header' ? asBytes(encoded) : encoded;
    });
  });
  if (missing !== undefined) return { missing };
  const filled = packed(plain);
  // A placeholder that starts the URL may or may not bring its own slash.
  return request.url.startsWith('{{') && !filled.url.startsWith('/') ? { ...filled, url: `/${filled.url}` } : filled;
}

/** Names a redacted request by what it asks for. */
export function inputOf({ method, url, headers, body = '' }: HttpRequest): string {
  const wishes = ['accept', 'accept-language', 'origin', 'range'].map(
    (name) => headerOf(headers, name)?.replace(/^\*(?:\/\*)?$/, '') ?? '',
  );
  const carried = ['authorization', 'cookie', 'if-none-match'].map((name) => headerOf(headers, name) !== undefined);
  return digest(`${method} ${url}\n${wishes}\n${carried}\n${body}`);
}

export function bodyBytes(request: HttpRequest): Buffer | undefined {
  return request.body === undefined ? undefined : bytesOf(request);
}
