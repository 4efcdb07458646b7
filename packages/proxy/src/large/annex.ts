import pLimit, { type LimitFunction } from 'p-limit';
import { type Answer, decode, LIMITS, type Observation, type Sample } from '#core';
import { type Bench, LARGE_BODY, type Papers, sizeOf } from '../bodies/dossier.js';
import { type Found, type Search, type SearchInput, searchIn } from '../bodies/searches.js';
import type { Step, StepInput, StepResult } from '../bodies/steps.js';
import { Budget, Hold } from '../budget.js';
import { STOPPED } from '../judging/asker.js';
import { AnnexThread } from './annex-thread.js';

/** How many dossiers it holds at once. One is worked on while another waits for A. */
const AT_ONCE = 2;
/** Of those, only one may have a body of more bytes than this, since A's later answers are kept beside it. */
const HUGE_BODY = 1024 * 1024;
/** How many more answers may be needed once the samples have filled their room: to wait for a clock, or to settle a race. */
const SPARE_ANSWERS = 10;
/** The bytes of answers that may wait for a search. A search cannot be shed, so past this it is done in place. */
const SEARCH_BYTES = 32 * 1024 * 1024;

/** A dossier in the annex. */
export interface Lodged {
  /** For the answers to asking again. The exchanges that wait for the annex may have taken all other room. */
  hold: Hold;
  step<Name extends Step>(name: Name, ...input: StepInput<Name>): Promise<StepResult<Name>>;
  /** Gives up the dossier. `withAnswers` asks for the exchange, redacted. It never fails. */
  leave(withAnswers: boolean): Promise<Omit<Sample, 'noise'> | undefined>;
}

const withoutFormats = (it: Observation): Observation => (it.kind === 'answer' ? { ...it, formats: undefined } : it);

/** Waits for a place, and gives the function that gives it up. */
const placeIn = (places: LimitFunction): Promise<() => void> =>
  new Promise((taken) => places(() => new Promise<void>(taken)));

/** Where large bodies are worked on, so that no client waits for that. Its thread starts when it is first needed. */
export class Annex {
  private thread: AnnexThread | undefined;
  private readonly places = pLimit(AT_ONCE);
  private readonly placeForHuge = pLimit(1);
  private opened = 0;
  private closed = false;
  private searching = 0;

  constructor(private readonly bench: () => Bench) {}

  private get running(): AnnexThread {
    if (!this.closed && (!this.thread || this.thread.ended)) this.thread = new AnnexThread(this.bench());
    if (!this.thread) throw new Error(STOPPED);
    return this.thread;
  }

  /** Searches a small answer in place, and gives a promise for a large one. That never fails. */
  search<Name extends Search>(
    answer: Answer,
    name: Name,
    ...input: SearchInput<Name>
  ): Found<Name> | Promise<Found<Name>> {
    const { length } = answer.body;
    const small = length > LARGE_BODY ? undefined : decode(answer, LARGE_BODY);
    if (small && small.kind !== 'unobserved') return searchIn(small, name, input);
    if (this.closed || this.searching + length > SEARCH_BYTES) return searchIn(decode(answer), name, input);
    this.searching += length;
    return this.running
      .ask<Found<Name>>({ search: name, answer: withoutFormats(answer), input })
      .catch(() => undefined)
      .finally(() => {
        this.searching -= length;
      });
  }

  /** Waits for a place, which is taken until the dossier leaves. */
  async lodge(papers: Papers): Promise<Lodged> {
    const isHuge = [papers.a, papers.b].some((it) => sizeOf(it) > HUGE_BODY);
    const taken = [...(isHuge ? [await placeIn(this.placeForHuge)] : []), await placeIn(this.places)];
    const free = (): void => {
      for (const giveUp of taken) giveUp();
    };
    try {
      return await this.open(papers, free);
    } catch (error) {
      free();
      throw error;
    }
  }

  private async open(papers: Papers, free: () => void): Promise<Lodged> {
    const [thread, dossier] = [this.running, this.opened++];
    const { a, b } = papers;
    await thread.ask({ dossier, open: { ...papers, a: withoutFormats(a), b: withoutFormats(b) } });
    const whole = (own: Observation, shown: Observation): Observation =>
      own.kind === 'answer' && shown.kind === 'answer' ? { ...shown, body: shown.body ?? own.body } : shown;
    return {
      hold: new Hold(new Budget(LIMITS.samples + SPARE_ANSWERS * sizeOf(a))),
      step: (step, ...input) => thread.ask({ dossier, step, input }),
      async leave(withAnswers) {
        const shown = await thread.ask<Sample | undefined>({ dossier, leave: { withAnswers } }).catch(() => undefined);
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
