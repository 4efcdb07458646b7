import { distinct, entryOf, freeName, GAP_TITLES, groupBy, listed, shellWord } from '#core';
import type { Page } from '../inventory/document/page.js';
import type { EndpointFacts, Gap } from '../inventory/model.js';
import { code, codeBlock, link, text } from '../markdown.js';
import { Criteria, nameOfEndpoint } from './criteria.js';
import type { Draft, Piece } from './merge.js';
import type { PlanSources } from './model.js';
import { type Order, OWNS_QUESTION, Precedence } from './orders.js';
import { type Supply, suppliesOf } from './supplies.js';

/** The endpoints that are known and have no golden in which A succeeded. They keep the gate shut. */
export const unrecordedOf = ({ inventory }: PlanSources): Gap[] =>
  inventory.gaps.filter(
    ({ kind, knownFrom }) => ['unobserved', 'no-success', 'held-back'].includes(kind) && knownFrom?.source !== 'probe',
  );

/** The groups in the order in which they can be built, with what each gets from others. */
export class Work {
  readonly groups: string[];
  readonly needed: Map<string, Supply[]>;
  readonly late: Map<string, Supply[]>;
  private readonly gaps: Map<string, Gap[]>;

  constructor(
    private readonly sources: PlanSources,
    private readonly page: Page,
  ) {
    const { inventory, groupOf } = sources;
    const { needed, late } = suppliesOf(inventory, groupOf);
    this.needed = groupBy(needed, ({ to }) => to);
    this.late = groupBy(late, ({ to }) => to);
    this.gaps = groupBy(unrecordedOf(sources), ({ endpoint }) => groupOf(endpoint));
    const depths = new Map<string, number>();
    const depthOf = (group: string): number =>
      entryOf(depths, group, () => Math.max(0, ...(this.needed.get(group) ?? []).map(({ from }) => depthOf(from) + 1)));
    this.groups = distinct([...inventory.groups.map(({ name }) => name), ...this.gaps.keys()])
      .sort()
      .sort((one, other) => depthOf(one) - depthOf(other));
  }

  private needs(names: readonly string[]): Piece {
    return { name: 'needs', source: `- needs: ${names.map(code).join(', ') || 'none'}` };
  }

  private gate(words: string): string {
    return codeBlock(this.sources.spell(words), 'sh');
  }

  private supplied({ maker, at, shownBy }: Supply): string {
    return `${this.page.cite({ shownBy }, code(at))} from ${code(nameOfEndpoint(maker))}`;
  }

  /** An order's gate cannot hold B to side effects that no golden shows, so the order says where that is so. */
  private unwatched(endpoints: readonly EndpointFacts[]): string[] {
    const names = endpoints
      .filter(({ effects }) => effects?.watched.length === 0)
      .map(({ endpoint }) => code(endpoint));
    return names.length > 0
      ? [`- keep the side effects of ${listed(names, 20)}. They were not watched, so this gate cannot see them.`]
      : [];
  }

  private order(group: string, criteria: Criteria): Draft {
    const { inventory, paths, pathTo } = this.sources;
    const endpoints = inventory.groups.find(({ name }) => name === group)?.endpoints ?? [];
    const needed = this.needed.get(group) ?? [];
    const gaps = groupBy(this.gaps.get(group) ?? [], ({ kind, first, command }) => `${kind} ${first} ${command}`);
    return {
      key: `group:${group}`,
      heading: `### Order ${code(group)}`,
      pieces: [
        { name: 'owns', source: `- owns: ${OWNS_QUESTION}` },
        this.needs(needed.map(({ from }) => from)),
        needed.length > 0
          ? {
              name: 'uses',
              source: `- uses: ${listed(
                needed.map((it) => this.supplied(it)),
                6,
              )}`,
            }
          : '',
        ...(this.late.get(group) ?? []).map(
          (it) =>
            `- also uses ${this.supplied(it)}, though ${code(it.from)} comes later. This gate passes only once both are built.`,
        ),
        ...[...gaps.values()].map((own) => {
          const { kind, first, command } = own[0] as Gap;
          const names = listed(distinct(own.map(({ endpoint }) => code(nameOfEndpoint(endpoint)))), 20);
          return `- record first: ${names} (${GAP_TITLES[kind].toLowerCase()}). To do so, ${first ? `${text(first)}, and ` : ''}run ${code(command)}.`;
        }),
        ...this.unwatched(endpoints),
        this.gate(`test --group${group.startsWith('-') ? '=' : ' '}${shellWord(group)}`),
        ...criteria.of(group, endpoints, link(code(paths.goldens), pathTo(paths.goldens))),
      ],
    };
  }

  private dataOrder(name: string): Draft {
    return {
      key: 'data',
      heading: `### Order ${code(name)}`,
      pieces: [
        { name: 'owns', source: `- owns: ${OWNS_QUESTION}` },
        this.needs([]),
        this.gate('data'),
        "- [ ] When the schemas are compared, B shall have each of A's tables, views, columns and constraints, and no sequence that hands out a used id.",
        "- [ ] When A's rows have been moved, B shall hold each of them exactly, but for what the config transforms and the deltas.",
      ],
    };
  }

  /** `existing` are the orders that the plan has so far, of which people's own come before the cutover too. */
  drafts(existing: readonly Order[]): Draft[] {
    const { checks, inventory, pathTo, paths } = this.sources;
    const own = existing.filter(({ kind }) => kind === 'own');
    const taken = new Set(this.groups);
    const free = (name: string): string => {
      const unique = freeName(name, (it) => taken.has(it));
      taken.add(unique);
      return unique;
    };
    const named = new Map(existing.map(({ part, name }) => [part.key, name]));
    const checkpoints = checks.map((check) => ({
      ...check,
      name: named.get(`checkpoint:${check.id}`) ?? free(check.id),
    }));
    const data = this.sources.data ? [named.get('data') ?? free('data')] : [];
    const cutover = named.get('cutover') ?? free('cutover');
    const precedence = new Precedence(existing);
    const earlier = own.map(({ name }) => name).filter((name) => !precedence.before(name).has(cutover));
    const criteria = new Criteria(this.page);
    const isServed = inventory.groups.some(({ endpoints }) =>
      endpoints.some(({ endpoint }) => nameOfEndpoint(endpoint) === endpoint),
    );
    return [
      ...data.map((name) => this.dataOrder(name)),
      ...this.groups.map((group) => this.order(group, criteria)),
      ...checkpoints.map(
        ({ id, name, group, behaviour, protocol, symptom }): Draft => ({
          key: `checkpoint:${id}`,
          heading: `### Checkpoint ${code(name)}`,
          pieces: [
            { name: 'owns', source: '- owns: none' },
            this.needs(group !== undefined && this.groups.includes(group) ? [group] : this.groups),
            symptom ? `- a user would notice: ${text(symptom)}` : '',
            `- protocol: ${text(protocol)}`,
            this.gate(`sign ${shellWord(id)} --by "\${CHECKED_BY:?name who followed the protocol}"`),
            `- [ ] When a person follows the protocol, B shall bear this out: ${text(behaviour)}`,
          ],
        }),
      ),
      {
        key: 'cutover',
        heading: `### Order ${code(cutover)}`,
        pieces: [
          { name: 'owns', source: '- owns: none' },
          this.needs(distinct([...data, ...this.groups, ...checkpoints.map(({ name }) => name), ...earlier])),
          { name: 'exclusive', source: '- exclusive: yes' },
          isServed
            ? `- first: deploy B, and send live traffic through ${code(this.sources.spell('shadow --listen 8080'))}`
            : '',
          this.gate('report'),
          inventory.counts.goldens > 0
            ? `- [ ] When all of ${link(code(paths.goldens), pathTo(paths.goldens))} is replayed on the build that is live, B shall differ only by the deltas.`
            : '',
          data.length > 0
            ? `- [ ] When ${code(this.sources.spell('data'))} is run after the last load, B shall hold what A does.`
            : '',
          isServed
            ? '- [ ] When live traffic is mirrored to it for as long as the gate asks, B shall show no other divergence.'
            : '',
          isServed ? '- [ ] When the gate asks for its build, B shall name the one that the evidence is about.' : '',
        ],
      },
    ];
  }
}
