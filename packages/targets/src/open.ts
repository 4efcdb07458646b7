import { Redactor, UserError } from '#core';
import { LaunchError } from './launch-error.js';
import type { Instance, Target } from './target.js';

/** Opens a target that the run cannot do without. If it does not start, the error shows its output. */
export async function openOrExplain<Own extends Instance>(
  target: Omit<Target, 'open'> & { open(): Promise<Own> },
): Promise<Own> {
  try {
    return await target.open();
  } catch (error) {
    if (!(error instanceof LaunchError)) throw error;
    throw new UserError(`${target.side.toUpperCase()} did not start: ${error.message}`, {
      detail: new Redactor(undefined, {}, target.secrets).label(error.output.trim()),
    });
  }
}
