import type { TestContext } from 'vitest';
import type { RunResult, Scenario, ScenarioOptions } from '#api';
import { findingsText, sidesOf, throwAt } from './wording.js';

function errorOf({ findings, cases, notices }: RunResult): Error {
  if (findings.length > 0) {
    const text = findingsText(findings, ({ id, example }) => `in ${example.case}: equiv show ${id}`);
    const sides = sidesOf(findings.map(({ at, example }) => ({ at, ...example })));
    return Object.assign(new Error([`the scenario diverges on B`, text, ...notices].join('\n')), sides);
  }
  const reasons = cases.flatMap(({ name, reason }) => (reason ? `${name}: ${reason}` : []));
  return new Error(['unverified', ...reasons, ...notices].join('\n'));
}

function refuseToBeAwaited(): never {
  throw new Error("onBothSides gives the body of a test, and it was not run. Write: test('…', onBothSides(…))");
}

/** A scenario as the body of a test, which passes only if the scenario does: `test('checkout', onBothSides(…))`. */
export function onBothSides(run: Scenario, options: ScenarioOptions = {}): (context: TestContext) => Promise<void> {
  const site = new Error();
  const body = async ({ task, signal, onTestFinished }: TestContext): Promise<void> => {
    const [{ scenario }, { inject }] = await Promise.all([import('#api'), import('vitest')]);
    const name = `${task.file.name} ${task.fullTestName ?? task.name}`;
    const running = scenario(run, { ...inject('equivProject'), name, signal, ...options });
    // A test that times out is left running, and its targets have to stop first.
    onTestFinished(() =>
      running.then(
        () => {},
        () => {},
      ),
    );
    const result = await running.catch((error) =>
      error?.name === 'UserError' ? throwAt(site, error) : Promise.reject(error),
    );
    if (result.verdict !== 'pass') await throwAt(site, errorOf(result));
  };
  // A test that awaits or returns the body would pass with nothing compared.
  // biome-ignore lint/suspicious/noThenProperty: see above
  return Object.assign(body, { then: refuseToBeAwaited });
}
