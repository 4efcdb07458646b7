import {
  type Answer,
  decode,
  type HttpRequest,
  headerOf,
  isIdentical,
  type Judgement,
  judge,
  type MadeFact,
  type NoiseRule,
  type Observation,
  type RuleSet,
  rebuffOf,
  reconcile,
  type Secrets,
  type Side,
} from '#core';
import type { LastingPairs } from '../made/lasting-pairs.js';
import type { Censor } from './censor.js';
import { mayBeSecret } from './glance.js';

/** The work on a longer body, once it is decoded, would keep other clients waiting. */
export const LARGE_BODY = 128 * 1024;

/** An exchange once both sides have been asked, as plain data. */
export interface Papers {
  request: HttpRequest;
  /** The request as B got it. */
  sent: HttpRequest;
  secrets: Record<Side, Secrets> | undefined;
  a: Observation;
  b: Observation;
  endpoint: string;
  read: boolean;
}

/** What every exchange is judged by. */
export interface Bench extends Record<Side, { censor: Censor }> {
  rules: RuleSet;
  made: LastingPairs;
  buildHeader: string | undefined;
}

/** A side's own answer to the exchange, or one that was filed later. */
export type Paper = Side | Filed;

export interface Filed {
  index: number;
  status: number;
}

interface Comparing {
  noise: readonly NoiseRule[];
  rules?: RuleSet;
  url?: string;
  /** Whether to give the made values that it pairs. */
  keep?: boolean;
}

const WITHIN_A = new WeakMap<RuleSet, RuleSet>();

export const sizeOf = (observation: Observation): number =>
  observation.kind === 'answer' ? observation.body.length : 0;

const mayExceed = ({ body, headers }: HttpRequest, limit: number): boolean =>
  body !== undefined && (body.length > limit || headerOf(headers, 'content-encoding') !== undefined);

/** The bodies of one exchange. Nothing is redacted or parsed until a difference or a reporter needs it. */
export class Dossier {
  private identical = false;
  /** Both answers decoded, each with its own address replaced. */
  private plain: Record<Side, Answer> | undefined;
  private redactors: Partial<Record<Side, ReturnType<Censor['redact']>>> | undefined;
  private cleaned: Partial<Record<Side, Observation>> | undefined;
  private filed: Answer[] | undefined;

  constructor(
    readonly papers: Papers,
    private readonly bench: Bench,
  ) {}

  /** Decodes the answers. With a `limit`, it stops as soon as they prove to need more work than bodies of that size do. */
  read(limit?: number): 'identical' | 'large' | 'other' {
    const { papers, bench } = this;
    if (papers.a.kind !== 'answer' || papers.b.kind === 'unobserved') return 'other';
    const isLarge = (decoded: Observation): boolean =>
      limit !== undefined && (decoded.kind === 'unobserved' || sizeOf(decoded) > limit);
    const same = papers.b.kind === 'answer' && isIdentical(papers.a, papers.b, bench.buildHeader);
    if (!same && (isLarge(papers.a) || isLarge(papers.b))) return 'large';
    const a = decode(papers.a, limit);
    // The same bytes do not mean the same where they name A.
    const isAlike = same && a.kind === 'answer' && !bench.a.censor.origins.mayOccurIn(a);
    this.identical = isAlike && bench.rules.for(papers.endpoint).passesIdentical;
    if (this.identical) return 'identical';
    if (isLarge(a) || (limit !== undefined && mayExceed(papers.request, limit))) return 'large';
    const b = papers.b.kind === 'answer' ? decode(papers.b, limit) : papers.b;
    if (isLarge(b)) return 'large';
    if (a.kind === 'answer' && b.kind === 'answer') {
      const [ofA, ofB] = [bench.a.censor.originsFor(papers.request), bench.b.censor.originsFor(papers.sent)];
      this.plain = { a: ofA.replaceIn(a), b: ofB.replaceIn(b) };
    }
    return 'other';
  }

  private redactor(side: Side): ReturnType<Censor['redact']> {
    const { request, sent, secrets } = this.papers;
    this.redactors ??= {};
    this.redactors[side] ??= this.bench[side].censor.redact(side === 'a' ? request : sent, secrets?.[side]);
    return this.redactors[side];
  }

  /** The client's request, redacted. */
  get request(): HttpRequest {
    return this.redactor('a').request;
  }

  private redact(side: Side, observation: Observation): Observation {
    const clean = this.redactor(side).clean(observation);
    // B may show elsewhere what A has at a redacted place.
    if (side === 'a' || clean.kind !== 'answer') return clean;
    return reconcile(this.clean('a'), clean, this.bench.b.censor.vault.inner())[1];
  }

  /** An observation, redacted. */
  clean(paper: Paper): Observation {
    if (typeof paper !== 'string') return this.filed?.[paper.index] as Answer;
    this.cleaned ??= {};
    this.cleaned[paper] ??= this.redact(paper, this.papers[paper]);
    return this.cleaned[paper];
  }

  /** Keeps a side's later answer, which is as its first in what `again` leaves out. Undefined if it is nothing to go by. */
  file(side: Side, again: Partial<Answer>): Filed | undefined {
    const first = this.clean(side);
    const answer = this.redact(side, { ...(this.papers[side] as Answer), ...again });
    if (answer.kind !== 'answer' || answer.status === 429) return undefined;
    // GraphQL turns a request away under the status of a success, and what that changes would be taken for noise.
    const [then, now] = [first, answer].map((it) => rebuffOf(it, this.papers.endpoint));
    if (then !== now && first.kind === 'answer' && first.status === answer.status) return undefined;
    const body = first.kind === 'answer' && first.body.equals(answer.body) ? first.body : answer.body;
    this.filed ??= [];
    return { index: this.filed.push({ ...answer, body }) - 1, status: answer.status };
  }

  /** Leaves the bench's made values as it found them. */
  private compare(
    a: Observation,
    b: Observation,
    { noise, keep, rules = this.bench.rules, url = this.identical ? '/' : this.request.url }: Comparing,
  ): { judgement: Judgement; paired?: MadeFact[] } {
    const { made, buildHeader } = this.bench;
    const { endpoint, read } = this.papers;
    const { mark } = made;
    made.began = undefined;
    try {
      const judgement = judge(a, b, { endpoint, url, rules, noise, made, wrote: !read, buildHeader });
      return { judgement, paired: keep ? made.factsSince(mark) : undefined };
    } finally {
      made.rollBack(mark);
    }
  }

  judge(noise: readonly NoiseRule[], keep: boolean): ReturnType<Dossier['compare']> {
    const { a, b } = this.papers;
    if (this.identical) return this.compare(a, b, { noise, keep });
    // Where B was not heard, nothing of A's answer is read.
    return this.compare(a.kind === 'answer' && b.kind === 'unobserved' ? a : this.clean('a'), this.clean('b'), {
      noise,
      keep,
    });
  }

  between(one: Paper, other: Paper, noise: readonly NoiseRule[], rules?: RuleSet): Judgement['differences'] {
    return this.compare(this.clean(one), this.clean(other), { noise, rules }).judgement.differences;
  }

  /** How a later answer of A differs from an earlier one. */
  changes(earlier: Paper, later: Paper, noise: readonly NoiseRule[]): Judgement['differences'] {
    const { rules } = this.bench;
    const withinA = WITHIN_A.get(rules) ?? rules.withinA();
    WITHIN_A.set(rules, withinA);
    return this.between(earlier, later, noise, withinA);
  }

  /** Compares the answers before they are redacted, unless that could make a difference. */
  glance(noise: readonly NoiseRule[]): Judgement | undefined {
    const { bench, plain } = this;
    const { request, endpoint, secrets } = this.papers;
    if (!plain || secrets || !bench.rules.for(endpoint).passesIdentical) return undefined;
    const tokens: Record<Side, string[]> = { a: [], b: [] };
    bench.made.paired = tokens;
    const { judgement } = this.compare(plain.a, plain.b, { noise, url: request.url });
    bench.made.paired = undefined;
    const { noise: varied, madeValues, rules } = judgement.masked;
    // A redacted place is compared by its digest, which no rule or noise for the plain value fits.
    const mayHide = varied + madeValues + rules > 0 && bench.a.censor.vault.places.for(request) !== undefined;
    const mayEcho =
      mayBeSecret(tokens.a, request, plain.b, bench.a.censor) ||
      mayBeSecret(tokens.b, request, plain.a, bench.b.censor);
    return mayHide || mayEcho ? undefined : judgement;
  }
}
