import { CALL, isCall, sqlOf } from '../calls/call.js';
import { pathOf, Route, segmentsOf } from '../http/route.js';
import { PLACEHOLDER } from '../http/template.js';
import { isSecretName } from '../redaction/secret-names.js';
import { isReadingSql } from '../sql/reads.js';
import { distinct } from '../support/collections.js';
import { clip, percentDecode } from '../support/text.js';
import { looksRandom } from '../tokens/random.js';
import type { RouteConfig } from '../vocabulary/config.js';
import type { HttpRequest } from '../vocabulary/flow.js';
import { graphqlOperation } from './graphql.js';
import { PathTree } from './path-tree.js';
import { takesSomething } from './taking-reads.js';

export interface Endpoint {
  name: string;
  /** Whether this request to it changes nothing. */
  read: boolean;
}

export const SAFE_METHODS: ReadonlySet<string> = new Set(['GET', 'HEAD', 'OPTIONS']);
const METHOD_OVERRIDE = /^x-(?:http-)?method(?:-override)?$/i;
const ID_SHAPED = /^-?\d[\d.,:_-]*$|\d{3}|^(?=.*\d)[\da-f-]{4,}$|@|%40|\{\{|^REDACTED-/i;

function shape(written: string): string {
  if (/^[a-z_-]{0,11}$/.test(written)) return written;
  if (/^\d+$/.test(written)) return '{id}';
  // A session may ride on a segment, as in `cart;jsessionid=…`.
  const segment = written.replace(/;([^;=]+)=[^;]*/g, (pair, name) => (isSecretName(name) ? '' : pair));
  if (segment === '') return segment;
  const [, stem = segment, extension = ''] = /^(.+)(\.[a-z][a-z\d]{0,4})$/i.exec(segment) ?? [];
  // The escapes of a word in another script would look like a token.
  const word = /%[c-f]/i.test(stem) ? percentDecode(stem) : stem;
  return ID_SHAPED.test(word) || looksRandom(word) ? `{id}${extension}` : segment;
}

/** A path with `{id}` for each segment that looks like one. */
export const shapeOf = (path: string): string => path.split('/').map(shape).join('/');

function overridesMethod({ url, headers }: HttpRequest): boolean {
  return /[?&]_method=/i.test(url) || headers.some(([name]) => METHOD_OVERRIDE.test(name));
}

/** How much of a path a pattern leaves open. */
const looseness = (path: string): number => (path.includes('*') ? Infinity : path.split('{').length);

/** Names the endpoint of a request: by the configured routes and OpenAPI files, and else by the shape of its path. */
export class Endpoints {
  private readonly routes: (Omit<RouteConfig, 'route'> & { route: Route })[];
  private tree: PathTree | undefined;
  /** A run asks about each request several times. */
  private readonly known = new WeakMap<HttpRequest, Endpoint>();

  /** `specified` gives the endpoints of the OpenAPI files, and is called when they are first needed. */
  constructor(
    routes: readonly (string | RouteConfig)[] = [],
    private readonly specified: () => readonly string[] = () => [],
  ) {
    this.routes = routes
      .map((entry) => (typeof entry === 'string' ? { route: entry } : entry))
      .map((entry) => ({ ...entry, route: new Route(entry.route) }));
  }

  /** A configured route names a path unless an OpenAPI file has a closer fit. */
  private nameOf(method: string, path: string, route: Route | undefined): string {
    this.tree ??= new PathTree(this.specified());
    const inSpec = this.tree.find(method, path);
    const closest = route && (!inSpec || looseness(route.path) <= looseness(inSpec)) ? route.path : inSpec;
    return clip(`${method} ${closest ?? shapeOf(path)}`, 300);
  }

  /** The name that an endpoint of an OpenAPI file goes by. */
  renamed(endpoint: string): string {
    const [method = '', url = ''] = endpoint.split(' ');
    return this.of({ method, url, headers: [] }).name;
  }

  /** The endpoints that the OpenAPI files list. */
  get inSpecs(): string[] {
    return distinct(this.specified().map((endpoint) => this.renamed(endpoint)));
  }

  of(request: HttpRequest): Endpoint {
    const known = this.known.get(request);
    if (known) return known;
    const endpoint = this.find(request);
    this.known.set(request, endpoint);
    return endpoint;
  }

  /** As `of`, for a request that is asked about once. */
  find(request: HttpRequest): Endpoint {
    const { method } = request;
    const sql = sqlOf(request);
    if (isCall(request)) return { name: `${CALL} ${request.url}`, read: sql === undefined || isReadingSql(sql) };
    const path = request.path ?? pathOf(request.url.replace(PLACEHOLDER, '{{_}}'));
    const declared = this.routes.find(({ route }) => route.match(method, path));
    const name = this.nameOf(method, path, declared?.route);
    const operation = (declared?.graphql ?? /graph-?ql|\bgql\b/i.test(path)) ? graphqlOperation(request) : undefined;
    if (operation) return { name: `${name} ${clip(operation.name, 100)}`, read: operation.read };
    const safe = SAFE_METHODS.has(method) && !overridesMethod(request);
    return { name, read: declared?.read ?? (safe && !this.mayBeDeclaredWrite(method, path)) };
  }

  /** Whether a read's path says that it takes something, as `/jobs/next` does, and no route declares it a plain read. */
  takes(request: HttpRequest): boolean {
    const { method, url } = request;
    return takesSomething(request) && !this.routes.some(({ route, read }) => read && route.match(method, pathOf(url)));
  }

  /** Whether sending a request once more does no harm. */
  isRepeatable(request: HttpRequest): boolean {
    return this.of(request).read && !this.takes(request);
  }

  /** Many servers route a HEAD as a GET, and take no notice of letter case or a last slash. */
  private mayBeDeclaredWrite(method: string, path: string): boolean {
    return this.routes.some(({ route, read }) => {
      if (read !== false) return false;
      const bare = path.replace(/(?<=.)\/$/, '');
      return [bare, `${bare}/`, bare.toLowerCase()].some((it) => route.match(method === 'HEAD' ? 'GET' : method, it));
    });
  }

  groupOf(endpoint: string): string {
    const [method = '', path = ''] = endpoint.split(' ');
    if (method === CALL) return path;
    const declared = this.routes.find(({ route, group }) => group && route.match(method, path));
    return declared?.group ?? segmentsOf(path)[0] ?? 'root';
  }
}
