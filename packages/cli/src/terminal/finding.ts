import { clip, type Finding, isTableEndpoint, listed, plural, spreadOf, type Verdict } from '#core';
import { indent, paint, width } from './print.js';

const MOST_SHOWN = 50;

export const SIGNS: Record<Verdict, string> = {
  pass: paint('green', '✓'),
  fail: paint('red', '✗'),
  unproven: paint('yellow', '?'),
};

export function verdictLine(verdict: Verdict, words: string): string {
  return `${paint('bold', paint(verdict === 'pass' ? 'green' : verdict === 'fail' ? 'red' : 'yellow', verdict.toUpperCase()))}  ${words}`;
}

/** A request with the value on each side, under these labels. */
export function renderExample(example: Finding['example'], [ours, theirs] = ['A', 'B']): string[] {
  // A probe's name is its request, and then what was spoilt in it.
  const name = `${example.case} `.startsWith(`${example.request} `)
    ? example.case.slice(example.request.length + 1)
    : example.case;
  const request = clip(example.request, 100) + (name && paint('dim', ` (${clip(name, 60)})`));
  const [a, b] = [`${paint('dim', ours)}  ${example.a}`, `${paint('dim', theirs)}  ${example.b}`];
  const fits = example.request.length + example.case.length + example.a.length + example.b.length + 30 <= width();
  return fits ? [`    ${request}      ${a}      ${b}`] : [`    ${request}`, `      ${a}`, `      ${b}`];
}

/** What changed and how widely, and its worst member. */
export function renderFinding(finding: Finding): string[] {
  const { id, summary, endpoints, example, priority, keys = [] } = finding;
  const stored = endpoints.every(isTableEndpoint);
  const spread =
    spreadOf(finding) + (endpoints.length > 1 && !stored ? `, ${plural(endpoints.length, 'endpoint')}` : '');
  const urgent = priority ? paint('yellow', `     priority: ${listed(priority)}`) : '';
  // The summary of a finding in rows counts them.
  const aside = stored && (finding.keys || endpoints.length === 1) ? '' : `     ${paint('dim', spread)}`;
  return [
    `${SIGNS.fail} ${paint('bold', id)}  ${summary}${aside}${urgent}`,
    ...renderExample(stored ? { ...example, case: example.request } : example),
    ...(keys.length > 1 ? [paint('dim', `    also ${clip(keys.slice(1).join('; '), 200)}`)] : []),
  ];
}

export function renderFindings<Own extends Finding>(
  findings: readonly Own[],
  render: (finding: Own) => string[] = renderFinding,
): string[] {
  const shown = findings
    .slice(0, MOST_SHOWN)
    .flatMap((finding) => ['', ...render(finding), paint('dim', `    equiv show ${finding.id}`)]);
  return findings.length > MOST_SHOWN
    ? [...shown, '', `… and ${plural(findings.length - MOST_SHOWN, 'more finding')}, which --json lists`]
    : shown;
}

export function renderNotices(notices: readonly string[]): string[] {
  const shown = notices.slice(0, MOST_SHOWN).map((notice) => `${paint('yellow', '!')} ${indent(notice, '    ')}`);
  if (notices.length > MOST_SHOWN) shown.push(`… and ${notices.length - MOST_SHOWN} more, which --json lists`);
  return shown.length > 0 ? ['', ...shown] : [];
}
