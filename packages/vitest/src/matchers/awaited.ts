import type { RunnerTestCase } from 'vitest';
import { throwAt } from './wording.js';

export interface Verdict {
  pass: boolean;
  message(): string;
  actual?: unknown;
  expected?: unknown;
}

/** A promise that says when someone waits for it. */
function watched(promise: Promise<unknown>, waited: () => void): Promise<unknown> {
  const noting =
    (method: 'then' | 'catch' | 'finally') =>
    (...handlers: unknown[]) => {
      waited();
      return Reflect.apply(promise[method], promise, handlers);
    };
  // biome-ignore lint/suspicious/noThenProperty: it stands for the promise
  return { then: noting('then'), catch: noting('catch'), finally: noting('finally'), [Symbol.toStringTag]: 'Promise' };
}

/**
 * A matcher's verdict, which fails the test if nobody waits for it. vitest does not do so for a custom matcher: it
 * calls `then` on the verdict, and hands what that returns to the test.
 */
export function mustBeAwaited(
  name: string,
  task: RunnerTestCase | undefined,
  judge: () => Promise<Verdict>,
): Promise<Verdict> {
  // Made now, so that its stack points at the line of the test.
  const forgotten = new Error(`${name} was not awaited. Write: await expect(…).${name}(…)`);
  const verdict = {
    // biome-ignore lint/suspicious/noThenProperty: see above
    then(assert: (verdict: Verdict) => unknown): Promise<unknown> {
      const asserted = judge()
        .then(assert)
        .catch((error) => throwAt(forgotten, error));
      if (!task) return asserted;
      let waited = false;
      asserted.catch(() => {});
      task.context.onTestFinished(() => {
        if (!waited) throw forgotten;
      });
      return watched(asserted, () => {
        waited = true;
      });
    },
    /** An asymmetric matcher reads this at once, and `expect.not` would take its absence for a pass. */
    get pass(): never {
      throw new Error(`${name} waits, so it cannot stand inside another matcher. Write: await expect(…).${name}(…)`);
    },
  };
  return verdict as unknown as Promise<Verdict>;
}
