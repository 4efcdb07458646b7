import type { Surroundings } from '../../target.js';

export type Routes = Surroundings['standIns'];

const LOOPBACK = /^(?:127\.0\.0\.1|\[::1\])$/;

/** A URL's host and port, spelt one way. */
export function placeOf(url: URL | string): string {
  const { protocol, hostname, port } = new URL(url);
  const host = hostname.replace(/\.$/, '').replace(LOOPBACK, 'localhost');
  return `${host}:${port || (protocol === 'https:' ? 443 : 80)}`;
}

const baseOf = (url: string): string => new URL(url).pathname.replace(/\/+$/, '');

/** The address of the stand-in that takes a call: of those at its host, that with the longest base path that holds it. */
export function standInFor(routes: Routes, called: URL): URL | undefined {
  const place = placeOf(called);
  const atHost = routes.filter(({ url, address }) => placeOf(url) === place || placeOf(address) === place);
  // A call outside each base path must not reach the host either.
  const [found = atHost[0]] = atHost
    .filter(({ url }) => `${called.pathname}/`.startsWith(`${baseOf(url)}/`))
    .sort((one, other) => baseOf(other.url).length - baseOf(one.url).length);
  return found && new URL(found.address);
}
