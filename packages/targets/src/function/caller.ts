import { formatDuration, type Observation, outcomeAnswer, unobserved } from '#core';
import type { Result } from '../host/protocol.js';

/** Past so many time-outs in a row, waiting for more would only stall the run. */
const MOST_TIMEOUTS = 3;

/** One way to run a function. */
export interface Runner {
  /** Calls may overlap: the runner takes them in order. */
  run(json: string, trace?: string): Promise<Result>;
  close(): Promise<void>;
}

/** Counts the calls in a row that did not end in time. */
export class Patience {
  private missed = 0;

  constructor(readonly timeout: number) {}

  met(): void {
    this.missed = 0;
  }

  timedOut(): Result {
    this.missed++;
    return { failure: `it did not finish within ${formatDuration(this.timeout)}` };
  }

  /** The result of a call that is not worth making. */
  get lost(): Result | undefined {
    return this.missed < MOST_TIMEOUTS
      ? undefined
      : { unobserved: `it was not called, after ${MOST_TIMEOUTS} time-outs in a row` };
  }
}

export async function observe(runner: Runner, json: string, trace?: string): Promise<Observation> {
  const time = Date.now();
  const result = await runner.run(json, trace);
  if ('unobserved' in result) return unobserved(result.unobserved);
  if ('failure' in result) return { kind: 'failure', reason: result.failure, time, took: Date.now() - time };
  return outcomeAnswer(result.outcome, { time: result.time, took: result.took });
}
