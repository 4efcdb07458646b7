import { groupBy, listed, plural } from '#core';
import { blocks, code, heading, table, text } from '../../markdown.js';
import { endedAs, type FailureMode } from '../model.js';
import { type Page, phrase } from './page.js';

const MOST_OF_AN_ENDPOINT = 30;
const MOST_ENDPOINTS = 40;
/** From this many endpoints on, a failure mode that they share is stated once. */
const FEWEST_SHARING = 3;

const saysCell = ({ says }: FailureMode): string => (says ? code(says) : 'no body');

function conditionCell({ condition, request, endpoint }: FailureMode): string {
  if (condition) return phrase(condition);
  return request === endpoint ? 'not established' : `not established; seen for ${code(request)}`;
}

function basisCell(mode: FailureMode, page: Page): string {
  const count = mode.cases > 1 ? `, and ${plural(mode.cases - 1, 'more case')}` : '';
  return page.cite(mode) + (mode.contrast ? ` against ${page.cite(mode.contrast)}` : '') + count;
}

function tables(modes: readonly FailureMode[], page: Page): string {
  const alike = groupBy(
    modes.filter(({ condition }) => condition),
    (it) => JSON.stringify([it.condition, endedAs(it), it.says.replace(/\d+/g, '0')]),
  );
  const shared = [...alike.values()].filter(({ length }) => length >= FEWEST_SHARING);
  const stated = new Set(shared.flat());
  const sharedRows = shared.map((own) => {
    const [first] = own as [FailureMode];
    const where = own.slice(0, MOST_ENDPOINTS).map((mode) => page.cite(mode, code(mode.endpoint)));
    return [
      conditionCell(first),
      text(endedAs(first)),
      saysCell(first) + (own.some(({ says }) => says !== first.says) ? ', with other numbers' : ''),
      listed(where, MOST_ENDPOINTS, own.length),
    ];
  });
  const rows = [
    ...groupBy(
      modes.filter((mode) => !stated.has(mode)),
      ({ endpoint }) => endpoint,
    ),
  ].flatMap(([endpoint, own]) => [
    ...own
      .slice(0, MOST_OF_AN_ENDPOINT)
      .map((mode, index) => [
        index === 0 ? page.endpoint(endpoint) : '',
        conditionCell(mode),
        text(endedAs(mode)),
        saysCell(mode),
        basisCell(mode, page),
      ]),
    ...(own.length > MOST_OF_AN_ENDPOINT ? [['', `and ${own.length - MOST_OF_AN_ENDPOINT} more`, '', '', '']] : []),
  ]);
  return blocks(
    table(['Condition', 'Status', 'Body', 'At each of'], sharedRows),
    table(['Endpoint', 'Condition', 'Status', 'Body', 'Golden'], rows),
  );
}

export function renderFailures(page: Page): string {
  const { failures, tolerated } = page.inventory;
  return blocks(
    heading(2, 'Failure modes'),
    failures.length === 0
      ? 'No golden holds an error.'
      : 'A condition is stated only where a probe shows it, or where a failed request differs from a successful one in nothing else.',
    tables(failures, page),
    tolerated.length > 0 && heading(3, 'Probes that A accepted'),
    tolerated.length > 0 &&
      'These requests were spoilt on purpose, and A took them. B has to take them too, unless the difference is accepted.',
    tables(tolerated, page),
  );
}
