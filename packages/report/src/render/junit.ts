import { escapeUTF8 } from 'entities/escape';
import { type Finding, harmless, listed, spreadOf, unicodeEscape } from '#core';
import type { Criterion, GateResult } from '../gate/result.js';

interface TestCase {
  name: string;
  /** Absent where it passes. */
  outcome?: { element: 'failure' | 'skipped'; type?: string; message: string };
  output: string[];
}

export const JUNIT_MARK = '<testsuites name="equiv report"';

/** XML cannot hold these even as references. */
const UNWRITABLE = /[^\t\n\r\x20-\x7e\xa0-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const escaped = (text: string): string => escapeUTF8(harmless(text).replace(UNWRITABLE, unicodeEscape));

const attributes = (values: Record<string, string | number | undefined>): string =>
  Object.entries(values)
    .flatMap(([name, value]) => (value === undefined ? [] : ` ${name}="${escaped(`${value}`)}"`))
    .join('');

/** What is unproven fails, since CI servers show a skipped test as green. */
function ofCriterion({ name, verdict, detail, command, unexamined, waivers = [] }: Criterion): TestCase {
  const output = [detail, ...waivers.map(({ text }) => text), ...(command ? [`Run: ${command}`] : [])];
  if (verdict !== 'pass') return { name, output, outcome: { element: 'failure', type: verdict, message: detail } };
  return { name, output, ...(unexamined && { outcome: { element: 'skipped', message: detail } }) };
}

function ofFinding({ id, summary, count, keys, endpoints, example }: Finding): TestCase {
  const seen = `${spreadOf({ count, keys, endpoints })} at ${listed(endpoints, 10)}`;
  return {
    name: `${id} ${summary}`,
    outcome: { element: 'failure', type: 'fail', message: summary },
    output: [seen, example.request, `A  ${example.a}`, `B  ${example.b}`, `equiv show ${id}`],
  };
}

function countsOf(cases: readonly TestCase[]): Record<string, number> {
  const count = (element: string): number => cases.filter(({ outcome }) => outcome?.element === element).length;
  return { tests: cases.length, failures: count('failure'), errors: 0, skipped: count('skipped') };
}

function caseLines(suite: string, { name, outcome, output }: TestCase): string[] {
  const { element = 'system-out', ...rest } = outcome ?? {};
  return [
    `    <testcase${attributes({ classname: `equiv.${suite}`, name, time: 0 })}>`,
    `      <${element}${attributes(rest)}>${escaped(output.join('\n'))}</${element}>`,
    '    </testcase>',
  ];
}

/** The gate as JUnit XML: a suite for its criteria, one for each group's, and one for the open findings. */
export function junitOf({ criteria, groups, findings, time }: GateResult): string {
  const all: [string, TestCase[]][] = [
    ['gate', criteria.map(ofCriterion)],
    ...groups.map(({ name, criteria: own }): [string, TestCase[]] => [`group ${name}`, own.map(ofCriterion)]),
    ['findings', findings.map(ofFinding)],
  ];
  const suites = all.filter(([, cases]) => cases.length > 0);
  const lines = suites.flatMap(([name, cases]) => [
    `  <testsuite${attributes({ name, ...countsOf(cases), time: 0, timestamp: time.slice(0, 19) })}>`,
    ...cases.flatMap((item) => caseLines(name, item)),
    '  </testsuite>',
  ]);
  const root = attributes(countsOf(suites.flatMap(([, cases]) => cases)));
  return ['<?xml version="1.0" encoding="UTF-8"?>', `${JUNIT_MARK}${root}>`, ...lines, '</testsuites>', ''].join('\n');
}
