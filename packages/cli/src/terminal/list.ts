import type { InitResult, ListResult } from '#api';
import { clip, groupBy, listed, plural } from '#core';
import { SIGNS } from './finding.js';
import { indent, paint } from './print.js';

type Cases = ListResult['cases'];

/** A file with more cases than this is shown by endpoint. */
const MOST_ROWS = 100;
const WIDEST_URL = 160;

const renderProblem = (problem: string | undefined): string[] =>
  problem ? [`       ${SIGNS.unproven} ${indent(problem, '         ')}`] : [];

function renderRow(number: number, method: string, target: string, notes: (string | false | undefined)[]): string {
  const note = notes.filter(Boolean).join(', ');
  return `${paint('dim', `${number}`.padStart(5))}  ${method.padEnd(7)} ${clip(target, WIDEST_URL)}${note && paint('dim', `  (${note})`)}`;
}

function renderCases(cases: Cases): string[] {
  return cases.flatMap(({ name, method, url, origin = '', line, write, problem, leftOut }) => [
    renderRow(line, method, origin + url, [
      name !== `${method} ${url}` && name,
      write && 'write',
      leftOut && 'left out',
    ]),
    ...renderProblem(leftOut ? undefined : problem),
  ]);
}

function renderEndpoints(cases: Cases): string[] {
  const groups = [...groupBy(cases, ({ origin, endpoint }) => `${origin} ${endpoint}`).values()];
  const rows = groups
    .sort((one, other) => other.length - one.length)
    .slice(0, MOST_ROWS)
    .flatMap((members) => {
      const { method, origin = '', endpoint, write } = members[0] as Cases[number];
      const kept = members.filter(({ leftOut }) => !leftOut);
      const notes = [write && 'write', kept.length < members.length && `${kept.length} in the sample`];
      return [
        renderRow(members.length, method, origin + endpoint.slice(method.length + 1), notes),
        ...renderProblem(kept.find(({ problem }) => problem)?.problem),
      ];
    });
  const rest = groups.length > MOST_ROWS ? [`       … and ${plural(groups.length - MOST_ROWS, 'more endpoint')}`] : [];
  return [paint('dim', 'cases  by endpoint; --json lists each one'), ...rows, ...rest];
}

export function renderList({ cases, skipped, notices }: ListResult): string[] {
  const files = [...groupBy(cases, ({ file }) => file)].flatMap(([file, members]) => [
    paint('bold', file),
    ...(members.length > MOST_ROWS ? renderEndpoints(members) : renderCases(members)),
    '',
  ]);
  const kept = cases.filter(({ leftOut }) => !leftOut);
  const broken = kept.filter(({ problem }) => problem).length;
  const skips = skipped.reduce((sum, { more = 0 }) => sum + 1 + more, 0);
  return [
    ...files,
    ...notices,
    `${plural(kept.length, 'case')}${broken > 0 ? `, of which ${broken} cannot be sent as written` : ''}. ${skips} skipped.`,
  ];
}

const INPUTS = { http: 'requests', database: 'queries', command: 'cases', module: 'cases' };

export function renderInit({ written, inputs, kind, variables, checks, priority }: InitResult): string[] {
  return [
    `Wrote ${written.join(' and ')}.${inputs.length > 0 ? ` Its inputs are ${listed(inputs)}.` : ''}`,
    ...variables.map((name) => `It holds no password, so set ${name} to that side's whole address.`),
    ...checks.map(({ id }) => `The manual check ${id} holds the gate until: equiv sign ${id} --by "$USER"`),
    ...priority.map(
      (it) =>
        `The gate needs a golden of the priority case "${it.case}".${kind === 'http' ? ' A ### line gives a request that name.' : ''}`,
    ),
    ...(checks.length + priority.length > 0 ? [] : ['It ends with a question for you, about what no test can see.']),
    '',
    `Check A and B in the config${inputs.length > 0 ? '' : `, add your ${INPUTS[kind]}`}, and then run:`,
    ...(kind === 'database' ? ['  equiv data                   compare the schemas and the rows'] : []),
    '  equiv record                 write down what A does, in golden/',
    '  equiv test                   run B against that',
    ...(kind === 'http' ? ['  equiv shadow --listen 8080   compare live traffic'] : []),
    ...(INPUTS[kind] === 'cases' ? ['  equiv explore                look for differences that no case shows'] : []),
    '  equiv report                 see whether A can be switched off',
  ];
}
