import {
  bodyBytes,
  byName,
  type Fields,
  type HttpRequest,
  headerOf,
  isBare,
  isCredential,
  isFields,
  isSecretName,
  mediaTypeOf,
  pathOf,
  percentDecode,
  Route,
  readBody,
  secretNameOf,
  tryJson,
  type Value,
} from '#core';
import type { Exchange, Recording } from './exchanges.js';
import { parametersOf, partsOf } from './paths.js';

export const PARAMETER_PARTS = ['path', 'query', 'header', 'cookie'] as const;

/** A request by its meaning. Credentials are apart from the rest. */
export interface Ask extends Record<(typeof PARAMETER_PARTS)[number], Fields> {
  /** By how each is carried, such as `cookie sid`. */
  credentials: Map<string, string>;
  body?: {
    mediaType: string;
    /** Absent where it is neither JSON nor a form. */
    value?: Value;
    /** It claims to be JSON and is not. */
    malformed: boolean;
  };
}

/** Said by the body or the connection. */
const IMPLIED = /^(?:content-length|content-type|host|connection|transfer-encoding|cookie)$/;

type Asking = Pick<Exchange, 'step' | 'endpoint' | 'request'>;

function pathValues({ endpoint, request }: Asking): Fields {
  const [method = '', pattern = ''] = endpoint.split(' ');
  const names = parametersOf(partsOf(endpoint).template);
  if (names.length === 0 || !/^\/\S*$/.test(pattern)) return {};
  const route = new Route(pattern.replace(/\{[^{}/]+\}/g, (_, at) => `{p${at}}`));
  const values = [...(route.match(method, pathOf(request.url))?.values() ?? [])];
  // Where the whole URL was made by A, so was each of its parts.
  return byName(names.map((name, index) => [name, percentDecode(values[index] ?? request.url)]));
}

/** A placeholder outside quotes becomes the mark of a number, unless it is known to stand for something else. */
function jsonOf(body: string, recording: Recording): Value | undefined {
  const quoted = (token: string): string => {
    if (token.startsWith('"')) return token;
    const { maker, generated = '0' } = recording.placeholdersIn(token)[0] ?? {};
    return Number.isNaN(Number(maker?.value ?? generated)) ? `"${token}"` : `"REDACTED-number-${token}"`;
  };
  return tryJson(body.includes('{{') ? body.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\{\{\d+\}\}/g, quoted) : body);
}

function formOf(request: HttpRequest, type: string): Value | undefined {
  const { format, value } = readBody(bodyBytes(request) as Buffer, type);
  if (format === 'form') return value;
  if (format !== 'multipart' || !Array.isArray(value)) return undefined;
  return byName(
    value.filter(isFields).map(({ headers, text, body }) => {
      const disposition = `${isFields(headers) ? headers['content-disposition'] : ''}`;
      const name = /[; ]name="?([^";]*)/.exec(disposition)?.[1] ?? '';
      return [name, /filename/.test(disposition) ? '(a file)' : (text ?? body ?? '(bytes)')];
    }),
  );
}

function bodyOf(request: HttpRequest, recording: Recording): Ask['body'] {
  if (!request.body) return undefined;
  const type = headerOf(request.headers, 'content-type') ?? '';
  const mediaType = mediaTypeOf(type).essence;
  const isJson = /[/+]json$/.test(mediaType);
  const value =
    isJson || (!type && /^\s*[[{]/.test(request.body)) ? jsonOf(request.body, recording) : formOf(request, type);
  return { mediaType, value, malformed: isJson && value === undefined };
}

/** `jar` has the cookies that the flow had been given by then. */
export function askOf(exchange: Asking, jar: readonly string[], recording: Recording): Ask {
  const { request, step } = exchange;
  const credentials = new Map(
    isBare(step.identity) ? [] : recording.ownCredentials.map((name) => [`header ${name}`, '']),
  );
  const isSecret = (value: string): boolean =>
    value.includes('REDACTED-') || recording.placeholdersIn(value).some(({ name }) => secretNameOf(name));
  /** Moves the credentials out of some names and values, and gives the rest. */
  const plain = (pairs: [string, string][], carrier: (name: string, value: string) => string | false): Fields =>
    byName(
      pairs.filter(([name, value]) => {
        const carried = carrier(name, value);
        if (carried) credentials.set(carried, value);
        return !carried;
      }),
    );
  const headers = request.headers.map(([name, value]): [string, string] => [name.toLowerCase(), value]);
  const written = headerOf(request.headers, 'cookie')?.split(/;\s*/) ?? [];
  const cookies = new Map([...written, ...jar].map((pair) => pair.split(/=(.*)/s, 2) as [string, string | undefined]));
  return {
    path: pathValues(exchange),
    query: plain(
      [...new URLSearchParams(request.url.slice(pathOf(request.url).length))],
      (name, value) => isSecret(value) && /key|token|jwt|auth/i.test(name) && `query ${name}`,
    ),
    header: plain(
      headers.filter(([name]) => !IMPLIED.test(name)),
      (name, value) => {
        const scheme = name === 'authorization' && /^[A-Za-z]{3,12}(?= )/.exec(value)?.[0];
        return (isCredential([name, value]) || isSecret(value)) && `header ${name}${scheme ? `: ${scheme}` : ''}`;
      },
    ),
    cookie: plain(
      [...cookies].map(([name, value = '']) => [name, value]),
      (name, value) => (isSecretName(name) || isSecret(value)) && `cookie ${name}`,
    ),
    body: bodyOf(request, recording),
    credentials,
  };
}

/** How the inventory names a part of a request: `{id}`, `?page`, `header:accept`, `cookie:lang` or a JSONPath. */
export function inputPlace(part: (typeof PARAMETER_PARTS)[number], name: string): string {
  return { path: `{${name}}`, query: `?${name}`, header: `header:${name}`, cookie: `cookie:${name}` }[part];
}

export const parameterName = (place: string): string =>
  place.replace(/^\{(.*)\}$|^(?:\?|header:|cookie:)(.*)$/s, '$1$2');
