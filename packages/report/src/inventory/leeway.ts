import {
  type Acceptance,
  type Config,
  eachAttached,
  entryOf,
  type Key,
  type MapConfig,
  PlaceTree,
  parsePlace,
  pathOf,
  Route,
  type Rule,
  type RuleSet,
} from '#core';
import { unmarked } from './display.js';
import type { Answered } from './exchanges.js';
import type { Leeway } from './model.js';
import { claimOf, kindOfNoise, noiseWords } from './noise.js';

export interface Allowances {
  config: Pick<Config, 'rules' | 'map'>;
  rules: RuleSet;
  /** Those in force. */
  accepted: readonly Acceptance[];
}

/** What a rule lets B do. */
export function ruleWords(rule: Rule): string {
  const words = [
    rule.ignore && 'not compared',
    rule.unordered && 'any order',
    rule.key && `items matched by ${[rule.key].flat().join(' and ')}`,
    rule.tolerance !== undefined && `within ${rule.tolerance}`,
    rule.format && `any value of the format ${rule.format}`,
    rule.sameInstant && 'any spelling of the same instant',
    rule.nullEqualsAbsent && 'null or absent alike',
    rule.allowAdded && 'may gain fields',
    rule.strict && 'strict: the very bytes',
    rule.compare && 'compared by a function',
    rule.transform && 'rewritten by a function',
  ];
  return words.filter(Boolean).join(', ') + (rule.pattern ? `, in the part that matches ${rule.pattern}` : '');
}

const inShort = ({ by, allows, finding }: Leeway): string =>
  finding ? `accepted finding ${finding}` : `${allows} (${by})`;

function otherMappings({ routes = [], request, response }: MapConfig, exchanges: readonly Answered[]): Leeway[] {
  const moved = routes.map(({ a, b }): Leeway => {
    const route = new Route(a);
    const user = exchanges.find(({ request }) => route.match(request.method, pathOf(request.url)));
    return { by: 'map', allows: `served at ${b}`, endpoints: [a], shownBy: user?.cited };
  });
  const rewritten = [
    request && 'each request is rewritten by a function before B gets it',
    response && "each of B's answers is rewritten by a function before it is compared",
  ];
  return [...moved, ...rewritten.flatMap((allows): Leeway[] => (allows ? [{ by: 'map', allows }] : []))];
}

/** All the ways in which B may differ from A, and where in an answer each holds. */
export class Leeways {
  private readonly ofRules: Map<Rule, Leeway>;
  private readonly placed: { leeway: Leeway; places: string[]; holdsAt(endpoint: string): boolean }[];
  private readonly trees = new Map<unknown, PlaceTree<Leeway | string>>();

  constructor(private readonly allowances: Allowances) {
    const { config, accepted } = allowances;
    this.ofRules = new Map(
      config.rules?.map((rule) => {
        const { at, reason, endpoint } = rule;
        return [
          rule,
          { by: 'rule', at, allows: ruleWords(rule), reason, endpoints: endpoint ? [endpoint] : undefined },
        ];
      }),
    );
    this.placed = [
      ...(config.map?.fields ?? []).map(({ at, b, endpoint }) => ({
        leeway: { by: 'map' as const, at, allows: `named ${b} on B`, endpoints: endpoint ? [endpoint] : undefined },
        places: [at],
        holdsAt: (name: string) =>
          !endpoint || !!new Route(endpoint).match(...(name.split(' ', 2) as [string, string])),
      })),
      ...accepted.map(({ finding, summary, reason, until, places, endpoints }) => ({
        leeway: {
          by: 'accepted' as const,
          at: places[0],
          allows: unmarked(summary),
          reason,
          endpoints,
          finding,
          until,
        },
        places,
        holdsAt: (name: string) => endpoints?.includes(name) ?? true,
      })),
    ];
  }

  private treeOf(
    key: unknown,
    entries: () => (readonly [at: string, item: Leeway | string])[],
  ): PlaceTree<Leeway | string> {
    return entryOf(this.trees, key, () => {
      const tree = new PlaceTree<Leeway | string>();
      // A finding's place may have been cut short, and then names nothing.
      for (const [at, item] of entries()) if (!at.includes('…')) tree.add(parsePlace(at), item);
      return tree;
    });
  }

  /** Calls `visit` for each place in an answer at which B may differ, with how. */
  each({ view, endpoint, step, cited }: Answered, visit: (path: readonly Key[], words: string) => void): void {
    const { noise } = step;
    const { tree: ofRules } = this.allowances.rules.for(endpoint);
    if (!ofRules && this.placed.length + noise.length === 0) return;
    const { parts } = view;
    const meet = (item: Leeway | string, path: readonly Key[]): void => {
      if (typeof item !== 'string') item.shownBy ??= cited;
      visit(path, typeof item === 'string' ? item : inShort(item));
    };
    const own = this.placed.filter(({ holdsAt }) => holdsAt(endpoint));
    const trees = [
      this.treeOf(endpoint, () => own.flatMap(({ places, leeway }) => places.map((at) => [at, leeway] as const))),
      this.treeOf(noise, () =>
        noise.map((rule) => [rule.at, (claimOf(rule) ? `${claimOf(rule)}: ` : '') + noiseWords(kindOfNoise(rule))]),
      ),
    ];
    eachAttached(parts, trees, (item, _, path) => meet(item, path));
    // What B adds has no place in A's answer.
    for (const { leeway } of own) if (leeway.finding && leeway.endpoints) leeway.shownBy ??= cited;
    // A rule that holds for all that is inside its place is noted at that place alone.
    const met = new Map<Rule, string>();
    eachAttached(parts, ofRules && [ofRules], ({ rule }, _, path) => {
      const [outer, place] = [met.get(rule), `${path.join('\0')}\0`];
      if (outer !== undefined && place.startsWith(outer)) return;
      met.set(rule, place);
      meet(this.ofRules.get(rule) as Leeway, path);
    });
  }

  /** Each cites a case once `each` has met it there. */
  list(exchanges: readonly Answered[]): Leeway[] {
    const placed = this.placed.map(({ leeway }) => leeway);
    return [...this.ofRules.values(), ...otherMappings(this.allowances.config.map ?? {}, exchanges), ...placed];
  }
}
