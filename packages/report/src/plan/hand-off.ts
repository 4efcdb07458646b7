import { listed, plural } from '#core';
import type { Page } from '../inventory/document/page.js';
import { accidentsOf } from './accidents.js';
import { problemsOf } from './check/check.js';
import { unguardedOf } from './check/silent.js';
import { deltasOf } from './criteria.js';
import type { HandOff, PlanOrder, PlanSources } from './model.js';
import { type Order, ordersOf, Precedence } from './orders.js';
import { progressOf } from './progress.js';
import { type Asked, answerIn, answerTo, QUESTIONS } from './questions.js';
import type { Sheet } from './sheet.js';
import type { Work } from './work.js';

function concernsOf(
  orders: readonly Order[],
  states: readonly PlanOrder[],
  work: Work,
  sources: PlanSources,
  page: Page,
): string[] {
  const { evidence, inventory, disposable, checks } = sources;
  const precedence = new Precedence(orders);
  const accidents = accidentsOf(sources, page).length;
  const writing = inventory.groups
    .filter(({ endpoints }) => endpoints.some(({ read }) => !read))
    .map(({ name }) => name);
  const build = evidence?.gate.criteria.find(({ name }) => name === 'build');
  const effects = evidence?.gate.criteria.find(({ name }) => name === 'effects');
  const isUnwatched = inventory.gaps.some(({ kind }) => kind === 'unwatched');
  const last = orders.find(({ kind }) => kind === 'cutover')?.name ?? '';
  const loose = orders.flatMap(({ name, kind }) =>
    kind === 'own' || name === last || precedence.before(last).has(name) ? [] : [name],
  );
  const ofOrders = orders.flatMap(({ name, kind, subject = '', criteria }, index) => {
    const isGone =
      kind === 'group'
        ? !work.groups.includes(subject)
        : kind === 'checkpoint' && !checks.some(({ id }) => id === subject);
    const needed = kind === 'group' ? (work.needed.get(subject) ?? []) : [];
    const late = kind === 'group' ? (work.late.get(subject) ?? []) : [];
    const isTicked = criteria.length > 0 && criteria.every(({ ticked }) => ticked);
    return [
      isGone &&
        `The ${kind === 'group' ? 'group' : 'check'} of ${name} is gone. Its order is kept for what was written in it`,
      isTicked &&
        kind !== 'own' &&
        !states[index]?.done &&
        `${name} is ticked off, and is not done: ${states[index]?.status}`,
      ...late.map(({ from }) => `${name} and ${from} need each other, so their gates pass only once both are built`),
      ...needed
        .filter(({ from }) => !precedence.before(name).has(from))
        .map(({ from, at, maker }) => `${name} uses ${at} from ${maker}, and its "needs:" lacks ${from}`),
    ];
  });
  return [
    ...ofOrders,
    loose.length > 0 && `The cutover does not wait for ${listed(loose)}`,
    !disposable &&
      writing.length > 0 &&
      `The gates of ${listed(writing)} cannot pass until B may be sent writes. If it is disposable, set b.writes in the config`,
    states.some(({ done }) => done) &&
      build &&
      (build.verdict !== 'pass' || build.unexamined) &&
      `What is done may hold for another build: ${build.detail}`,
    isUnwatched &&
      effects?.verdict === 'unproven' &&
      `The cutover needs more than the orders' gates: ${effects.detail}`,
    accidents > 0 &&
      `The plan lists ${plural(accidents, 'kind')} of accident in A, which B is held to until a fix is accepted`,
    ...(evidence?.gate.notices ?? []),
    ...(evidence?.gate.findings ?? []).map(({ id, summary }) => `Finding ${id} is open: ${summary}`),
  ].filter((it) => typeof it === 'string');
}

export function handOffOf(sheet: Sheet, work: Work, sources: PlanSources, page: Page): HandOff {
  const read = ordersOf(sheet);
  const unguarded = unguardedOf(sheet, sources);
  const orders = progressOf(read, sources, unguarded.length);
  const precedence = new Precedence(read);
  const problems = problemsOf(sheet, read, sources);
  const named = (own: readonly PlanOrder[]): string[] => own.map(({ name }) => name);
  const done = named(orders.filter((it) => it.done));
  const pending = orders.filter((it) => !it.done);
  // An order cannot wait to start until one is done whose gate needs it.
  const waitsOn = (need: string, name: string): boolean =>
    !done.includes(need) &&
    ![need, ...precedence.before(need)].some((earlier) =>
      work.late.get(earlier)?.some(({ from }) => from === name || precedence.before(from).has(name)),
    );
  const answers = (Object.keys(QUESTIONS) as Asked[]).flatMap((key) => {
    const answer = answerTo(key, sheet)
      .map((block) => answerIn(block, key))
      .join('\n');
    return answer ? [{ kind: 'answer' as const, question: QUESTIONS[key].title, answer }] : [];
  });
  const ready = pending.filter(
    ({ name }) =>
      !precedence.before(name).has(name) && ![...precedence.before(name)].some((need) => waitsOn(need, name)),
  );
  return {
    format: 1,
    done,
    pending: named(pending),
    readyNext: named(ready),
    concerns: [
      ...unguarded.map((it) => `No check or priority case holds the gate to: ${answerIn(it, 'silent')}`),
      ...concernsOf(read, orders, work, sources, page),
    ],
    decisions: [...answers, ...deltasOf(sources.inventory)],
    phases: precedence.waves,
    orders,
    problems,
  };
}
