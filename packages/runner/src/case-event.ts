import { type CaseEvent, dateOf, headerOf, inputOf, type Observation, outcomeOf, rebuffOf, timingOf } from '#core';
import type { Judged } from '#player';
import type { RunSetup } from './setup.js';

const tookOf = (observation: Observation): number | undefined =>
  observation.kind === 'answer' ? observation.took : undefined;

export function eventOf(
  { step, endpoint, b, judgement }: Judged,
  origin: CaseEvent['origin'],
  { ledger, buildHeader }: RunSetup,
): CaseEvent {
  const { name, request, observation: a, noise } = step;
  const open = ledger.open(endpoint, judgement.differences, name);
  const outcome = outcomeOf(open.length, judgement.differences.length, judgement.unverified !== undefined);
  return {
    type: 'case',
    name,
    endpoint,
    origin,
    ...(ledger.priority.has(name) && { priority: true }),
    outcome,
    reason: outcome === 'unverified' ? judgement.unverified : undefined,
    judgement,
    open,
    status: a.kind === 'answer' ? a.status : undefined,
    rebuff: rebuffOf(a, endpoint),
    build: buildHeader && b.kind === 'answer' ? headerOf(b.headers, buildHeader) : undefined,
    date: dateOf(b),
    took: { a: tookOf(a), b: tookOf(b) },
    timing: timingOf(a, b),
    input: () => inputOf(request),
    sample: () => ({ request, a, b, noise }),
  };
}
