import pLimit from 'p-limit';
import type { Observation, Sample } from '#core';
import { Budget, Hold } from '../budget.js';
import { STOPPED } from '../judging/asker.js';
import type { Bench, Papers } from '../judging/dossier.js';
import type { Step, StepInput, StepResult } from '../judging/steps.js';
import { AnnexThread } from './annex-thread.js';
import type { Task } from './post.js';

/** How many dossiers it holds at once. One is worked on while another waits for A. */
const AT_ONCE = 2;
/** The bytes of A's later answers to one exchange that may differ from its first. */
const SAMPLE_BYTES = 64 * 1024 * 1024;

/** A dossier in the annex. */
export interface Lodged {
  /** For the answers to asking again. The exchanges that wait for the annex may have taken all other room. */
  hold: Hold;
  step<Name extends Step>(name: Name, ...input: StepInput<Name>): Promise<StepResult<Name>>;
  /** Gives up the dossier. `withAnswers` asks for the exchange, redacted. It never fails. */
  leave(withAnswers: boolean): Promise<Omit<Sample, 'noise'> | undefined>;
}

const withoutFormats = (it: Observation): Observation => (it.kind === 'answer' ? { ...it, formats: undefined } : it);

/** Where large bodies are worked on, so that no client waits for that. Its thread starts when it is first needed. */
export class Annex {
  private thread: AnnexThread | undefined;
  private readonly places = pLimit(AT_ONCE);
  private opened = 0;
  private closed = false;

  /** Waits for a place, which is taken until the dossier leaves. */
  async lodge(papers: Papers, bench: Bench): Promise<Lodged> {
    const free = await new Promise<() => void>((taken) => this.places(() => new Promise<void>(taken)));
    try {
      return await this.open(papers, bench, free);
    } catch (error) {
      free();
      throw error;
    }
  }

  private async open(papers: Papers, bench: Bench, free: () => void): Promise<Lodged> {
    if (this.closed) throw new Error(STOPPED);
    if (!this.thread || this.thread.ended) this.thread = new AnnexThread();
    const [thread, id] = [this.thread, this.opened++];
    const ask = <Result>(task: Task): Promise<Result> => thread.ask(bench, id, task);
    const { a, b } = papers;
    await ask({ open: { ...papers, a: withoutFormats(a), b: withoutFormats(b) } });
    const whole = (own: Observation, shown: Observation): Observation =>
      own.kind === 'answer' && shown.kind === 'answer' ? { ...shown, body: shown.body ?? own.body } : shown;
    return {
      hold: new Hold(new Budget(SAMPLE_BYTES)),
      step: (step, ...input) => ask({ step, input }),
      async leave(withAnswers) {
        const shown = await ask<Sample | undefined>({ leave: { withAnswers } }).catch(() => undefined);
        free();
        return shown && { request: shown.request, a: whole(a, shown.a), b: whole(b, shown.b) };
      },
    };
  }

  close(): void {
    this.closed = true;
    this.thread?.end(STOPPED);
  }
}
