import type { DataResult } from '#api';
import { plural } from '#core';
import { renderFindings, renderNotices } from './finding.js';
import { paint } from './print.js';
import { countsLine, maskedLine, renderUnverified, runVerdictLine } from './run.js';

const MOST_LISTED = 15;

function renderNotCompared(items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const rest = items.length > MOST_LISTED ? [`… and ${items.length - MOST_LISTED} more, which --json lists`] : [];
  return ['', 'Not compared:', ...[...items.slice(0, MOST_LISTED), ...rest].map((it) => paint('dim', `    ${it}`))];
}

export function renderData(result: DataResult): string[] {
  const { counts, cases, findings, masked, notices, rows, notCompared } = result;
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
    runVerdictLine(result, 'holds what A does', 'table'),
  ];
}
