import type { Endpoints } from '../endpoints/endpoint.js';
import { pathOf } from '../http/route.js';
import { PLACEHOLDER, placeholdersIn } from '../http/template.js';
import { View } from '../http/view.js';
import { distinct, entryOf, groupBy } from '../support/collections.js';
import type { HttpRequest } from '../vocabulary/flow.js';
import type { Golden, Step } from '../vocabulary/golden.js';
import { readSource } from './link.js';

/** How many earlier writes are searched for one that a step depends on by a value that both spell out. */
const NEAREST_WRITES = 50;

export const succeeded = ({ observation }: Step): boolean => observation.kind === 'answer' && observation.status < 400;

function cookiesSetBy({ observation }: Step): string[] {
  const headers = observation.kind === 'answer' ? observation.headers : [];
  return headers.flatMap(([name, value]) => (name === 'set-cookie' ? (value.split('=')[0] ?? '').trim() : []));
}

/** The texts in a body that could name something, such as a user. */
function valuesIn({ body = '' }: HttpRequest): string[] {
  return [...body.matchAll(/:\s*"([^"]{3,200})"|(?:^|&)[\w%.-]+=([^&]{3,200})/g)].map(
    ([, one, other]) => one ?? other ?? '',
  );
}

/** Which steps of a golden each depends on, and which undo them. Steps go by their index. */
export class Lineage {
  private readonly makers = new Map<string, number[]>();
  private readonly deletes = new Map<string, number[]>();
  private readonly cookieSetters: Map<string | undefined, number[]>;
  private readonly writes: number[];

  constructor(
    readonly golden: Golden,
    endpoints: Endpoints,
  ) {
    const { cases } = golden;
    for (const [index, step] of cases.entries()) {
      for (const name of Object.keys(step.makes ?? {})) entryOf(this.makers, name, (): number[] => []).push(index);
      const last = /\{\{([^{}]+)\}\}[^{}/]*\/?(?:\?.*)?$/.exec(step.request.url)?.[1];
      if (last && step.request.method === 'DELETE' && succeeded(step))
        entryOf(this.deletes, last, (): number[] => []).push(index);
    }
    const all = [...cases.keys()];
    const setting = all.filter((index) => cookiesSetBy(this.at(index)).length > 0);
    this.cookieSetters = groupBy(setting, (index) => this.at(index).client);
    this.writes = all.filter((index) => succeeded(this.at(index)) && !endpoints.of(this.at(index).request).read);
  }

  at(index: number): Step {
    return this.golden.cases[index] as Step;
  }

  /** The steps that made the values in a text or a request, as they stood at a step. */
  makersOf(request: HttpRequest, index: number): number[] {
    return placeholdersIn(request).flatMap((name) => this.makers.get(name)?.findLast((it) => it < index) ?? []);
  }

  /** A text with the values that A made in place of their placeholders. */
  resolved(text: string, index: number): string {
    return text.replace(PLACEHOLDER, (_, name: string) => {
      const maker = this.makers.get(name)?.findLast((it) => it < index);
      const { observation, request, makes } = this.at(maker ?? index);
      const source = makes?.[name];
      const made = source && observation.kind === 'answer' && readSource(new View(observation, request.url), source);
      return made || this.golden.generated?.[name] || '';
    });
  }

  /** For each cookie in the jar at a step: the last write that set it, as a login does, or else the first read. */
  private sessionAt(index: number): Map<string, number> {
    const { client, ownCookies } = this.at(index);
    const session = new Map<string, number>();
    for (const setter of ownCookies ? [] : (this.cookieSetters.get(client) ?? []).filter((it) => it < index))
      for (const name of cookiesSetBy(this.at(setter)))
        if (!session.has(name) || this.at(setter).request.method !== 'GET') session.set(name, setter);
    return session;
  }

  cookiesAt(index: number): string[] {
    return [...this.sessionAt(index).keys()];
  }

  /** The first of the nearby writes that spelt out what a request names: a sign-up before a login, a PUT before a GET. */
  private namers(request: HttpRequest, index: number): number[] {
    const path = pathOf(request.url);
    const wanted = valuesIn(request);
    const earlier = this.writes.filter((it) => it < index).slice(-NEAREST_WRITES);
    const namer = earlier.find((it) => {
      const { request: write, makes } = this.at(it);
      if (write.method === 'PUT') return write.url === path && !path.includes('{{') && request.method !== 'PUT';
      if (write.method !== 'POST' || write.url === request.url) return false;
      const values = valuesIn(write);
      const inPath = !makes && values.some((value) => path === `${write.url}/${value}`);
      return (
        inPath || values.filter((value) => wanted.includes(value)).some((value) => /@|%40|\{\{\$secret /.test(value))
      );
    });
    return namer === undefined ? [] : [namer];
  }

  /** The steps that have to go before a request that stands in for one, in their order. */
  neededBy(request: HttpRequest, index: number, inSession: boolean): number[] {
    const needed = new Set([
      ...this.makersOf(request, index),
      ...(inSession ? this.sessionAt(index).values() : []),
      ...this.namers(request, index),
    ]);
    // The loop reaches what it adds.
    for (const step of needed) {
      const own = this.at(step).request;
      const more = [...this.makersOf(own, step), ...this.sessionAt(step).values(), ...this.namers(own, step)];
      for (const earlier of more) needed.add(earlier);
    }
    return [...needed].sort((one, other) => one - other);
  }

  /** The step that deleted what another made. */
  undoerOf(index: number): number | undefined {
    const names = Object.keys(this.at(index).makes ?? {});
    const undoers = distinct(names.flatMap((name) => this.deletes.get(name)?.find((it) => it > index) ?? []));
    return this.writes.includes(index) ? undoers[0] : undefined;
  }
}
