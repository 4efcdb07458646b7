import { figure, plural } from '#core';
import type { Latencies, Latency } from '../latency.js';
import { type Content, html } from './markup.js';
import { type Column, empty, fold, meter, note, table } from './parts.js';

const WORDS: Partial<Record<string, string>> = { p50: 'Median', p95: '95th percentile', p99: '99th percentile' };
const IN_SIGHT = 6;

function time(ms: number | null | undefined): string {
  if (typeof ms !== 'number') return 'no answer';
  return ms >= 1000 ? `${Number((ms / 1000).toPrecision(3))} s` : `${Number(ms.toPrecision(ms < 100 ? 2 : 3))} ms`;
}

/** The bars of a row share one scale. */
const column = (name: `p${number}`): Column<Latency> => [
  WORDS[name] ?? name,
  ({ a, b }) => {
    const longest = Math.max(...[a, b].flatMap((it) => Object.values(it).map(Number))) || 1;
    const bar = (side: string, ms?: number | null) =>
      html`<span>${side}</span>${meter((ms ?? longest) / longest, side.toLowerCase())}<span>${time(ms)}</span>`;
    return html`<span class="gauge sides">${bar('A', a[name])}${bar('B', b[name])}</span>`;
  },
];

const slowing = ({ a, b }: Latency): number => (b.p95 ?? Number.MAX_VALUE) - (a.p95 ?? 0);

export function latencySection({ all, endpoints }: Latencies): Content {
  if (!all)
    return empty(
      'Nothing has been timed on B’s current build. A run of the suite or of the shadow proxy times both sides.',
    );
  const rows = (title: string, items: Latencies['endpoints']) =>
    table(title, items, [
      [
        'Endpoint',
        (it) => html`${it.endpoint ? html`<code>${it.endpoint}</code>` : html`<b>All together</b>`}
          <small>${plural(it.samples, 'request')}${it.unanswered > 0 && `, ${figure(it.unanswered)} unanswered by B`}${all.live && !it.live && ', A as recorded'}</small>`,
        'lead',
      ],
      ...(['p50', 'p95', 'p99'] as const).map(column),
    ]);
  const sorted = endpoints.toSorted((one, other) => slowing(other) - slowing(one));
  const others = sorted.slice(IN_SIGHT);
  const source = all.live
    ? 'Both sides were timed on the same requests, on B’s current build.'
    : 'A’s times are those recorded in the goldens, at another time and maybe elsewhere, so take this as a rough guide.';
  return html`${note(`${source} The endpoints that B slows most come first.`)}
    ${rows('Latency of A and B', [...(sorted.length > 1 ? [{ ...all, endpoint: '' }] : []), ...sorted.slice(0, IN_SIGHT)])}
    ${others.length > 0 && fold(plural(others.length, 'more endpoint'), rows('Latency at the other endpoints', others))}`;
}
