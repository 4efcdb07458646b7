import { distinct, formatDuration, groupBy, listed, plural, shellWord, tableEndpoint } from '#core';
import { type CaseRow, type DivergenceRecord, endOf, type Run, recordsOf } from '#store';
import { dataRuns } from '../data-runs.js';
import type { Criterion, Facts } from './facts.js';

const name = 'data';

/** Whether A's data is all that there is to compare, and has been. */
export const isDataAlone = (facts: Facts): boolean => facts.data.alone !== undefined && dataRuns(facts).length > 0;

/** Why a run does not count any more. */
function staleness(run: Run, { data, now, maxAge }: Facts): string | undefined {
  if (data.a !== undefined && run.head.a !== data.a) return `A was ${run.head.a} then`;
  if (run.head.rules !== data.rules) return 'the rules or the "data" settings have changed since';
  return now - endOf(run) > maxAge ? `it ran more than ${formatDuration(maxAge)} ago` : undefined;
}

/** Every table has been compared lately, under the settings as they now stand, and none diverged or is unverified. */
export function data(facts: Facts): Criterion {
  const command = facts.group === undefined ? 'equiv data' : `equiv data --group ${shellWord(facts.group)}`;
  const all = dataRuns(facts);
  const newest = all.at(-1);
  if (!newest)
    return facts.data.expected
      ? { name, verdict: 'unproven', detail: 'the databases have not been compared', command }
      : { name, verdict: 'pass', detail: 'the stored data of A and B was not examined', unexamined: true };
  const fresh = all.filter(({ run }) => run.head.a === newest.run.head.a && !staleness(run, facts));
  const latest = new Map(
    fresh.flatMap(({ run }) =>
      recordsOf(run, 'flow').map(([, flow]) => [flow.source, { run, row: flow.cases[0] as CaseRow }]),
    ),
  );
  const tables = newest.scope.tables.filter((table) => facts.inScope(tableEndpoint(table)));

  function outcomeOf(table: string): 'missing' | 'diverged' | 'unverified' | 'same' {
    const { run, row } = latest.get(tableEndpoint(table)) ?? {};
    const divergence = row?.divergence ? (run?.records.get(row.divergence) as DivergenceRecord | undefined) : undefined;
    if (!row || (row.divergence && !divergence)) return 'missing';
    if (divergence && facts.ledger.open(divergence.endpoint, divergence.differences).length > 0) return 'diverged';
    return row.unverified === undefined ? 'same' : 'unverified';
  }

  const { missing, diverged, unverified } = Object.fromEntries(groupBy(tables, outcomeOf));
  const counted = distinct(tables.flatMap((table) => latest.get(tableEndpoint(table))?.run ?? []));
  const some = (these: readonly string[]): string => `${these.length} of ${plural(tables.length, 'table')}`;
  const gaps = [
    diverged && `${some(diverged)} diverged: ${listed(diverged)}`,
    missing && `${some(missing)} must be compared: ${staleness(newest.run, facts) ?? listed(missing)}`,
    unverified &&
      `${some(unverified)} unverified: ${latest.get(tableEndpoint(unverified[0] as string))?.row.unverified}`,
    counted.flatMap(({ head }) => head.doubts)[0] ??
      (!missing && fresh.every(({ scope }) => scope.rows === 0) && 'no row of A was compared'),
  ].filter(Boolean);
  if (gaps.length > 0) return { name, verdict: diverged ? 'fail' : 'unproven', detail: gaps.join('; '), command };
  if (tables.length === 0) return { name, verdict: 'pass', detail: 'no table holds this gate' };
  const aside = distinct(fresh.filter(({ run }) => counted.includes(run)).flatMap(({ scope }) => scope.notCompared));
  const same = `${newest.run.head.target} holds what A does in ${plural(tables.length, 'table')}`;
  return { name, verdict: 'pass', detail: aside.length > 0 ? `${same}. Not compared: ${listed(aside)}` : same };
}
