import type { BuildConfig } from './build.js';
import type { CheckConfig, PriorityCase } from './check.js';
import type { DataConfig } from './data.js';
import type { DependencyConfig, EffectsConfig } from './effects.js';
import type { ExploreConfig } from './explore.js';
import type { LatencyConfig } from './latency.js';
import type { Side } from './observation.js';
import type { PluginConfig, PluginTargetConfig } from './plugin.js';
import type { Rule } from './rule.js';
import type { OutOfScope, Waiver } from './waiver.js';

/** An HTTP service: one that is running, or one that equiv starts. */
export interface TargetConfig {
  /** Its origin, with a base path if it has one. With `start`, `{port}` stands for a free port. */
  url: string;
  /** A shell command that runs it in the foreground. Each pass gets a fresh instance, which equiv always stops. */
  start?: string;
  /** Tried once the port accepts. Default: the port alone, within 60s. */
  ready?: { path?: string; command?: string; timeout?: string };
  /** A shell command that restores the data of a running target. */
  reset?: string;
  /** Added to the environment of its commands. */
  env?: Record<string, string>;
  /** Declares it disposable: equiv may send it writes. Default: false. */
  writes?: boolean;
  /** Set on every request that equiv itself sends it, such as its own credentials. */
  headers?: Record<string, string>;
  /** The most requests that equiv itself sends it, such as `10/s` or `600/m`. Default: no limit. */
  rateLimit?: string;
  /** How long a whole answer may take. Default: 30s. */
  timeout?: string;
  /** How to learn which build it runs. Default: equiv cannot tell. */
  build?: BuildConfig;
  /** Paths of PEM files: a CA to trust, and a client certificate with its key. */
  tls?: { ca?: string; cert?: string; key?: string };
  /** Speak HTTP/2 to it. Default: false. */
  http2?: boolean;
  /** The `Host` that the shadow proxy sends it. Default: `client` for an address or a name with no dot, else `target`. */
  host?: 'client' | 'target';
  /** Where it keeps its data, written as for a database target. */
  database?: string;
}

/** A database, or a folder of exports from any other store. */
export interface DatabaseConfig extends Pick<TargetConfig, 'reset' | 'env' | 'writes' | 'timeout'> {
  /** `sqlite:FILE`, a `postgres://` or `mysql://` URL, or `exports:FOLDER`. */
  database: string;
  /** A shell command that prints its build. Default: equiv cannot tell. */
  build?: { command: string };
}

/** An HTTP app that equiv serves itself, on a port that it chooses. */
export interface AppConfig
  extends Pick<TargetConfig, 'env' | 'writes' | 'headers' | 'rateLimit' | 'timeout' | 'build' | 'database'> {
  /**
   * A Node request listener, an `http.Server`, a fetch handler, an object with `fetch`, or an app of Koa or Fastify.
   * Or the path of a module that exports one, which is loaded afresh for each pass, as one in a config file is.
   */
  app: string | object;
  /** Which of the module's exports it is. Default: `default`. */
  export?: string;
}

/** A program that is run once for each case, with no shell and in a fresh folder. */
export interface CommandConfig {
  /** The program and its first arguments. A case's `args` follow. `{root}` stands for the project's folder. */
  command: string[];
  /** Added to its environment. */
  env?: Record<string, string>;
  /** How long one run may take. Default: 30s. */
  timeout?: string;
  /** A shell command that prints its build. Default: equiv cannot tell. */
  build?: { command: string };
}

/** The functions of a module, which is loaded in a process of its own. */
export interface ModuleConfig {
  /** A path from the project's folder, or the name of a package. */
  module: string;
  /** A function, or an object whose methods the cases name. Dots lead further in. Default: the module itself. */
  export?: string;
  /** Added to its environment. */
  env?: Record<string, string>;
  /** How long one call may take. Default: 30s. */
  timeout?: string;
  /** Where it keeps its data, written as for a database target. */
  database?: string;
  /** A shell command that prints its build, where the files that it imports do not tell all. */
  build?: { command: string };
}

/** A function given as a value. One in a config file is run as a module's would be. */
export interface FunctionConfig extends Pick<ModuleConfig, 'env' | 'timeout' | 'build' | 'database'> {
  /** A function, or an object whose methods the cases name. */
  function: object;
}

/** A side that is not an HTTP service. */
export type CalleeConfig = ModuleConfig | FunctionConfig | CommandConfig | DatabaseConfig | PluginTargetConfig;

/** A request as the config's `map.request` sees it. */
export interface MappedRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
}

/** A response as the config's `map.response` sees it. */
export interface MappedResponse {
  status: number;
  headers: Record<string, string | string[]>;
  body: string;
}

/** How B is meant to differ in shape. Cases, goldens, rules and findings all stay in A's terms. */
export interface MapConfig {
  /** A's route and B's, with the same parameters. */
  routes?: { a: string; b: string }[];
  /** A JSON field by its place on A, and its name on B. */
  fields?: { at: string; b: string; endpoint?: string }[];
  /** Rewrites a request before it goes to B. */
  request?: (request: MappedRequest) => MappedRequest;
  /** Rewrites B's response into A's terms. `request` is the one that A would get. */
  response?: (response: MappedResponse, request: MappedRequest) => MappedResponse;
}

export interface ShadowConfig extends RouteChoice {
  /** The share of reads to compare, from 0 to 1. Default: 1. */
  sample?: number;
  /** The largest body to compare, in bytes. Default: 8 MiB. */
  maxBody?: number;
  /** Paths of the PEM files for a TLS listener. */
  tls?: { cert: string; key: string };
  /** The shares of B's recent canary answers past which the canary stops. Defaults: 0.02 and 0.05. */
  canary?: { maxErrors?: number; maxDiverged?: number };
}

export interface GateConfig {
  /** Defaults: 24h, 300 and 0.05. */
  shadow?: { duration?: string; samples?: number; maxUnverified?: number };
  /** How old the newest suite and shadow evidence may be. Default: 24h. */
  maxAge?: string;
  /** Evidence from these environments counts whatever its target's address. */
  environments?: string[];
  waivers?: Waiver[];
  outOfScope?: OutOfScope[];
  /** Compares B's percentiles with A's at each endpoint. Default: they are not examined. */
  latency?: LatencyConfig;
  /** The score of `equiv audit` that each group needs, from 0 to 100. Default: none. */
  audit?: { score: number };
}

export interface SpecConfig {
  file: string;
  /** Where A serves the file's paths. Default: the path of its first server. */
  basePath?: string;
}

/** A place whose values are kept out of all that is stored: one that a rule could name, `query:NAME` or `path:NAME`. */
export type RedactConfig = string | { at: string; endpoint?: string };

/** A token, which takes the place of the case's own credential, or headers. With nothing, the case goes as it is written. */
export type AuthResult =
  | string
  | {
      token?: string;
      headers?: Record<string, string> | Headers;
      /** In seconds from now. */
      expiresIn?: number;
      expiresAt?: Date | number | string;
    }
  | undefined
  | null;

/** `url` is where the side runs now, and `renewing` says that what the hook gave before has expired or was refused. */
export type AuthHook = (
  side: Side,
  identity: string,
  context: { url: string; renewing: boolean },
) => AuthResult | Promise<AuthResult>;

export interface Config {
  a?: TargetConfig | AppConfig | CalleeConfig;
  b?: TargetConfig | AppConfig | CalleeConfig;
  /** Files, folders or globs. */
  inputs?: string[];
  /** The inputs' environment: its name, or a Postman environment file. Default: the only one that they have. */
  env?: string;
  /** The team's OpenAPI files. One among the inputs, or that goldens were recorded from, counts without this. */
  openapi?: string | SpecConfig | (string | SpecConfig)[];
  /** Names endpoints whose ids do not look like ids, and declares reads and groups. */
  routes?: (string | RouteConfig)[];
  rules?: Rule[];
  /** Further target kinds, body formats, input readers and reporters. */
  plugins?: PluginConfig[];
  map?: MapConfig;
  data?: DataConfig;
  /** The services that the sides call, by a name of your choice. */
  dependencies?: Record<string, DependencyConfig>;
  effects?: EffectsConfig;
  redact?: RedactConfig[];
  /** Names credentials. Each is given by the name of its secret, as `equiv secrets` lists it, or by its value. */
  identities?: Record<string, string | undefined>;
  /** Supplies and renews the credential of an identity on a side. */
  auth?: AuthHook;
  /** Groups that B does not serve yet: expected failures in vitest, which keep the gate shut. Default: none. */
  pending?: string[];
  /** Both sides use the same data, so no write is sent to both. Default: false. */
  sharedState?: boolean;
  /** How many calls may be under way at one target. Default: 16. */
  concurrency?: number;
  /** The folder of the goldens. Default: `golden`. */
  golden?: string;
  /** A folder, or a `postgres://` URL. Default: `.equiv/evidence`. */
  evidence?: string;
  /** Names where this run takes place, for `gate.environments`. */
  environment?: string;
  /** What a person must check before the gate passes. */
  checks?: CheckConfig[];
  /** Golden cases, by name, that run first and cannot be accepted away in bulk. */
  priority?: (string | PriorityCase)[];
  explore?: ExploreConfig;
  shadow?: ShadowConfig;
  gate?: GateConfig;
}

export interface RouteConfig {
  /** Such as `POST /search` or `GET /users/{name}`. */
  route: string;
  /** Whether it changes nothing. Default: by its method. */
  read?: boolean;
  /** Set where a GraphQL endpoint has neither `graphql` nor `gql` in its path. */
  graphql?: boolean;
  /** Default: its first meaningful path segment. */
  group?: string;
}

export interface RouteChoice {
  /** Only these routes. Default: all. */
  include?: string[];
  exclude?: string[];
}
