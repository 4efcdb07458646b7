import {
  type Compared,
  type Difference,
  EFFECTS_UNKNOWN,
  type Golden,
  judge,
  keyIdOf,
  MadeValues,
  type Observation,
  Redactor,
  reconcile,
  type Step,
  setsCookies,
} from '#core';
import type { Setup } from './setup.js';

export type Judged = Compared;

export const UNSTABLE_STATUS = 'A is too unstable at status to judge B by';

/** Whether a write that B missed could explain a difference: anything but B's failing. */
const mayFollowFromState = ({ kind, behind, b }: Difference): boolean =>
  behind !== undefined || (kind !== 'no-answer' && !(kind === 'status' && Number(b) >= 500));

/** Whether B answered as a server does to a client that it does not know. */
export const isRefusal = ({ kind, b }: Difference): boolean => kind === 'status' && /^(?:30[237]|40[13]|419)$/.test(b);

/** What B has missed so far in a flow, which makes later differences prove nothing. */
class Missed {
  private write: string | undefined;
  private cookie: string | undefined;

  note({ name, observation: a }: Step, b: Observation, read: boolean): void {
    if (!read && a.kind === 'answer' && a.status < 400 && b.kind !== 'answer') this.write ??= name;
    if (!read && a.kind === 'unobserved' && a.reason.startsWith(EFFECTS_UNKNOWN)) this.write ??= name;
    if (setsCookies(a)) this.cookie = setsCookies(b) ? undefined : name;
  }

  excuse(differences: readonly Difference[]): string | undefined {
    if (this.write && differences.length > 0 && differences.every(mayFollowFromState)) {
      return `it may depend on "${this.write}", a write that B never got`;
    }
    return this.cookie && differences.some(isRefusal)
      ? `it needs the cookie of "${this.cookie}", which never came`
      : undefined;
  }
}

/** Gives each named step a label that keeps its changes of value apart from those of others at its endpoint. */
function labeller(): (step: Step, endpoint: string) => string | undefined {
  const occurrences = new Map<string, number>();
  const plainlyAsked = new Set<string>();
  return ({ name, named, request: { method, url, headers, body } }, endpoint) => {
    if (!named) return undefined;
    const occurrence = occurrences.get(name) ?? 0;
    occurrences.set(name, occurrence + 1);
    // The plain request to an endpoint has no label, so that its findings have the ids that they have in live traffic.
    const plain = endpoint === `${method} ${url}` && body === undefined && headers.length === 0;
    if (!plain || plainlyAsked.has(endpoint)) return `${name} ${occurrence}`;
    plainlyAsked.add(endpoint);
    return undefined;
  };
}

/** Judges each step of a golden against another side's redacted observation of it, in the flow's order. */
export function judgeFlow(golden: Golden, observations: readonly Observation[], setup: Setup): Judged[] {
  const { endpoints, rules, buildHeader } = setup;
  const made = new MadeValues();
  const sameKey = golden.keyId === undefined || golden.keyId === keyIdOf(setup.vault.key());
  const missed = new Missed();
  const labelOf = labeller();
  const clean = new Redactor(setup.vault).withoutHandedOut(golden.cases, observations);
  let written = false;

  return golden.cases.map((recorded, index) => {
    const [a, b] = reconcile(recorded.observation, clean[index] as Observation, setup.vault);
    const step = a === recorded.observation ? recorded : { ...recorded, observation: a };
    const { request, noise } = step;
    const { name: endpoint, read } = endpoints.of(request);
    // Nothing stores a time before the first write.
    if (!written) made.began = undefined;
    written ||= !read;
    const apart = labelOf(step, endpoint);
    const judgement = judge(a, b, {
      endpoint,
      url: request.url,
      rules,
      noise,
      made,
      apart,
      wrote: !read,
      buildHeader,
      sameKey,
    });
    const fickle = noise.some((rule) => rule.at === 'status' && 'unstable' in rule);
    const unverified = fickle ? UNSTABLE_STATUS : missed.excuse(judgement.differences);
    missed.note(step, b, read);
    return {
      step,
      endpoint,
      read,
      apart,
      b,
      judgement: unverified ? { ...judgement, differences: [], unverified } : judgement,
    };
  });
}
