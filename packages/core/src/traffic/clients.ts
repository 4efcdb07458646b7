import { findHeaderSecrets } from '../redaction/in-headers.js';
import { entryOf } from '../support/collections.js';
import type { HttpRequest } from '../vocabulary/flow.js';
import { headerOf, type Observation, withoutHeader } from '../vocabulary/observation.js';
import { credentialOf } from './credential.js';

/** A client's request as it was sent, with what it got. */
export interface Captured {
  request: HttpRequest;
  observation: Observation;
  /** Where it came from, if that is known. */
  address?: string;
}

export interface Client {
  /** The positions of its requests in the traffic. */
  members: number[];
  /** It showed no credentials, and is known by its address and its user agent alone. */
  anonymous: boolean;
}

const sessionsIn = (name: string, value: string): string[] =>
  findHeaderSecrets(name, value).map((found) => `${found.name}=${found.value}`);

/**
 * Tells clients apart by their sessions and credentials. A login belongs to the client that goes on to use it.
 * `issuerOf` gives the position of the answer that handed out a request's credential.
 */
export function clientsOf(traffic: readonly Captured[], issuerOf: (index: number) => number | undefined): Client[] {
  const parents = traffic.map((_, index) => index);
  const known = new Set<number>();
  const holders = new Map<string, number>();

  function rootOf(index: number): number {
    let root = index;
    while (parents[root] !== root) root = parents[root] as number;
    parents[index] = root;
    return root;
  }

  function join(one: number, other: number): void {
    const roots = [rootOf(one), rootOf(other)];
    parents[Math.max(...roots)] = Math.min(...roots);
    known.add(one).add(other);
  }

  for (const [index, { request, observation }] of traffic.entries()) {
    const headers = withoutHeader(request.headers, 'cookie');
    const sessions = sessionsIn('cookie', headerOf(request.headers, 'cookie') ?? '');
    // Many users may share one application's key, so a session says more.
    const keys = sessions.length > 0 ? sessions : [credentialOf({ ...request, headers }) ?? []].flat();
    for (const key of keys) {
      join(
        index,
        entryOf(holders, key, () => (sessions.length > 0 ? undefined : issuerOf(index)) ?? index),
      );
    }
    for (const [name, value] of observation.kind === 'answer' ? observation.headers : [])
      if (name === 'set-cookie') for (const key of sessionsIn(name, value)) holders.set(key, index);
  }

  const clients = new Map<number | string, Client>();
  for (const [index, { request, address }] of traffic.entries()) {
    const anonymous = !known.has(index);
    const key = anonymous ? `${address} ${headerOf(request.headers, 'user-agent')}` : rootOf(index);
    entryOf(clients, key, () => ({ members: [] as number[], anonymous })).members.push(index);
  }
  return [...clients.values()];
}
