import { distinct, listed, plural, shellWord } from '#core';
import { dataRuns } from '../data-runs.js';
import { isDataAlone } from './data.js';
import type { Criterion, Facts } from './facts.js';
import type { GoldenCase, Played } from './golden-cases.js';
import type { SuiteCounts } from './result.js';

const DATA_ALONE = 'To go by the stored data alone, with no queries, set "inputs": [] in the config';

/** A check of shapes alone is no run of the suite. */
export const latestOf = ({ played }: GoldenCase): Played | undefined =>
  played.findLast(({ run }) => run.head.mode !== 'contract');

function outcomeOf(latest: Played | undefined): Exclude<keyof SuiteCounts, 'cases'> {
  if (!latest) return 'missing';
  if (latest.open.length > 0) return 'diverged';
  if (latest.unverified !== undefined) return 'unverified';
  return latest.differences.length > 0 ? 'accepted' : 'matched';
}

export function suiteCounts(cases: readonly GoldenCase[]): SuiteCounts {
  const counts = { cases: cases.length, matched: 0, accepted: 0, diverged: 0, unverified: 0, missing: 0 };
  for (const item of cases) counts[outcomeOf(latestOf(item))]++;
  return counts;
}

/** What runs the cases that are in scope. */
export const testCommand = ({ group }: Facts): string =>
  group === undefined ? 'equiv test' : `equiv test --group ${shellWord(group)}`;

/** Every golden, as it and its rules now stand, has run against B's current build, and none diverged or is unverified. */
export function suite(facts: Facts): Criterion {
  const name = 'suite';
  const { cases, unrecorded } = facts;
  if (isDataAlone(facts)) return { name, verdict: 'pass', detail: `${facts.data.alone}`, unexamined: true };
  if (facts.goldens.length === 0) {
    const orElse = !facts.overHttp && dataRuns(facts).length > 0 ? `. ${DATA_ALONE}` : '';
    return { name, verdict: 'unproven', detail: `there are no goldens${orElse}`, command: 'equiv record' };
  }
  const { matched, accepted, diverged, unverified, missing } = suiteCounts(cases);
  const latest = cases.flatMap((it) => latestOf(it) ?? []);
  const of = (count: number): string => `${count} of ${plural(cases.length, 'case')}`;
  const whys = (): string[] => distinct(cases.filter((it) => !latestOf(it)).map(({ why }) => why));
  const gaps = [
    diverged > 0 && `${of(diverged)} diverged`,
    missing > 0 && `${of(missing)} must be run: ${listed(whys(), 2)}`,
    unverified > 0 &&
      `${of(unverified)} unverified: ${listed(distinct(latest.flatMap((it) => it.unverified ?? [])), 1)}`,
    latest.flatMap(({ run }) => run.head.doubts)[0],
  ].filter(Boolean);
  const pending = facts.pending.length > 0 ? [`the config declares ${listed(facts.pending)} pending`] : [];
  const lacks = [...gaps, ...pending, ...unrecorded.slice(0, 3).map((it) => it.replace(/\. Run: .*/, ''))];
  if (lacks.length > 0)
    return {
      name,
      verdict: diverged > 0 ? 'fail' : 'unproven',
      detail: lacks.join('; '),
      command: unrecorded.length > 0 ? 'equiv record' : gaps.length > 0 ? testCommand(facts) : undefined,
    };
  // Whether a group may go without goldens is for `coverage` to say.
  if (cases.length === 0) return { name, verdict: 'pass', detail: 'no golden has a case here', unexamined: true };
  return {
    name,
    verdict: 'pass',
    detail: `${plural(matched, 'case')} matched${accepted > 0 ? `, and ${accepted} differed only as accepted` : ''}`,
  };
}
