import { SIDES } from '#core';
import type { Arena } from './arena.js';
import { type Generator, type Input, keyOfInput, randomFor, type Stage } from './generator.js';
import type { Trial } from './trial.js';

/** A generator that gives nothing new in this many draws has given all that it has. */
const PATIENCE = 200;
/** Batches start small, so that slow targets keep to the time and answer Ctrl-C. */
const BATCH: Record<Stage, { first: number; most: number }> = {
  reads: { first: 16, most: 256 },
  'reads after writes': { first: 64, most: 512 },
  writes: { first: 32, most: 128 },
  sequences: { first: 1, most: 1 },
};
const SLOW_BATCH_MS = 2000;

export interface SearchOptions {
  seed: number;
  /** The most inputs to try. */
  runs: number;
  goesOn(): boolean;
  tried(trial: Trial, generator: Generator): void;
}

/** New inputs from each generator in turn. Their order depends on the seed alone. */
function* inputsOf(generators: readonly Generator[], seed: number): Iterator<[Input, Generator]> {
  const seen = new Set<string>();
  const live = new Map(generators.map((it) => [it, randomFor(seed, `${it.from} ${it.name} ${it.stage}`, it.library)]));
  while (live.size > 0) {
    for (const [generator, random] of live) {
      let fresh: Input | undefined;
      for (let tries = 0; tries < PATIENCE && !fresh; tries++) {
        const input = generator.draw(random);
        const key = input && keyOfInput(input);
        if (key === undefined || seen.has(key)) continue;
        seen.add(key);
        fresh = input;
      }
      if (fresh) yield [fresh, generator];
      else live.delete(generator);
    }
  }
}

/** Tries generated inputs at first sight. Gives their number, and why it gave up if it did. */
export async function search(
  generators: readonly Generator[],
  stage: Stage,
  arena: Arena,
  { seed, runs, goesOn, tried }: SearchOptions,
): Promise<{ done: number; silent?: string }> {
  const inputs = inputsOf(generators, seed);
  let [size, done] = [BATCH[stage].first, 0];
  while (done < runs && goesOn()) {
    const batch = new Map<Input, Generator>();
    while (batch.size < Math.min(size, runs - done)) {
      const next = inputs.next();
      if (next.done) break;
      batch.set(...next.value);
    }
    if (batch.size === 0) break;
    const began = Date.now();
    const trials = await arena.compare([...batch.keys()], stage);
    for (const trial of trials) tried(trial, batch.get(trial.input) as Generator);
    done += batch.size;
    const samples = trials.flatMap(({ events }) => events.map((event) => event.sample()));
    const silent = SIDES.find((side) => !arena.recovers(side) && samples.every((it) => it[side].kind === 'failure'));
    if (silent && samples.length >= BATCH.reads.first) return { done, silent: silent.toUpperCase() };
    // Writes in one batch share their state, so their batches must be the same in every run.
    if (stage !== 'reads' || Date.now() - began < SLOW_BATCH_MS) size = Math.min(size * 2, BATCH[stage].most);
  }
  return { done };
}
