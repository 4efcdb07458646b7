import { figure, plural } from '#core';
import type { Audit, Offender } from '../audit/model.js';
import { type Content, html } from './markup.js';
import { capital, empty, figures, note, table } from './parts.js';

function escapesOf({ escapes: [first], count }: Offender): Content {
  return html`${first?.summary}<small>${plural(count, 'change')} in all</small>`;
}

export function auditSection(audit: Audit | undefined): Content {
  if (!audit)
    return empty(
      html`The suite has not been audited as it now stands. <code>equiv audit</code> does that, with no running target.`,
    );
  const { score, counts, offenders, notices } = audit;
  if (score === undefined) return empty('There is no score, since no recorded answer could be changed and judged.');
  return html`${note('Would the tests notice a fault? The audit spoils A’s recorded answers on purpose, and counts the changes that would be caught.')}
    ${figures([
      ['Score', `${score} of 100`],
      ['Changes tried', figure(counts.mutants)],
      ['Caught', figure(counts.caught)],
      ['Let through', figure(counts.escaped)],
    ])}
    ${
      offenders.length > 0 &&
      table('What lets changes through', offenders.slice(0, 20), [
        ['What lets changes through', ({ title, reason }) => html`${title}<small>${reason}</small>`, 'lead'],
        ['For example', escapesOf, 'wide'],
        ['Advice', ({ advice }) => capital(advice), 'wide'],
        ['Points lost', ({ cost }) => cost, 'number'],
      ])
    }${offenders.length > 20 && note(html`<code>equiv audit</code> lists ${figure(offenders.length - 20)} more.`)}${notices.map(note)}`;
}
