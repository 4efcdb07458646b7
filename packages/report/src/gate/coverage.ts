import { groupBy, listed, plural } from '#core';
import { isDataAlone } from './data.js';
import type { Criterion, Facts } from './facts.js';
import type { GoldenCase } from './golden-cases.js';
import { isBucket } from './known-endpoints.js';
import { latestOf } from './suite.js';

/** `equiv diff` asks A anew. Where A has since lost its data or broken, B may match it with nothing but errors. */
function failingNow({ cases, known }: Facts): string[] {
  const failed = (item: GoldenCase): boolean => (latestOf(item)?.status ?? 0) >= 400;
  return [...groupBy(cases, ({ endpoint }) => endpoint)]
    .filter(([endpoint, own]) => known.has(endpoint) && own.every(failed))
    .map(([endpoint]) => endpoint);
}

/** Every known endpoint has a golden in which A succeeded. */
export function coverage(facts: Facts): Criterion {
  const { known, group } = facts;
  const name = 'coverage';
  const bare = [...known].filter(([, { covered }]) => !covered).map(([endpoint]) => endpoint);
  if (bare.some(isBucket))
    return {
      name,
      verdict: 'unproven',
      detail:
        'live traffic had too many endpoints to tell apart. Name the paths that hold names or slugs in the config\'s "routes"',
    };
  if (known.size === 0)
    return group === undefined && !isDataAlone(facts)
      ? { name, verdict: 'unproven', detail: 'no endpoint is known yet', command: 'equiv record' }
      : { name, verdict: 'pass', detail: 'A has no endpoint here', unexamined: true };
  const failing = bare.length === 0 ? failingNow(facts) : [];
  if (failing.length > 0)
    return {
      name,
      verdict: 'unproven',
      detail: `in the latest run, A answered only with errors at ${listed(failing, 5)}, so a match shows little. Check A and its data`,
      command: 'equiv diff',
    };
  if (bare.length === 0)
    return {
      name,
      verdict: 'pass',
      detail: `each of ${plural(known.size, 'endpoint')} has a golden in which A succeeded`,
    };
  return {
    name,
    verdict: 'unproven',
    detail: `no golden in which A succeeded covers ${listed(bare, 5)}. Add a request to the inputs, name the route in "routes" if its path holds a name, or list the endpoint in "gate.outOfScope"`,
    command: 'equiv record',
  };
}
