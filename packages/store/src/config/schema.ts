import { DURATION_PATTERN, RATE_PATTERN } from '#core';

export interface Schema {
  [keyword: string]: unknown;
  properties?: Record<string, Schema>;
}

const text: Schema = { type: 'string', minLength: 1 };
const flag: Schema = { type: 'boolean' };
const share: Schema = { type: 'number', minimum: 0, maximum: 1 };
const count = (minimum: number): Schema => ({ type: 'integer', minimum });
const duration: Schema = {
  type: 'string',
  pattern: DURATION_PATTERN,
  description: 'a duration such as "30s", "15m" or "24h"',
};
const path: Schema = { type: 'string', pattern: '^/', description: 'a path that starts with /' };
const list = (items: Schema): Schema => ({ type: 'array', items });
const texts: Schema = { type: 'object', additionalProperties: { type: 'string' } };
const object = (properties: Record<string, Schema>, ...required: string[]): Schema => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});
/** What JSON cannot hold. */
const code = (...kinds: ('function' | 'object' | 'regexp' | 'string')[]): Schema => ({ code: kinds });

const service = object(
  {
    url: {
      type: 'string',
      pattern: '^[Hh][Tt][Tt][Pp][Ss]?://[^/?#\\s]+[^?#\\s]*$',
      description: 'an http:// or https:// URL with no query',
    },
    start: text,
    ready: object({ path, command: text, timeout: duration }),
    reset: text,
    env: texts,
    writes: flag,
    headers: texts,
    rateLimit: { type: 'string', pattern: RATE_PATTERN, description: 'a rate such as "10/s", "600/m" or "100/15m"' },
    timeout: duration,
    build: object({
      header: text,
      path,
      at: { type: 'string', pattern: '^\\$', description: 'a JSONPath such as $.commit' },
      command: text,
    }),
    tls: object({ ca: text, cert: text, key: text }),
    http2: flag,
    host: { enum: ['client', 'target'] },
    database: text,
  },
  'url',
);

const { env, writes, headers, rateLimit, timeout, build } = service.properties as Record<string, Schema>;
const app = object(
  {
    app: code('string', 'function', 'object'),
    export: text,
    env,
    writes,
    headers,
    rateLimit,
    timeout,
    build,
    database: text,
  } as Record<string, Schema>,
  'app',
);

const called = { timeout: duration, build: object({ command: text }, 'command') };

const command = object({ command: { ...list(text), minItems: 1 }, env: texts, ...called }, 'command');

const module = object({ module: text, export: text, env: texts, database: text, ...called }, 'module');
const given = object({ function: code('function', 'object'), env: texts, database: text, ...called }, 'function');

const database = object({ database: text, reset: text, env: texts, writes: flag, ...called }, 'database');

const plugged = object({ kind: text, options: {}, writes: flag, ...called }, 'kind');

/** Each kind of target, by the key that tells it, of which the last one holds. Any other is an HTTP service. */
const KINDS: Record<string, Schema> = { database, url: service, app, module, function: given, command, kind: plugged };

const target = Object.entries(KINDS).reduce(
  // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
  (otherwise, [key, kind]): Schema => ({ if: { type: 'object', required: [key] }, then: kind, else: otherwise }),
  service,
);

const rule = object(
  {
    at: text,
    endpoint: text,
    pattern: code('string', 'regexp'),
    reason: text,
    ignore: flag,
    unordered: flag,
    key: { type: ['string', 'array'], items: text, minItems: 1 },
    tolerance: { type: 'number', minimum: 0 },
    format: code('string', 'regexp'),
    sameInstant: flag,
    nullEqualsAbsent: flag,
    allowAdded: flag,
    strict: flag,
    compare: code('function'),
    transform: code('function'),
  },
  'at',
);

const byName = (entry: Schema): Schema => ({
  type: 'object',
  additionalProperties: { ...entry, type: ['string', 'object'], minLength: 1 },
});

const data = object({
  tables: byName(
    object({
      b: text,
      key: { type: ['string', 'array'], items: text, minItems: 1 },
      columns: byName(object({ b: text, transform: code('function'), personal: flag })),
      where: { ...object({ a: text, b: text }), type: ['string', 'object'] },
      filter: code('function'),
      transform: code('function'),
      group: text,
    }),
  ),
  lag: duration,
});

const address: Schema = { type: ['integer', 'string'], description: 'a port, or HOST:PORT' };

const dependencies: Schema = {
  type: 'object',
  propertyNames: { pattern: '^[A-Za-z][\\w-]{0,39}$', description: 'a name of letters, digits and dashes' },
  additionalProperties: object(
    { url: service.properties?.url as Schema, env: text, port: object({ a: address, b: address }), ignore: list(text) },
    'url',
  ),
};

const spec: Schema = { ...object({ file: text, basePath: path }, 'file'), type: ['string', 'object'] };

const extensions = list({
  type: 'string',
  pattern: '^\\.\\w+$',
  description: 'an extension with its dot, such as ".csv"',
});
const mediaType: Schema = {
  type: 'string',
  pattern: '^[^\\s/;*]+/[^\\s/;*]+$',
  description: 'a media type such as "application/yaml"',
};
const method = code('function');

export const PLUGIN_SCHEMA = object(
  {
    name: text,
    version: text,
    targets: list(object({ name: text, fresh: flag, open: method }, 'name', 'open')),
    formats: list(object({ name: text, types: list(mediaType), extensions, parse: method }, 'name', 'types', 'parse')),
    readers: list(object({ name: text, extensions, recognises: method, read: method }, 'name', 'extensions', 'read')),
    reporters: list(object({ name: text, start: method }, 'name', 'start')),
  },
  'name',
);

/** A plugin itself is checked once it is loaded. */
const pluginEntry: Schema = {
  type: ['string', 'object'],
  description: 'a plugin, or the path of its module',
  dependencies: { module: object({ module: text, options: {} }) },
};

const words: Schema = { type: 'string', pattern: '\\S', description: 'some text' };

const check = object(
  {
    id: { type: 'string', pattern: '^[A-Za-z\\d][\\w-]{0,79}$', description: 'a name of letters, digits and dashes' },
    behaviour: words,
    protocol: words,
    symptom: text,
    group: text,
    covers: list({ type: 'string', pattern: '^[A-Z]+ \\S', description: 'an endpoint such as "POST /orders"' }),
    anyBuild: flag,
  },
  'id',
  'behaviour',
  'protocol',
);

const latency = object({
  ratio: { type: 'number', minimum: 1 },
  slack: duration,
  percentiles: { ...list({ type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 100 }), minItems: 1 },
  samples: count(1),
});

/** By criterion: its settings under `gate`, which a waiver may lower. */
const THRESHOLDS: Record<string, Schema> = {
  audit: object({ score: { type: 'number', minimum: 0, maximum: 100 } }, 'score'),
  shadow: object({ duration, samples: count(1), maxUnverified: share }),
  latency,
};

const scope = {
  endpoint: { ...text, type: ['string', 'array'], items: text, minItems: 1 },
  group: text,
  reason: { type: 'string', pattern: '\\S', description: 'a reason, in words' },
  until: text,
};

const waiver: Schema = {
  ...object({ criterion: text, ...scope, lower: { type: 'object', minProperties: 1 } }, 'criterion', 'reason'),
  allOf: Object.entries(THRESHOLDS).map(([name, lower]) => ({
    if: { properties: { criterion: { const: name } } },
    // biome-ignore lint/suspicious/noThenProperty: it is JSON Schema's keyword
    then: { properties: { lower } },
  })),
};

export const LOWERABLE = Object.keys(THRESHOLDS);

export const CONFIG_SCHEMA = object({
  $schema: text,
  a: target,
  b: target,
  inputs: list(text),
  env: text,
  openapi: { ...spec, type: ['string', 'object', 'array'], items: spec },
  routes: list({
    ...object({ route: text, read: flag, graphql: flag, group: text }, 'route'),
    type: ['string', 'object'],
  }),
  rules: list(rule),
  plugins: list(pluginEntry),
  map: object({
    routes: list(object({ a: text, b: text }, 'a', 'b')),
    fields: list(object({ at: text, b: text, endpoint: text }, 'at', 'b')),
    request: code('function'),
    response: code('function'),
  }),
  data,
  dependencies,
  effects: object({ settle: duration, tables: list(text) }),
  redact: list({ ...object({ at: text, endpoint: text }, 'at'), type: ['string', 'object'] }),
  identities: {
    ...texts,
    propertyNames: { pattern: '^[A-Za-z][\\w-]{0,39}$', description: 'a name of letters, digits and dashes' },
  },
  auth: code('function'),
  pending: list(text),
  sharedState: flag,
  concurrency: count(1),
  golden: text,
  evidence: text,
  environment: text,
  checks: list(check),
  priority: list({ ...object({ case: text, behaviour: text, symptom: text }, 'case'), type: ['string', 'object'] }),
  explore: object({
    arbitraries: { type: 'object' },
    runs: { ...count(0), type: ['integer', 'array'], items: count(0) },
    time: duration,
    seed: { type: 'integer' },
    mutateArgs: flag,
    sequences: flag,
  }),
  shadow: object({
    sample: share,
    include: list(text),
    exclude: list(text),
    maxBody: count(1),
    tls: object({ cert: text, key: text }, 'cert', 'key'),
    canary: object({ maxErrors: share, maxDiverged: share }),
  }),
  gate: object({
    ...THRESHOLDS,
    maxAge: duration,
    environments: list(text),
    waivers: list(waiver),
    outOfScope: list(object(scope, 'reason')),
  }),
});
