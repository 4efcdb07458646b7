import { figure, type Verdict } from '#core';
import { type Content, html, type Markup } from './markup.js';

/** The most rows of a table or items of a list. */
const MOST = 500;

/** A share that is neither none nor all never rounds to either. */
export function percent(share: number): string {
  if (share > 0 && share < 0.0001) return '<0.01%';
  if (share > 0.999 && share < 1) return '>99.9%';
  return `${Number((share * 100).toPrecision(share < 0.1 ? 2 : 3))}%`;
}

/** Leaves a first word that may be a name, such as `equiv`, `p95` or `orders.http`. */
export const capital = (text: string): string =>
  text.replace(/^(?!equiv\b)[a-z](?=[a-z]*(?:[ ,:]|$))/, (it) => it.toUpperCase());

export const moment = (time: number): string => `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

export type State = Verdict | 'waived' | 'none';

const WORDS: Record<State, string> = {
  pass: 'Passes',
  fail: 'Fails',
  unproven: 'Unproven',
  waived: 'Waived',
  none: 'Not examined',
};

const icon = (state: State): Markup =>
  html`<svg class="icon ${state}" aria-hidden="true"><use href="#i-${state}"/></svg>`;

/** A state by shape, colour and word. */
export const badge = (state: State, word = WORDS[state]): Markup =>
  html`<span class="badge ${state}">${icon(state)}${word}</span>`;

export const ICONS = html`<svg class="sprites" aria-hidden="true">
  <symbol id="i-pass" viewBox="0 0 20 20"><circle cx="10" cy="10" r="8.2"/><path d="M6.3 10.3l2.5 2.5 4.9-5.3"/></symbol>
  <symbol id="i-fail" viewBox="0 0 20 20"><path d="M6.6 1.9h6.8l4.7 4.7v6.8l-4.7 4.7H6.6l-4.7-4.7V6.6zM7.2 7.2l5.6 5.6m0-5.6l-5.6 5.6"/></symbol>
  <symbol id="i-unproven" viewBox="0 0 20 20"><path d="M10 1l9 9-9 9-9-9zM8.1 8.3a1.95 1.95 0 1 1 2.8 1.7c-.6.3-.9.6-.9 1.2M10 13.7v.1"/></symbol>
  <symbol id="i-waived" viewBox="0 0 20 20"><circle cx="10" cy="10" r="8.2"/><path d="M6 10h7.5M10.8 7l3 3-3 3"/></symbol>
  <symbol id="i-none" viewBox="0 0 20 20"><circle cx="10" cy="10" r="8.2"/><path d="M6.5 10h7"/></symbol>
</svg>`;

export const section = (id: string, title: string, content: Content): Markup =>
  html`<section id="${id}" aria-labelledby="${id}-title"><h2 id="${id}-title">${title}</h2>${content}</section>`;

export const command = (text: string): Markup =>
  html`<div class="command"><code>${text}</code><button type="button" aria-live="polite">Copy</button></div>`;

/** Stands for a section with nothing in it, and says why. */
export const empty = (why: Content): Markup => html`<p class="empty">${why}</p>`;

export const note = (text: Content): Markup => html`<p class="note">${text}</p>`;

export const fold = (title: Content, content: Content): Markup =>
  html`<details class="fold"><summary>${title}</summary>${content}</details>`;

const rest = (count: number, shown: number): Content =>
  count > shown && note(`And ${figure(count - shown)} more, left out to keep this page small.`);

/** A bar that repeats a figure beside it. */
export const meter = (share: number, tone: string): Markup =>
  html`<svg class="meter" aria-hidden="true"><rect class="track" width="100%" height="100%" rx="3"/>
    <rect class="${tone}" width="${(Math.min(1, share) * 100).toFixed(1)}%" height="100%" rx="3"/></svg>`;

export const figures = (items: [label: string, value: Content, detail?: Content][]): Markup =>
  html`<dl class="figures">${items.map(
    ([label, value, detail]) =>
      html`<div><dt>${label}</dt><dd><b>${value}</b>${detail && html` <span>${detail}</span>`}</dd></div>`,
  )}</dl>`;

export type Column<Item> = [title: string, cell: (item: Item) => Content, kind?: 'number' | 'wide' | 'lead'];

/** The first column heads each row. On a narrow screen the rows stack, and each cell shows its column's title. */
export function table<Item>(title: string, items: readonly Item[], columns: Column<Item>[]): Markup {
  const cells = (item: Item) =>
    columns.map(([name, cell, kind = ''], at) =>
      at === 0
        ? html`<th scope="row" class="${kind}">${cell(item)}</th>`
        : html`<td class="${kind}" data-title="${name}"><div>${cell(item)}</div></td>`,
    );
  return html`<table class="grid" aria-label="${title}">
    <thead><tr>${columns.map(([name, , kind = '']) => html`<th scope="col" class="${kind}">${name}</th>`)}</tr></thead>
    <tbody>${items.slice(0, MOST).map((item) => html`<tr>${cells(item)}</tr>`)}</tbody>
  </table>${rest(items.length, MOST)}`;
}
