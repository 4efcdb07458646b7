import {
  type ApiSpec,
  distinct,
  type Endpoints,
  groupBy,
  isCall,
  isStaticFile,
  listed,
  plural,
  Route,
  type RouteConfig,
} from '#core';
import { isBucket } from '../gate/known-endpoints.js';
import { unmarked } from './display.js';
import { type Exchange, endOf, isAnswered, isPlain, statusOf, succeeded } from './exchanges.js';
import type { InventorySources } from './inventory.js';
import { endedAs, type Gap } from './model.js';

/** What tells of endpoints, apart from the goldens. */
export interface Hearsay {
  specs: readonly ApiSpec[];
  routes: readonly (string | RouteConfig)[];
  /** The endpoints that the gate wants covered. */
  known: readonly string[];
}

/** How `equiv record` would close a gap: from these goldens' sources or other inputs, by probing, or by listening. */
export interface Remedy {
  from: 'sources' | 'new input' | 'errors' | 'listen';
  sources: string[];
  writes: boolean;
  /** Set where it replaces what the goldens hold. */
  update?: true;
}

/** The most inputs that one command names. */
const MOST_SOURCES = 5;

type Found = Omit<Gap, 'command'> & { remedy: Remedy };

/** Whether A has the endpoint at all. Where a path has a parameter, a 404 says only that the value was wrong. */
export const exists = (endpoint: string, exchanges: readonly Exchange[]): boolean =>
  /^\S+ \S*\{/.test(endpoint) || exchanges.some((it) => !isAnswered(it) || statusOf(it) !== 404);

const again = ({ citation }: Exchange, writes: boolean): Remedy => ({
  from: 'sources',
  sources: [citation.source],
  writes,
});

function whyUnanswered({ step: { observation } }: Exchange): string {
  if (observation.kind === 'answer') return 'A answered 429';
  return observation.kind === 'failure' ? `A did not answer: ${observation.reason}` : observation.reason;
}

function unanswered(endpoint: string, exchanges: readonly Exchange[]): Found[] {
  const bare = exchanges.filter((exchange) => !isAnswered(exchange) && !exchange.scaffolding);
  return [...groupBy(bare, (it) => `${it.citation.source}\0${whyUnanswered(it)}`).values()].map((own): Found => {
    const [first] = own as [Exchange];
    const reason = whyUnanswered(first);
    const count = plural(own.length, first.step.probe ? 'probe' : 'case');
    const isHeld = reason.includes('held back');
    const writes = isHeld || !first.read || reason.includes('never came');
    return {
      kind: isHeld ? 'held-back' : 'unsent',
      endpoint,
      detail: isHeld ? count : `${count}: ${unmarked(reason)}`,
      shownBy: first.cited,
      first: first.step.problem && 'mend what is named',
      remedy: first.step.probe ? { from: 'errors', sources: [], writes } : again(first, writes),
    };
  });
}

function oneSided(endpoint: string, exchanges: readonly Exchange[]): Found[] {
  const answered = exchanges
    .filter(isAnswered)
    .filter((it) => !it.scaffolding && it.step.probe?.kind !== 'wrong method');
  const plain = answered.filter(isPlain);
  const [first] = plain;
  if (!first || !exists(endpoint, plain)) return [];
  // Traffic and specs are no place to add a request.
  const isWritten = /\.(?:http|rest)$/i.test(first.citation.source) || isCall(first.request);
  const remedy: Remedy = isWritten
    ? again(first, !first.read)
    : { from: 'new input', sources: [], writes: !first.read };
  const gap = { endpoint, shownBy: first.cited, remedy };
  if (!plain.some(succeeded)) {
    const detail = `only ${listed(distinct(plain.map((it) => endedAs(endOf(it)))).sort(), 5)}`;
    return [{ ...gap, kind: 'no-success', detail, first: 'add a request that succeeds' }];
  }
  if (!answered.every(succeeded) || isStaticFile(endpoint)) return [];
  const probes = exchanges.filter(({ step }) => step.probe);
  // Probing again would show nothing new.
  if (isCall(first.request) || (probes.length > 0 && probes.every(isAnswered)))
    return [{ ...gap, kind: 'no-error', first: 'add a request that fails, if any can' }];
  return [{ ...gap, kind: 'no-error', remedy: { from: 'errors', sources: [], writes: !first.read } }];
}

/** A write that succeeded, of which no recording looked for all that the config now does, or for anything. */
function unwatched(endpoint: string, exchanges: readonly Exchange[], wanted: readonly string[]): Found[] {
  const writes = exchanges.filter((it) => !it.read && isPlain(it) && succeeded(it));
  const [first] = writes;
  if (!first || writes.some(({ watched }) => watched.length > 0 && wanted.every((it) => watched.includes(it))))
    return [];
  if (isCall(first.request)) return [];
  const before = wanted.length > 0 ? undefined : "name A's dependencies or each side's database in the config";
  return [
    {
      kind: 'unwatched',
      endpoint,
      shownBy: first.cited,
      first: before,
      remedy: { ...again(first, true), update: true },
    },
  ];
}

function unobserved(
  byEndpoint: ReadonlyMap<string, readonly Exchange[]>,
  { specs, routes, known }: Hearsay,
  endpoints: Endpoints,
): Found[] {
  const seen = [...byEndpoint.keys()];
  const gaps = new Map<string, Found>();
  // A GraphQL endpoint is known by its operations.
  const observed = new Set(seen.flatMap((name) => [name, name.split(' ', 2).join(' ')]));
  function note(endpoint: string, knownFrom: Gap['knownFrom'], from: Remedy['from'], sources: string[] = []): void {
    if (observed.has(endpoint) || gaps.has(endpoint)) return;
    const [method = '', url = ''] = endpoint.split(' ');
    const writes = from !== 'listen' && method !== '*' && !endpoints.of({ method, url, headers: [] }).read;
    const first =
      from === 'listen'
        ? 'send its traffic through port 8080'
        : from === 'new input'
          ? 'add a request for it'
          : undefined;
    gaps.set(endpoint, { kind: 'unobserved', endpoint, knownFrom, first, remedy: { from, sources, writes } });
  }
  for (const { source: file, operations } of specs)
    for (const { endpoint, line, problem } of operations)
      note(endpoint, { source: 'spec', file, line }, problem ? 'new input' : 'sources', problem ? [] : [file]);
  for (const entry of routes) {
    const route = new Route(typeof entry === 'string' ? entry : entry.route);
    const isSeen = seen.some((name) => route.match(...(name.split(' ', 2) as [string, string])));
    if (!isSeen) note(`${route.method ?? '*'} ${route.path}`, { source: 'routes' }, 'new input');
  }
  for (const endpoint of known) if (!isBucket(endpoint)) note(endpoint, { source: 'traffic' }, 'listen');
  for (const taken of [...byEndpoint.values()]
    .flat()
    .filter((it) => it.step.probe?.kind === 'wrong method' && succeeded(it))) {
    const { name } = endpoints.of(taken.step.request);
    note(name, { source: 'probe' }, 'new input');
    const gap = gaps.get(name);
    if (gap) gap.shownBy = taken.cited;
  }
  return [...gaps.values()];
}

/** What the goldens leave unknown. Gaps of one kind that are closed in the same way share one command. */
export function gapsOf(
  byEndpoint: ReadonlyMap<string, readonly Exchange[]>,
  sources: Hearsay & Pick<InventorySources, 'endpoints' | 'inScope' | 'watched' | 'commandFor'>,
): Gap[] {
  const found = [
    ...unobserved(byEndpoint, sources, sources.endpoints).filter(({ endpoint }) => sources.inScope(endpoint)),
    ...[...byEndpoint].flatMap(([endpoint, own]) => [
      ...oneSided(endpoint, own),
      ...unanswered(endpoint, own),
      ...unwatched(endpoint, own, sources.watched),
    ]),
  ];
  const alike = groupBy(found, ({ kind, first, remedy }) => `${kind} ${first} ${remedy.from} ${remedy.writes}`);
  return [...alike.values()].flatMap((own) => {
    const all = distinct(own.flatMap(({ remedy }) => remedy.sources));
    const commandFor = (remedy: Remedy): string =>
      sources.commandFor(all.length > MOST_SOURCES ? remedy : { ...remedy, sources: all });
    return own.map(({ remedy, ...gap }) => ({ ...gap, command: commandFor(remedy) }));
  });
}
