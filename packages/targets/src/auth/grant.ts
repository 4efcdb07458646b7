import {
  type AuthResult,
  credentialsIn,
  type Header,
  type HttpRequest,
  isCredential,
  percentEncode,
  withCredential,
} from '#core';

/** What the `auth` hook gave for an identity. */
export interface Grant {
  token?: string;
  headers: Header[];
  /** In milliseconds since the epoch. */
  expires: number;
}

/** A credential is renewed this long before it expires, or a fifth of its life if that is less. */
const MARGIN = 30_000;
const RETURNS = 'it must return a token, { token, expiresIn }, { headers, expiresIn } or nothing';
const isSendable = (value: unknown): boolean => typeof value === 'string' && /^[\t\x20-\x7e\x80-\xff]+$/.test(value);

/** Throws a TypeError, which never quotes the result. */
export function grantOf(result: AuthResult): Grant | undefined {
  if (result === undefined || result === null) return undefined;
  if (typeof result !== 'string' && typeof result !== 'object') throw new TypeError(RETURNS);
  const {
    token,
    headers = {},
    expiresIn,
    expiresAt,
  } = typeof result === 'string' ? ({ token: result } as Exclude<AuthResult, string | undefined | null>) : result;
  const pairs = headers instanceof Headers ? [...headers] : Object.entries(headers ?? {});
  if (token === undefined && pairs.length === 0)
    throw new TypeError(
      typeof result === 'object' && 'token' in result
        ? 'its token is undefined. Check that its login succeeded'
        : RETURNS,
    );
  if (token !== undefined && !isSendable(token)) throw new TypeError('its token is empty, or is not one line of text');
  const bad = pairs.find(([name, value]) => !/^[\w-]+$/.test(name) || !isSendable(value) || / undefined$/.test(value));
  if (bad) throw new TypeError(`its header ${JSON.stringify(bad[0])} has no value that can be sent`);
  const now = Date.now();
  const life = expiresAt === undefined ? Number(expiresIn ?? Infinity) * 1000 : new Date(expiresAt).getTime() - now;
  if (!(life > 0))
    throw new TypeError(
      'its expiry is not in the future: expiresIn is in seconds, and expiresAt is a Date or in milliseconds',
    );
  return { token, headers: pairs, expires: now + life - Math.min(MARGIN, life / 5) };
}

function withHeader(request: HttpRequest, [name, value]: Header): HttpRequest {
  const isSame = ([other]: Header): boolean => other.toLowerCase() === name.toLowerCase();
  const cookies =
    name.toLowerCase() === 'cookie' ? request.headers.filter(isSame).flatMap(([, text]) => text.split(/;\s*/)) : [];
  const given = value.split(/;\s*/).map((pair) => pair.split('=')[0]);
  const whole = [...cookies.filter((pair) => !given.includes(pair.split('=')[0])), value].join('; ');
  return { ...request, headers: [...request.headers.filter((header) => !isSame(header)), [name, whole]] };
}

/** The request with what was granted in place of its own credential. */
export function granted(request: HttpRequest, { token, headers }: Grant): HttpRequest {
  const [own] = credentialsIn(request);
  let sent = request;
  if (own && (token !== undefined || headers.some(isCredential))) sent = withCredential(request, own, token);
  else if (token !== undefined)
    sent = withHeader(request, ['Authorization', token.includes(' ') ? token : `Bearer ${token}`]);
  sent = headers.reduce(withHeader, sent);
  const [fresh] = credentialsIn(sent);
  // A request may name its own token again, as one that revokes it does.
  if (!own || !fresh || own.value.length < 16 || !/^[\w.~-]+$/.test(own.value)) return sent;
  const again = (text: string): string => text.replaceAll(own.value, percentEncode(fresh.value));
  return fresh.value.includes(own.value)
    ? sent
    : { ...sent, url: again(sent.url), ...(sent.body && { body: again(sent.body) }) };
}
