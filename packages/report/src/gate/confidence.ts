import { plural, totalOf } from '#core';
import type { Confidence, EndpointResult } from './result.js';

const LEVEL = 0.95;

/** The rate at which so many independent exchanges would all have matched only one time in twenty. */
const boundOf = (compared: number): number => (compared > 0 ? -Math.expm1(Math.log(1 - LEVEL) / compared) : 1);

/** Rounded up, since it is an upper bound. */
function percent(share: number): string {
  if (share === 0) return '0%';
  const step = 10 ** (Math.floor(Math.log10(share * 100)) - 1);
  return `${Number((Math.ceil((share * 100) / step - 1e-9) * step).toPrecision(2))}%`;
}

export function confidenceOf(endpoints: readonly EndpointResult[]): Confidence {
  const inScope = endpoints.filter(({ outOfScope }) => outOfScope === undefined);
  const live = inScope.filter(({ suiteAlone }) => !suiteAlone);
  const compared = totalOf(live, (it) => it.compared);
  const unverified = totalOf(live, (it) => it.unverified);
  const unverifiedShare = unverified / (compared + unverified || 1);
  const [least] = live.toSorted((one, other) => one.compared - other.compared);
  const weakest = least && { endpoint: least.name, compared: least.compared, bound: boundOf(least.compared) };
  const bound = boundOf(compared);
  const open = new Set(endpoints.flatMap(({ findings }) => findings)).size;
  const alone = inScope.length - live.length;

  const statements: string[] = [];
  if (compared === 0) statements.push('No live exchange counts, so nothing is known of inputs that no golden holds.');
  else {
    const seen = `${plural(compared, 'live exchange')} since each endpoint's last divergence matched, or differed only as accepted.`;
    statements.push(
      open > 0
        ? `${seen} That gives no assurance with ${plural(open, 'finding')} open.`
        : `${seen} With ${LEVEL * 100}% confidence, less than ${percent(bound)} of traffic like that would diverge.`,
    );
    if (weakest && live.length > 1 && open === 0)
      statements.push(
        weakest.compared > 0
          ? `The weakest endpoint is ${weakest.endpoint}, with ${plural(weakest.compared, 'exchange')}: less than ${percent(weakest.bound)}.`
          : `The weakest endpoint is ${weakest.endpoint}, with no exchange: any rate is possible there.`,
      );
  }
  if (unverified > 0)
    statements.push(
      `${unverified} of ${compared + unverified} (${percent(unverifiedShare)}) were unverified, and any of those may have differed.`,
    );
  else if (compared > 0) statements.push('None was unverified.');
  if (compared > 0)
    statements.push(
      `The bound takes exchanges as independent, over all of B's builds. It says nothing of requests that did not come, or of what rules and noise mask${alone > 0 ? `, or of ${plural(alone, 'endpoint')} that only the suite has tried` : ''}.`,
    );
  return { compared, unverified, unverifiedShare, level: LEVEL, bound, weakest, statements };
}
