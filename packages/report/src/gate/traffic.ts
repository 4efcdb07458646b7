import { entryOf } from '#core';
import { DATE_GRAIN, type EndpointRecord, endOf, type Mark, type Run, recordsOf, startOf } from '#store';
import type { Sources } from './facts.js';

/** What live traffic has shown of one endpoint, across runs and replicas. */
export interface Traffic {
  name: string;
  /** These three count from its last divergence. */
  compared: number;
  unverified: number;
  time: number;
  /** Compared exchanges on B's current build, where that is known. */
  onBuild?: number;
  /** Compared exchanges that A answered with no error, those that A refused less those that it did not, and those that it refused. */
  succeeded: number;
  refusedBy: number;
  refused: number;
  /** When it was last compared. */
  last: number;
  commonReason: string | undefined;
}

/** One run's part in an endpoint's traffic. */
interface Share {
  run: Run;
  key: string;
  totals: EndpointRecord;
  /** Its last divergence that is not accepted. */
  diverged?: Mark;
}

/** What must be added to a run's times, to set them beside those of the others. */
type Clock = (run: Run) => number;

function sharesOf(runs: readonly Run[], { ledger }: Sources): Map<string, Share[]> {
  const shares = new Map<string, Share[]>();
  for (const run of runs) {
    const last = new Map<string, Mark>();
    for (const [, it] of recordsOf(run, 'divergence'))
      if (it.last[1] >= (last.get(it.endpoint)?.[1] ?? 0) && ledger.open(it.endpoint, it.differences).length > 0)
        last.set(it.endpoint, it.last);
    for (const [key, totals] of recordsOf(run, 'endpoint'))
      entryOf(shares, totals.endpoint, () => []).push({ run, key, totals, diverged: last.get(totals.endpoint) });
  }
  return shares;
}

/** What a run compared and could not compare after a time. Where it does not know exactly, it counts fewer compared. */
function countsSince({ run, key, totals, diverged }: Share, since: number): [compared: number, unverified: number] {
  const after = ([, compared, unverified]: Mark): [number, number] => [
    Math.max(0, totals.compared - compared),
    Math.max(0, totals.unverified - unverified),
  ];
  if (diverged && diverged[0] >= since) return after(diverged);
  if (startOf(run) >= since) return [totals.compared, totals.unverified];
  if (endOf(run) <= since) return [0, 0];
  const [found] = recordsOf(run, 'marks', key.replace('endpoint', 'marks'));
  const mark = found?.[1].marks.find(([time]) => time > since);
  return mark ? after(mark) : [0, 0];
}

/** For how long, after a time, at least one proxy was running. */
function timeCovered(spans: readonly [number, number][], since: number): number {
  let covered = 0;
  let reached = since;
  for (const [from, to] of spans) {
    covered += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  return covered;
}

/** Counts an endpoint's traffic from its last divergence, by one clock. */
function counter(runs: readonly Run[], clock: Clock) {
  const spans = runs
    .flatMap((run) => run.head.spans.map(([from, to]): [number, number] => [from + clock(run), to + clock(run)]))
    .sort((one, other) => one[0] - other[0]);
  // A run in doubt, such as one whose canary stopped itself, starts every endpoint over.
  const doubted = runs.reduce((time, run) => (run.head.doubts[0] ? Math.max(time, endOf(run) + clock(run)) : time), 0);
  return (own: readonly Share[]): Pick<Traffic, 'compared' | 'unverified' | 'time'> => {
    const since = own.reduce((time, it) => Math.max(time, it.diverged ? it.diverged[0] + clock(it.run) : 0), doubted);
    const counts = own.map((share) => countsSince(share, since - clock(share.run)));
    return {
      compared: counts.reduce((sum, [compared]) => sum + compared, 0),
      unverified: counts.reduce((sum, [, unverified]) => sum + unverified, 0),
      time: timeCovered(spans, since),
    };
  };
}

/** Sets each run's times by B's clock. Runs whose own clocks agree, as far as B's can tell, keep them. */
function clockOfB(runs: readonly Run[]): Clock {
  const usual = runs.findLast(({ head }) => head.skew !== undefined)?.head.skew ?? 0;
  return ({ head: { skew = usual } }) => (Math.abs(skew - usual) > DATE_GRAIN ? skew - usual : 0);
}

export function trafficOf(names: readonly string[], runs: readonly Run[], sources: Sources): Traffic[] {
  const { build, version } = sources;
  const shares = sharesOf(runs, sources);
  const [byOwnClocks, byClockOfB] = [counter(runs, () => 0), counter(runs, clockOfB(runs))];
  const onBuild = ({ run, totals: { builds, compared } }: Share): number => {
    if (build.kind !== 'known') return run.head.version === version ? compared : 0;
    return Object.hasOwn(builds, build.build) ? (builds[build.build] as number) : 0;
  };
  return names.map((name) => {
    const own = shares.get(name) ?? [];
    const sum = (of: (share: Share) => number): number => own.reduce((total, share) => total + of(share), 0);
    // Either clock may be the wrong one, so the worse count holds.
    const [one, other] = [byOwnClocks(own), byClockOfB(own)];
    return {
      name,
      compared: Math.min(one.compared, other.compared),
      unverified: Math.max(one.unverified, other.unverified),
      time: Math.min(one.time, other.time),
      onBuild: build.kind === 'known' || version ? sum(onBuild) : undefined,
      succeeded: sum(({ totals }) => totals.compared - totals.failed),
      refusedBy: sum(({ totals }) => totals.refused - totals.compared),
      refused: sum(({ totals }) => totals.refused),
      last: own.reduce((time, { totals }) => Math.max(time, totals.last), 0),
      commonReason: own
        .flatMap(({ totals }) => Object.entries(totals.reasons))
        .sort((first, second) => second[1] - first[1])[0]?.[0],
    };
  });
}
