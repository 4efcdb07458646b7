import { type CaseEvent, type Difference, type DifferenceKind, withoutIndexes } from '#core';
import type { Arena, Manner } from './arena.js';
import type { Input, Stage } from './generator.js';
import { findingsIn, type Trial, unverified } from './trial.js';

/** How often a read has to show a finding before it is asked as `diff` would. A side that fails at random does not. */
const REPEATS = 6;

/** What a random value or a failure now and then can look like. */
const BY_CHANCE: ReadonlySet<DifferenceKind> = new Set(['no-answer', 'status', 'value', 'format', 'pattern', 'order']);

const FICKLE = 'it differed at times and matched at others, by chance or by what came before it';

/** Whether the noise that was learned at last accounts for a difference seen before. */
function isNoise({ at }: Difference, event: CaseEvent): boolean {
  const general = (place: string): string => withoutIndexes(place).replace(/^(?:body|stdout|value)$/, '$');
  const [own, { noise }] = [general(at), event.sample()];
  return noise.some((rule) => general(rule.at).startsWith(own) || own.startsWith(general(rule.at)));
}

/** The event without the differences that are not `steady`, which leave it unverified if it has no other. */
export function narrowed(event: CaseEvent, steady: (finding: string) => boolean, reason: string): CaseEvent {
  const open = event.open.filter(({ finding }) => steady(finding));
  if (open.length === event.open.length) return event;
  const { judgement } = event;
  if (open.length === 0) return unverified(event, reason);
  const differences = judgement.differences.filter((it) => open.includes(it) || !event.open.includes(it));
  return { ...event, open, judgement: { ...judgement, differences } };
}

/**
 * Judges inputs as `diff` would, with one wait for them all. `seen` is what each showed at first sight. One that
 * differed then and matches now, with no noise to explain it, is unverified.
 */
export async function confirm(
  suspects: readonly { input: Input; seen?: readonly Difference[] }[],
  stage: Stage,
  arena: Arena,
  manner: Manner,
): Promise<Trial[]> {
  const trials = await arena.compare(
    suspects.map(({ input }) => input),
    stage,
    { ...manner, patient: true },
  );
  const steady = new Map(trials.map((trial) => [trial.input, findingsIn(trial)]));
  // Each repeat of a write may cost restarts.
  const mayBeChance = ({ events }: Trial): boolean =>
    stage === 'reads' || events.some(({ open }) => open.some(({ kind }) => BY_CHANCE.has(kind)));
  const doubtful = trials.filter(mayBeChance).map(({ input }) => input);
  for (let turn = 0; turn < (stage === 'reads' ? REPEATS : 1); turn++) {
    const left = doubtful.filter((input) => steady.get(input)?.size);
    for (const trial of await arena.compare(left, stage, manner)) {
      const [earlier, now] = [steady.get(trial.input) as Set<string>, findingsIn(trial)];
      for (const finding of earlier) if (!now.has(finding)) earlier.delete(finding);
    }
  }
  return trials.map((trial, at) => {
    const seen = suspects[at]?.seen ?? [];
    const events = trial.events.map((event) => {
      const lapsed =
        event.outcome === 'matched' &&
        findingsIn(trial).size === 0 &&
        !seen.every((it) => trial.events.some((own) => isNoise(it, own)));
      return lapsed
        ? unverified(event, FICKLE)
        : narrowed(event, (finding) => steady.get(trial.input)?.has(finding) ?? false, FICKLE);
    });
    return { ...trial, events };
  });
}
