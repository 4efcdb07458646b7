import { type DataConfig, distinct, listed, plural, type TableConfig, totalOf } from '#core';
import { daysWords, type Page } from '../inventory/document/page.js';
import { hasEffects, type Leeway } from '../inventory/model.js';
import { code, link, table, text } from '../markdown.js';
import { accidentsOf } from './accidents.js';
import { deltasOf, nameOfEndpoint } from './criteria.js';
import type { Draft } from './merge.js';
import type { PlanOrder, PlanSources } from './model.js';
import { QUESTIONS, questionDraft } from './questions.js';
import type { Sheet } from './sheet.js';

export const SECTIONS = {
  aims: 'Goal and non-goals',
  inventory: 'Current-system inventory',
  contract: 'Compatibility contract',
  terminology: 'Terminology mapping',
  layers: 'Core against compatibility shell',
  phases: 'Phases',
  tasks: 'Task breakdown',
  verification: 'Verification and parity',
  evidence: 'Evidence references',
};

const SUBSECTIONS = { accidents: 'Accidents of A', deltas: 'Deltas', progress: 'Progress' };

/** The keys of the parts that every plan has, by their titles. */
export const TITLES = new Map([
  ...Object.entries({ ...SECTIONS, ...SUBSECTIONS }).map(([key, title]) => [title.toLowerCase(), key] as const),
  ...Object.entries(QUESTIONS).map(([key, { title }]) => [title.toLowerCase(), key] as const),
]);

const MOST_LISTED = 30;

const bounded = (items: readonly string[], command: string): string[] =>
  items.length > MOST_LISTED
    ? [...items.slice(0, MOST_LISTED), `- And ${items.length - MOST_LISTED} more: see ${code(command)}.`]
    : [...items];

const where = (endpoints: readonly string[] | undefined): string =>
  endpoints ? ` at ${listed(endpoints.map(nameOfEndpoint).map(code))}` : '';

const section = (key: keyof typeof SECTIONS, pieces: Draft['pieces'] = []): Draft => ({
  key,
  heading: `## ${Object.keys(SECTIONS).indexOf(key) + 1}. ${SECTIONS[key]}`,
  pieces,
});

const subsection = (key: keyof typeof SUBSECTIONS, pieces: Draft['pieces']): Draft => ({
  key,
  heading: `### ${SUBSECTIONS[key]}`,
  pieces,
});

const settingsOf = <Settings extends { b?: string }>(
  written: Record<string, string | Settings> = {},
): [string, Settings][] =>
  Object.entries(written).map(([name, it]) => [name, (typeof it === 'string' ? { b: it } : it) as Settings]);

const tablesOf = (data: DataConfig | undefined): [string, TableConfig][] => settingsOf(data?.tables);

function changeOf([name, { where, filter, transform, columns }]: [string, TableConfig]): string[] {
  const changes = [
    (where ?? filter) && 'only some rows are moved',
    transform && 'each row is transformed',
    ...settingsOf(columns).map(([column, it]) => it.transform && `${code(column)} is transformed`),
  ].filter(Boolean);
  return changes.length > 0 ? [`- In the table ${code(name)}, ${changes.join(', ')}`] : [];
}

function inventoryPieces({ inventory: { counts, groups, gaps }, data, spell }: PlanSources): string[] {
  const rows = groups.map(({ name, endpoints }) => [
    code(name),
    listed(
      endpoints.map(({ endpoint }) => code(nameOfEndpoint(endpoint))),
      4,
    ),
    `${totalOf(endpoints, ({ cases }) => cases)}`,
  ]);
  const untried = distinct(gaps.filter(({ kind }) => kind === 'no-error').map(({ endpoint }) => endpoint));
  return [
    `The goldens hold ${plural(counts.cases, 'case')} of A at ${plural(counts.endpoints, 'endpoint')}. ` +
      (untried.length > 0 ? `How A fails is not recorded at ${untried.length} of them. ` : '') +
      `For fields, ${data ? 'tables, ' : ''}failure modes and gaps, run ${code(spell('inventory'))}.`,
    table(['Group', 'Endpoints', 'Cases'], rows),
  ];
}

function contractPieces({ inventory, data, spell }: PlanSources): string[] {
  const { leeway, noise } = inventory;
  const rules = leeway
    .filter(({ by }) => by === 'rule')
    .map(
      ({ at = '', allows, reason, endpoints }) =>
        `- ${code(at)}${where(endpoints)}: ${text(allows)}${reason ? ` (${text(reason)})` : ''}`,
    );
  const varying = distinct(noise.map(({ at }) => at));
  const exceptions = [
    ...(varying.length > 0
      ? [`- What varies on A keeps only its type and format: ${listed(varying.map(code), 6)}`]
      : []),
    ...tablesOf(data).flatMap(changeOf),
    ...bounded(rules, spell('inventory')),
  ];
  return [
    `B gives A's answers${hasEffects(inventory) ? ' with their side effects' : ''}${data ? " and holds A's data" : ''}, value for value, but for the deltas${exceptions.length > 0 ? ' and these:' : '.'}`,
    ...exceptions,
  ];
}

function deltaPieces({ inventory, spell }: PlanSources, page: Page): string[] {
  const shown = new Map(inventory.leeway.map(({ finding, shownBy }) => [finding, shownBy]));
  const deltas = deltasOf(inventory).map(({ kind, finding, summary, reason, endpoints, until }) => {
    const shownBy = shown.get(finding);
    const id = shownBy ? page.cite({ shownBy }, code(finding)) : code(finding);
    return `- [${kind}] ${id}${where(endpoints)}: ${text(summary)}. Why: ${text(reason)}${until ? ` (until ${until})` : ''}`;
  });
  return deltas.length > 0
    ? ['These changes are intended, and are no part of the equivalence work.', ...deltas.sort()]
    : [`None. A difference that is intended becomes one with ${code(spell('accept'))}.`];
}

function terminologyPieces({ map, data, inventory }: PlanSources): string[] {
  const term = (a: string, b: string, rest = ''): string => `- ${code(a)} on A is ${code(b)} on B${rest}`;
  const renamed = ({ at = '', allows, endpoints, finding }: Leeway): string[] => {
    const name = finding && / is named (.*) on B$/.exec(allows)?.[1];
    return name ? [term(at, name, `${where(endpoints)} (delta ${code(finding)})`)] : [];
  };
  const terms = [
    ...(map.routes ?? []).map(({ a, b }) => term(a, b)),
    ...(map.fields ?? []).map(({ at, b, endpoint }) => term(at, b, where(endpoint ? [endpoint] : undefined))),
    ...tablesOf(data).flatMap(([name, { b, columns }]) => [
      ...(b ? [term(name, b)] : []),
      ...settingsOf(columns).flatMap(([column, it]) =>
        it.b ? [term(column, it.b, ` in the table ${code(name)}`)] : [],
      ),
    ]),
    ...inventory.leeway.flatMap(renamed),
    ...(['request', 'response'] as const).flatMap((it) =>
      map[it] ? [`- The config's ${code(`map.${it}`)} translates each ${it} in code`] : [],
    ),
  ];
  return terms.length > 0
    ? terms
    : [`B keeps A's names: no route or field is renamed in ${code('map')} or by a delta.`];
}

function evidencePieces({ paths, pathTo, inventory, evidence, spell }: PlanSources): string[] {
  const cite = (path: string): string => link(code(path), pathTo(path));
  const when = inventory.recorded ? `, recorded ${daysWords(inventory.recorded)}` : '';
  const open = (evidence?.gate.findings ?? []).map(
    ({ id, summary, endpoints }) => `- Open finding ${code(id)}${where(endpoints)}: ${text(summary)}`,
  );
  return [
    inventory.counts.goldens > 0
      ? `- ${cite(paths.goldens)}: ${plural(inventory.counts.goldens, 'golden')}${when}`
      : `- The runs of ${code(spell('data'))}. There are no goldens.`,
    paths.contract ? `- ${cite(paths.contract)}: the frozen contract` : '',
    ...paths.specs.map((path) => `- ${cite(path)}: A's OpenAPI file`),
    paths.accepted ? `- ${cite(paths.accepted)}: the accepted findings` : '',
    ...bounded(open, spell('report')),
  ];
}

/** What the sections show of the orders, once those are read back with people's changes. */
interface OrderStates {
  orders: readonly PlanOrder[];
  phases: readonly string[][];
}

/** All parts of a plan, in order. */
export function draftsOf(
  sources: PlanSources,
  page: Page,
  sheet: Sheet,
  orders: readonly Draft[],
  states: OrderStates,
): Draft[] {
  const { inventory, spell, checks, priority } = sources;
  const accidents = accidentsOf(sources, page);
  const noticed = (symptom: string | undefined): string => (symptom ? ` A user would notice: ${text(symptom)}` : '');
  const sentence = (words: string): string => text(words).replace(/(?<![.!?])$/, '.');
  const guarded = [
    ...checks.map(
      ({ id, behaviour, symptom }) => `- Manual check ${code(id)}: ${sentence(behaviour)}${noticed(symptom)}`,
    ),
    ...priority.map(
      (it) =>
        `- Priority case ${code(it.case)}${it.behaviour ? `: ${sentence(it.behaviour)}` : '.'}${noticed(it.symptom)}`,
    ),
  ];
  return [
    {
      key: 'title',
      heading: `# ${text(inventory.name)}: migration plan`,
      pieces: [
        `A is the system that is being replaced, and B replaces it. Commands run in the project's root. ${code(spell('plan'))} brings this file up to date, and keeps what you write in it.`,
      ],
    },
    section('aims'),
    questionDraft('goal', sheet, sources),
    questionDraft('non-goals', sheet, sources),
    section('inventory', inventoryPieces(sources)),
    subsection(
      'accidents',
      accidents.length > 0
        ? [
            `These look unintended, and should not be kept. B is held to each until its fix is accepted as a delta.`,
            ...bounded(accidents, spell('inventory')),
          ]
        : [
            `The goldens show none.${inventory.counts.probes === 0 && sources.paths.contract ? ` ${code(spell('record --errors'))} looks for them.` : ''}`,
          ],
    ),
    section('contract', contractPieces(sources)),
    subsection('deltas', deltaPieces(sources, page)),
    section('terminology', terminologyPieces(sources)),
    section('layers'),
    questionDraft('core', sheet, sources),
    questionDraft('shell', sheet, sources),
    section('phases', [
      'Each phase needs only earlier ones, so its orders may run together.',
      ...states.phases.map((names, index) => ({
        name: `${index}`,
        source: `- Phase ${index + 1}: ${names.map(code).join(', ')}`,
      })),
    ]),
    section('tasks', ["The command in each order is its gate. The criteria link to A's recorded answers."]),
    ...orders,
    section('verification', [
      `A group's order is done when its goldens match on B's current build, each of its endpoints has one, and no finding is open. A can be switched off when ${code(spell('report'))} passes.`,
    ]),
    questionDraft(
      'silent',
      sheet,
      sources,
      guarded.length > 0
        ? ['These hold the gate. Add a bullet for anything else that could diverge silently.', ...guarded]
        : [],
    ),
    subsection('progress', [
      table(
        ['Order', 'State', 'Evidence'],
        states.orders.map(({ name, done, status }) => [code(name), done ? 'done' : 'pending', text(status)]),
      ),
    ]),
    section('evidence', evidencePieces(sources)),
  ];
}
