import { isCallEndpoint } from '../calls/call.js';
import { Route } from '../http/route.js';
import type { View } from '../http/view.js';
import { parsePlace } from '../places/place.js';
import { eachAttached, PlaceTree } from '../places/place-tree.js';
import { listOf, type Segment } from '../places/segment.js';
import { isTableEndpoint } from '../places/table.js';
import { digest } from '../support/digest.js';
import { textOf, type Value } from '../values/value.js';
import { messageOf, UserError } from '../vocabulary/error.js';
import type { Rule } from '../vocabulary/rule.js';
import { type Action, actionsOf } from './actions.js';

export type RuleAction = Action & { rule: Rule };

interface Compiled {
  rule: Rule;
  route: Route | undefined;
  attached: [readonly Segment[], RuleAction][];
}

function compile(rule: Rule): Compiled {
  const segments = parsePlace(rule.at);
  const attached = actionsOf(rule).map(({ below, ...action }): Compiled['attached'][number] => {
    const place = action.type === 'list' ? listOf(segments) : segments;
    return [below ? [...place, { type: 'deep' }] : place, { ...action, rule }];
  });
  // A GraphQL endpoint has its operation after the path.
  const route =
    rule.endpoint === undefined || isCallEndpoint(rule.endpoint) || isTableEndpoint(rule.endpoint)
      ? undefined
      : new Route(/^(?:\S+ )?\/\S*/.exec(rule.endpoint)?.[0] ?? rule.endpoint);
  return { rule, route, attached };
}

function appliesTo({ rule, route }: Compiled, endpoint: string): boolean {
  if (!route) return rule.endpoint === undefined || rule.endpoint === endpoint;
  const [method = '', path = '', ...operation] = endpoint.split(' ');
  const wanted = /\/\S* (.+)/.exec(rule.endpoint ?? '')?.[1];
  // `/orders/{id}` means that endpoint, and not `/orders/recent` too.
  const values = route.match(method, path);
  const exact = values && [...values].every(([name, value]) => name.startsWith('*') || value.includes('{'));
  return Boolean(exact) && (wanted === undefined || wanted === operation.join(' '));
}

/** The rules that hold for one endpoint. */
export interface EndpointRules {
  tree: PlaceTree<RuleAction> | undefined;
  strict: readonly Rule[];
  transforms: boolean;
  /** Whether answers that `isIdentical` are sure to match under these rules. */
  passesIdentical: boolean;
}

/** The user's rules, ready for the walk. It also tracks which have met their place. */
export class RuleSet {
  private readonly compiled: Compiled[];
  private readonly byEndpoint = new Map<string, EndpointRules>();
  private readonly unmet: Set<Rule>;
  /** Changes whenever a rule does. */
  readonly digest: string;

  constructor(readonly rules: readonly Rule[] = []) {
    this.compiled = rules.map((rule, index) => {
      try {
        return compile(rule);
      } catch (error) {
        throw error instanceof UserError ? new UserError(messageOf(error), { place: `rules[${index}]` }) : error;
      }
    });
    // Only `equiv data` may ever meet a table.
    this.unmet = new Set(rules.filter(({ at }) => !at.startsWith('table:')));
    this.digest = digestOfSettings(rules.map(({ reason: _, ...rule }) => rule));
  }

  for(endpoint: string): EndpointRules {
    const key = this.compiled.some(({ rule }) => rule.endpoint) ? endpoint : '';
    let rules = this.byEndpoint.get(key);
    if (!rules) {
      const own = this.compiled.filter((compiled) => appliesTo(compiled, endpoint));
      const tree = own.length > 0 ? new PlaceTree<RuleAction>() : undefined;
      for (const [segments, action] of own.flatMap(({ attached }) => attached)) tree?.add(segments, action);
      const strict = own.map(({ rule }) => rule).filter((rule) => rule.strict);
      const transforms = own.some(({ rule }) => rule.transform);
      rules = { tree, strict, transforms, passesIdentical: strict.length === 0 && !transforms };
      this.byEndpoint.set(key, rules);
    }
    return rules;
  }

  /** The same rules for comparing A with A: a transform function takes both values as A's. */
  withinA(): RuleSet {
    return new RuleSet(
      this.compiled.map(({ rule }) =>
        rule.transform ? { ...rule, transform: (value) => rule.transform?.(value, 'a') } : rule,
      ),
    );
  }

  /** Whether some rule has yet to meet its place. */
  get waiting(): boolean {
    return this.unmet.size > 0;
  }

  /** Notes the rules whose place is in an answer. */
  meet(endpoint: string, view: View): void {
    const waiting = this.compiled.some((it) => this.unmet.has(it.rule) && appliesTo(it, endpoint));
    const { tree } = this.for(endpoint);
    if (!waiting || !tree) return;
    const headers = Object.fromEntries(view.answer.headers.map(([name, value]) => [`header:${name}`, value]));
    eachAttached({ ...headers, ...view.parts }, [tree], (action, value: Value) => {
      if (action.type === 'list' && !Array.isArray(value)) return;
      if (action.type !== 'pattern' || (textOf(value) ?? '').search(action.pattern) >= 0)
        this.unmet.delete(action.rule);
    });
  }

  get matchedNothing(): Rule[] {
    return [...this.unmet];
  }
}

/** A digest of settings that may hold functions and regular expressions. */
export function digestOfSettings(settings: unknown): string {
  return digest(
    JSON.stringify(settings, (_, value) =>
      typeof value === 'function' || value instanceof RegExp ? `${value}` : value,
    ),
  );
}
