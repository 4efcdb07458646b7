import { type Difference, MOST_SAMPLES, type NoiseRule } from '#core';
import { Glances } from '../bodies/glance.js';
import { HANDS_OUT } from '../bodies/searches.js';
import { lyingAt } from '../differences.js';
import { Allowance } from './allowance.js';
import { isAboutCall, merged, NO_NOISE, survivesWrites } from './noise-rules.js';

const MOST = { rules: 2000, findings: 200, granted: 50, localPlaces: 200 };
const INQUIRIES = { start: 48, perExchange: 0.02, refillMs: 10_000 };
const SPOT_CHECKS = { start: 24, perExchange: 0.01, refillMs: 10_000 };

const exactly = ({ finding, values }: Difference): string => `${finding} ${values}`;

/** What the proxy has learned of one endpoint. */
export class LiveEndpoint {
  noise = NO_NOISE;
  /** The part of the noise that is about the call itself. */
  callNoise: readonly NoiseRule[] = [];
  /** Whether some of the noise may be a token that clients send back. */
  handsOut = false;
  /** Whether its bodies hold a value that is new for each call. */
  hasFreshValues = false;
  readonly glances = new Glances();
  readonly inquiries = new Allowance(INQUIRIES);
  readonly spotChecks = new Allowance(SPOT_CHECKS);
  /** The places that are noise at some of its URLs and stored data at others. */
  private local: { at: string }[] = [];
  /** The findings that an inquiry has looked into, and whether each stood as B's fault. */
  private readonly inquired = new Map<string, boolean>();
  private readonly confirmed = new Set<string>();
  private readonly granted = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    readonly name: string,
    readonly group: string,
    /** A bucket of unrelated paths learns nothing. */
    readonly bucket = false,
  ) {}

  private keep(noise: readonly NoiseRule[]): void {
    const kept = noise.filter((rule) => rule.at !== 'status' && !this.isLocal(rule)).slice(-MOST.rules);
    this.noise = kept.length > 0 ? kept : NO_NOISE;
    this.callNoise = this.noise.filter(isAboutCall);
    this.hasFreshValues = this.noise.some((rule) => rule.at.startsWith('$') && survivesWrites(rule));
    this.handsOut = HANDS_OUT.test(JSON.stringify(this.noise).replaceAll('.', '"'));
  }

  learn(rules: readonly NoiseRule[]): void {
    if (!this.bucket && rules.length > 0) this.keep(merged(this.noise, rules));
  }

  /** Whether what one URL showed about a place says nothing of another. */
  isLocal(place: { at: string }): boolean {
    return this.bucket || lyingAt(this.local)(place);
  }

  /** From now on, each URL has to show for itself that these places are noise. */
  localise(places: readonly { at: string }[]): void {
    const more = places.filter((place) => !this.isLocal(place)).map(({ at }) => ({ at }));
    this.local = [...this.local, ...more].slice(-MOST.localPlaces);
    this.keep(this.noise);
  }

  /** Runs one inquiry at a time, since each may teach what the next needs. */
  inTurn(inquiry: () => Promise<void>): Promise<void> {
    const done = this.queue.then(inquiry);
    this.queue = done.catch(() => {});
    return done;
  }

  /** A kind of difference that is new here gets an inquiry, so that a rare fault is not crowded out by common races. */
  provideFor(open: readonly Difference[]): void {
    const fresh = open.filter(({ finding }) => !this.granted.has(finding));
    if (fresh.length === 0 || this.granted.size >= MOST.granted) return;
    for (const { finding } of fresh) this.granted.add(finding);
    this.inquiries.grant(MOST_SAMPLES);
  }

  noteInquiry(asked: readonly Difference[], stood: readonly Difference[]): void {
    if (this.inquired.size >= MOST.findings) return;
    for (const { finding } of asked) if (!this.inquired.has(finding)) this.inquired.set(finding, false);
    for (const { finding } of stood) this.inquired.set(finding, true);
    this.confirm(stood);
  }

  confirm(stood: readonly Difference[]): void {
    for (const difference of stood) if (this.confirmed.size < MOST.findings) this.confirmed.add(exactly(difference));
  }

  readonly wasInquired = ({ finding }: Difference): boolean => this.inquired.has(finding);

  /** Whether its finding has stood here before, at a place where that speaks for every URL. */
  readonly hasStood = (difference: Difference): boolean =>
    this.inquired.get(difference.finding) === true && (difference.values === undefined || !this.isLocal(difference));

  /** Whether these very values have stood here before. */
  readonly isConfirmed = (difference: Difference): boolean => this.confirmed.has(exactly(difference));
}
