import type { Endpoints } from '../endpoints/endpoint.js';
import { Jar } from '../http/jar.js';
import { asTemplate, placeholdersIn } from '../http/template.js';
import { linkCases } from '../made/link-cases.js';
import type { Case, Header, HttpRequest } from '../vocabulary/flow.js';
import { headerOf, withoutHeader } from '../vocabulary/observation.js';
import { type Captured, type Client, clientsOf } from './clients.js';

export type TrafficCase = Pick<Case, 'request' | 'makes' | 'client' | 'ownCookies'>;

const pairsIn = ({ headers }: HttpRequest): string[] =>
  headers.flatMap(([name, value]) => (name.toLowerCase() === 'cookie' ? value.split(/;\s*/).filter(Boolean) : []));

function withCookies(request: HttpRequest, pairs: readonly string[]): HttpRequest {
  const cookie: Header[] = pairs.length > 0 ? [['Cookie', pairs.join('; ')]] : [];
  return { ...request, headers: [...withoutHeader(request.headers, 'cookie'), ...cookie] };
}

/**
 * Leaves to each client's jar the cookies that a jar would send, so that B may name and set its own. A request that lacks
 * one of them, or holds an older value, does so on purpose and keeps just its own.
 */
function leaveCookiesToJars(traffic: readonly Captured[], clients: readonly Client[]): TrafficCase[] {
  const cases: TrafficCase[] = [];
  for (const { members } of clients) {
    const jar = new Jar('');
    for (const index of members) {
      const { request, observation } = traffic[index] as Captured;
      const [sent, held] = [pairsIn(request), pairsIn(jar.dress(withCookies(request, [])))];
      const obeyed = held.every((pair) => sent.includes(pair));
      const own = obeyed ? sent.filter((pair) => !held.includes(pair)) : sent;
      cases[index] = { request: asTemplate(withCookies(request, own)), ...(!obeyed && { ownCookies: true }) };
      jar.take(request, observation);
    }
  }
  return cases;
}

/** For each request, the position of the answer that its `Authorization` header came from. */
function issuersIn(traffic: readonly Captured[], writes: readonly boolean[]): (number | undefined)[] {
  const bare = traffic.map(({ request }) => {
    const headers = request.headers.filter(([name]) => name.toLowerCase() === 'authorization');
    return { request: asTemplate({ method: 'GET', url: '/', headers }) };
  });
  if (bare.every(({ request }) => request.headers.length === 0)) return [];
  // Only a write is taken for a login, which spares the parsing of all other answers.
  const logins = traffic.map(({ request, observation }, index) =>
    writes[index] ? { observation, sent: request } : {},
  );
  const linked = linkCases<TrafficCase>(bare, logins, writes);
  const makers = new Map(linked.flatMap(({ makes = {} }, index) => Object.keys(makes).map((name) => [name, index])));
  return linked.map(({ request }) => makers.get(placeholdersIn(request)[0] ?? ''));
}

/**
 * Traffic as the cases of one flow, in its own order, since one client's writes show in another's reads. Each case names its
 * client, and holds a placeholder wherever it carried a value that an earlier answer handed out.
 */
export function casesOfTraffic(traffic: readonly Captured[], endpoints: Endpoints): TrafficCase[] {
  const found = traffic.map(({ request }) => endpoints.of(request));
  const writes = found.map(({ read }) => !read);
  const issuers = issuersIn(traffic, writes);
  const clients = clientsOf(traffic, (index) => issuers[index]);
  const played = traffic.map(({ request, observation }) => ({ observation, sent: request }));
  const cases = linkCases(leaveCookiesToJars(traffic, clients), played, writes, true);
  const isLone = (index: number): boolean => {
    const { request, makes, ownCookies } = cases[index] as TrafficCase;
    const carries = placeholdersIn(request).some((name) => !name.startsWith('$'));
    const cookie = headerOf((traffic[index] as Captured).request.headers, 'cookie');
    return !writes[index] && !makes && !ownCookies && !carries && cookie === undefined;
  };
  let count = 0;
  const names: (string | undefined)[] = [];
  for (const { members, anonymous } of clients) {
    const name = anonymous && members.every(isLone) ? undefined : `client ${++count}`;
    for (const index of members) names[index] = name ?? found[index]?.name;
  }
  return new Set(names).size > 1 ? cases.map((item, index) => ({ ...item, client: names[index] })) : cases;
}
