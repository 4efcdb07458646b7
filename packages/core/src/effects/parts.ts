import { shapeOf } from '../endpoints/endpoint.js';
import { parseJson, stringifyJson, tryJson } from '../formats/json.js';
import { pathOf } from '../http/route.js';
import { groupBy } from '../support/collections.js';
import { type Fields, isFields, noFields, type Value } from '../values/value.js';
import type { Outgoing, OutgoingRequest } from '../vocabulary/effects.js';
import type { Answer, Part } from '../vocabulary/observation.js';
import { isCallPart, isPlaybackPart } from '../vocabulary/part-names.js';
import { writeCall } from './write-call.js';
import { writeReply } from './write-reply.js';

/** What one part holds: a list for each endpoint of the dependency. */
export type ByEndpoint = Record<string, Value[]>;

/** Such as `ch_1` or `cus_NffrFe`. No routes name a dependency's endpoints, so more has to pass for an id. */
const TYPED_ID = /(?<=\/)[A-Za-z]{1,10}[-_](?:\d+|(?=[a-z]*[A-Z\d])[A-Za-z\d]{6,})(?=\/|$)/g;

export const endpointOfCall = ({ method, url }: OutgoingRequest): string =>
  `${method} ${shapeOf(pathOf(url)).replace(TYPED_ID, '{id}')}`;

function partOf(name: string, lists: ByEndpoint): Part {
  return { name, type: 'application/json', body: Buffer.from(stringifyJson(lists)) };
}

/** Empty where the answer has no such part. With `keepSpelling`, numbers stay as they are written. */
export function listsIn({ parts }: Answer, name: string, keepSpelling = false): ByEndpoint {
  const part = parts?.find((it) => it.name === name);
  return (part ? parseJson(part.body, keepSpelling) : noFields()) as ByEndpoint;
}

/** Throws unless a stored part of calls or replies, which someone may have edited, has their layout. */
export function checkCallPart({ name, body }: Part): void {
  if (!isCallPart(name) && !isPlaybackPart(name)) return;
  const lists = tryJson(body);
  const fits = (item: Value): boolean =>
    isFields(item)
      ? isFields(item.headers) && (name.startsWith('reply:') ? 'status' : 'path') in item
      : item === null && name.startsWith('reply:');
  if (!isFields(lists) || !Object.values(lists).every((list) => Array.isArray(list) && list.every(fits)))
    throw new TypeError(`its ${name} does not hold a list of whole entries for each endpoint`);
}

export const callPartsOf = ({ parts = [] }: Answer): string[] => parts.map(({ name }) => name).filter(isCallPart);

function partsOf(prefix: string, calls: readonly Outgoing[], write: (call: Outgoing) => Fields | null): Part[] {
  return [...groupBy(calls, ({ dependency }) => dependency)].map(([dependency, own]) => {
    const byEndpoint = [...groupBy(own, ({ request }) => endpointOfCall(request))];
    const lists = byEndpoint.map(([endpoint, list]) => [endpoint, list.map(write)]);
    return partOf(`${prefix}:${dependency}`, Object.fromEntries(lists));
  });
}

/** The parts that a case's calls give its answer. `startup` are the calls from before the first case. */
export function partsOfCalls(
  calls: readonly Outgoing[],
  { replies, startup = [] }: { replies: boolean; startup?: readonly Outgoing[] },
): Part[] {
  const asked = partsOf('call', calls, ({ request }) => writeCall(request));
  if (!replies) return asked;
  const replyTo = ({ reply }: Outgoing): Fields | null => (reply ? writeReply(reply) : null);
  return [
    ...asked,
    ...partsOf('reply', calls, replyTo),
    ...partsOf('startup', startup, (call) => ({ ...writeCall(call.request), reply: replyTo(call) })),
  ];
}
