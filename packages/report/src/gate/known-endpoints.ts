import { type Endpoints, entryOf, rebuffOf } from '#core';
import { recordsOf } from '#store';
import type { Sources } from './facts.js';

export interface Known {
  /** A golden holds a case in which A succeeded there. */
  covered: boolean;
  /** A has answered other than 404 there. */
  found: boolean;
  /** It has been seen to take a request that changes nothing, or one that the proxy meant to compare. */
  mirrored: boolean;
  /** It takes requests that change something. */
  writes: boolean;
  /** Its live traffic was only ever left out by the config. */
  leftOut?: boolean;
}

/** Whether a name stands for all the paths past the proxy's cap. */
export const isBucket = (endpoint: string): boolean => endpoint.startsWith('* ');

/** The name that an endpoint of an earlier run has under the routes as they now stand. */
function renamed(endpoint: string, endpoints: Endpoints): string {
  const [method = '', url = '', operation] = endpoint.split(' ');
  const { name } = endpoints.of({ method, url, headers: [] });
  return operation !== undefined || !name.includes('{') ? endpoint : name;
}

/** Whether an endpoint is a write, as far as its name tells. */
function isWrite(endpoint: string, endpoints: Endpoints): boolean {
  const [method = '', url = '', operation] = endpoint.split(' ');
  if (operation !== undefined) return operation.startsWith('mutation');
  return !isBucket(endpoint) && !endpoints.of({ method, url, headers: [] }).read;
}

/** Every endpoint that the goldens, the OpenAPI files or live traffic show, but for paths that A only ever answers 404. */
export function knownEndpoints({
  goldens,
  runs,
  endpoints,
  rules,
}: Pick<Sources, 'goldens' | 'runs' | 'endpoints' | 'rules'>): Map<string, Known> {
  const known = new Map<string, Known>();
  const note = (name: string): Known =>
    entryOf(known, name, () => ({ covered: false, found: false, mirrored: false, writes: false }));
  for (const { request, observation, probe } of goldens.flatMap(({ golden }) => golden.cases)) {
    if (probe) continue;
    const { name, read } = endpoints.of(request);
    const status = observation.kind === 'answer' ? observation.status : undefined;
    const endpoint = note(name);
    endpoint.covered ||= status !== undefined && status < 400 && !rebuffOf(observation, name);
    endpoint.found ||= status !== 404;
    endpoint.mirrored ||= read;
    endpoint.writes ||= !read;
  }
  const traffic = runs.flatMap((run) => recordsOf(run, 'endpoint').map(([, totals]) => ({ run, totals })));
  const latest = runs.findLast(({ head }) => head.mode === 'shadow');
  const writing = new Map<string, boolean>();
  for (const { run, totals } of traffic) {
    // Once routes have been declared and the proxy has run with them, an old bucket says nothing of today's endpoints.
    if (isBucket(totals.endpoint) && run.head.rules !== rules && latest?.head.rules === rules) continue;
    const name = run.head.rules === rules ? totals.endpoint : renamed(totals.endpoint, endpoints);
    const endpoint = note(name);
    const meant = totals.compared + totals.refused + totals.unverified > 0;
    endpoint.found ||= totals.found > 0;
    endpoint.mirrored ||= meant || totals.leftOut > 0;
    endpoint.writes ||=
      entryOf(writing, name, () => isWrite(name, endpoints)) || (totals.heldBack > 0 && run.head.rules === rules);
    endpoint.leftOut = (endpoint.leftOut ?? true) && !meant;
  }
  // A GraphQL endpoint is known by its operations.
  const served = new Set([...known.keys()].flatMap((name) => /^(\S+ \S+) /.exec(name)?.[1] ?? []));
  for (const name of endpoints.inSpecs) {
    if (served.has(name)) continue;
    const [, url = ''] = name.split(' ');
    // Where a path has a parameter, a 404 says only that the value was wrong.
    const found = !known.has(name) || url.includes('{');
    const endpoint = note(name);
    endpoint.found ||= found;
    endpoint[isWrite(name, endpoints) ? 'writes' : 'mirrored'] = true;
  }
  return new Map([...known].filter(([, { found }]) => found).sort());
}
