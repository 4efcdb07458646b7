import {
  credentialsIn,
  type Endpoints,
  entryOf,
  type Flow,
  type Golden,
  groupBy,
  type Header,
  isBare,
  isProbing,
  isStaticFile,
  Lineage,
  sqlOf,
  succeeded,
} from '#core';

import { type Origin, probeFlow, setUpFor } from './probe-flow.js';
import { spoilId, spoilMethod } from './spoil-address.js';
import { spoilCredentials } from './spoil-credentials.js';
import { spoilFields } from './spoil-fields.js';
import type { Spoilt } from './spoilt.js';

export interface ProbeSettings {
  endpoints: Endpoints;
  /** The credentials that A is sent besides those that a case names. */
  credentials: readonly Header[];
  /** The fields that an endpoint is known to require. */
  requiredAt(endpoint: string): ReadonlySet<string>;
}

const pathIn = (endpoint: string): string => endpoint.split(' ')[1] ?? '';
/** Paths that differ only in the names of their parameters are one. */
const shapeOf = (endpoint: string): string => pathIn(endpoint).replace(/\{[^{}]*\}/g, '{}');

/**
 * One case for each endpoint. A golden that has given its probes goes on giving them, so that a new input changes none.
 * Otherwise a 2xx goes before a redirect, and a case that follows no write before one that does.
 */
function originsIn(goldens: readonly Golden[], endpoints: Endpoints): Origin[] {
  const settled = new Set(
    goldens.flatMap(({ cases }) => cases.flatMap(({ probe }) => (probe ? `${probe.of} ${probe.from}` : []))),
  );
  const best = new Map<string, { golden: Golden; index: number; rank: string }>();
  for (const golden of goldens.filter((it) => !isProbing(it))) {
    const firstWrite = golden.cases.findIndex(({ request }) => !endpoints.of(request).read);
    for (const [index, step] of golden.cases.entries()) {
      const { request, observation, identity } = step;
      if (!succeeded(step) || isBare(identity) || request.method === 'OPTIONS' || sqlOf(request)) continue;
      const { name } = endpoints.of(request);
      if (isStaticFile(name)) continue;
      const flaws = [
        !settled.has(`${name} ${golden.source}`),
        observation.kind === 'answer' && observation.status >= 300,
        firstWrite >= 0 && firstWrite < index,
      ];
      const rank = `${flaws.map(Number)} ${golden.source}`;
      if (rank < (best.get(name)?.rank ?? '2')) best.set(name, { golden, index, rank });
    }
  }
  const lineages = new Map<Golden, Lineage>();
  return [...best]
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([endpoint, { golden, index }]) => ({
      endpoint,
      index,
      lineage: entryOf(lineages, golden, () => new Lineage(golden, endpoints)),
    }));
}

/** An origin's faults, with those that would do most harm if A accepted them last. */
function spoil({ endpoint, lineage, index }: Origin, settings: ProbeSettings): Spoilt[] {
  const { request, identity } = lineage.at(index);
  // A case with an identity and no credential of its own gets one from the hook.
  const hooked: Header[] = identity && credentialsIn(request).length === 0 ? [['Authorization', 'Bearer token']] : [];
  const cookies = lineage.cookiesAt(index).map((name) => `${name}=`);
  const jar: Header[] = cookies.length > 0 ? [['Cookie', cookies.join('; ')]] : [];
  return [
    ...spoilId(request, endpoint, (text) => lineage.resolved(text, index)),
    ...spoilFields(request, settings.endpoints.of(request).read, settings.requiredAt(endpoint)),
    ...spoilCredentials(request, [...settings.credentials, ...hooked, ...jar]),
  ];
}

/** The probes of every endpoint at which A has succeeded. Those that need no write lie in flows apart from those that do. */
export function deriveProbes(goldens: readonly Golden[], settings: ProbeSettings): Flow[] {
  const { endpoints } = settings;
  const origins = originsIn(goldens, endpoints);
  const asked = goldens.flatMap(({ cases }) =>
    cases.flatMap(({ request, probe }) => (probe ? [] : endpoints.of(request).name)),
  );
  const known = new Set([...asked, ...endpoints.inSpecs].map((name) => `${name.split(' ')[0]} ${shapeOf(name)}`));

  const ofEndpoints = origins.flatMap((origin) => {
    const { endpoint, lineage, index } = origin;
    const writes = (spoilt: Spoilt): boolean =>
      [spoilt, ...setUpFor(origin, spoilt).map((it) => lineage.at(it))].some(
        ({ request }) => !endpoints.of(request).read,
      );
    const isRead = endpoints.of(lineage.at(index).request).read;
    const parts = groupBy(spoil(origin, settings), (it) =>
      isRead && writes(it) ? `${endpoint} with writes` : endpoint,
    );
    return [...parts].map(([part, spoilts]) => probeFlow(origin, part, spoilts));
  });
  const ofPaths = [...groupBy(origins, ({ endpoint }) => shapeOf(endpoint))].flatMap(([shape, members]) => {
    const origin = members.find(({ endpoint }) => endpoint.startsWith('GET ')) ?? (members[0] as Origin);
    const spoilts = spoilMethod(origin.lineage.at(origin.index).request, (method) => known.has(`${method} ${shape}`));
    // A route that declares every method a read was not written with this one in mind.
    const writes = spoilts.some(({ request }) => !endpoints.of(request).read);
    return writes ? [probeFlow(origin, `wrong method at ${pathIn(origin.endpoint)}`, spoilts)] : [];
  });
  return [...ofEndpoints, ...ofPaths];
}
