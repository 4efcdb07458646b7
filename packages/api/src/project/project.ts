import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import {
  type ApiSpec,
  type Config,
  digestOfSettings,
  Endpoints,
  Identities,
  keyIdOf,
  Ledger,
  type Mode,
  priorityCases,
  RedactedPlaces,
  type Reporter,
  type Rule,
  RuleSet,
  type Side,
  splitSource,
  UserError,
  Vault,
  type Verdict,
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
import type { Target } from '#targets';
import { library } from '../library.js';
import { Plugins } from '../plugins/plugins.js';
import { Reporters } from '../plugins/reporters.js';
import { ApiSpecs, specCandidates } from './api-specs.js';
import { lenientRules } from './lenient-rules.js';
import { Sides, type TargetOptions } from './sides.js';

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

const DEFAULT_CONCURRENCY = 16;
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
  readonly config: Omit<Config, Side>;
  readonly sides: Sides;
  readonly endpoints: Endpoints;
  readonly rules: RuleSet;
  readonly goldens: GoldenStore;
  readonly secrets: SecretStore;
  readonly vault: Vault;
  readonly specs: ApiSpecs;
  private report: Reporter | undefined;
  private reporters: Reporters | undefined;

  private constructor(
    { root, config }: LoadedConfig,
    readonly cwd: string,
    private readonly options: ProjectOptions & TargetOptions,
    specFiles: readonly string[],
    readonly plugins: Plugins,
  ) {
    this.root = root;
    this.config = config;
    this.goldens = new GoldenStore(root, resolve(root, config.golden ?? 'golden'));
    this.secrets = new SecretStore(root);
    this.specs = new ApiSpecs(this, specFiles);
    const places = new RedactedPlaces(config.redact ?? []);
    this.endpoints = new Endpoints([...(config.routes ?? []), ...places.routes], () => this.specs.endpoints);
    this.rules = new RuleSet(config.rules);
    this.vault = new Vault(this.secrets.key, places, new Identities(config.identities), plugins.formats);
    const notify = (message: string, doubt?: true): void =>
      this.report?.({ type: 'notice', message, ...(doubt && { doubt }) });
    this.sides = new Sides(config, options, {
      root,
      cwd,
      plugins,
      vault: this.vault,
      endpoints: this.endpoints,
      rules: this.rules,
      notify,
      goldens: () => this.goldens.all.map(({ golden }) => golden),
    });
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

  /** How folders are searched for inputs. Beside a service's requests, a .sql file is no case but part of its code. */
  get search(): { readers: Plugins['readers']; ignore: string[] } {
    const isOtherKind = (['a', 'b'] as const).some((side) => this.sides.has(side) && !this.sides.isDatabase(side));
    return { readers: this.plugins.readers, ignore: isOtherKind ? [SQL_FILES] : [] };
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
    const { build } = this.sides.buildOfB;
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
    const ledger = this.ledger();
    const { a } = this.sides.services;
    return {
      endpoints,
      rules,
      ledger,
      priority: ledger.priority,
      concurrency: config.concurrency ?? DEFAULT_CONCURRENCY,
      vault: this.vault,
      buildHeader: this.sides.buildHeader,
      restartsA: Boolean(a?.start ?? a?.reset),
      pathOf: (source) => {
        const stored = this.goldens.of(source);
        return stored && !existsSync(resolve(this.root, splitSource(source).input)) ? shown(stored.path) : undefined;
      },
      report,
    };
  }

  runHead(
    mode: Mode,
    b: Pick<Target, 'identity' | 'version'>,
    a?: Pick<Target, 'identity'>,
  ): Pick<RunRecord, 'mode' | 'target' | 'version' | 'a' | 'keyId' | 'environment' | 'rules' | 'lenient'> {
    return {
      mode,
      target: b.identity,
      version: b.version?.(),
      a: a?.identity,
      keyId: keyIdOf(this.secrets.key()),
      environment: this.config.environment,
      rules: this.rulesDigest,
      lenient: lenientRules(this.config),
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
