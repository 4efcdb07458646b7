import type { DataResult } from '#api';
import { plural } from '#core';
import { renderFindings, renderNotices, verdictLine } from './finding.js';
import { paint } from './print.js';
import { countsLine, maskedLine, renderUnverified } from './run.js';

const MOST_LISTED = 15;

function renderNotCompared(items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const rest = items.length > MOST_LISTED ? [`… and ${items.length - MOST_LISTED} more, which --json lists`] : [];
  return ['', 'Not compared:', ...[...items.slice(0, MOST_LISTED), ...rest].map((it) => paint('dim', `    ${it}`))];
}

export function renderData({
  verdict,
  counts,
  cases,
  findings,
  masked,
  notices,
  rows,
  notCompared,
}: DataResult): string[] {
  const tables = plural(cases.length, 'table');
  const words = {
    pass: `B holds what A does in ${tables}${counts.accepted > 0 ? ', accepted findings aside' : ''}`,
    fail: `${plural(findings.length, 'finding')} in ${counts.diverged} of ${tables}`,
    unproven:
      counts.unverified > 0
        ? `nothing diverged, but ${plural(counts.unverified, 'table')} could not be compared`
        : 'nothing diverged, but the run shows too little',
  };
  return [
    ...renderFindings(findings),
    ...renderUnverified(
      cases.filter(({ outcome }) => outcome === 'unverified'),
      'table',
    ),
    ...renderNotCompared(notCompared),
    ...renderNotices(notices),
    '',
    `${countsLine(counts)}; ${plural(rows.a, 'row')} read on A, and ${plural(rows.b, 'row')} on B`,
    maskedLine(masked),
    verdictLine(verdict, words[verdict]),
  ];
}
