import { CALL, groupBy, listed, plural } from '#core';
import { effectWords } from '../inventory/document/effects.js';
import { type Page, phrase } from '../inventory/document/page.js';
import {
  type AnswerFacts,
  type Effect,
  type EndpointFacts,
  endedAs,
  type FailureMode,
  type Inventory,
} from '../inventory/model.js';
import { code, text } from '../markdown.js';
import type { Piece } from './merge.js';
import type { Delta } from './model.js';

const MOST_CRITERIA = 20;
const MOST_CONDITIONS = 3;
const MOST_EFFECTS = 6;

/** One way in which one endpoint ends. Each is one criterion. */
export interface Behaviour {
  endpoint: string;
  /** A status, or such as `exit 2`. */
  ending: string;
  answer: AnswerFacts;
  effects: Effect[];
}

/** A command or a function goes by its name alone. */
export const nameOfEndpoint = (endpoint: string): string => endpoint.replace(`${CALL} `, '');

export const behavioursOf = (endpoints: readonly EndpointFacts[]): Behaviour[] =>
  endpoints.flatMap(({ endpoint, answers, effects }) =>
    [...groupBy(answers, endedAs)].map(([ending, [answer]]) => ({
      endpoint,
      ending,
      answer: answer as AnswerFacts,
      effects: effects?.seen.filter(({ status }) => `${status}` === ending) ?? [],
    })),
  );

export function deltasOf({ leeway }: Inventory): Delta[] {
  return leeway.flatMap(({ finding, allows: summary, reason = '', endpoints, until }): Delta[] => {
    const isAdded = /is only on B$|^(?!.* lacks ).* adds .* on B$|^status is (?:404|405|501) on A and [23]/.test(
      summary,
    );
    const isRemoved =
      /is missing on B$|^(?!.* adds ).* lacks .* on B$|^status is [23]\d\d on A and (?:404|405|410|501)/.test(summary);
    const kind = isAdded ? 'ADDED' : isRemoved ? 'REMOVED' : 'MODIFIED';
    return finding ? [{ kind, finding, summary, reason, endpoints, until }] : [];
  });
}

/** As a noun: what an endpoint gets. */
function requestOf({ condition, shownBy }: Pick<FailureMode, 'condition' | 'shownBy'>, page: Page): string {
  if (!condition) return `a request like ${page.cite({ shownBy })}`;
  const words = condition.filter((piece) => typeof piece === 'string').join('');
  const lead = /^sent as/.test(words) ? 'a request ' : / (?:is|has) /.test(words) ? 'a request where ' : '';
  return lead + page.cite({ shownBy }, phrase(condition));
}

function response({ ending, answer }: Behaviour, says: string | undefined): string {
  if (answer.ending) {
    if (ending === 'a return') return 'return the recorded value';
    if (ending === 'success') return 'succeed with the recorded result';
    return !ending.startsWith('exit ')
      ? `end with ${text(ending)}, as recorded`
      : `end with ${code(ending)} and the recorded output`;
  }
  if (answer.empty) return `answer ${ending} with no body`;
  const body = /[/+](json|html|xml|csv)$/.exec(answer.mediaType)?.[1]?.toUpperCase() ?? 'body';
  return `answer ${ending} with ${says && says.length <= 60 && body === 'JSON' && !/[<…]/.test(says) ? code(says) : `the recorded ${body}`}`;
}

/** Writes acceptance criteria in the EARS form. */
export class Criteria {
  private readonly failures: Map<string, FailureMode[]>;
  private readonly deltas: Delta[];

  constructor(private readonly page: Page) {
    this.failures = groupBy(page.inventory.failures, (it) => `${it.endpoint} ${endedAs(it)}`);
    this.deltas = deltasOf(page.inventory);
  }

  private sentence(behaviour: Behaviour): Piece {
    const { endpoint, ending, answer } = behaviour;
    const { page } = this;
    const modes = (this.failures.get(`${endpoint} ${ending}`) ?? []).filter(
      ({ condition }) => !/^sent as/.test(`${condition?.[0]}`),
    );
    const requests = (modes.length > 0 ? modes : [answer]).slice(0, MOST_CONDITIONS).map((it) => requestOf(it, page));
    const rest = modes.length - requests.length;
    const trigger = `When ${code(nameOfEndpoint(endpoint))} gets ${[...requests, ...(rest > 0 ? [plural(rest, 'other bad request')] : [])].join(' or ')}`;
    const own = this.deltas.filter(({ endpoints }) => endpoints?.includes(endpoint));
    const moved = own.find(({ summary }) =>
      new RegExp(`^(?:status|exit) is ${/\d*$/.exec(ending)?.[0]} on A and`).test(summary),
    );
    const says = modes.every((it) => it.says === modes[0]?.says) ? modes[0]?.says : undefined;
    const duty = moved
      ? `${answer.ending ? 'exit with' : 'answer'} ${text(/ and (\S+)/.exec(moved.summary)?.[1] ?? '')} in place of ${text(ending)}, as delta ${code(moved.finding)} has it`
      : response(behaviour, says);
    const effects = behaviour.effects.map(
      (it) => effectWords(it) + (it.cases < it.of ? ` ${page.cite(it, 'where A did')}` : ''),
    );
    const besides = effects.length > 0 ? `, and ${listed(effects, MOST_EFFECTS, effects.length, ', and ')}` : '';
    // The line of a golden moves with any case before it, which makes no other criterion of this one.
    return { name: `${endpoint} ${ending}`, source: `- [ ] ${trigger}, B shall ${duty}${besides}.` };
  }

  /** Past the bound, each endpoint's first answer comes before the rest, and one sentence holds all others. */
  of(group: string, endpoints: readonly EndpointFacts[], folder: string): Piece[] {
    const all = behavioursOf(endpoints);
    if (all.length <= MOST_CRITERIA) return all.map((it) => this.sentence(it));
    const rank = (it: Behaviour, index: number): number => Number(all[index - 1]?.endpoint === it.endpoint);
    const ranks = new Map(all.map((it, index) => [it, rank(it, index)]));
    const kept = new Set(
      all.toSorted((one, other) => (ranks.get(one) ?? 0) - (ranks.get(other) ?? 0)).slice(0, MOST_CRITERIA - 1),
    );
    const others = plural(all.length - kept.size, 'more behaviour');
    return [
      ...all.filter((it) => kept.has(it)).map((it) => this.sentence(it)),
      {
        name: 'others',
        source: `- [ ] When any other request of the group ${code(group)} is replayed (${others}), B shall answer as in ${folder}.`,
      },
    ];
  }
}
