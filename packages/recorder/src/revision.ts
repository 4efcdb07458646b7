import { type Golden, isEffect, lineOf, type Observation, type Step, unobserved, whyUnread } from '#core';
import { judgeFlow, type Setup } from '#player';
import type { Departure } from './drift.js';
import { keepSteps } from './keep-steps.js';
import { spellingsOf } from './spellings.js';
import { whyUnserved } from './unusable.js';

/** How a new recording of a flow departs from its golden. */
export interface Revision {
  /** Cases that the golden lacks, or holds no answer for. Writing them loses nothing. */
  added: string[];
  /** What would be lost, each in a sentence. */
  lost: string[];
  /** Where A now answers otherwise. */
  departures: Departure[];
  /** The cases that A served for the golden and has not served now. No update replaces them. */
  unserved: { name: string; reason: string }[];
}

function byIdentity(steps: readonly Step[]): Map<string, Step> {
  const seen = new Map<string, number>();
  return new Map(
    steps.map((step) => {
      seen.set(step.name, (seen.get(step.name) ?? 0) + 1);
      return [`${step.name} ${seen.get(step.name)}`, step];
    }),
  );
}

const asked = ({ request: { method, url, headers, body }, makes, identity }: Step): string =>
  JSON.stringify([method, url, headers, body, makes, identity]);
const isUnstable = ({ noise }: Step): boolean => noise.some((rule) => 'unstable' in rule);

export function revise(old: Golden, fresh: Golden, setup: Setup): Revision & { golden: Golden } {
  const [before, after] = [byIdentity(old.cases), byIdentity(fresh.cases)];
  const successors = [...before.keys()].map((identity) => after.get(identity));
  const observations = successors.map((step): Observation => step?.observation ?? unobserved('it is gone'));
  const revision: Revision = {
    added: [...after].filter(([identity]) => !before.has(identity)).map(([, { name }]) => name),
    lost: [],
    departures: [],
    unserved: [],
  };
  const [earlier, later] = [spellingsOf(before), spellingsOf(after)];
  const isSameRequest = (step: Step, successor: Step): boolean =>
    earlier.get(step)?.some((spelling, way) => spelling === later.get(successor)?.[way]) ?? false;
  const unchanged = new Map<Step, Step>();
  const watchedAlike = `${old.watched ?? ''}` === `${fresh.watched ?? ''}`;
  if (!watchedAlike) revision.lost.push('it was recorded watching other side effects');
  const withinA = { ...setup, rules: setup.rules.withinA(), buildHeader: undefined };

  for (const [index, { step, endpoint, judgement }] of judgeFlow(old, observations, withinA).entries()) {
    const successor = successors[index];
    const { name, request, observation } = step;
    const differences = judgement.differences.filter(
      ({ behind, at }) => !behind && at !== `header:${setup.buildHeader}` && (watchedAlike || !isEffect(at)),
    );
    const reason = successor && !whyUnserved(step, endpoint) && whyUnserved(successor, endpoint);
    if (reason && isSameRequest(step, successor)) revision.unserved.push({ name, reason });
    else if (!successor) revision.lost.push(`"${name}" is no longer in the input`);
    else if (observation.kind !== 'answer' || observation.status === 429 || whyUnread(observation)) {
      if (successor.observation.kind === 'answer' || asked(step) !== asked(successor)) revision.added.push(name);
    } else if (!isSameRequest(step, successor)) revision.lost.push(`the request of "${name}" has changed`);
    else if (differences.length > 0)
      revision.departures.push({
        case: name,
        request: lineOf(request),
        endpoint,
        recorded: observation.time,
        differences,
      });
    else if (isUnstable(step) && !isUnstable(successor)) revision.added.push(name);
    else if (judgement.unverified && !isUnstable(step))
      revision.lost.push(`"${name}" cannot be checked against the golden: ${judgement.unverified}`);
    else if (asked(step) !== asked(successor)) revision.added.push(name);
    else if (watchedAlike) unchanged.set(successor, step);
  }
  const kept = [...after.keys()].filter((identity) => before.has(identity));
  if (`${kept}` !== `${[...before.keys()].filter((identity) => after.has(identity))}`)
    revision.lost.push('its cases are in another order');
  return { ...revision, golden: keepSteps(old, fresh, unchanged, setup) };
}
