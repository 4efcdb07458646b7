import {
  type ApiSpec,
  entryOf,
  groupBy,
  isIdName,
  type JsonSchema,
  nounOf,
  type Operation,
  type Parameter,
  type Source,
} from '#core';
import { type Flat, flatten, typeOf } from './flatten.js';
import { pathStep } from './links.js';
import { isJsonType } from './write-body.js';

/** An operation that gives another its value: at a place in its response, or else in a field of its own request. */
export interface Feeder {
  operation: Operation;
  source?: Source;
}

/** How far into a response a value is looked for, through wrappers such as `data`. */
const DEEPEST_WRAPPER = 2;

/** A path with no names for its parameters and no last slash. */
const shapeOf = (path: string): string => path.replace(/\{[^{}]+\}/g, '{}').replace(/\/$/, '');
const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');
const nounIn = (path: string): string => nounOf(shapeOf(path).split('/').at(-1) ?? '');

/** Finds, by `links` and by names, which operation makes or lists the value that another needs. */
export class Feeders {
  private readonly byShape: Map<string, Operation[]>;
  private readonly lists: Map<string, Operation[]>;
  private readonly linked = new Map<string, Feeder[]>();

  constructor(private readonly spec: ApiSpec) {
    const usable = spec.operations.filter(({ problem }) => !problem);
    this.byShape = groupBy(usable, ({ method, path }) => `${method} ${shapeOf(path)}`);
    const lists = usable.filter(({ method, path }) => method === 'GET' && !path.includes('{'));
    this.lists = groupBy(lists, ({ path }) => nounIn(path));
    for (const operation of usable)
      for (const { to, parameters } of operation.links)
        for (const [name, at] of Object.entries(parameters))
          entryOf(this.linked, `${to} ${name}`, (): Feeder[] => []).push({ operation, source: { at } });
  }

  at(method: string, path: string): Operation | undefined {
    return this.byShape.get(`${method} ${shapeOf(path)}`)?.[0];
  }

  private flat(schemas: readonly JsonSchema[]): Flat {
    return flatten(schemas, this.spec.definitions);
  }

  private answerOf({ responses }: Operation): Flat {
    const contents = Object.entries(responses).flatMap(([status, it]) =>
      status.startsWith('2') ? Object.entries(it) : [],
    );
    return this.flat([contents.find(([type]) => isJsonType(type))?.[1] ?? true]);
  }

  /** The place of the field that a parameter stands for, in one record or in the first of a list. */
  private placeIn(flat: Flat, name: string, noun: string, listed: boolean, depth = 0): string | undefined {
    if (typeOf(flat) === 'array') {
      const inItem = listed ? this.placeIn(this.flat(flat.items), name, noun, false, depth) : undefined;
      return inItem && `[0]${inItem}`;
    }
    const bare = plain(name).startsWith(noun) ? plain(name).slice(noun.length) : '';
    const wanted = [plain(name), bare, ...(isIdName(name) ? ['id', `${noun}id`, 'uuid'] : [])].filter(Boolean);
    const names = [...flat.fields.keys()];
    const [own] = listed ? [] : wanted.flatMap((it) => names.filter((field) => plain(field) === it));
    if (own !== undefined) return pathStep(own);
    if (depth === DEEPEST_WRAPPER) return undefined;
    const isWrapper = (field: string): boolean =>
      names.length === 1 ||
      nounOf(field) === noun ||
      /^_?(?:data|items?|results?|records?|content|value|embedded)$/i.test(field);
    for (const field of [...names.filter(isWrapper), ...(listed ? names : [])]) {
      const inner = this.placeIn(this.flat(flat.fields.get(field) ?? []), name, noun, listed, depth + 1);
      if (inner) return pathStep(field) + inner;
    }
    return undefined;
  }

  private fromList(list: Operation | undefined, name: string): Feeder | undefined {
    const at = list && this.placeIn(this.answerOf(list), name, nounIn(list.path), true);
    return list && at ? { operation: list, source: { at: `$${at}` } } : undefined;
  }

  private fromCreation(operation: Operation | undefined, name: string): Feeder | undefined {
    if (!operation) return undefined;
    const [answer, noun] = [this.answerOf(operation), nounIn(operation.path)];
    const at = this.placeIn(answer, name, noun, false);
    if (at) return { operation, source: { at: `$${at}` } };
    const after = `${shapeOf(operation.path).split('/').at(-1)}/`;
    if (operation.locates) return { operation, source: { at: 'header:location', after } };
    if (this.flat(Object.values(operation.body ?? {}).slice(0, 1)).fields.has(name)) return { operation };
    // A file that does not describe the answer is taken to follow the custom.
    return answer.fields.size === 0 && isIdName(name) ? { operation, source: { at: '$.id' } } : undefined;
  }

  private collectionOf({ path }: Operation, { name, in: place }: Parameter): string | undefined {
    const at = place === 'path' ? path.indexOf(`/{${name}}`) : -1;
    return at < 0 ? undefined : path.slice(0, at);
  }

  private link(operation: Operation, { name }: Parameter, read: boolean): Feeder | undefined {
    const feeders = this.linked.get(`${operation.id} ${name}`);
    return feeders?.find(
      (it) => it.operation !== operation && (read ? /^GET$/ : /^P(?:OST|UT)$/).test(it.operation.method),
    );
  }

  /** The write that makes a parameter's value. */
  creator(operation: Operation, parameter: Parameter): Feeder | undefined {
    const collection = this.collectionOf(operation, parameter);
    const byName =
      collection === undefined ? undefined : this.fromCreation(this.at('POST', collection), parameter.name);
    if (byName) {
      // A link to one operation of an item holds for the others too.
      const links = byName.operation.links.flatMap(({ parameters }) => parameters[parameter.name] ?? []);
      if (links[0]) byName.source = { at: links[0] };
    }
    return this.link(operation, parameter, false) ?? byName;
  }

  /** The read that shows a value which exists already. */
  lister(operation: Operation, parameter: Parameter): Feeder | undefined {
    const collection = this.collectionOf(operation, parameter);
    const own = collection === undefined ? undefined : this.fromList(this.at('GET', collection), parameter.name);
    return own ?? this.link(operation, parameter, true) ?? this.referred(parameter.name);
  }

  /** The list of what a name such as `productId` refers to. */
  referred(name: string): Feeder | undefined {
    return /[a-z](?:[-_]id|I[dD])$/.test(name) ? this.fromList(this.lists.get(nounOf(name))?.[0], name) : undefined;
  }
}
