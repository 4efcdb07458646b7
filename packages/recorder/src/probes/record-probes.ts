import { type Flow, plural, type Step } from '#core';
import type { Setup } from '#player';
import type { Target } from '#targets';
import { concludeRecordings, type Recording, type RecordSettings } from '../record.js';
import { whyUnverified } from '../unusable.js';
import { observeAroundCrashes } from './crashes.js';

export interface ProbeSummary {
  /** How many A answered. */
  answered: number;
  /** The names of those that it answered with a success. */
  accepted: string[];
  /** Those that no golden holds, since they were held back or A's answer could not be used. */
  unverified: { name: string; reason: string }[];
}

const statusOf = ({ observation }: Step): number => (observation.kind === 'answer' ? observation.status : 0);

/**
 * Observes flows of probes on A. Nobody wrote these cases, so one with no usable answer is reported and left out of the
 * golden, where it would keep every later run from passing.
 */
export async function recordProbes(
  flows: readonly Flow[],
  a: Target,
  setup: Setup,
  { heldBack, ...settings }: RecordSettings,
): Promise<{ recordings: Recording[]; summary: ProbeSummary }> {
  const unverified: ProbeSummary['unverified'] = [];
  const playables = flows.flatMap((flow) => {
    if (!heldBack || flow.cases.every(({ request }) => setup.endpoints.isRepeatable(request))) return [{ flow }];
    unverified.push(...flow.cases.flatMap(({ name, probe }) => (probe ? { name, reason: heldBack } : [])));
    return [];
  });
  const { observed: all, crashes } = await observeAroundCrashes(a, playables, setup, heldBack);
  unverified.push(...crashes);
  const observed = all.flatMap(({ golden, secrets }) => {
    const cases = golden.cases.filter((step) => {
      const reason = whyUnverified(step);
      if (reason && step.probe) unverified.push({ name: step.name, reason });
      return !reason;
    });
    return cases.some(({ probe }) => probe) ? [{ golden: { ...golden, cases }, secrets }] : [];
  });
  const probes = observed.flatMap(({ golden }) => golden.cases.filter(({ probe }) => probe));
  const admitted = probes.filter(({ probe }) => !probe?.kind.endsWith('credentials'));
  const refused = admitted.filter((step) => statusOf(step) === 401).length;
  if (refused * 2 > admitted.length) {
    const message = `A answered 401 to ${refused} of ${plural(admitted.length, 'probe')} whose fault lies elsewhere. Check the credentials, and record again with --update`;
    setup.report({ type: 'notice', message });
  }
  const accepted = probes.filter((step) => statusOf(step) < 300).map(({ name }) => name);
  return {
    recordings: concludeRecordings(observed, setup, settings),
    summary: { answered: probes.length, accepted, unverified },
  };
}
