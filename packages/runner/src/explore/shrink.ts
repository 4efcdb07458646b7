import type { Arena } from './arena.js';
import { type Input, keyOfInput, type Stage } from './generator.js';
import { findingsIn } from './trial.js';

/** The search for the smallest input that shows one finding. */
export interface Hunt {
  finding: string;
  /** Whether the finding is that B gives no answer, which may cost a restart or a time-out each time. */
  fatal: boolean;
  first: Input;
  best: Input;
}

/** How many simpler inputs a hunt tries at a time, in how many rounds, and the most for all. A round of writes costs a restart. */
const EFFORT: Record<Stage, { width: number; rounds: number; most?: number }> = {
  reads: { width: 4, rounds: 250 },
  'reads after writes': { width: 24, rounds: 12 },
  writes: { width: 12, rounds: 10 },
  sequences: { width: 1, rounds: 40, most: 120 },
};
const FATAL = { width: 1, rounds: 30, most: undefined };
/** An arbitrary may offer simpler values without end that all make one request. */
const MOST_SKIPPED = 5000;

/** Shrinks all hunts side by side, one batch a round. No input is tried twice. */
export async function shrink(
  hunts: readonly Hunt[],
  stage: Stage,
  arena: Arena,
  { goesOn, progress }: { goesOn(): boolean; progress(done: number): void },
): Promise<void> {
  const { width, rounds, most = Infinity } = hunts.some(({ fatal }) => fatal) ? FATAL : EFFORT[stage];
  const shown = new Map<string, Set<string>>();
  const start = (hunt: Hunt) => hunt.best.shrinks()[Symbol.iterator]();
  let live = hunts.map((hunt) => ({ hunt, simpler: start(hunt), steps: 0, tries: [] as [string, Input][] }));

  for (let round = 0; round < rounds && live.length > 0 && shown.size < most && goesOn(); round++) {
    for (const it of live) {
      it.tries = [];
      while (it.tries.length < width && it.steps++ < MOST_SKIPPED) {
        const { done, value } = it.simpler.next();
        if (done) break;
        const own = keyOfInput(value);
        const known = shown.get(own)?.has(it.hunt.finding);
        if (known === undefined) it.tries.push([own, value]);
        else if (known && it.tries.length > 0) {
          it.tries.push([own, value]);
          break;
        } else if (known) {
          it.hunt.best = value;
          it.simpler = start(it.hunt);
        }
      }
    }
    live = live.filter(({ tries }) => tries.length > 0);
    const batch = new Map(live.flatMap(({ tries }) => tries).filter(([own]) => !shown.has(own)));
    const trials = await arena.compare([...batch.values()], stage, { once: true });
    for (const [at, own] of [...batch.keys()].entries()) shown.set(own, findingsIn(trials[at] ?? { events: [] }));
    for (const it of live) {
      const [, better] = it.tries.find(([own]) => shown.get(own)?.has(it.hunt.finding)) ?? [];
      if (!better) continue;
      it.hunt.best = better;
      it.simpler = start(it.hunt);
    }
    progress(hunts.length - live.length);
  }
}
