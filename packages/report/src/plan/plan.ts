import { Page } from '../inventory/document/page.js';
import { problemsOf } from './check/check.js';
import { unguardedOf } from './check/silent.js';
import { handOffOf } from './hand-off.js';
import { merge } from './merge.js';
import type { HandOff, PlanProblem, PlanSources } from './model.js';
import { ordersOf, Precedence } from './orders.js';
import { progressOf } from './progress.js';
import { draftsOf, TITLES } from './sections.js';
import { readSheet } from './sheet.js';
import { Work } from './work.js';

/** The plan brought up to date. `before` is its text so far, or empty, and `file` names it in messages. */
export function writePlan(before: string, file: string, sources: PlanSources): { text: string; handOff: HandOff } {
  const page = new Page(sources.inventory, sources.pathTo);
  const work = new Work(sources, page);
  const sheet = readSheet(before, file, TITLES);
  const drafts = work.drafts(ordersOf(sheet));
  // Phases and progress follow the orders as people have changed them, which only a first merge shows.
  const trial = readSheet(
    merge(sheet, draftsOf(sources, page, sheet, drafts, { orders: [], phases: [] })),
    file,
    TITLES,
  );
  const orders = ordersOf(trial);
  const states = {
    orders: progressOf(orders, sources, unguardedOf(trial, sources).length),
    phases: new Precedence(orders).waves,
  };
  const text = merge(sheet, draftsOf(sources, page, sheet, drafts, states));
  return { text, handOff: handOffOf(readSheet(text, file, TITLES), work, sources, page) };
}

export function checkPlan(text: string, file: string, sources: PlanSources): PlanProblem[] {
  const sheet = readSheet(text, file, TITLES);
  return problemsOf(sheet, ordersOf(sheet), sources);
}
