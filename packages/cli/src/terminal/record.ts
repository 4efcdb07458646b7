import type { ProbeSummary, RecordResult } from '#api';
import { groupBy, listed, plural } from '#core';
import { renderDrift } from './drift.js';
import { renderNotices, SIGNS, verdictLine } from './finding.js';
import { paint } from './print.js';
import { renderUnverified } from './run.js';
import { renderPersonal } from './secrets.js';

const MOST_CHANGES = 20;
const MOST_ALIKE = 8;
const KEPT =
  'Check the credentials, the rate limit and that A is up. If A is right, delete the golden and record again';

function renderGolden({ path, status, cases, noise, added, lost, drifted }: RecordResult['goldens'][number]): string[] {
  const sign =
    status === 'changed' ? SIGNS.fail : status === 'unanswered' || status === 'kept' ? SIGNS.unproven : SIGNS.pass;
  const words = {
    created: 'written',
    extended: `extended with ${listed(added)}`,
    updated: 'updated',
    unchanged: 'unchanged',
    changed: `has changed${drifted > 0 ? ` in ${plural(drifted, 'case')}` : ''}, and was left as it is`,
    kept: 'was left as it is, since A has not served cases that it served before',
    unanswered: 'not written, since A answered nothing',
  };
  const rest = lost.length - MOST_CHANGES;
  return [
    `${sign} ${path} ${words[status]}     ${paint('dim', `${plural(cases, 'case')}, ${plural(noise, 'noise rule')}`)}`,
    ...lost.slice(0, MOST_CHANGES).map((line) => `    ${line}`),
    ...(rest > 0 ? [`    … and ${plural(rest, 'more change')}, which --json lists`] : []),
  ];
}

/** Of many goldens with the same status and nothing else to tell, the first few stand for the rest. */
function renderGoldens(goldens: RecordResult['goldens']): string[] {
  const kinds = groupBy(goldens, (it) => (it.lost.length > 0 || it.status === 'extended' ? it.path : it.status));
  return [...kinds.values()].flatMap((alike) => {
    if (alike.length <= MOST_ALIKE) return alike.flatMap(renderGolden);
    const rest = paint('dim', `  … and so for ${plural(alike.length - 3, 'more golden')}, which --json lists`);
    return [...alike.slice(0, 3).flatMap(renderGolden), rest];
  });
}

function renderProbes({ answered, accepted, unverified }: ProbeSummary): string[] {
  const taken = accepted.length > 0 ? `, and took ${accepted.length} of them without an error:` : '';
  const rest = accepted.length - MOST_CHANGES;
  return [
    '',
    `A answered ${plural(answered, 'probe')}${taken}`,
    ...accepted.slice(0, MOST_CHANGES).map((name) => `    ${name}`),
    ...(rest > 0 ? [`    … and ${rest} more, which --json lists`] : []),
    ...(unverified.length > 0
      ? [`Left out of the goldens, for the reasons below: ${plural(unverified.length, 'probe')}`]
      : []),
  ];
}

export function renderRecord({ verdict, goldens, drift, probes, personal, notices }: RecordResult): string[] {
  const unverified = [...goldens.flatMap((golden) => golden.unverified), ...(probes?.unverified ?? [])];
  const words = {
    pass: `${plural(goldens.length, 'golden')} up to date. Next: equiv test`,
    fail: 'If the changes are right, run this again with --update',
    unproven:
      unverified.length > 0
        ? `${plural(unverified.length, 'case')} could not be recorded in full`
        : probes?.answered === 0
          ? 'no probe could be derived: they are made from cases in which A succeeded'
          : goldens.length > 0
            ? 'the recording shows too little'
            : 'no request came, so nothing was written',
  };
  return [
    '',
    ...renderGoldens(goldens),
    ...(probes ? renderProbes(probes) : []),
    ...renderDrift(drift, verdict !== 'fail'),
    ...renderUnverified(unverified),
    ...(goldens.some(({ status }) => status === 'kept') ? ['', KEPT] : []),
    ...renderPersonal(personal),
    ...renderNotices(notices),
    '',
    verdictLine(verdict, words[verdict]),
  ];
}
