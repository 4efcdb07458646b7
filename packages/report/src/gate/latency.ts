import { groupBy, isCallEndpoint, listed, parseDuration, plural, totalOf } from '#core';
import { type Latency, latenciesOf } from '../latency.js';
import type { Criterion, Facts } from './facts.js';

const DEFAULTS = { ratio: 1.25, slack: '10ms', percentiles: [50, 95], samples: 30 };
type Settings = typeof DEFAULTS;

/** A percentile says nothing until some sample can lie above it. */
const neededFor = ({ samples, percentiles }: Settings): number =>
  Math.max(samples, ...percentiles.map((percent) => Math.ceil(100 / (100 - percent) - 1e-6)));

/** A percentile at which B is too slow, in words, and whether chance is ruled out. */
function excessIn(
  times: Latency,
  { ratio, slack, percentiles }: Settings,
): { words: string; sure: boolean } | undefined {
  const exceeds = ({ a, b }: Latency['bounds'], name: `p${number}`): boolean =>
    (b[name] ?? Infinity) > Math.max((a[name] ?? 0) * ratio, (a[name] ?? 0) + parseDuration(slack));
  const over = percentiles.map((percent) => `p${percent}` as const).filter((name) => exceeds(times, name));
  const sure = over.find((name) => exceeds(times.bounds, name));
  const name = sure ?? over[0];
  if (!name) return undefined;
  const { a, b, samples, unanswered } = times;
  const words =
    b[name] === null
      ? `B did not serve ${unanswered} of ${samples}`
      : `${name} is ${a[name]} ms on A and ${b[name]} ms on B`;
  return { words, sure: sure !== undefined };
}

/** At each endpoint, B's percentiles are near enough to A's, for the same requests at the same time. */
export function latency(facts: Facts): Criterion {
  const name = 'latency';
  if (!facts.settings.latency)
    return { name, verdict: 'pass', detail: 'the times of A and B were not examined', unexamined: true };
  const timed = new Map(latenciesOf(facts).endpoints.map((it) => [it.endpoint, it.live ? it : undefined]));
  const rows = [...facts.known].map(([endpoint, { mirrored }]) => {
    const settings = { ...DEFAULTS, ...facts.settingsAt(endpoint).latency };
    const [own, needed] = [timed.get(endpoint), neededFor(settings)];
    const samples = own?.samples ?? 0;
    const thin = samples < needed;
    return { endpoint, mirrored, samples, needed, thin, excess: own && !thin ? excessIn(own, settings) : undefined };
  });
  const [slow = [], doubtful = []] = [true, false].map((sure) =>
    rows.flatMap(({ endpoint, excess }) => (excess?.sure === sure ? `${endpoint} (${excess.words})` : [])),
  );
  if (slow.length > 0) return { name, verdict: 'fail', detail: `B is too slow at ${listed(slow, 4)}` };

  // Writes that are held back are never timed, which must not shut the gate for good.
  const lacking = rows.filter(({ thin, mirrored }) => thin && mirrored);
  const untimed = rows.filter(({ thin, mirrored }) => thin && !mirrored).map(({ endpoint }) => endpoint);
  const judged = rows.filter(({ thin }) => !thin);
  const onBuild = facts.build.kind === 'known' ? ` on build ${facts.build.build}` : '';
  const gaps = [...groupBy(lacking, ({ needed }) => needed)].map(
    ([needed, own]) =>
      `fewer than ${needed} requests were timed on both sides${onBuild}: ${listed(
        own.map((it) => `${it.endpoint} (${it.samples})`),
        4,
      )}`,
  );
  if (doubtful.length > 0) gaps.unshift(`B may be too slow, and more requests would tell: ${listed(doubtful, 4)}`);
  if (gaps.length > 0) {
    const called = rows.every(({ endpoint }) => isCallEndpoint(endpoint));
    return { name, verdict: 'unproven', detail: gaps.join('; '), command: called ? 'equiv diff' : 'equiv shadow' };
  }
  const aside = `too few writes were timed to judge ${listed(untimed, 10)}`;
  if (judged.length === 0)
    return untimed.length > 0 && facts.group !== undefined
      ? { name, verdict: 'pass', detail: aside, unexamined: true }
      : { name, verdict: 'unproven', detail: 'no endpoint has been timed enough', command: 'equiv diff' };
  const total = totalOf(judged, ({ samples }) => samples);
  const seen = `B kept pace with A in ${plural(total, 'request')} at ${plural(judged.length, 'endpoint')}${onBuild}`;
  return { name, verdict: 'pass', detail: untimed.length > 0 ? `${seen}; ${aside}` : seen };
}
