import {
  type CaseEvent,
  type Difference,
  dateOf,
  headerOf,
  inputOf,
  type Judgement,
  outcomeOf,
  type Rebuff,
  rebuffOf,
  type Sample,
  timingOf,
} from '#core';
import type { Trial } from './trial.js';

export class ExchangeEvent implements CaseEvent {
  readonly type = 'case';
  readonly endpoint: string;
  readonly outcome: CaseEvent['outcome'];
  readonly reason: string | undefined;
  readonly judgement: Judgement;
  readonly open: readonly Difference[];
  readonly status: number | undefined;
  readonly rebuff: Rebuff | undefined;
  readonly build: string | undefined;
  readonly took: CaseEvent['took'];
  readonly timing: CaseEvent['timing'];
  readonly #trial: Trial;

  constructor(
    trial: Trial,
    readonly leftOut?: CaseEvent['leftOut'],
  ) {
    const { a, b, judgement, open, court } = trial;
    this.#trial = trial;
    this.endpoint = trial.endpoint.name;
    this.judgement = judgement;
    this.open = open;
    this.outcome = outcomeOf(open.length, judgement.differences.length, judgement.unverified !== undefined);
    this.reason = this.outcome === 'unverified' ? judgement.unverified : undefined;
    this.status = a.kind === 'answer' ? a.status : undefined;
    this.rebuff = rebuffOf(a, this.endpoint);
    this.build = court.buildHeader && b.kind === 'answer' ? headerOf(b.headers, court.buildHeader) : undefined;
    this.took = { a: a.kind === 'answer' ? a.took : undefined, b: b.kind === 'answer' ? b.took : undefined };
    this.timing = timingOf(a, b);
  }

  get name(): string {
    return `${this.#trial.request.method} ${this.#trial.request.url}`;
  }

  get date(): string | undefined {
    return dateOf(this.#trial.b);
  }

  input(): string {
    return inputOf(this.#trial.request);
  }

  sample(): Sample {
    return this.#trial.sample();
  }
}
