// The one definition of the config's keys. The build makes the validator and the editors' schema from it.
import type {
  Config,
  DependencyConfig,
  EffectsConfig,
  ExploreConfig,
  RedactConfig,
  RouteConfig,
  ShadowConfig,
  SpecConfig,
} from '#core';
import { data, endpoint, map, rule } from './comparing.js';
import { check, gate, priority } from './gate.js';
import {
  byName,
  code,
  count,
  duration,
  flag,
  list,
  object,
  orText,
  path,
  type Schema,
  shaped,
  share,
  text,
  texts,
  url,
} from './parts.js';
import { pluginEntry } from './plugin.js';
import { target } from './target.js';

const propertyNames = shaped('^[A-Za-z][\\w-]{0,39}$', 'a name of letters, digits and dashes');
const address: Schema = { type: ['integer', 'string'], expected: 'a port, or HOST:PORT' };

const spec = orText(
  object<SpecConfig>(
    {
      file: [text, 'The path of the file'],
      basePath: [path, "Where A serves the file's paths", 'the path of its first server'],
    },
    'file',
  ),
);

const route = object<RouteConfig>(
  {
    route: [text, 'A route such as `POST /search` or `GET /users/{name}`'],
    read: [flag, 'Whether it changes nothing', 'by its method'],
    graphql: [flag, 'It takes GraphQL', 'if its path holds `graphql` or `gql`'],
    group: [text, 'The group that it migrates with', 'its first meaningful segment'],
  },
  'route',
);

const redacted = object<Exclude<RedactConfig, string>>(
  { at: [text, 'A place that a rule could name, `query:NAME` or `path:NAME`'], endpoint },
  'at',
);

const dependency = object<DependencyConfig>(
  {
    url: [url, "The upstream that A's calls go to, with its base path"],
    env: [
      text,
      "The variable in which a side that equiv starts gets the stand-in's address. It wins over the side's own `env`",
    ],
    port: [
      object<DependencyConfig['port']>({
        a: [address, "The `PORT` or `HOST:PORT` for A's calls"],
        b: [address, "The same for B's"],
      }),
      'Where to listen for a side that is running already',
    ],
    ignore: [list(text), 'Routes whose calls belong to no case, such as `GET /health`'],
  },
  'url',
);

const effects = object<EffectsConfig>({
  settle: [duration, 'How long after an answer, or the reply to a call, more side effects may come', '`250ms`'],
  tables: [list(text), 'The tables whose changes are compared, by their names on A', 'all'],
});

const explore = object<ExploreConfig>({
  arbitraries: [{ type: 'object' }, "fast-check's arbitraries, by the name of a function or an endpoint"],
  runs: [
    { ...count(0), type: ['integer', 'array'], items: count(0) },
    'How many inputs to try, in all or in each stage',
    '1,000, or more for many endpoints',
  ],
  time: [duration, 'How long to search', 'no limit'],
  seed: [{ type: 'integer' }, 'The same seed gives the same inputs', 'a new one for each run'],
  mutateArgs: [flag, "Also change a command's arguments, and texts that name paths", '`false`'],
  sequences: [flag, 'Try sequences of requests where both sides are disposable', '`true`'],
});

const shadow = object<ShadowConfig>({
  sample: [share, 'The share of reads to compare, from 0 to 1', '`1`'],
  include: [list(text), 'Compare only these routes', 'all'],
  exclude: [list(text), 'Do not compare these routes'],
  maxBody: [count(1), 'The largest body to compare, in bytes', '8 MiB'],
  tls: [
    object<ShadowConfig['tls']>(
      { cert: [text, "The listener's certificate"], key: [text, 'The key of that certificate'] },
      'cert',
      'key',
    ),
    'The paths of PEM files, which make the listener speak HTTPS',
  ],
  canary: [
    object<ShadowConfig['canary']>({
      maxErrors: [share, 'The share of reads that failed or were slow on B', '`0.02`'],
      maxDiverged: [share, 'The share of exchanges that diverged', '`0.05`'],
    }),
    'Past either of these the canary stops',
  ],
});

export const CONFIG_SCHEMA = object<Config & { $schema: string }>({
  $schema: [text, 'Where editors find the schema of this file: `./node_modules/equiv/config.schema.json`'],
  a: [target, 'The system that you have'],
  b: [target, 'The system that replaces it'],
  inputs: [list(text), 'The files, folders or globs that hold the cases'],
  env: [
    text,
    "The environment that fills the inputs' variables: its name, or a Postman environment file",
    'the only one',
  ],
  openapi: [
    { ...spec, type: ['string', 'object', 'array'], items: spec },
    "The team's OpenAPI file, or a list of them. A plain string is short for `file`",
  ],
  routes: [
    list(orText(route)),
    'Names endpoints whose ids do not look like ids, and declares reads and groups. A plain string is short for `route`',
  ],
  rules: [list(rule), 'How places are compared'],
  plugins: [
    list(pluginEntry),
    'Further target kinds, body formats, input readers and reporters. A plain string is short for `module`',
  ],
  map: [map, 'How B is meant to differ in shape'],
  data: [data, "What may be transformed on the way from A's database to B's"],
  dependencies: [{ ...byName(dependency), propertyNames }, 'The services that the sides call, by names of your choice'],
  effects: [effects, 'How side effects are watched'],
  redact: [
    list(orText(redacted)),
    'Places whose values are kept out of all that is stored. A plain string is short for `at`',
  ],
  identities: [
    { ...texts, propertyNames },
    'Names for credentials. Each is given by the name of its secret, or by its value',
  ],
  auth: [code('function'), 'Supplies and renews the credential of an identity on a side'],
  pending: [list(text), 'Groups that B does not serve yet: expected failures in vitest, which keep the gate shut'],
  sharedState: [flag, 'Both sides use the same data, so no write is sent to both', '`false`'],
  concurrency: [count(1), 'How many calls may be under way at one target', '`16`'],
  golden: [text, 'The folder of the goldens, the contract, accepted findings and signatures', '`golden`'],
  evidence: [text, 'Where the evidence goes: a folder, or a `postgres://` URL', '`.equiv/evidence`'],
  environment: [text, 'Names where this run takes place, for `gate.environments`'],
  checks: [list(check), 'What a person must check before the gate passes'],
  priority: [
    list(priority),
    'Cases that run first, and need acceptances of their own. A plain string is short for `case`',
  ],
  explore: [explore, 'How `equiv explore` searches'],
  shadow: [shadow, 'What `equiv shadow` compares, and how it listens'],
  gate: [gate, 'What `equiv report` asks for'],
});
