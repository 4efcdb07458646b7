import { figure, plural } from '#core';
import type { EndpointResult, GroupResult } from '../gate/result.js';
import { progressOf, totalsOf, worstFirst } from '../render/progress.js';
import { type Content, html, type Markup } from './markup.js';
import { badge, type Column, capital, empty, fold, meter, note, table } from './parts.js';

function gauge(done: number, all: number): Markup {
  return html`<span class="gauge">${meter(done / all, done >= all ? 'pass' : 'b')}${figure(done)} of ${figure(all)}</span>`;
}

function suiteOf(endpoints: readonly EndpointResult[]): Content {
  const { passing, cases } = totalsOf(endpoints);
  return cases > 0 ? gauge(passing, cases) : html`<small>No case is recorded</small>`;
}

function trafficOf(endpoints: readonly EndpointResult[]): Content {
  const { had, needed } = totalsOf(endpoints);
  if (needed > 0) return gauge(had, needed);
  return html`<small>${endpoints.length > 0 && endpoints.every((it) => it.suiteAlone) ? 'Left to the suite' : 'None is asked for'}</small>`;
}

function nameOf(group: GroupResult): Markup {
  const { waiting } = progressOf(group);
  return html`<b>${group.name}</b> <span class="aside">${plural(group.endpoints.length, 'endpoint')}</span>
    ${waiting && html`<small>Held back: ${waiting}</small>`}`;
}

function findingsOf({ name, endpoints }: GroupResult): Content {
  const { size } = new Set(endpoints.flatMap(({ findings }) => findings));
  return size > 0 ? html`<a href="#findings" data-group="${name}">${figure(size)} open</a>` : 'none';
}

function endpointName({ name, outOfScope, covered }: EndpointResult): Markup {
  const remark =
    outOfScope !== undefined ? `out of scope: ${outOfScope}` : !covered && 'no golden in which A succeeded';
  return html`<code>${name}</code>${remark && html`<small>${capital(remark)}</small>`}`;
}

export function groupsSection(groups: readonly GroupResult[], live: boolean): Content {
  if (groups.length === 0) return empty('No endpoint is known yet, since nothing has been recorded or shadowed.');
  const traffic = <Item>(of: (item: Item) => EndpointResult[]): Column<Item>[] =>
    live ? [['Live traffic', (item) => trafficOf(of(item))]] : [];
  const sorted = worstFirst(groups);
  const endpoints = sorted.flatMap((group) => group.endpoints);
  return html`${note(`A group of endpoints can be cut over by itself once it passes.${live ? ' Live traffic counts clean exchanges, of those that it needs.' : ''}`)}
    ${table('Progress by group', sorted, [
      ['Group', nameOf, 'lead'],
      ['Gate', ({ verdict }) => badge(verdict)],
      ['Cases passing', (group) => suiteOf(group.endpoints)],
      ...traffic((group: GroupResult) => group.endpoints),
      ['Findings', findingsOf, 'number'],
    ])}
    ${fold(
      `Each endpoint (${figure(endpoints.length)})`,
      table('Progress by endpoint', endpoints, [
        ['Endpoint', endpointName, 'lead'],
        ['Cases passing', (it) => suiteOf([it])],
        ...traffic((it: EndpointResult) => [it]),
        ['Findings', ({ findings }) => (findings.length > 0 ? `${figure(findings.length)} open` : 'none'), 'number'],
      ]),
    )}`;
}
