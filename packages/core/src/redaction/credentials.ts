import { secretNameOf } from '../http/template.js';
import { percentDecode, percentEncode, type Span } from '../support/text.js';
import { ANONYMOUS, type Header, type HttpRequest, INVALID } from '../vocabulary/flow.js';
import { findHeaderSecrets, SCHEME, SESSION_WORD } from './in-headers.js';
import { isSecretName } from './secret-names.js';

/** Where a request says who sends it. The span lies in the URL, or in the value of the header at `index`. */
export interface Credential extends Span {
  /** `header:NAME`, `cookie:NAME` or `query:NAME`. */
  at: string;
  index?: number;
  value: string;
  /** The name of the secret, where its placeholder stands for the value. */
  secret?: string;
}

const IN_QUERY =
  /(?<=[?&])((?:access|auth|id)[-_]?token|api[-_]?key|jwt|(?:key|token)(?==(?:\{\{\$secret |[\w.%-]{16})))=((?:\{\{[^{}]+\}\}|[^&])+)/gi;
const IN_COOKIE = new RegExp(
  String.raw`(?<=^|;\s{0,8})(?=[^=;\s]*=[^;])([^=;\s]*(?:${SESSION_WORD})[^=;\s]*)=([^;]+)`,
  'gi',
);
/** Secrets that prove something about one request, and name nobody. */
const NAMES_NOBODY = /[cx]srf|forgery|verification|sig(?:nature)?(?:-\d+)?$|otp$|^proxy-|captcha/i;

/** Whether a case of this identity gets no credentials from its flow, its target or the `auth` hook. */
export const isBare = (identity: string | undefined): boolean => identity === ANONYMOUS || identity === INVALID;

export function isCredential([name, value]: Header): boolean {
  return isSecretName(name) || value.includes('{{$secret ') || findHeaderSecrets(name.toLowerCase(), value).length > 0;
}

function credential(at: string, value: string, end: number, index?: number): Credential {
  const secret = secretNameOf(/^\{\{([^{}]+)\}\}$/.exec(value)?.[1] ?? '');
  return {
    at,
    index,
    start: end - value.length,
    end,
    value: index === undefined ? percentDecode(value) : value,
    secret,
  };
}

function inPairs(kind: string, text: string, pattern: RegExp, index?: number): Credential[] {
  return [...text.matchAll(pattern)].map(({ 0: pair, 1: name, 2: value = '', index: start }) =>
    credential(`${kind}:${name}`, value, start + pair.length, index),
  );
}

/** A request's credentials, the one that tells most about its sender first. */
export function credentialsIn({ url, headers }: HttpRequest): Credential[] {
  const inHeaders = headers.flatMap(([written, value], index) => {
    const name = written.toLowerCase();
    if (name === 'cookie') return inPairs('cookie', value, IN_COOKIE, index);
    return isSecretName(name) && value
      ? [credential(`header:${name}`, value.replace(SCHEME, ''), value.length, index)]
      : [];
  });
  const rank = ({ at }: Credential): number => (at === 'header:authorization' ? 0 : /key$/i.test(at) ? 2 : 1);
  return [...inHeaders, ...(url.includes('?') ? inPairs('query', url, IN_QUERY) : [])]
    .filter(({ at }) => !NAMES_NOBODY.test(at.slice(at.indexOf(':') + 1)))
    .sort((one, other) => rank(one) - rank(other));
}

/** The request with another value for one of its credentials or, with none, without it. */
export function withCredential(
  request: HttpRequest,
  { at, index, start, end }: Credential,
  value?: string,
): HttpRequest {
  const text = index === undefined ? request.url : (request.headers[index] as Header)[1];
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const inHeader = at.startsWith('header:');
  let changed = '';
  if (value !== undefined)
    changed =
      (inHeader && SCHEME.test(value) ? '' : before) + (index === undefined ? percentEncode(value) : value) + after;
  else if (!inHeader)
    changed = (before.replace(/(?<![^?&;\s])[^?&;\s]*$/, '') + after.replace(/^[&;]\s*/, '')).replace(/[?&;]\s*$/, '');
  if (index === undefined) return { ...request, url: changed };
  const headers = request.headers.flatMap((header, own): Header[] =>
    own !== index ? [header] : changed ? [[header[0], changed]] : [],
  );
  return { ...request, headers };
}

/** The request without the credentials in its headers and its query. */
export function withoutCredentials(request: HttpRequest): HttpRequest {
  const bare = { ...request, headers: request.headers.filter((header) => !isCredential(header)) };
  const [left] = credentialsIn(bare);
  return left ? withoutCredentials(withCredential(bare, left)) : bare;
}
