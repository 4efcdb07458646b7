import {
  type Answer,
  type Difference,
  decode,
  digest,
  type HttpRequest,
  isIdentical,
  type Judgement,
  judge,
  type Ledger,
  type NoiseRule,
  nothingMasked,
  type Observation,
  type RuleSet,
  reconcile,
  type Sample,
  type Secrets,
  type Side,
  unobserved,
} from '#core';
import type { Exchange } from '../exchange.js';
import type { LastingPairs } from '../state/lasting-pairs.js';
import type { Period } from '../state/recent-writes.js';
import { mayBeSecret } from './glance.js';
import type { LiveEndpoint } from './live-endpoint.js';
import type { Party } from './party.js';

/** What can be reloaded while the proxy runs. */
export interface Law {
  rules: RuleSet;
  ledger: Ledger;
}

export interface Court extends Law {
  a: Party;
  b: Party;
  made: LastingPairs;
  buildHeader: string | undefined;
}

/** Both answers decoded, each with its own address replaced. `of` are the observations that they come from. */
interface Decoded {
  of: Record<Side, Observation>;
  plain?: Record<Side, Answer>;
  identical: boolean;
}

const WITHIN_A = new WeakMap<RuleSet, RuleSet>();
const UNASKED = unobserved('it was not asked');
/** Headers that the proxy or the connection added, and that a golden made from a sample must not hold. */
const INCIDENTAL = /^(?:host|x-forwarded-.*|content-length|expect)$/i;

/** One exchange on its way to an outcome. Nothing is redacted or parsed until a difference or a reporter needs it. */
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
  private redactors: { a?: ReturnType<Party['redact']>; b?: ReturnType<Party['redact']> } = {};
  private decoded: Decoded | undefined;
  private cleaned: Map<Observation, Observation> | undefined;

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

  private redactor(side: 'a' | 'b'): ReturnType<Party['redact']> {
    this.redactors[side] ??= this.court[side].redact(
      side === 'a' ? this.exchange.request : this.sent,
      this.secrets?.[side],
    );
    return this.redactors[side];
  }

  /** The client's request, redacted. */
  get request(): HttpRequest {
    return this.redactor('a').request;
  }

  /** Names what was asked for, whoever asked. */
  get resource(): string {
    const { method, url, body = '' } = this.exchange.request;
    this.digested ??= digest(`${method} ${url} ${body}`, 16);
    return this.digested;
  }

  clean(side: 'a' | 'b', observation: Observation = this[side]): Observation {
    this.cleaned ??= new Map();
    let clean = this.cleaned.get(observation);
    if (clean) return clean;
    clean = this.redactor(side).clean(observation);
    // B may show elsewhere what A has at a redacted place.
    if (side === 'b' && observation !== this.a)
      [, clean] = reconcile(this.clean('a'), clean, this.court.b.vault.inner());
    this.cleaned.set(observation, clean);
    return clean;
  }

  private decode(): Omit<Decoded, 'of'> {
    const { court, exchange } = this;
    if (this.a.kind !== 'answer' || this.b.kind !== 'answer') return { identical: false };
    const a = decode(this.a);
    const same = isIdentical(this.a, this.b, court.buildHeader);
    // The same bytes do not mean the same where they name A.
    if (same && a.kind === 'answer' && !court.a.instance.origins.mayOccurIn(a))
      return { identical: court.rules.for(this.endpoint.name).passesIdentical };
    const b = decode(this.b);
    if (a.kind !== 'answer' || b.kind !== 'answer') return { identical: false };
    const [ofA, ofB] = [court.a.originsFor(exchange.request), court.b.originsFor(this.sent)];
    return { identical: false, plain: { a: ofA.replaceIn(a), b: ofB.replaceIn(b) } };
  }

  private get answers(): Decoded {
    const { a, b } = this;
    if (this.decoded?.of.a !== a || this.decoded.of.b !== b) this.decoded = { of: { a, b }, ...this.decode() };
    return this.decoded;
  }

  /** Whether the two answers can be judged as they are. */
  get identical(): boolean {
    return this.answers.identical;
  }

  /** Compares two redacted observations. The made values that it pairs are kept only if `keep` is set. */
  private compare(
    a: Observation,
    b: Observation,
    noise: readonly NoiseRule[],
    keep = false,
    rules = this.court.rules,
    url = this.identical ? '/' : this.request.url,
  ): Judgement {
    const { made, buildHeader } = this.court;
    const { mark } = made;
    made.began = undefined;
    const judgement = judge(a, b, {
      endpoint: this.endpoint.name,
      url,
      rules,
      noise,
      made,
      wrote: !this.read,
      buildHeader,
    });
    if (!keep) made.rollBack(mark);
    return judgement;
  }

  /** How a later answer of A differs from an earlier one. Both are redacted. */
  changes(earlier: Observation, later: Observation, noise = this.noise): Difference[] {
    const { rules } = this.court;
    const withinA = WITHIN_A.get(rules) ?? rules.withinA();
    WITHIN_A.set(rules, withinA);
    return this.compare(earlier, later, noise, false, withinA).differences;
  }

  /** What would count against a redacted answer of B, beside one of A. */
  between(one: Observation, other: Observation, noise = this.noise): Difference[] {
    return this.court.ledger.open(this.endpoint.name, this.compare(one, other, noise).differences);
  }

  /** Compares the answers before they are redacted, unless that could make a difference. */
  private glance(noise: readonly NoiseRule[]): Judgement | undefined {
    const { court, exchange, endpoint, secrets } = this;
    const { plain } = this.answers;
    if (!plain || secrets || !court.rules.for(endpoint.name).passesIdentical) return undefined;
    const tokens: string[] = [];
    court.made.paired = tokens;
    const judgement = this.compare(plain.a, plain.b, noise, false, court.rules, exchange.request.url);
    court.made.paired = undefined;
    const { noise: varied, madeValues, rules } = judgement.masked;
    // A redacted place is compared by its digest, which no rule or noise for the plain value fits.
    const mayHide = varied + madeValues + rules > 0 && court.a.vault.places.for(exchange.request) !== undefined;
    return mayHide || mayBeSecret(tokens, exchange.request) ? undefined : judgement;
  }

  private take(judgement: Judgement, noise: readonly NoiseRule[]): boolean {
    const { differences } = judgement;
    this.noise = noise;
    this.judgement = judgement;
    this.open = differences.length > 0 ? this.court.ledger.open(this.endpoint.name, differences) : [];
    return this.open.length > 0;
  }

  /** Judges a read by its endpoint's noise, and says whether anything counts against B. It redacts only if it must. */
  judgeQuickly(): boolean {
    const { noise, glances } = this.endpoint;
    const plain = this.glance(noise);
    const known = plain && glances.recall(plain);
    if (known) return this.take(known, noise);
    const diverged = this.judge(noise);
    if (plain) glances.remember(plain, this.judgement);
    return diverged;
  }

  /** Judges the exchange under some noise rules, and says whether anything counts against B. */
  judge(noise: readonly NoiseRule[], keep = false): boolean {
    const [a, b] = this.identical ? [this.a, this.b] : [this.clean('a'), this.clean('b')];
    return this.take(this.compare(a, b, noise, keep), noise);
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
      a: this.clean('a'),
      b: this.clean('b'),
      noise: this.noise,
    };
  }
}
