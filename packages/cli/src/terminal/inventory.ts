import type { InventoryResult } from '#api';
import { distinct, GAP_TITLES, groupBy, listed, plural } from '#core';
import { renderNotices, SIGNS } from './finding.js';
import { paint } from './print.js';

export function renderInventory({
  files,
  counts,
  failures,
  tolerated,
  noise,
  gaps,
  stored,
  notices,
}: InventoryResult): string[] {
  const ofGoldens = [
    plural(counts.endpoints, 'endpoint'),
    plural(counts.cases, 'case'),
    plural(failures.length, 'failure mode'),
    plural(noise.length, 'noisy place'),
  ];
  const contents = [
    ...(counts.goldens > 0 ? ofGoldens : []),
    ...(stored ? [plural(stored.tables.length, 'table')] : []),
  ];
  const byKind = groupBy(gaps, ({ kind }): string => kind);
  const gapLines = Object.entries(GAP_TITLES).flatMap(([kind, title]) => {
    const own = byKind.get(kind) ?? [];
    const steps = distinct(own.map(({ first, command }) => (first ? `${first}, and run: ${command}` : command)));
    if (own.length === 0) return [];
    return [
      `${SIGNS.unproven} ${title}: ${listed(distinct(own.map(({ endpoint }) => endpoint)))}`,
      ...(kind === 'unread-data' ? own.slice(0, 3).map(({ detail }) => `    ${detail}`) : []),
      ...steps.slice(0, 3).map((step) => paint('dim', `    ${step}`)),
    ];
  });
  const lenient = `A accepted requests that were spoilt on purpose at ${listed(distinct(tolerated.map(({ endpoint }) => endpoint)))}`;
  return [
    `${SIGNS.pass} ${files.document} written     ${paint('dim', contents.join(', '))}`,
    ...(files.openapi ? [`${SIGNS.pass} ${files.openapi} written`] : []),
    ...(gapLines.length > 0 ? ['', ...gapLines] : []),
    ...renderNotices(tolerated.length > 0 ? [lenient, ...notices] : notices),
  ];
}
