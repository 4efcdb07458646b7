import { figure, formatDuration, totalOf } from '#core';
import { mergeSlots, type Slot, type TimelineRecord, widerStep } from '#store';
import { html, type Markup } from './markup.js';
import { fold, moment, table } from './parts.js';

const MOST_BARS = 96;
const FEWEST_BARS = 12;

/** The nearest round number at or above a count. It is even, so that half of it is whole. */
function ceiling(count: number): number {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(count)));
  return unit * ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].find((it) => it * unit >= count && (it * unit) % 2 === 0) ?? 10);
}

function clock(time: number, step: number): string {
  const written = new Date(time).toISOString().replace('T', ' ');
  if (step >= 86_400_000) return written.slice(0, 10);
  return step >= 60_000 ? written.slice(5, 16) : written.slice(11, step < 1000 ? 21 : 19);
}

type Series = [name: string, count: (slot: Slot) => number];

/** Shadow traffic above and divergence below, each on its own scale, so that one divergence in a million still shows. */
export function trafficChart(timelines: readonly TimelineRecord[]): Markup {
  const all = timelines.flatMap(({ slots }) => slots).sort((one, other) => one[0] - other[0]);
  const [start, end] = [all[0]?.[0] ?? 0, all.at(-1)?.[0] ?? 0];
  let step = timelines.reduce((widest, it) => Math.max(widest, it.step), 0);
  while ((end - start) / step >= MOST_BARS) step = widerStep(step);
  const slots = mergeSlots(all, step);
  const from = (slots[0] as Slot)[0];
  const bars = Math.max(FEWEST_BARS, ((slots.at(-1) as Slot)[0] - from) / step + 1);

  function plot(height: number, kind: string, series: Series[]): Markup {
    const top = ceiling(Math.max(1, ...slots.map((slot) => totalOf(series, ([, count]) => count(slot)))));
    const stacks = slots.map((slot) => {
      const [time, compared, diverged, unverified] = slot;
      const x = `${((((time - from) / step + 0.1) / bars) * 100).toFixed(2)}%`;
      let y = height;
      const pieces = series.map(([name, count]) => {
        const tall = count(slot) && Math.max(2, (count(slot) / top) * height);
        y -= tall;
        return (
          tall > 0 &&
          html`<rect class="${name}" x="${x}" y="${y.toFixed(1)}" width="${(80 / bars).toFixed(2)}%" height="${tall.toFixed(1)}"/>`
        );
      });
      return html`<g><title>${clock(time, step)}: ${figure(compared)} compared, ${figure(diverged)} diverged, ${figure(unverified)} unverified</title>${pieces}</g>`;
    });
    return html`<div class="plot ${kind}"><div class="scale"><span>${figure(top)}</span><span>${figure(top / 2)}</span><span>0</span></div>
      <svg height="${height}">${[0, 0.5, 1].map((at) => html`<line x2="100%" y1="${at * height}" y2="${at * height}"/>`)}${stacks}</svg></div>`;
  }

  const diverged = slots.filter((slot) => slot[2] > 0);
  const summary = `From ${moment(from)}, in steps of ${formatDuration(step)}. ${
    diverged.length > 0
      ? `The last divergence was at ${clock((diverged.at(-1) as Slot)[0], step)} UTC.`
      : 'None diverged.'
  }`;
  const ticks = [0, 1, 2, 3].map((at) => html`<span>${clock(from + (bars * step * at) / 3, step)}</span>`);
  return html`<figure class="card"><div role="img" aria-label="Chart of shadow traffic. ${summary}">
    <svg class="sprites"><pattern id="hatch" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect class="unproven" width="3" height="5"/></pattern></svg>
    <p class="legend"><b>Exchanges</b><span><i class="key compared"></i>compared</span><span><i class="key unverified"></i>unverified</span></p>
    ${plot(140, 'traffic', [
      ['compared', (slot) => slot[1]],
      ['unverified', (slot) => slot[3]],
    ])}
    <p class="legend"><b>Divergence</b><span><i class="key diverged"></i>${diverged.length > 0 ? 'diverged when seen, whatever was fixed or accepted since' : 'none was seen'}</span></p>
    ${plot(diverged.length > 0 ? 56 : 12, diverged.length > 0 ? 'divergence' : 'flat', [['diverged', (slot) => slot[2]]])}
    <div class="ticks">${ticks}</div></div>
    <figcaption>${summary}</figcaption></figure>
    <div class="screen">${fold(
      'The chart as a table',
      table('Shadow traffic over time', slots, [
        ['From (UTC)', (slot) => clock(slot[0], step)],
        ['Compared', (slot) => figure(slot[1]), 'number'],
        ['Diverged', (slot) => figure(slot[2]), 'number'],
        ['Unverified', (slot) => figure(slot[3]), 'number'],
      ]),
    )}</div>`;
}
