import {
  addMasked,
  distinct,
  figure,
  groupBy,
  listed,
  type NoiseRule,
  nothingMasked,
  plural,
  type Rule,
  totalOf,
} from '#core';
import { type FlowRecord, recordsOf } from '#store';
import { writesOf } from '../gate/effects.js';
import type { Facts } from '../gate/facts.js';
import { watchWords } from '../watched.js';
import { type Content, html } from './markup.js';
import { capital, empty, figures, fold, note, table } from './parts.js';

/** Each golden's latest run, so that a suite which runs daily counts once. */
function latestFlows({ runs }: Facts): FlowRecord[] {
  const flows = runs.filter(({ head }) => head.mode !== 'contract').flatMap((run) => recordsOf(run, 'flow'));
  return [...new Map(flows).values()];
}

function masked(facts: Facts): Content {
  const counts = [
    ...latestFlows(facts),
    ...facts.runs.flatMap((run) => recordsOf(run, 'timeline').map(([, it]) => it)),
  ];
  if (counts.length === 0) return empty('Nothing has been compared, so nothing has been masked.');
  const total = nothingMasked();
  for (const it of counts) if (it.masked) addMasked(total, it.masked);
  return html`${note(`Places where A and B were unlike and were taken as the same, in the latest run of each case and in all live traffic${facts.group === undefined ? '' : ', of every group'}.`)}
    ${figures([
      ['Representation', figure(total.representation), 'The same meaning, spelt otherwise'],
      ['Noise', figure(total.noise), 'What A varies by itself'],
      ['Made values', figure(total.madeValues), 'Ids that each side makes'],
      ['Rules', figure(total.rules), 'What the team’s rules allow'],
    ])}`;
}

function noiseInWords(rule: NoiseRule): string {
  if ('varies' in rule) return `any ${rule.varies} value`;
  if ('flips' in rule) return 'one of the values that A gave';
  if ('nameVaries' in rule) return `any ${rule.nameVaries} as its name`;
  return 'unordered' in rule ? 'any order' : 'nothing can be checked there';
}

function noise({ goldens, endpoints, inScope }: Facts): Content {
  const rules = goldens.flatMap(({ golden }) =>
    golden.cases.flatMap(({ request, noise }) => {
      const endpoint = noise.length > 0 ? endpoints.of(request).name : '';
      return endpoint && inScope(endpoint) ? noise.map((rule) => ({ rule, endpoint })) : [];
    }),
  );
  const places = [...groupBy(rules, ({ rule }) => rule.at)].sort((one, other) => other[1].length - one[1].length);
  return (
    places.length > 0 &&
    fold(
      `Noise learned from A, at ${plural(places.length, 'place')}`,
      table('Learned noise', places, [
        ['Place', ([at]) => html`<code>${at}</code>`],
        ['B may give', ([, own]) => listed(distinct(own.map(({ rule }) => noiseInWords(rule)))), 'wide'],
        ['Endpoints', ([, own]) => listed(distinct(own.map(({ endpoint }) => endpoint))), 'wide'],
      ]),
    )
  );
}

/** Names the settings alone. A pattern or a function may quote a secret. */
const effectOf = ({ at, endpoint, reason, ...settings }: Rule): string =>
  Object.entries(settings)
    .flatMap(([name, value]) =>
      value === undefined || value === false ? [] : typeof value === 'number' ? `${name} ${value}` : name,
    )
    .join(', ');

const ruleTable = (rules: readonly Rule[]): Content =>
  rules.length > 0 &&
  table('Rules', rules, [
    ['Rule', ({ at, endpoint }) => html`<code>${at}</code><small>${endpoint ?? 'every endpoint'}</small>`],
    ['Setting', effectOf],
    ['Reason', ({ reason }) => reason ?? html`<small>None is given</small>`, 'wide'],
  ]);

function unverified(facts: Facts): Content {
  const live = facts.runs.flatMap((run) =>
    recordsOf(run, 'endpoint').flatMap(([, { endpoint, reasons, heldBack, leftOut }]) =>
      Object.entries({
        ...reasons,
        'a write, which was not sent to B': heldBack,
        'left out by the config': leftOut,
      }).map(([reason, count]) => ({ reason, count, where: endpoint, noun: 'exchange' })),
    ),
  );
  const cases = latestFlows(facts).flatMap(({ source, cases }) =>
    cases.flatMap(({ unverified: reason }) =>
      reason === undefined ? [] : { reason, count: 1, where: source, noun: 'case' },
    ),
  );
  const all = [...cases, ...live.filter(({ count, where }) => count > 0 && facts.inScope(where))];
  if (all.length === 0)
    return empty(
      facts.runs.length > 0
        ? 'Every case that was run and every exchange that was seen was compared.'
        : 'Nothing has been run or shadowed yet.',
    );
  const rows = [...groupBy(all, ({ noun, reason }) => noun + reason).values()].map((own) => ({
    ...(own[0] as (typeof all)[number]),
    count: totalOf(own, ({ count }) => count),
    where: listed(distinct(own.map(({ where }) => where))),
  }));
  return table(
    'Not verified',
    rows.sort((one, other) => other.count - one.count),
    [
      ['Why', ({ reason }) => capital(reason)],
      ['Where', ({ where }) => where, 'wide'],
      ['How many', ({ count, noun }) => plural(count, noun), 'number'],
    ],
  );
}

function sideEffects(facts: Facts): Content {
  const writes = facts.overHttp ? writesOf(facts) : [];
  if (writes.length === 0) return false;
  const { seen, unseen } = watchWords(facts.watched);
  const bare = writes.filter(({ lack }) => lack);
  const rest = 'any service that the config does not name, and files, queues and mail that does not go over HTTP';
  return html`<h3>Side effects</h3>${note(`Watched: ${seen || 'nothing'}. Not watched: ${unseen && `${unseen}, `}${rest}.`)}${
    bare.length > 0 &&
    table('Writes whose side effects were not compared', bare, [
      ['Endpoint', ({ endpoint }) => html`<code>${endpoint}</code>`],
      ['Why they were not compared', ({ lack = '' }) => capital(lack), 'wide'],
      ['Manual check', ({ check }) => (check ? `${check.id}, ${check.state}` : 'None')],
    ])
  }`;
}

export function blindSpotsSection(facts: Facts, rules: readonly Rule[]): Content {
  return html`<h3>Masked</h3>${masked(facts)}${ruleTable(rules)}${noise(facts)}<h3>Not verified</h3>${unverified(facts)}${sideEffects(facts)}`;
}
