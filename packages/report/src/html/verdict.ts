import { figure, plural } from '#core';
import type { Criterion, GateResult } from '../gate/result.js';
import { headlineOf } from '../render/headline.js';
import { totalsOf } from '../render/progress.js';
import { type Content, html, type Markup } from './markup.js';
import { badge, capital, command, figures, moment, note, type State } from './parts.js';

/** For a reader who does not know equiv: what each criterion is about, what it asks, and the section that says more. */
const GLOSSES: Partial<Record<string, [noun: string, question: string, section?: string]>> = {
  suite: ['the test suite', 'Does B repeat A’s recordings?', 'groups'],
  contract: ['the contract', 'Does B keep A’s formats?'],
  coverage: ['coverage', 'Is every endpoint tested?', 'groups'],
  shadow: ['live traffic', 'Does B match A on live traffic?', 'traffic'],
  findings: ['open findings', 'Is every difference dealt with?', 'findings'],
  build: ['B’s build', 'Is this the B that was tested?'],
  checks: ['manual checks', 'Are the manual checks signed?', 'decisions'],
  latency: ['latency', 'Is B fast enough?', 'latency'],
  audit: ['the audit', 'Would the tests notice a fault?', 'audit'],
  effects: ['side effects', 'Are the side effects the same?', 'blind-spots'],
  data: ['stored data', 'Does B hold the same data?'],
  evidence: ['records that could not be read', 'Is the evidence whole?'],
};

const isWaived = ({ waivers }: Criterion): boolean => waivers?.some(({ needed }) => needed) ?? false;

function stateOf(criterion: Criterion): State {
  if (criterion.verdict !== 'pass') return criterion.verdict;
  return isWaived(criterion) ? 'waived' : criterion.unexamined ? 'none' : 'pass';
}

/** Makes a link of each open finding's id in a text. */
const linked = (text: string, ids: ReadonlySet<string>): Content =>
  text
    .split(/\b([\da-f]{6,})\b/)
    .map((piece) => (ids.has(piece) ? html`<a href="#finding-${piece}">${piece}</a>` : piece));

function row(criterion: Criterion, ids: ReadonlySet<string>): Markup {
  const { name, verdict, detail, waivers = [] } = criterion;
  const parts = detail.split(/\n|; /).map((part) => linked(capital(part), ids));
  const [, question, target] = GLOSSES[name] ?? [];
  const title = target ? html`<a href="#${target}">${capital(name)}</a>` : capital(name);
  return html`<li><div><h3>${title}</h3><small>${question}</small></div>${badge(stateOf(criterion))}<div class="detail">
    ${parts.length > 1 ? html`<ul>${parts.map((part) => html`<li>${part}</li>`)}</ul>` : html`<p>${parts}</p>`}
    ${waivers.map(({ text }) => html`<p class="waiver">${capital(text)}</p>`)}
    ${verdict !== 'pass' && criterion.command && command(criterion.command)}</div></li>`;
}

const list = (title: string, criteria: readonly Criterion[], ids: ReadonlySet<string>): Content =>
  criteria.length > 0 && html`<h2>${title}</h2><ul class="criteria">${criteria.map((it) => row(it, ids))}</ul>`;

const inWords = (names: readonly string[]): string => new Intl.ListFormat('en-GB').format(names);

/** It names no criteria, since the sentences below it do. */
export const headline = (result: GateResult): string => capital(headlineOf({ ...result, criteria: [] }));

function reasonFor({ verdict, criteria, findings }: GateResult): string {
  const named = (state: State): string[] =>
    criteria.filter((it) => stateOf(it) === state).map(({ name }) => GLOSSES[name]?.[0] ?? name);
  const [failing, unproven, waived, unexamined] = [named('fail'), named('unproven'), named('waived'), named('none')];
  const sentences = [
    verdict === 'pass' &&
      'The replacement, B, behaves as the current system, A, wherever the two were compared, apart from any accepted differences.',
    findings.length > 0 &&
      `The replacement, B, differs from the current system, A, in ${plural(findings.length, 'way')} that no one has accepted.`,
    verdict === 'unproven' &&
      'No difference is open between the current system, A, and its replacement, B, but that is not yet enough.',
    failing.length > 0 && `The gate fails on ${inWords(failing)}.`,
    unproven.length > 0 && `Evidence is lacking on ${inWords(unproven)}.`,
    waived.length > 0 && `A waiver stands in for evidence on ${inWords(waived)}.`,
    verdict === 'pass' && unexamined.length > 0 && `Not examined: ${inWords(unexamined)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function totals({ groups, findings, confidence }: GateResult, live: boolean): Markup {
  const { passing, cases } = totalsOf(groups.flatMap((group) => group.endpoints));
  const outOf = (part: number, all: number): string => (all > 0 ? `${figure(part)} of ${figure(all)}` : 'None');
  const items: Parameters<typeof figures>[0] = [
    ['Groups ready', outOf(groups.filter(({ verdict }) => verdict === 'pass').length, groups.length)],
    ['Cases passing', outOf(passing, cases)],
    ['Clean live exchanges', figure(confidence.compared)],
    ['Open findings', figure(findings.length)],
  ];
  return figures(live ? items : items.toSpliced(2, 1));
}

/** The first screen: the verdict, and what stands in its way. `live` is false for targets that take no live traffic. */
export function verdictSection(result: GateResult, live: boolean): Markup {
  const { verdict, criteria, target, build, time, notices } = result;
  const about = [
    // What equiv starts or calls is named by a digest of its settings, which tells a reader nothing.
    ['B is at', target && /^https?:[^\s{]+$/.test(target) ? target : undefined],
    ['B’s build', build],
    ['Judged', moment(Date.parse(time))],
  ].map(([name, value]) => value && html`<div><dt>${name}</dt><dd>${value}</dd></div>`);
  const ids = new Set(result.findings.map(({ id }) => id));
  const having = (...states: State[]): Criterion[] =>
    states.flatMap((state) => criteria.filter((it) => stateOf(it) === state));
  return html`<section id="verdict" aria-labelledby="headline"><div class="hero ${verdict}">
      ${badge(verdict, `Cutover gate: ${verdict}`)}<h1 id="headline">${headline(result)}</h1><p>${reasonFor(result)}</p>
      <dl class="about">${about}</dl></div>
    ${totals(result, live)}
    ${list('What stands in the way', having('fail', 'unproven'), ids)}
    ${list('What is waived', having('waived'), ids)}
    ${list('What holds', having('pass'), ids)}
    ${list('What was not examined', having('none'), ids)}
    ${notices.length > 0 && html`<h2>Notices</h2>${notices.slice(0, 50).map(note)}`}</section>`;
}
