import type { Step } from '../vocabulary/golden.js';
import type { Observation } from '../vocabulary/observation.js';
import type { Difference, Judgement } from '../vocabulary/outcome.js';
import { TOO_MANY_DIFFERENCES } from '../vocabulary/outcome.js';
import { type ContractChecker, kindOfAnswer } from './checker.js';
import { type Breach, differencesOf, nameOf } from './differences.js';
import { jsonOf } from './responses.js';
import { mayBeData } from './statuses.js';
import { placeIn } from './violation.js';

/** A step with what B did for it, and the judgement so far. */
export interface Compared {
  step: Step;
  endpoint: string;
  read: boolean;
  /** The label that keeps its findings apart from other cases'. */
  apart?: string;
  b: Observation;
  judgement: Judgement;
}

/** One case keeps at most this many of the contract's differences. */
const MOST_DIFFERENCES = 200;
/** The comparison holds B to the format of these, which is all that an inferred schema says of them. */
const CHECKED_NOISE: ReadonlySet<string> = new Set(['uuid', 'clock', 'date', 'jwt', 'secret']);

export const NOT_JSON = 'body is not JSON';

export const isOfHead = ({ kind }: Difference): boolean =>
  kind === 'no-answer' || kind === 'status' || kind === 'media-type';

/** Marks a difference of status or media type as a break, unless data could explain it. */
export function withBreakOfHead(difference: Difference, { step, b, read }: Compared): Difference {
  const { observation: a, request } = step;
  const byData = a.kind === 'answer' && b.kind === 'answer' && mayBeData(a.status, b.status, request, read);
  return isOfHead(difference) && !byData ? { ...difference, breaks: [difference.change] } : difference;
}

/** The judgement with the contract's differences too. */
export function withDifferences(judgement: Judgement, more: readonly Difference[]): Judgement {
  const tooMany = more.length > MOST_DIFFERENCES ? TOO_MANY_DIFFERENCES : undefined;
  return {
    ...judgement,
    differences: [...judgement.differences, ...more.slice(0, MOST_DIFFERENCES)],
    unverified: judgement.unverified ?? tooMany,
  };
}

function mayHideBreak({ step, judgement: { differences, masked } }: Compared): boolean {
  if (differences.length > 0 || masked.rules > 0) return true;
  return step.noise.some((rule) => 'varies' in rule && rule.at[0] === '$' && !CHECKED_NOISE.has(rule.varies));
}

const isWithin = (place: string, outer: string): boolean =>
  outer === 'body' || (place.startsWith(outer) && /^(?:[.[]|$)/.test(place.slice(outer.length)));

/** The differences that already report a breach: those nearest to its place. */
function reporting(breach: Breach, differences: readonly Difference[]): Difference[] {
  const place = placeIn(breach.path);
  const holder = breach.path.slice(0, -1);
  const isField = breach.rule === 'lost' || breach.rule === 'added';
  const near = differences.filter(({ kind, at }) => {
    if (kind === 'order') return false;
    if (kind === 'lost' || kind === 'added') return isField && (at === place || at === placeIn(holder));
    if (kind !== 'renamed' || isWithin(place, at)) return isWithin(place, at);
    return breach.rule === 'added';
  });
  const newName = (it: Difference): boolean => it.b === JSON.stringify(breach.path.at(-1));
  const fitting = near.filter((it) => it.kind !== 'renamed' || isWithin(place, it.at) || newName(it));
  const longest = Math.max(...fitting.map(({ at }) => at.length));
  return fitting.filter(({ at }) => at.length === longest);
}

/**
 * Checks B's answer against the contract, after it was compared with A's. A break that the comparison reports is noted
 * on that difference, so that it stays one finding and is accepted with it.
 */
export function besideComparison(checker: ContractChecker, compared: Compared): Judgement {
  const { step, endpoint, apart, b } = compared;
  const { observation: a } = step;
  const newHead = compared.judgement.differences.some(isOfHead);
  const judgement = newHead
    ? { ...compared.judgement, differences: compared.judgement.differences.map((it) => withBreakOfHead(it, compared)) }
    : compared.judgement;
  // An error's body says nothing of the shape of a success.
  if (a.kind !== 'answer' || b.kind !== 'answer' || `${a.status}`[0] !== `${b.status}`[0]) return judgement;
  // A case that is unverified for what B has missed stays so.
  if (judgement.unverified && judgement.differences.length === 0) return judgement;
  if (!(mayHideBreak(compared) || checker.specOf(endpoint)) || a.body.equals(b.body)) return judgement;
  const body = jsonOf(b);
  if (body === undefined) {
    const broke = (it: Difference): Difference =>
      it.at === 'body' && jsonOf(a) !== undefined ? { ...it, breaks: [NOT_JSON] } : it;
    return { ...judgement, differences: judgement.differences.map(broke) };
  }
  const breaks = new Map<Difference, Set<string>>();
  const known = new Map<string, Difference[]>();
  const hidden = checker.check(kindOfAnswer(endpoint, a), body, step).breaches.filter((breach) => {
    const name = nameOf(breach);
    const key = name + placeIn(breach.path);
    if (!known.has(key)) known.set(key, reporting(breach, judgement.differences));
    for (const it of known.get(key) ?? []) breaks.set(it, (breaks.get(it) ?? new Set<string>()).add(name));
    return known.get(key)?.length === 0;
  });
  const differences = judgement.differences.map((it) =>
    breaks.has(it) ? { ...it, breaks: [...(breaks.get(it) ?? [])].slice(0, MOST_DIFFERENCES) } : it,
  );
  const own = differencesOf(newHead || a.status !== b.status ? [] : hidden, {
    endpoint,
    apart,
    markup: false,
    tree: true,
  });
  return withDifferences({ ...judgement, differences }, own);
}
