import { rebuffOf, type Step, whyUnread } from '#core';

function whyNoSteadyAnswer({ observation, noise }: Step): string | undefined {
  if (observation.kind === 'failure') return `A did not answer: ${observation.reason}`;
  if (observation.kind === 'unobserved') return observation.reason;
  return noise.some((rule) => rule.at === 'status') ? 'A gave several statuses' : undefined;
}

/** Why no test can pass on a step, if so. */
export function whyUnverified(step: Step): string | undefined {
  const { observation } = step;
  if (observation.kind !== 'answer') return whyNoSteadyAnswer(step);
  if (observation.status === 429) return 'A answered 429: it was limiting the rate';
  return whyNoSteadyAnswer(step) ?? whyUnread(observation);
}

/** Why a step shows nothing of how A serves its request, if so. */
export function whyUnserved(step: Step, endpoint: string): string | undefined {
  const rebuff = rebuffOf(step.observation, endpoint);
  return whyNoSteadyAnswer(step) ?? (rebuff && `A answered with ${rebuff}`);
}
