import type { RunResult } from '#api';
import { type Counts, groupBy, listed, type Masked, plural } from '#core';
import { renderFindings, renderNotices, SIGNS, verdictLine } from './finding.js';
import { indent, paint } from './print.js';

const MOST_REASONS = 20;
/** One fault on many lines of a file is told once, with its first line. */
const LINE = /(?<=^[^\n:]+):\d+(?=: )/;

export function renderUnverified(cases: readonly { name: string; reason?: string }[], noun = 'case'): string[] {
  const reasons = [...groupBy(cases, ({ reason }) => reason?.replace(LINE, '')).values()];
  const lines = reasons.slice(0, MOST_REASONS).flatMap((members) => [
    '',
    `${SIGNS.unproven} ${plural(members.length, noun)} unverified: ${indent(members[0]?.reason ?? '', '    ')}`,
    paint(
      'dim',
      `    ${listed(
        members.map(({ name }) => name),
        5,
      )}`,
    ),
  ]);
  return reasons.length > MOST_REASONS
    ? [...lines, '', `… and ${plural(reasons.length - MOST_REASONS, 'more reason')}, which --json lists`]
    : lines;
}

export function countsLine(counts: Counts): string {
  return Object.entries(counts)
    .map(([outcome, count]) => plural(count, outcome, outcome))
    .join(', ');
}

export function maskedLine({ noise, madeValues, rules, representation }: Masked): string {
  const parts = [
    noise > 0 && plural(noise, 'noisy value'),
    madeValues > 0 && plural(madeValues, 'made value'),
    rules > 0 && `${plural(rules, 'difference')} by your rules`,
    representation > 0 && `${plural(representation, 'difference')} of representation`,
  ];
  return paint('dim', `Masked: ${parts.filter(Boolean).join(', ') || 'nothing'}`);
}

/** The last line of a run. `passing` is what B does if it passes, and `noun` is what was compared. */
export function runVerdictLine({ verdict, counts, cases, findings }: RunResult, passing: string, noun: string): string {
  const all = plural(cases.length, noun);
  const words = {
    pass: `B ${passing} in ${all}${counts.accepted > 0 ? ', accepted findings aside' : ''}`,
    fail: `${plural(findings.length, 'finding')} in ${counts.diverged} of ${all}`,
    unproven:
      counts.unverified > 0
        ? `nothing diverged, but ${plural(counts.unverified, noun)} could not be compared`
        : 'nothing diverged, but the run shows too little',
  };
  return verdictLine(verdict, words[verdict]);
}

export function renderRun(result: RunResult, shapeAlone = false): string[] {
  const { counts, cases, findings, masked, notices } = result;
  return [
    ...renderFindings(findings),
    ...renderUnverified(cases.filter(({ outcome }) => outcome === 'unverified')),
    ...renderNotices(notices),
    '',
    countsLine(counts),
    ...(shapeAlone ? [paint('dim', 'Only shapes were checked, and no values')] : []),
    ...(shapeAlone && masked.rules === 0 ? [] : [maskedLine(masked)]),
    runVerdictLine(result, shapeAlone ? 'keeps the contract' : 'matches A', 'case'),
  ];
}
