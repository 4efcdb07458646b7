import { TEXT } from '../formats/element.js';
import { pathOf, Route } from '../http/route.js';
import { parsePlace } from '../places/place.js';
import { type Cursor, descend, itemsAt, PlaceTree } from '../places/place-tree.js';
import type { Segment } from '../places/segment.js';
import { tablePlace } from '../places/table.js';
import { disjoint, percentDecode } from '../support/text.js';
import type { RedactConfig } from '../vocabulary/config.js';
import { UserError } from '../vocabulary/error.js';
import type { HttpRequest } from '../vocabulary/flow.js';
import { dependencyOf, isPlaybackPart } from '../vocabulary/part-names.js';
import { inPairs, leavesAt } from './at-places.js';
import type { FoundSecret } from './find-secrets.js';
import { leavesIn, within } from './json-leaves.js';
import { WHOLE_MARK } from './marks.js';

interface Place {
  route: Route | undefined;
  tree?: PlaceTree<true>;
  /** The same place in a body that an outgoing call, a reply or a stored row holds. */
  inner?: Segment[];
  query?: string;
  /** A parameter of the route, as it writes it. */
  segment?: string;
  /** The last name in it. A body without that holds nothing for it. */
  word?: string;
}

const QUERY_PAIR = /(?:[?&]|&amp;|\\u0026)([^?&=\s"'<>\\]+)=((?:\{\{[^{}]+\}\}|[^&#\s"'<>\\])*)/g;

const key = (name: string): Segment => ({ type: 'key', key: name });

/** `body` as a whole is that of an answer. In a call, an element that occurs once is in no list, and is its own text. */
function innerPlace([part, ...steps]: readonly Segment[]): Segment[] | undefined {
  if (part?.type !== 'key' || part.key !== 'body' || steps.length === 0) return undefined;
  return steps
    .filter((step) => step.type !== 'key' || step.key !== TEXT)
    .map((step) => (step.type === 'any' && step.implied ? { type: 'deep' } : step));
}

function placeOf(entry: RedactConfig): Place {
  const { at, endpoint } = typeof entry === 'string' ? { at: entry, endpoint: undefined } : entry;
  const route = endpoint === undefined ? undefined : new Route(endpoint);
  const [, part, name = ''] = /^(query|path):\s*(.+)$/is.exec(at) ?? [];
  if (part?.toLowerCase() === 'query') return { route, query: name };
  if (part) {
    if (route?.parameters.includes(`{${name}}`)) return { route, segment: `{${name}}` };
    throw new UserError(`${at} needs an endpoint that has {${name}} in its path`);
  }
  if (/^(?:status|header:\s*content-(?:type|encoding|length))$/i.test(at))
    throw new UserError(`${at} cannot be redacted, since equiv reads answers by it`);
  const segments = parsePlace(at);
  const last = segments.slice(1).findLast((segment) => segment.type === 'key');
  const word = /^@?([a-z]\w*)$/i.exec(`${last?.key}`)?.[1];
  const tree = new PlaceTree<true>().add(segments, true);
  // A database may fold the letter case of a column's name.
  if (/^\$\.(?:rows|\.)/.test(at)) tree.add(parsePlace(at.toLowerCase()), true);
  return { route, tree, inner: innerPlace(segments), word: last && word?.toLowerCase() };
}

const worthHiding = (found: FoundSecret[]): FoundSecret[] =>
  disjoint(found.filter(({ value }) => value.trim() !== '' && !WHOLE_MARK.test(value)));

/** The places that apply to one request and its answers. Each method gives the values that a text holds there. */
export class Scope {
  constructor(
    private readonly places: readonly Place[],
    private readonly method: string,
  ) {}

  private cursor(part: string, places = this.places): Cursor<true> {
    return descend(
      places.flatMap(({ tree }) => tree ?? []),
      part,
      undefined,
    );
  }

  private has(part: string): boolean {
    return itemsAt(this.cursor(part)).length > 0;
  }

  /** Links repeat a query, so this goes for any text. */
  private inQueries(text: string): FoundSecret[] {
    const names = this.places.flatMap(({ query }) => query ?? []);
    return names.length > 0 ? inPairs(text, QUERY_PAIR, (name) => names.includes(name)) : [];
  }

  /** Whether a JWT's claim lies at a place, if the claims are taken for a body. */
  hasClaim(name: string): boolean {
    return itemsAt(descend(this.cursor('body'), name, undefined)).length > 0;
  }

  inUrl(url: string): FoundSecret[] {
    const segments = this.places.flatMap(({ route, segment }) => {
      const values = segment === undefined ? undefined : route?.match(this.method, pathOf(url));
      const written = values?.get(segment as string);
      if (!route || !values || written === undefined) return [];
      const start = route.fill(new Map([...values, [segment as string, '\0']])).indexOf('\0');
      return [{ start, end: start + written.length, name: segment as string, value: percentDecode(written) }];
    });
    return worthHiding([...segments, ...this.inQueries(url)]);
  }

  /** `name` is in lower case. */
  inHeader(name: string, value: string): FoundSecret[] {
    if (name === 'cookie' || name === 'set-cookie') {
      const pairs = name === 'cookie' ? /(?:^|;)\s*([^=;\s]+)=([^;]*)/g : /^([^=;\s]+)=([^;]*)/g;
      return worthHiding(inPairs(value, pairs, (cookie) => this.has(`cookie:${cookie}`) || this.has(`header:${name}`)));
    }
    return worthHiding(
      this.has(`header:${name}`) ? [{ start: 0, end: value.length, name, value }] : this.inQueries(value),
    );
  }

  /** In a part that holds calls, replies or rows. The places of an answer's body, headers and query hold there too. */
  inEffect(part: string, json: string): FoundSecret[] {
    const isTable = part.startsWith('table:');
    const tree = new PlaceTree<true>();
    const holders: Segment[] = [{ type: 'deep' }, ...(isTable ? [] : [key('body')])];
    for (const { inner } of this.places) if (inner) tree.add([key(part), ...holders, ...inner], true);
    const own = this.cursor(isPlaybackPart(part) ? `call:${dependencyOf(part)}` : part) ?? [];
    const atPlaces = leavesAt(json, 'application/json', [...own, ...(descend([tree], part, undefined) ?? [])]);
    if (isTable) return worthHiding(atPlaces);
    const inside = leavesIn(json).flatMap((leaf) => {
      const { name, holder, value } = leaf;
      if (holder === 'headers') return within(leaf, this.inHeader(name, value));
      if (holder === 'query' && this.places.some(({ query }) => query === name))
        return within(leaf, [{ start: 0, end: value.length, name, value }]);
      const isBody = isPlaybackPart(part) && name === 'text' && /^\s*[<[{]/.test(value);
      return within(leaf, isBody ? this.inBody(value, 'application/xml') : this.inQueries(value));
    });
    // A reply cannot be given again without these.
    const isFrame = ({ name, end }: FoundSecret): boolean =>
      name === 'content-type' || (name === 'status' && json.startsWith(',"headers":', end));
    return worthHiding([...atPlaces.filter((it) => !isFrame(it)), ...inside]);
  }

  inBody(text: string, contentType: string | undefined): FoundSecret[] {
    const lower = text.toLowerCase();
    const cursor = this.cursor(
      'body',
      this.places.filter(({ word }) => word === undefined || lower.includes(word)),
    );
    return worthHiding([...(cursor ? leavesAt(text, contentType, cursor) : []), ...this.inQueries(text)]);
  }
}

/** The config's `redact`: places whose values are kept out of all that is stored, though they look like no secret. */
export class RedactedPlaces {
  private readonly places: Place[];

  constructor(readonly entries: readonly RedactConfig[]) {
    this.places = entries.map(placeOf);
  }

  /** The routes with a redacted parameter. They have to name their endpoints, or its value would. */
  get routes(): string[] {
    return this.places.flatMap(({ route, segment }) =>
      route && segment ? `${route.method ?? '*'} ${route.path}` : [],
    );
  }

  /** Where a table's rows stand among the places. A row is taken for a body too, so that `$..email` holds for it. */
  inTable(table: string): Cursor<true> {
    const trees = this.places.flatMap(({ route, tree }) => (!route && tree) || []);
    // `body` as a whole is that of an answer.
    const inBody = descend(trees, 'body', undefined)?.filter(({ items, repeats }) => repeats || items.length === 0);
    return [...(inBody ?? []), ...(descend(trees, tablePlace(table), undefined) ?? [])];
  }

  /** Undefined where none applies. */
  for({ method, url, path }: Pick<HttpRequest, 'method' | 'url' | 'path'>): Scope | undefined {
    const own = this.places.filter(({ route }) => !route || route.match(method, path ?? pathOf(url)));
    return own.length > 0 ? new Scope(own, method) : undefined;
  }
}
