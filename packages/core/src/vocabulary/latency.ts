import type { Observation } from './observation.js';

export interface LatencyConfig {
  /** How many times as long as A's a percentile of B may be. Default: 1.25. */
  ratio?: number;
  /** How much longer it may be whatever the ratio. Default: 10ms. */
  slack?: string;
  /** Default: 50 and 95. */
  percentiles?: number[];
  /** How many timed exchanges each endpoint needs. Default: 30. */
  samples?: number;
}

/** Both sides' milliseconds for one request. B's are infinite where it did not serve what A did. */
export interface Timing {
  a: number;
  b: number;
}

/** Undefined where the sides did different work, so that their times say nothing. */
export function timingOf(a: Observation, b: Observation): Timing | undefined {
  if (a.kind !== 'answer' || b.kind === 'unobserved' || a.took === 0) return undefined;
  if (b.kind === 'answer' && b.status === a.status) return { a: a.took, b: b.took };
  if (b.kind === 'failure' || (b.status >= 500 && a.status < 500)) return { a: a.took, b: Infinity };
  return a.status < 300 && b.status < 300 ? { a: a.took, b: b.took } : undefined;
}

/** Counts of times by bucket. Histograms add up, and have at most `LAST + 2` entries. */
export type Histogram = Record<number, number>;

/** Each bucket ends 5% above the one before, from 0.1 ms to more than an hour. */
const [SHORTEST, GROWTH, LAST] = [0.1, 1.05, 360];
const NEVER = 999;
const STEP = Math.log(GROWTH);

export function countTime(histogram: Histogram, ms: number): void {
  const bucket = ms === Infinity ? NEVER : Math.min(LAST, Math.max(0, Math.round(Math.log(ms / SHORTEST) / STEP)));
  histogram[bucket] = (histogram[bucket] ?? 0) + 1;
}

export function sumOfHistograms(histograms: readonly Histogram[]): Histogram {
  const sum: Histogram = {};
  for (const histogram of histograms)
    for (const bucket in histogram) sum[bucket] = (sum[bucket] ?? 0) + (histogram[bucket] as number);
  return sum;
}

export const timesIn = (histogram: Histogram): number => Object.values(histogram).reduce((sum, it) => sum + it, 0);
export const endlessIn = (histogram: Histogram): number => histogram[NEVER] ?? 0;

/** By nearest rank, to within 3%. It is infinite where that rank falls among the requests that got no answer. */
export function percentileOf(histogram: Histogram, percent: number): number {
  let rank = Math.ceil((timesIn(histogram) * percent) / 100);
  // Keys that are whole numbers come in rising order.
  for (const bucket in histogram) {
    rank -= histogram[bucket] as number;
    if (rank <= 0) return +bucket === NEVER ? Infinity : Number((SHORTEST * GROWTH ** +bucket).toPrecision(3));
  }
  return 0;
}
