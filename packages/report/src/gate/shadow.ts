import { distinct, formatDuration, groupBy, isCallEndpoint, listed, parseDuration, plural } from '#core';
import { endOf, type Run, recordsOf, startOf } from '#store';
import type { Criterion, Facts, Sources } from './facts.js';
import { isBucket, type Known } from './known-endpoints.js';
import { type Traffic, trafficOf } from './traffic.js';

const DEFAULTS = { duration: '24h', samples: 300, maxUnverified: 0.05 };

export const shadowSettings = (facts: Facts, endpoint: string): typeof DEFAULTS => ({
  ...DEFAULTS,
  ...facts.settingsAt(endpoint).shadow,
});

/** What the endpoints' traffic still lacks, in words. */
function gapsIn(traffic: readonly Traffic[], facts: Facts): string[] {
  const rows = traffic.map((row) => ({ ...row, ...shadowSettings(facts, row.name) }));
  type Row = (typeof rows)[number];
  const gaps: string[] = [];
  const gap = (lacks: (row: Row) => boolean, words: (row: Row) => string, each: (row: Row) => unknown): boolean => {
    const failing = rows.filter(lacks);
    for (const [said, same] of groupBy(failing, words))
      gaps.push(
        `${said}: ${listed(
          same.map((row) => `${row.name} (${each(row)})`),
          4,
        )}`,
      );
    return failing.length > 0;
  };
  const thin = gap(
    ({ compared, samples }) => compared < samples,
    ({ samples }) => `fewer than ${samples} compared exchanges since the last divergence`,
    ({ name, compared, refused }) =>
      facts.known.get(name)?.leftOut
        ? 'left out by the config'
        : `${compared}${refused > 0 ? `, besides ${refused} that A refused` : ''}`,
  );
  gap(
    ({ compared, unverified, maxUnverified }) => unverified > maxUnverified * (compared + unverified),
    ({ maxUnverified }) => `more than ${Number((maxUnverified * 100).toFixed(4))}% unverified`,
    ({ compared, unverified, commonReason }) =>
      `${unverified} of ${compared + unverified}, mostly since ${commonReason}`,
  );
  const [shortest] = rows
    .filter((it) => it.time < parseDuration(it.duration))
    .sort((one, other) => one.time - other.time);
  if (shortest)
    gaps.push(`the proxy has run for ${formatDuration(shortest.time)} of ${shortest.duration} with no divergence`);
  if (thin) return gaps;
  const current = facts.build.kind === 'known' ? `build ${facts.build.build}` : 'the code that B now has';
  gap(
    ({ onBuild, samples }) => onBuild !== undefined && onBuild < samples / 10,
    ({ samples }) => `fewer than ${Math.ceil(samples / 10)} on ${current}`,
    ({ onBuild }) => onBuild,
  );
  const onlyErrors = gap(
    ({ succeeded }) => succeeded === 0,
    () => 'A answered only with errors',
    ({ compared }) => compared,
  );
  if (!onlyErrors && rows.reduce((sum, { refusedBy }) => sum + refusedBy, 0) > 0)
    gaps.push('A refused most of the traffic, as under an expired login or an outage');
  // A quiet group is as fresh as the proxy's traffic is.
  if (![...facts.traffic.values()].some(({ last }) => facts.now - last <= facts.maxAge))
    gaps.push(`the last compared exchange is more than ${formatDuration(facts.maxAge)} old`);
  return gaps;
}

/** Whether a run let pass what would now be compared, or lumped together endpoints that may now be told apart. */
function isOutdated(run: Run, { lenient, rules }: Sources): boolean {
  if (run.head.lenient?.some((rule) => !lenient.includes(rule))) return true;
  return run.head.rules !== rules && recordsOf(run, 'endpoint').some(([, it]) => isBucket(it.endpoint) && it.found > 0);
}

const proxyRuns = ({ runs }: Sources): Run[] => runs.filter(({ head }) => head.mode === 'shadow');

/** By endpoint whose traffic is compared: what the runs that still count have shown. */
export function countedTraffic(sources: Sources, known: ReadonlyMap<string, Known>): Map<string, Traffic> {
  const names = [...known].filter(([name, { mirrored }]) => mirrored && !isCallEndpoint(name));
  const rows = trafficOf(
    names.map(([name]) => name),
    proxyRuns(sources).filter((run) => !isOutdated(run, sources)),
    sources,
  );
  return new Map(rows.map((row) => [row.name, row]));
}

/** Since its last unaccepted divergence, each endpoint has had enough compared traffic, for long enough. */
export function shadow(facts: Facts): Criterion {
  const name = 'shadow';
  const unproven = (gaps: string[]): Criterion => ({
    name,
    verdict: 'unproven',
    detail: gaps.join('; '),
    command: 'equiv shadow',
  });
  const all = proxyRuns(facts);
  if (all.length === 0) return unproven(['no live traffic has been compared']);
  const rows = [...facts.known.keys()].flatMap((it) => facts.traffic.get(it) ?? []);
  const unmirrored = [...facts.known.keys()].filter((it) => !facts.traffic.has(it));
  const alone = unmirrored.length > 0 ? `. Proven by the suite alone: ${listed(unmirrored, 10)}` : '';
  if (facts.traffic.size === 0) return unproven(['no exchange has been compared']);
  if (rows.length === 0) {
    // The proxy is also what would show an endpoint that no golden has.
    const { duration } = { ...DEFAULTS, ...facts.settings.shadow };
    const time = [...facts.traffic.values()].reduce((longest, row) => Math.max(longest, row.time), 0);
    return time < parseDuration(duration)
      ? unproven([`the proxy has run for ${formatDuration(time)} of ${duration}`])
      : { name, verdict: 'pass', detail: `no live traffic is compared here${alone}` };
  }

  // Only a run that no other has followed still casts doubt.
  const newest = all.reduce((time, run) => Math.max(time, startOf(run)), 0);
  const doubts = distinct(all.filter((run) => endOf(run) >= newest).flatMap(({ head }) => head.doubts));
  const gaps = [...doubts, ...gapsIn(rows, facts)];
  if (gaps.length > 0) {
    const dropped = all.filter((run) => isOutdated(run, facts)).length;
    const stale = `${plural(dropped, 'run')} under rules or routes that have since changed did not count`;
    return unproven(dropped > 0 ? [...gaps, stale] : gaps);
  }
  const total = rows.reduce((count, { compared }) => count + compared, 0);
  const time = formatDuration(Math.min(...rows.map((row) => row.time)));
  return {
    name,
    verdict: 'pass',
    detail: `${plural(total, 'exchange')} at ${plural(rows.length, 'endpoint')} over ${time}, with no divergence${alone}`,
  };
}
