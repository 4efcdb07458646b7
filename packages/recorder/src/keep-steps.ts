import { freshLooking, type Golden, type Step, setsCookies } from '#core';
import type { Setup } from '#player';

function tokensOf({ observation }: Step): string[] {
  if (observation.kind !== 'answer') return [];
  const { headers, body, parts = [] } = observation;
  const tokens = freshLooking([...headers, body, ...parts.map((part) => part.body)].join(' '));
  return [...new Set(tokens.filter(({ kind }) => kind !== 'clock').map(({ text }) => text))];
}

/** For each step, its ids and tokens that another step shows too. */
function sharedTokens(steps: readonly Step[]): Map<Step, string> {
  const tokens = steps.map(tokensOf);
  const counts = new Map<string, number>();
  for (const token of tokens.flat()) counts.set(token, (counts.get(token) ?? 0) + 1);
  return new Map(steps.map((step, index) => [step, `${tokens[index]?.filter((token) => counts.get(token) !== 1)}`]));
}

/**
 * The new recording with the golden's own steps wherever they still hold, so that its diff shows only what changed.
 * A step that shares state or made values with others has to come from the same recording as they do.
 */
export function keepSteps(
  old: Golden,
  fresh: Golden,
  unchanged: ReadonlyMap<Step, Step>,
  { endpoints }: Setup,
): Golden {
  if (old.keyId !== undefined && old.keyId !== fresh.keyId) return fresh;
  const [before, after] = [sharedTokens(old.cases), sharedTokens(fresh.cases)];
  const firstWrite = fresh.cases.findIndex(({ request }) => !endpoints.of(request).read);
  const cases = fresh.cases.map((step, index) => {
    const earlier = unchanged.get(step);
    const alone = (firstWrite < 0 || index < firstWrite) && !step.makes && !setsCookies(step.observation);
    return earlier && alone && before.get(earlier) === after.get(step) ? earlier : step;
  });
  return { ...fresh, cases };
}
