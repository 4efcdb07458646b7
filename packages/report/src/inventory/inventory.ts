import { dayOf, distinct, type Endpoints, groupBy, type PersonalPlace } from '#core';
import { Bodies } from './bodies.js';
import { Display } from './display.js';
import { endpointFacts, type Reading } from './endpoint.js';
import { isAnswered, isPlain, type LocatedGolden, Recording } from './exchanges.js';
import { failuresOf } from './failures.js';
import { exists, gapsOf, type Hearsay, type Remedy } from './gaps.js';
import { handoversOf } from './handovers.js';
import { type Allowances, Leeways } from './leeway.js';
import type { Inventory } from './model.js';
import { noiseOf } from './noise.js';

export interface InventorySources extends Allowances, Hearsay {
  name: string;
  goldens: readonly LocatedGolden[];
  endpoints: Endpoints;
  inScope(endpoint: string): boolean;
  buildHeader: string | undefined;
  /** The headers in which the config sends A credentials. */
  ownCredentials: readonly string[];
  /** The side effects that the config now looks for. */
  watched: readonly string[];
  personal: readonly PersonalPlace[];
  commandFor(remedy: Remedy): string;
}

const METHODS = ['GET', 'HEAD', 'OPTIONS', 'POST', 'PUT', 'PATCH', 'DELETE'];

/** By path, and then in the order in which methods are usually listed. */
function byPath(one: string, other: string): number {
  const [ours, theirs] = [one, other].map((endpoint) => {
    const [method = '', path, ...operation] = endpoint.split(' ');
    return `${path}\0${METHODS.includes(method) ? METHODS.indexOf(method) : method}\0${operation}`;
  }) as [string, string];
  return Number(ours > theirs) - Number(ours < theirs);
}

/** Writes down what the goldens show of A. */
export function takeInventory(sources: InventorySources): Inventory {
  const { name, endpoints, inScope, specs, buildHeader } = sources;
  const recording = new Recording(sources.goldens, endpoints, sources.ownCredentials);
  // The user's own cases come first, and so are the ones cited.
  const all = recording.exchanges.sort((one, other) => +isPlain(other) - +isPlain(one));
  const exchanges = all.filter(({ endpoint }) => inScope(endpoint));
  const answered = exchanges.filter(isAnswered);
  const byEndpoint = new Map(
    [...groupBy(exchanges, ({ endpoint }) => endpoint)].sort(([one], [other]) => byPath(one, other)),
  );
  const display = new Display(recording, sources.personal);
  const reader = { recording, display };
  const leeways = new Leeways(sources);
  const reading: Reading = {
    ...reader,
    bodies: new Bodies(reader, leeways),
    buildHeader,
    operations: new Map(specs.flatMap((spec) => spec.operations.map((it) => [it.endpoint, { spec, operation: it }]))),
  };
  const described = [...byEndpoint].map(([endpoint, cases]) => {
    const own = cases.filter(isAnswered);
    const { lacking, ...modes } = failuresOf(own, display);
    const plain = own.filter(isPlain);
    const isShown = plain.length > 0 && exists(endpoint, plain);
    return { ...modes, facts: isShown ? [endpointFacts(own, lacking, reading)] : [] };
  });
  const facts = described.flatMap((it) => it.facts);
  const groups = groupBy(facts, ({ endpoint }) => endpoints.groupOf(endpoint));
  const days = distinct(answered.map(({ view }) => dayOf(view.answer.time))).sort();
  const bodies = reading.bodies.describe();
  return {
    format: 1,
    name,
    recorded: days.length > 0 ? [days[0] as string, days.at(-1) as string] : undefined,
    counts: {
      goldens: distinct(exchanges.map(({ cited }) => cited.golden)).length,
      cases: answered.length,
      probes: answered.filter(({ step }) => step.probe).length,
      endpoints: facts.length,
    },
    groups: [...groups.keys()].sort().map((group) => ({ name: group, endpoints: groups.get(group) ?? [] })),
    handovers: handoversOf(all, recording).filter(({ from, to }) => inScope(from.endpoint) || inScope(to.endpoint)),
    bodies,
    leeway: leeways.list(answered),
    failures: described.flatMap(({ failures }) => failures),
    tolerated: described.flatMap(({ tolerated }) => tolerated),
    noise: noiseOf(answered, display.answered),
    gaps: gapsOf(byEndpoint, sources).sort((one, other) => byPath(one.endpoint, other.endpoint)),
  };
}
