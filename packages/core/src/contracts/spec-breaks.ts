import { essenceOf } from '../formats/media-type.js';
import { distinct, entryOf } from '../support/collections.js';
import { clip, listed, plural } from '../support/text.js';
import type { Step } from '../vocabulary/golden.js';
import { jsonOf, mayEchoProbe } from './responses.js';
import type { SpecContract } from './spec-contract.js';
import { placeIn, sentenceOf } from './violation.js';

const MOST_TOLD = 10;

function faultsOf(contract: SpecContract, endpoint: string, step: Step): string[] {
  const { observation: a } = step;
  if (a.kind !== 'answer' || a.status === 429 || mayEchoProbe(step)) return [];
  const content = contract.content(endpoint, a.status);
  // Few files list every error.
  if (!content) return a.status < 300 ? [`it answers ${a.status}, which the file does not list`] : [];
  const schema = contract.schema(endpoint, a.status, essenceOf(a));
  const types = Object.keys(content);
  if (schema === undefined) {
    const unlisted =
      types.length > 0 && a.body.length > 0 && !Object.values(content).some((it) => contract.unusable.has(it));
    return unlisted ? [`its ${a.status} is ${essenceOf(a) || 'of no media type'}, not ${listed(types)}`] : [];
  }
  const value = jsonOf(a);
  return (value === undefined ? [] : contract.violations(schema, value)).map((violation) => {
    contract.brokenByA.add(violation);
    return `${placeIn(violation.path)} ${sentenceOf(violation).replace('the contract has', 'the file has')}`;
  });
}

/** Checks A's answers against an OpenAPI file, which then knows what A breaks. Gives what the user should be told. */
export function noteBreaksOfA(contract: SpecContract, steps: ReadonlyMap<string, readonly Step[]>): string[] {
  const { source } = contract.spec;
  const breaks = new Map<string, { endpoint: string; step: Step; endpoints: Set<string> }>();
  for (const [endpoint, own] of steps) {
    for (const step of contract.operation(endpoint) ? own : [])
      for (const fault of faultsOf(contract, endpoint, step))
        entryOf(breaks, fault, () => ({ endpoint, step, endpoints: new Set<string>() })).endpoints.add(endpoint);
  }
  const lines = [...breaks].slice(0, MOST_TOLD).map(([fault, { endpoint, step, endpoints }]) => {
    const line = contract.operation(endpoint)?.line;
    return `${source}:${line}: ${listed([...endpoints], 2)}: ${fault} (in "${clip(step.name, 60)}")`;
  });
  if (breaks.size > MOST_TOLD) lines.push(`… and ${breaks.size - MOST_TOLD} more`);
  const heading = `A breaks its own OpenAPI file in ${plural(breaks.size, 'way')}. B is not blamed for doing the same`;
  return [
    ...(breaks.size > 0 ? [[heading, ...lines].join('\n')] : []),
    ...distinct(contract.unusable.values()).map(
      (why) => `A schema in ${source} cannot be used, so the inferred one holds in its place: ${clip(why, 200)}`,
    ),
  ];
}
