import { type ApiSpec, encodeUrl, type Operation, type Parameter, UserError } from '#core';
import type { InputText } from '../input-text.js';
import { type Entries, entriesIn, listIn, textIn } from '../loose.js';
import { type Document, parseDocument } from './document.js';
import { linksOf } from './links.js';
import { Messages, placeIn } from './messages.js';
import { type Located, References } from './references.js';
import { Schemas } from './schemas.js';
import { securityOf } from './security.js';
import { asBasePath, serversOf } from './servers.js';

const METHOD = /^(?:get|put|post|delete|options|head|patch|trace|query)$/i;
/** The fields of an operation that shape its requests or its contract. */
const FIELDS = ['parameters', 'requestBody', 'responses', 'security'];

export interface LoadOptions {
  root: string;
  /** In place of the one that the file's servers give. */
  basePath?: string;
}

export interface LoadedSpec {
  spec: ApiSpec;
  /** The base path of its first server. */
  base: string;
  /** Every file that it was read from. */
  files: InputText[];
}

/** An operation where its file has it. */
interface Entry {
  method: string;
  path: string;
  line: number;
  item: Located<Entries>;
  operation: Located<Entries>;
}

function versionOf({ value, input }: Document): string {
  const { openapi, swagger, swaggerVersion } = entriesIn(value);
  const version = openapi ?? swagger ?? swaggerVersion;
  if (/^(?:2|3(?:\.[0-2](?!\d)|$))/.test(`${version}`)) return `${version}`;
  throw new UserError(
    version === undefined || version === null
      ? 'the file has no "openapi" or "swagger" version'
      : `its version is ${version}`,
    { place: input.place, detail: 'equiv reads Swagger 2.0 and OpenAPI 3.0 to 3.2' },
  );
}

/** A path as requests have it. Teams add a query or a fragment to list one path twice, or write `:id` for `{id}`. */
function pathIn(key: string, declared: readonly Parameter[]): string {
  const isDeclared = (name: string): boolean => declared.some((it) => it.in === 'path' && it.name === name);
  const path = key
    .trim()
    .replace(/\{?[?#].*/, '')
    .replace(/^\/?/, '/');
  return path.replace(/(?<=\/):(\w+)/g, (whole, name: string) => (isDeclared(name) ? `{${name}}` : whole));
}

/** The declared parameters, with those that only the path's own text shows. */
function withImplied(declared: readonly Parameter[], path: string, key: string): Parameter[] {
  const inPath = [...path.matchAll(/\{([^{}]+)\}/g)].map(([, name = '']) => ({
    name,
    in: 'path' as const,
    examples: {},
  }));
  const inQuery = [...new URLSearchParams(/(?<!\{)\?([^#]*)/.exec(key)?.[1])]
    .filter(([, value]) => !value.includes('{'))
    .map(([name, value]) => ({ name, in: 'query' as const, examples: { '': value } }));
  const implied = [...inPath, ...inQuery]
    .filter(({ name, in: place }) => !declared.some((it) => it.name === name && it.in === place))
    .map((it) => ({
      ...it,
      required: true,
      schema: true,
      style: it.in === 'path' ? 'simple' : 'form',
      explode: false,
    }));
  return [...declared.filter((it) => it.in !== 'path' || path.includes(`{${it.name}}`)), ...implied];
}

class Loader {
  readonly skipped: ApiSpec['skipped'] = [];
  readonly references: References;
  readonly schemas: Schemas;
  private readonly messages: Messages;
  private readonly top: Entries;

  constructor(
    private readonly main: Document,
    private readonly options: LoadOptions,
  ) {
    const version = versionOf(main);
    this.top = entriesIn(main.value);
    this.references = new References(main, options.root);
    this.schemas = new Schemas(this.references, /^3\.[12]/.test(version));
    this.messages = new Messages(this.references, this.schemas, version.startsWith('2'));
  }

  skip(line: number, reason: string): void {
    this.skipped.push({ file: this.main.input.place, line, reason });
  }

  entries(): Entry[] {
    const { main, references, top } = this;
    for (const key of ['webhooks', 'x-webhooks'])
      for (const name of Object.keys(entriesIn(top[key])))
        this.skip(main.lineOf(key, name), `the webhook ${name} is a request that the service sends`);
    const paths = references.follow(top.paths, main) ?? { value: {}, document: main };
    return Object.entries(paths.value).flatMap(([path, given]) => {
      const item = path.startsWith('x-') ? undefined : references.follow(given, paths.document);
      if (!item) return [];
      const usual = Object.keys(item.value).filter((key) => METHOD.test(key));
      const more = Object.keys(entriesIn(item.value.additionalOperations));
      return [...usual.map((key) => [key]), ...more.map((key) => ['additionalOperations', key])].flatMap((keys) => {
        const raw = keys.reduce((holder: unknown, key) => entriesIn(holder)[key], item.value);
        const operation = references.follow(raw, item.document);
        const [method, line] = [`${keys.at(-1)}`.toUpperCase(), main.lineOf('paths', path, ...keys)];
        if (/^[A-Z][A-Z-]*$/.test(method)) return operation ? [{ method, path, line, item, operation }] : [];
        this.skip(line, `${JSON.stringify(method)} is no HTTP method`);
        return [];
      });
    });
  }

  /** Undefined for an operation that another host serves. */
  baseOf(...holders: Entries[]): string | undefined {
    const usual = serversOf(this.top);
    const own = holders.map(serversOf).find((servers) => servers.length > 0) ?? usual;
    const [server] = own.filter(({ host }) => !host || !usual[0]?.host || usual.some((it) => it.host === host));
    if (own.length > 0 && !server) return undefined;
    return asBasePath(this.options.basePath ?? server?.base ?? '');
  }

  operation({ method, path: key, line, item, operation }: Entry): Operation[] {
    const { messages, references, top } = this;
    const { value, document } = operation;
    const base = this.baseOf(value, item.value);
    if (base === undefined) {
      this.skip(line, `${method} ${key} is served by another host`);
      return [];
    }
    for (const name of Object.keys(value)) {
      const meant = FIELDS.find((field) => field !== name && field.toLowerCase() === name.toLowerCase());
      if (meant) this.skip(line, `"${name}" of ${method} ${key} is not read: OpenAPI spells it "${meant}"`);
    }
    for (const name of Object.keys(entriesIn(value.callbacks)))
      this.skip(line, `the callback ${name} of ${method} ${key} is a request that the service sends`);
    const given = [item, operation].flatMap((it) =>
      listIn(it.value.parameters).map((parameter) => references.follow(parameter, it.document)),
    );
    const requestBody = references.follow(value.requestBody, document);
    // An operation's own parameter replaces its path's.
    const raw = [
      ...new Map(given.flatMap((it) => (it ? [[`${placeIn(it.value)} ${it.value.name}`, it]] : []))).values(),
    ];
    const declared = raw.flatMap((parameter) => messages.parameter(parameter));
    const path = base + pathIn(key, declared);
    const security = securityOf(value, this.main, references);
    const responses = messages.responses(value.responses, document);
    const successes = responses.flatMap(([status, it]) => (status.startsWith('2') ? [it] : []));
    const produces = value.produces ?? top.produces;
    return [
      {
        endpoint: `${method} ${encodeUrl(path)}`,
        method,
        path,
        id: textIn(value.operationId) || `${method} ${key}`,
        line,
        summary: textIn(value.summary ?? item.value.summary),
        parameters: withImplied(declared, path, key),
        secured: security.length > 0 && security.every((way) => way.length > 0),
        security,
        ...messages.body(requestBody ?? { value: {}, document }, raw, listIn(value.consumes ?? top.consumes)),
        responses: Object.fromEntries(
          responses.map(([status, it]) => [status, messages.responseContent(it, produces)]),
        ),
        links: successes.flatMap((it) => linksOf(it, references)),
        locates: successes.some((it) =>
          Object.keys(entriesIn(it.value.headers)).some((name) => /^location$/i.test(name)),
        ),
        ...((!requestBody || given.includes(undefined)) && {
          problem: `a $ref to its ${requestBody ? 'parameters' : 'body'} could not be followed`,
        }),
      },
    ];
  }
}

/** Reads Swagger 2.0 to OpenAPI 3.2. It takes what makes sense in a file, and does not ask that all of it be valid. */
export function loadSpec(input: InputText, options: LoadOptions): LoadedSpec {
  const loader = new Loader(parseDocument(input), options);
  const ids = new Map<string, string>();
  const operations = loader.entries().flatMap((entry) => {
    const read = loader.operation(entry);
    for (const { id } of read) ids.set(`${entry.method} ${entry.path}`, id);
    return read;
  });
  for (const link of operations.flatMap(({ links }) => links)) link.to = ids.get(link.to) ?? link.to;
  const definitions = loader.schemas.definitions();
  const { broken, documents } = loader.references;
  return {
    spec: { source: input.place, operations, definitions, skipped: [...loader.skipped, ...broken.values()] },
    base: loader.baseOf() ?? '',
    files: [...documents.values()].map((document) => document.input),
  };
}
