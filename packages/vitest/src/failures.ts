import { harmless, idsAmong } from '#core';
import type { Miss, SuiteRun } from '#suite';
import { findingsText, sidesOf } from './matchers/wording.js';

/** A miss, in the words of a failed test. */
export interface Failure extends Pick<Miss, 'kind' | 'line'> {
  message: string;
  sides?: { expected: string; actual: string };
}

/** A run, as its tests need it. `failures` holds null for a case that passed, and lacks one that was not run. */
export interface Verdicts extends Pick<SuiteRun, 'doubts'> {
  failures: Record<string, Failure | null>;
}

function failureOf(miss: Miss): Failure {
  const { kind, line } = miss;
  if (miss.kind === 'no-b') return { kind, line, message: 'there is no B yet. Set "b" in the equiv config' };
  if (miss.kind === 'unverified') return { kind, line, message: `unverified: ${miss.reason}` };
  const idOf = idsAmong(miss.open.map(({ finding }) => finding));
  const findings = new Map(miss.open.map(({ finding, summary }) => [finding, { id: idOf(finding), summary }]));
  const { expected, actual } = sidesOf(miss.open);
  return {
    kind,
    line,
    message: findingsText([...findings.values()], ({ id }) => `equiv show ${id}`),
    sides: { expected: `${miss.request}\n${expected}`, actual: `${miss.request}\n${actual}` },
  };
}

const printable = ({ message, sides, ...rest }: Failure): Failure => ({
  ...rest,
  message: harmless(message),
  sides: sides && { expected: harmless(sides.expected), actual: harmless(sides.actual) },
});

export function verdictsOf({ misses, doubts }: SuiteRun): Verdicts {
  const failures = Object.entries(misses).map(([key, miss]) => [key, miss && printable(failureOf(miss))]);
  return { failures: Object.fromEntries(failures), doubts: doubts.map(harmless) };
}
