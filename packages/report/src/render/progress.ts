import { figure, plural, totalOf, type Verdict } from '#core';
import type { EndpointResult, GroupResult } from '../gate/result.js';

/** How far a group has come, in words. */
export interface Progress {
  suite: string;
  /** Empty where no live traffic is needed. */
  shadow: string;
  /** The criteria that it has yet to pass. */
  waiting: string;
}

/** `had` is how many of the needed exchanges there are. More than one endpoint needs make up for no other's. */
export function totalsOf(endpoints: readonly EndpointResult[]): Record<'passing' | 'cases' | 'had' | 'needed', number> {
  return {
    passing: totalOf(endpoints, ({ suite }) => suite.matched + suite.accepted),
    cases: totalOf(endpoints, ({ suite }) => suite.cases),
    had: totalOf(endpoints, (it) => Math.min(it.compared, it.needed)),
    needed: totalOf(endpoints, (it) => it.needed),
  };
}

export function progressOf({ endpoints, criteria, pending }: GroupResult): Progress {
  const { passing, cases, had, needed } = totalsOf(endpoints);
  const short = criteria.filter(({ verdict }) => verdict !== 'pass').map(({ name }) => name);
  return {
    suite: `${passing} of ${plural(cases, 'case')}`,
    shadow: needed > 0 ? `${figure(had)} of ${plural(needed, 'exchange')}` : '',
    waiting: [...(pending ? ['declared pending'] : []), ...short].join(', '),
  };
}

const WORST_FIRST: readonly Verdict[] = ['fail', 'unproven', 'pass'];

export const worstFirst = (groups: readonly GroupResult[]): GroupResult[] =>
  groups.toSorted((one, other) => WORST_FIRST.indexOf(one.verdict) - WORST_FIRST.indexOf(other.verdict));
