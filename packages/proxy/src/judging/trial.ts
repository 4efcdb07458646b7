import {
  type Difference,
  digest,
  type HttpRequest,
  type Judgement,
  type Ledger,
  type MadeFact,
  type NoiseRule,
  nothingMasked,
  type Observation,
  type RuleSet,
  type Sample,
  type Secrets,
  type Side,
  unobserved,
} from '#core';
import { Dossier, LARGE_BODY, type Paper } from '../bodies/dossier.js';
import { type Step, type StepInput, type StepResult, takeStep } from '../bodies/steps.js';
import type { Exchange } from '../exchange.js';
import type { Annex, Lodged } from '../large/annex.js';
import type { LastingPairs } from '../made/lasting-pairs.js';
import type { LiveEndpoint } from '../noise/live-endpoint.js';
import type { Period } from '../writes/recent-writes.js';
import type { Party } from './party.js';

/** What can be reloaded while the proxy runs. */
export interface Law {
  rules: RuleSet;
  ledger: Ledger;
}

export interface Court extends Law {
  a: Party;
  b: Party;
  annex: Annex;
  made: LastingPairs;
  buildHeader: string | undefined;
}

const NONE: readonly MadeFact[] = [];
const UNASKED = unobserved('it was not asked');
/** Headers that the proxy or the connection added, and that a golden made from a sample must not hold. */
const INCIDENTAL = /^(?:host|x-forwarded-.*|content-length|expect)$/i;

/** One exchange on its way to an outcome. All work on its bodies is a step, which is taken in the annex if they are large. */
export class Trial {
  a: Observation;
  b: Observation;
  /** The request as B got it. */
  sent: HttpRequest;
  noise: readonly NoiseRule[] = [];
  judgement: Judgement = { differences: [], masked: nothingMasked() };
  open: Difference[] = [];
  /** The secrets in each side's request that earlier answers gave away as such. */
  secrets: Record<Side, Secrets> | undefined;
  /** When A served it, and B too if B came first. */
  readonly served: Period;
  /** Whether A must not be asked again. It is worked out only where it matters. */
  once: boolean | undefined;
  /** Whether B gets the same writes as A, and got this in its turn among them. */
  ordered = false;
  private digested: string | undefined;
  /** Its place in the annex, while it has one. */
  lodged: Lodged | undefined;
  /** Whether the two answers can be judged as they are. It is known once the trial is begun. */
  identical = false;
  /** The made values that its last judgement paired, if they are to be kept. */
  paired: readonly MadeFact[] = NONE;
  private own: Dossier | undefined;
  /** What the annex redacted for the reporters. */
  private shown: Partial<Omit<Sample, 'noise'>> | undefined;

  constructor(
    readonly exchange: Exchange,
    readonly endpoint: LiveEndpoint,
    readonly read: boolean,
    readonly court: Court,
  ) {
    this.a = exchange.a ?? UNASKED;
    this.b = exchange.b ?? UNASKED;
    this.sent = exchange.request;
    const first = exchange.a ?? this.b;
    const to = performance.now();
    this.served = { from: to - (first.kind === 'unobserved' ? 0 : first.took), to };
  }

  private get dossier(): Dossier {
    const { exchange, sent, secrets, a, b, read, endpoint, court } = this;
    if (this.own?.papers.a !== a || this.own.papers.b !== b)
      this.own = new Dossier({ request: exchange.request, sent, secrets, a, b, read, endpoint: endpoint.name }, court);
    return this.own;
  }

  /** The client's request, redacted. */
  get request(): HttpRequest {
    return this.shown?.request ?? this.dossier.request;
  }

  /** Names what was asked for, whoever asked. */
  get resource(): string {
    const { method, url, body = '' } = this.exchange.request;
    this.digested ??= digest(`${method} ${url} ${body}`, 16);
    return this.digested;
  }

  /** Begins the judging, once both sides have been asked. Gives a promise if it has to move to the annex first. */
  begin(): Promise<void> | undefined {
    const reading = this.dossier.read(LARGE_BODY);
    this.identical = reading === 'identical';
    return reading === 'large' ? this.lodge() : undefined;
  }

  private async lodge(): Promise<void> {
    this.lodged = await this.court.annex.lodge(this.dossier.papers);
    this.identical = (await this.step('read')) === 'identical';
    const excess = this.identical ? undefined : await this.step('excess');
    if (excess) await this.doWithoutBodies(this.lodged, excess);
  }

  /** With a body that is too much to read, all that can be told is that B has failed where A has not. */
  private async doWithoutBodies(lodged: Lodged, excess: string): Promise<void> {
    const { a, b } = this;
    if (a.kind !== 'answer' || a.status >= 500 || (b.kind === 'answer' && b.status < 500)) throw new Error(excess);
    await this.leave(lodged);
    this.a = { ...a, body: Buffer.alloc(0) };
    if (b.kind === 'answer') this.b = { kind: 'failure', reason: `it gave a ${b.status}`, time: b.time, took: b.took };
  }

  /** Leaves the annex, with what reporters are likely to ask for. It never fails. */
  async leave(lodged: Lodged): Promise<void> {
    this.shown = await lodged.leave(this.judgement.differences.length > 0);
    this.lodged = undefined;
  }

  step<Name extends Step>(name: Name, ...input: StepInput<Name>): StepResult<Name> | Promise<StepResult<Name>> {
    return this.lodged ? this.lodged.step(name, ...input) : takeStep(this.dossier, name, input);
  }

  /** How a later answer of A differs from an earlier one. */
  async changes(earlier: Paper, later: Paper, noise = this.noise): Promise<Difference[]> {
    return this.step('changes', earlier, later, noise);
  }

  /** What would count against an answer of B, beside one of A. */
  async between(one: Paper, other: Paper, noise = this.noise): Promise<Difference[]> {
    return this.court.ledger.open(this.endpoint.name, await this.step('between', one, other, noise));
  }

  private take(judgement: Judgement, noise: readonly NoiseRule[]): boolean {
    const { differences } = judgement;
    this.noise = noise;
    this.judgement = judgement;
    this.open = differences.length > 0 ? this.court.ledger.open(this.endpoint.name, differences) : [];
    return this.open.length > 0;
  }

  /** Judges a read by its endpoint's noise, and says whether anything counts against B. It redacts only if it must. */
  async judgeQuickly(): Promise<boolean> {
    const { noise, glances } = this.endpoint;
    const plain = await this.step('glance', noise);
    const known = plain && glances.recall(plain);
    if (known) return this.take(known, noise);
    const diverged = await this.judge(noise);
    if (plain) glances.remember(plain, this.judgement);
    return diverged;
  }

  /** Judges the exchange under some noise rules, and says whether anything counts against B. */
  async judge(noise: readonly NoiseRule[], keep = false): Promise<boolean> {
    const { judgement, paired = NONE } = await this.step('judge', noise, keep);
    this.paired = paired;
    return this.take(judgement, noise);
  }

  /** Sets aside what was found, since it proves nothing. */
  dismiss(reason: string): void {
    this.judgement = { differences: [], unverified: reason, masked: nothingMasked() };
    this.open = [];
  }

  /** Sets aside the differences that prove nothing. The rest still count, unless a status stood for them. */
  setAside(isUnproven: (difference: Difference) => boolean, reason: string): void {
    const gone = this.open.filter(isUnproven);
    if (gone.length === 0) return;
    if (gone.length === this.open.length || gone.some(({ kind }) => kind === 'status')) {
      this.dismiss(reason);
      return;
    }
    const kept = (difference: Difference): boolean => !gone.includes(difference);
    this.judgement = { ...this.judgement, differences: this.judgement.differences.filter(kept), unverified: reason };
    this.open = this.open.filter(kept);
  }

  sample(): Sample {
    const { request } = this;
    return {
      request: { ...request, headers: request.headers.filter(([name]) => !INCIDENTAL.test(name)) },
      a: this.shown?.a ?? this.dossier.clean('a'),
      b: this.shown?.b ?? this.dossier.clean('b'),
      noise: this.noise,
    };
  }
}
