import { relative, resolve } from 'node:path';
import {
  type ApiSpec,
  type CalleeConfig,
  type Config,
  type DatabaseConfig,
  digestOfSettings,
  Endpoints,
  Identities,
  inheritableOrigin,
  keyIdOf,
  Ledger,
  type Mode,
  priorityCases,
  RedactedPlaces,
  type Reporter,
  type Rule,
  RuleSet,
  type Side,
  type TargetConfig,
  UserError,
  Vault,
  type Verdict,
  withAnyPort,
} from '#core';
import { SQL_FILES } from '#inputs';
import type { RunSetup } from '#runner';
import {
  checkedConfig,
  GoldenStore,
  type LoadedConfig,
  loadConfig,
  loadPlugins,
  openEvidence,
  type RunRecord,
  readLedger,
  SecretStore,
  shown,
  withSources,
} from '#store';
import {
  addressFrom,
  calleeTarget,
  type Database,
  databaseAt,
  databaseTarget,
  type HttpTarget,
  httpTarget,
  isDatabaseAddress,
  serviceOf,
  type Target,
} from '#targets';
import { ApiSpecs, specCandidates } from './api-specs.js';
import { library } from './library.js';
import { Plugins } from './plugins/plugins.js';
import { Reporters } from './plugins/reporters.js';
import { pluginTarget, withFormats } from './plugins/target.js';

export interface ProjectOptions {
  /** Where to look for the config, and what relative inputs start from. Default: the process's own. */
  cwd?: string;
  /** The config's file, or the config itself. Default: the nearest `equiv.config.*`, if there is one. */
  config?: string | Config;
  /** Rules besides the config's. */
  rules?: readonly Rule[];
  /** The inputs' environment: its name, or a Postman environment file. Default: the config's `env`. */
  env?: string;
  /** Folders or files of evidence from other jobs and replicas, read besides the project's own. Default: none. */
  evidence?: readonly string[];
  /** Follows the run's events. */
  reporter?: Reporter;
}

export interface TargetOptions {
  /** A in place of the config's: its URL or a database's address, which inherits no `start`, `reset` or `writes`, or all of its settings. */
  a?: string | Config['a'];
  /** B, likewise. */
  b?: string | Config['b'];
  /** Declares B disposable. */
  writes?: boolean;
  /** Declares A disposable. */
  writesA?: boolean;
}

const DEFAULT_CONCURRENCY = 16;
const originOf = (url: string): string => new URL(withAnyPort(url)).origin;

function overridden(side: Side, configured: TargetConfig | undefined, url: string): TargetConfig {
  if (!/^https?:\/\/[^?#{}\s]+$/i.test(url) || !URL.canParse(url))
    throw new UserError(`--${side} must be an http:// or https:// URL with no query, or a database's address`);
  const { build, timeout, headers, tls, http2, host, rateLimit } = configured ?? {};
  // Credentials are for the host that the config names.
  return configured && originOf(configured.url) === originOf(url)
    ? { url, build, timeout, headers, tls, http2, host, rateLimit }
    : { url, build, timeout };
}

function overriddenDatabase(configured: Config['a'], database: string): DatabaseConfig {
  const { build, timeout } = configured && 'database' in configured ? configured : {};
  return { database, timeout, ...(build?.command !== undefined && { build: { command: build.command } }) };
}

/** The config with the settings that code gives in its place, or besides it. */
function withOptions(config: Config, { a, b, rules }: ProjectOptions & TargetOptions): Config {
  const settings = (side: string | Config['a']) => (typeof side === 'object' ? side : undefined);
  const given = checkedConfig({ a: settings(a), b: settings(b), rules: rules as Rule[] | undefined });
  return {
    ...config,
    a: given.a ?? config.a,
    b: given.b ?? config.b,
    rules: [...(config.rules ?? []), ...(given.rules ?? [])],
  };
}

/** A migration repo: its config, resolved once, and its files. */
export class Project {
  readonly root: string;
  /** Its `a` and `b` are absent where they are not HTTP services. */
  readonly config: Omit<Config, Side> & Partial<Record<Side, TargetConfig>>;
  readonly endpoints: Endpoints;
  readonly rules: RuleSet;
  readonly goldens: GoldenStore;
  readonly secrets: SecretStore;
  readonly vault: Vault;
  readonly specs: ApiSpecs;
  /** The URL or the database's address that the config has for each side, whatever is given in its place. */
  readonly addresses: Partial<Record<Side, string>> = {};
  private readonly callees: Partial<Record<Side, CalleeConfig>> = {};
  private report: Reporter | undefined;
  private reporters: Reporters | undefined;

  private constructor(
    { root, config, file }: LoadedConfig,
    readonly cwd: string,
    private readonly options: ProjectOptions & TargetOptions,
    specFiles: readonly string[],
    readonly plugins: Plugins,
  ) {
    this.root = root;
    this.config = { ...config, a: undefined, b: undefined };
    for (const side of ['a', 'b'] as const) {
      const [own, given] = [config[side], options[side]];
      this.addresses[side] = own && ('url' in own ? own.url : 'database' in own ? own.database : undefined);
      if (typeof given === 'string' && isDatabaseAddress(given))
        this.callees[side] = overriddenDatabase(own, addressFrom(cwd, root, given));
      else if (own && 'url' in own) this.config[side] = own;
      else if (own && 'app' in own) this.config[side] = serviceOf(own);
      else if (typeof given !== 'string') this.callees[side] = own;
    }
    this.goldens = new GoldenStore(resolve(root, config.golden ?? 'golden'));
    this.secrets = new SecretStore(root);
    this.specs = new ApiSpecs(this, specFiles);
    try {
      const places = new RedactedPlaces(config.redact ?? []);
      this.endpoints = new Endpoints([...(config.routes ?? []), ...places.routes], () => this.specs.endpoints);
      this.rules = new RuleSet(config.rules);
      this.vault = new Vault(this.secrets.key, places, new Identities(config.identities), plugins.formats);
    } catch (error) {
      throw error instanceof UserError && file ? new UserError(error.message, { place: shown(file) }) : error;
    }
  }

  static async open(options: ProjectOptions & TargetOptions & { inputs?: string[] }): Promise<Project> {
    const cwd = resolve(options.cwd ?? '.');
    const loaded = await loadConfig(cwd, options.config, library);
    loaded.config = withOptions(loaded.config, options);
    const plugins = new Plugins(await loadPlugins(loaded.config.plugins ?? [], loaded.root, library));
    const specFiles = await specCandidates(loaded.config, loaded.root, options.inputs ?? [], cwd);
    return new Project(loaded, cwd, options, specFiles, plugins);
  }

  /** The OpenAPI files of the config, of the inputs, and that goldens were recorded from. */
  apiSpecs(): ApiSpec[] {
    return this.specs.all;
  }

  /** The inputs' environment: a name, or the path of a file from the root. */
  get env(): string | undefined {
    const { env } = this.options;
    return env && /\.json$/i.test(env) ? relative(this.root, resolve(this.cwd, env)) : (env ?? this.config.env);
  }

  private isDeclaredDisposable(side: Side): boolean | undefined {
    return side === 'a' ? this.options.writesA : this.options.writes;
  }

  targetConfig(side: Side): TargetConfig | undefined {
    if (this.callees[side]) return undefined;
    const url = this.options[side];
    const config = typeof url === 'string' ? overridden(side, this.config[side], url) : this.config[side];
    return (
      config && { ...config, writes: this.isDeclaredDisposable(side) || config.writes, tls: this.resolved(config.tls) }
    );
  }

  /** The same names, with paths that start from the project's root. */
  resolved<Paths extends object>(paths: Paths | undefined): Paths | undefined {
    return (
      paths &&
      (Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, resolve(this.root, path)])) as Paths)
    );
  }

  /** How B's build is learned, with the environment for a command that prints it. */
  get buildOfB(): Pick<TargetConfig, 'build' | 'env'> {
    return this.callees.b ?? this.targetConfig('b') ?? {};
  }

  get isOverHttp(): boolean {
    return !this.callees.a && !this.callees.b;
  }

  isDatabase(side: Side): boolean {
    return 'database' in (this.callees[side] ?? {});
  }

  /** How folders are searched for inputs. Beside a service's requests, a .sql file is no case but part of its code. */
  get search(): { readers: Plugins['readers']; ignore: string[] } {
    const isOtherKind = (['a', 'b'] as const).some(
      (side) => (this.config[side] ?? this.callees[side]) && !this.isDatabase(side),
    );
    return { readers: this.plugins.readers, ignore: isOtherKind ? [SQL_FILES] : [] };
  }

  has(side: Side): boolean {
    return (this.callees[side] ?? this.targetConfig(side)) !== undefined;
  }

  target(side: Side, changes: Partial<TargetConfig> = {}): Target {
    const callee = this.callees[side];
    if (!callee) return this.httpTarget(side, changes);
    const { kinds, formats } = this.plugins;
    const { root } = this;
    const writes = this.isDeclaredDisposable(side) || ('writes' in callee && callee.writes);
    if ('database' in callee) return databaseTarget(side, { ...callee, writes }, root);
    const target =
      'kind' in callee
        ? pluginTarget(side, { ...callee, writes }, kinds, { root, sharedState: this.config.sharedState ?? false })
        : calleeTarget(side, callee, root);
    return formats.length > 0 ? withFormats(target, formats) : target;
  }

  httpTarget(side: Side, changes: Partial<TargetConfig> = {}): HttpTarget {
    const config = this.targetConfig(side);
    if (this.callees[side]) throw new UserError(`this takes an HTTP service, which ${side.toUpperCase()} is not`);
    if (!config)
      throw new UserError(`${side.toUpperCase()} is not set`, {
        detail: `Pass --${side} URL, or set "${side}" in the config (equiv init writes one)`,
      });
    const a = this.targetConfig('a');
    const ofB = side === 'b' ? { map: this.config.map, alias: inheritableOrigin(a?.url) } : {};
    const hook = this.config.auth;
    const auth = hook && {
      hook,
      vault: this.vault,
      notify: (message: string) => this.report?.({ type: 'notice', message }),
    };
    return httpTarget(
      side,
      { ...config, ...changes },
      { root: this.root, auth, formats: this.plugins.formats, ...ofB },
    );
  }

  /** The database that a side is, or names. One whose address has `{port}` exists only while equiv runs its service. */
  database(side: Side): Database | undefined {
    const callee = this.callees[side];
    const address = callee && 'database' in callee ? callee.database : this.targetConfig(side)?.database;
    return address === undefined || address.includes('{port}') ? undefined : databaseAt(address, this.root);
  }

  needGoldens(): void {
    if (this.goldens.all.length > 0) return;
    throw new UserError(`there are no goldens in ${shown(this.goldens.folder)}`, {
      detail: 'Make them with: equiv record',
    });
  }

  ledger(): Ledger {
    const priority = priorityCases(this.config.priority).map((it) => it.case);
    return new Ledger(readLedger(this.goldens.folder), new Set(priority));
  }

  /** Changes whenever something does that bears on a verdict. */
  get rulesDigest(): string {
    const { map, routes } = this.config;
    const { build } = this.buildOfB;
    const written = this.specs.written.toSorted();
    return digestOfSettings([
      this.rules.digest,
      map,
      routes,
      build?.header ?? build,
      written,
      ...this.plugins.settings,
    ]);
  }

  /** The same for a verdict on stored data. */
  get dataDigest(): string {
    const rules = this.config.rules?.filter(({ at }) => at.startsWith('table:'));
    return digestOfSettings([new RuleSet(rules).digest, this.config.data ?? {}]);
  }

  /** Passes an event to the user's reporter, and to those of the plugins. */
  readonly follow: Reporter = (event) => {
    const { reporter } = this.options;
    this.reporters ??= new Reporters(this.plugins.reporters, this.root, (message) =>
      reporter?.({ type: 'notice', message }),
    );
    this.reporters.follow(event);
    reporter?.(event);
  };

  /** Ends a run's stream of events. It throws if one of the plugins' reporters has failed. */
  async finish(verdict?: Verdict): Promise<void> {
    this.follow({ type: 'finished', verdict });
    const { reporters } = this;
    this.reporters = undefined;
    await reporters?.close();
  }

  setup(report: Reporter): RunSetup {
    this.report = report;
    const { endpoints, rules, config } = this;
    const buildHeader = (config.b?.build ?? config.a?.build)?.header?.toLowerCase();
    const ledger = this.ledger();
    return {
      endpoints,
      rules,
      ledger,
      priority: ledger.priority,
      concurrency: config.concurrency ?? DEFAULT_CONCURRENCY,
      vault: this.vault,
      buildHeader,
      report,
    };
  }

  runHead(
    mode: Mode,
    b: Pick<Target, 'identity' | 'version'>,
    a?: Pick<Target, 'identity'>,
  ): Pick<RunRecord, 'mode' | 'target' | 'version' | 'a' | 'keyId' | 'environment' | 'rules'> {
    return {
      mode,
      target: b.identity,
      version: b.version?.(),
      a: a?.identity,
      keyId: keyIdOf(this.secrets.keepKey()),
      environment: this.config.environment,
      rules: this.rulesDigest,
    };
  }

  openEvidence(): ReturnType<typeof openEvidence> {
    return openEvidence(this.root, this.config.evidence);
  }

  async readEvidence(): ReturnType<Awaited<ReturnType<typeof openEvidence>>['read']> {
    const store = await this.openEvidence();
    return withSources(await store.read().finally(() => store.close()), this.options.evidence ?? [], this.cwd);
  }
}
