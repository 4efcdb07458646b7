import { isOverHttp, plural } from '#core';
import { findingsOf } from '../open-findings.js';
import { resolutionNotes } from '../resolutions.js';
import { audit } from './audit.js';
import { build } from './build.js';
import { checks } from './checks.js';
import { contract } from './contract.js';
import { coverage } from './coverage.js';
import { data } from './data.js';
import { effects } from './effects.js';
import type { Criterion, Facts } from './facts.js';
import { latency } from './latency.js';
import { shadow } from './shadow.js';
import { suite } from './suite.js';

export interface Judge {
  name: string;
  /** Undefined leaves the criterion out. */
  judge(facts: Facts): Criterion | undefined;
  /** It is about B as a whole, so it is the same for each group, and is waived for all or not at all. */
  whole?: true;
  /** A part of it is about no endpoint, which only a waiver for all reaches. */
  general?: true;
  /** It applies to HTTP services only. */
  http?: true;
}

function findings(facts: Facts): Criterion {
  const open = findingsOf(facts.standing);
  const told = (words: string): string => [words, ...resolutionNotes(facts)].join('; ');
  return open[0]
    ? {
        name: 'findings',
        verdict: 'fail',
        detail: told(`${plural(open.length, 'finding')} open`),
        command: `equiv show ${open[0].id}`,
      }
    : { name: 'findings', verdict: 'pass', detail: told('none is open') };
}

/** In the order of the report. */
export const CRITERIA: readonly Judge[] = [
  { name: 'suite', judge: suite },
  { name: 'contract', judge: contract, http: true },
  { name: 'coverage', judge: coverage },
  { name: 'shadow', judge: shadow, http: true },
  { name: 'findings', judge: findings },
  { name: 'build', judge: build, whole: true },
  { name: 'checks', judge: checks, general: true },
  { name: 'audit', judge: audit },
  { name: 'effects', judge: effects, http: true },
  { name: 'data', judge: data, general: true },
  { name: 'latency', judge: latency },
];

export function criteriaFor({ goldens, overHttp }: Facts): Judge[] {
  const served = goldens.length === 0 ? overHttp : goldens.some(({ golden }) => isOverHttp(golden));
  return CRITERIA.filter(({ http }) => served || !http);
}
