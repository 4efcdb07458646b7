import { entryOf, type Header, type HttpRequest, plural, UserError, withAnyPort, withOwnOrigin } from '#core';
import type { InputFile } from './reader.js';

export interface OriginChoice {
  /** From `--origin`. */
  origin?: string;
  /** A's URL. */
  a?: string;
}

const MOST_SHOWN = 8;

/** Origins are told apart by host and port alone: `http://shop` and `https://shop` are one system, and logs often omit the scheme. */
export const hostOf = (origin: string): string => origin.replace(/^\w+:\/\/|:(?:80|443)$/g, '').toLowerCase();

function hostIn(url: string): string | undefined {
  const whole = url.includes('://') ? url : `http://${url}`;
  return URL.canParse(whole) ? hostOf(new URL(whole).host) : undefined;
}

/** The request with a placeholder wherever it names the origin that it was sent to, by either scheme. */
export function withOwnOrigins(request: HttpRequest, origin: string | undefined): HttpRequest {
  if (origin === undefined) return request;
  return ['http', 'https'].reduce((it, scheme) => withOwnOrigin(it, `${scheme}://${hostOf(origin)}`), request);
}

/**
 * The headers of a request whose origin is being replaced. `Origin` and `Referer` follow it, or A would refuse the request as
 * coming from another site. A `Referer` from another host loses its path, which may hold that host's credentials.
 */
export function movedHeaders(headers: readonly Header[], origin: string | undefined): readonly Header[] {
  if (origin === undefined) return headers;
  return headers.flatMap((header): Header[] => {
    const [name, value] = header;
    if (/^host$/i.test(name)) return hostIn(value) === hostOf(origin) ? [] : [header];
    if (!/^(?:origin|referer)$/i.test(name)) return [header];
    const [, moved = value] = withOwnOrigins({ method: '', url: '', headers: [header] }, origin).headers[0] ?? [];
    return [[name, /^referer$/i.test(name) ? moved.replace(/^(https?:\/\/[^/?{]+)[/?].*/i, '$1/') : moved]];
  });
}

/** The hosts that a file names, the busiest first. */
export function hostsOf({ cases, origins }: InputFile): { host: string; origin: string; count: number }[] {
  const hosts = new Map<string, { host: string; origin: string; count: number }>();
  for (const [origin, count] of origins ?? cases.map(({ origin }) => [origin, 1] as const)) {
    if (origin === undefined) continue;
    const host = hostOf(origin);
    entryOf(hosts, host, () => ({ host, origin, count: 0 })).count += count;
  }
  return [...hosts.values()].sort((one, other) => other.count - one.count);
}

/** A file's origins with their counts, one on a line. */
export function describeOrigins(file: InputFile): string {
  const hosts = hostsOf(file);
  const rows = hosts.slice(0, MOST_SHOWN).map(({ origin, count }) => `  ${origin}  ${plural(count, 'request')}`);
  return [...rows, ...(hosts.length > MOST_SHOWN ? [`  and ${hosts.length - MOST_SHOWN} more`] : [])].join('\n');
}

/** The host whose requests are the migrated system's, if that can be told. */
export function migratedHost(file: InputFile, { origin, a }: OriginChoice): string | undefined {
  if (origin) {
    const host = hostIn(origin);
    if (host) return host;
    throw new UserError(`--origin ${origin} is not an origin`, { detail: 'Write it as https://shop.example' });
  }
  const hosts = hostsOf(file).map(({ host }) => host);
  const ofA = a && hostIn(withAnyPort(a));
  if (file.namesTarget) return ofA ?? '';
  return hosts.length === 1 ? hosts[0] : hosts.find((host) => host === ofA);
}

export const isOf = (host: string | undefined, origin: string | undefined): boolean =>
  origin === undefined || hostOf(origin) === host;
