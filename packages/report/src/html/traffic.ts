import { figure, totalOf } from '#core';
import { type Run, recordsOf } from '#store';
import type { GateResult } from '../gate/result.js';
import { trafficChart } from './chart.js';
import { type Content, html } from './markup.js';
import { empty, figures, note, percent } from './parts.js';

export function trafficSection({ confidence, group }: GateResult, runs: readonly Run[], live: boolean): Content {
  if (!live) return empty('Only an HTTP service has live traffic to shadow. For this B, the suite is the evidence.');
  const timelines = runs.flatMap((run) => recordsOf(run, 'timeline').map(([, timeline]) => timeline));
  const slots = timelines.flatMap((it) => it.slots);
  const total = (index: 1 | 2 | 3): number => totalOf(slots, (slot) => slot[index]);
  const share = (count: number): string => `${percent(count / (total(1) + total(3)))} of all`;
  const traffic =
    slots.length === 0
      ? empty(html`No live traffic has been shadowed for this B. <code>equiv shadow</code> compares it as it comes.`)
      : html`${note(`Real requests, answered by A and also sent to B. This is all that was seen${group === undefined ? '' : ' in every group'}, on any of B’s builds.`)}
        ${figures([
          ['Compared', figure(total(1)), share(total(1))],
          ['Of those, diverged', figure(total(2)), share(total(2))],
          ['Unverified', figure(total(3)), share(total(3))],
        ])}${trafficChart(timelines)}`;
  return html`${traffic}<h3>What this does and does not show</h3>
    <div class="card">${confidence.statements.map((statement) => html`<p>${statement}</p>`)}</div>`;
}
