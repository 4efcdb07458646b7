import { resolve } from 'node:path';
import {
  type CalleeConfig,
  type Config,
  type DatabaseConfig,
  type Endpoints,
  type Golden,
  inheritableOrigin,
  type Observation,
  parseDuration,
  Redactor,
  type RuleSet,
  type Secrets,
  type Side,
  type TargetConfig,
  UserError,
  type Vault,
  withAnyPort,
} from '#core';
import {
  addressFrom,
  calleeTarget,
  type Database,
  databaseAt,
  databaseTarget,
  type EffectSettings,
  type HttpTarget,
  httpTarget,
  isDatabaseAddress,
  type Memory,
  neutralOrigin,
  type Purpose,
  rowWatch,
  serviceOf,
  type Target,
  type Writers,
  withEffects,
} from '#targets';
import type { Plugins } from '../plugins/plugins.js';
import { pluginTarget, withFormats } from '../plugins/target.js';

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

interface Context {
  root: string;
  cwd: string;
  plugins: Plugins;
  vault: Vault;
  endpoints: Endpoints;
  rules: RuleSet;
  /** Tells the user something during a run. */
  notify(message: string, doubt?: true): void;
  goldens(): Golden[];
}

const DEFAULT_SETTLE = '250ms';

/** The same names, with paths that start from the project's root. */
export function fromRoot<Paths extends object>(root: string, paths: Paths | undefined): Paths | undefined {
  return (
    paths && (Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, resolve(root, path)])) as Paths)
  );
}

const observationsIn = (goldens: readonly Golden[]): Observation[] =>
  goldens.flatMap(({ cases }) => cases.map(({ observation }) => observation));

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

/** Whether a side is a database, and does not just name one. */
const isDatabaseSide = (config: Config['a']): config is DatabaseConfig =>
  config !== undefined && 'database' in config && !['url', 'app', 'module', 'function'].some((key) => key in config);

function overriddenDatabase(configured: Config['a'], database: string): DatabaseConfig {
  const { build, timeout } = configured && 'database' in configured ? configured : {};
  return { database, timeout, ...(build?.command !== undefined && { build: { command: build.command } }) };
}

/** What A and B are, by the config and the flags, and the targets that reach them. */
export class Sides {
  /** The config's sides that are HTTP services. */
  readonly services: Partial<Record<Side, TargetConfig>> = {};
  /** The URL or the database's address that the config has for each side, whatever is given in its place. */
  readonly addresses: Partial<Record<Side, string>> = {};
  private readonly callees: Partial<Record<Side, CalleeConfig>> = {};
  private readonly memory: Memory;
  private readonly writers: Writers = {};

  constructor(
    private readonly config: Config,
    private readonly options: TargetOptions,
    private readonly context: Context,
  ) {
    this.memory = { tried: [], called: new Set(), told: new Set(), recorded: () => observationsIn(context.goldens()) };
    for (const side of ['a', 'b'] as const) {
      const [own, given] = [config[side], options[side]];
      this.addresses[side] = own && ('url' in own ? own.url : isDatabaseSide(own) ? own.database : undefined);
      if (typeof given === 'string' && isDatabaseAddress(given))
        this.callees[side] = overriddenDatabase(own, addressFrom(context.cwd, context.root, given));
      else if (own && 'url' in own) this.services[side] = own;
      else if (own && 'app' in own) this.services[side] = serviceOf(own);
      else if (typeof given !== 'string') this.callees[side] = own;
    }
  }

  /** The header in which each side names its build, in lower case. */
  get buildHeader(): string | undefined {
    return (this.services.b?.build ?? this.services.a?.build)?.header?.toLowerCase();
  }

  private isDeclaredDisposable(side: Side): boolean | undefined {
    return side === 'a' ? this.options.writesA : this.options.writes;
  }

  targetConfig(side: Side): TargetConfig | undefined {
    if (this.callees[side]) return undefined;
    const url = this.options[side];
    const config = typeof url === 'string' ? overridden(side, this.services[side], url) : this.services[side];
    return (
      config && {
        ...config,
        writes: this.isDeclaredDisposable(side) || config.writes,
        tls: fromRoot(this.context.root, config.tls),
      }
    );
  }

  /** How B's build is learned, with the environment for a command that prints it. */
  get buildOfB(): Pick<TargetConfig, 'build' | 'env'> {
    const { build, env }: Pick<TargetConfig, 'build' | 'env'> = this.callees.b ?? this.targetConfig('b') ?? {};
    const nowhere = Object.entries(this.config.dependencies ?? {}).flatMap(([name, { env: variable }]) =>
      variable ? [[variable, neutralOrigin(name)]] : [],
    );
    return { build, env: { ...env, ...Object.fromEntries(nowhere) } };
  }

  get isOverHttp(): boolean {
    return !this.callees.a && !this.callees.b;
  }

  isDatabase(side: Side): boolean {
    return isDatabaseSide(this.callees[side]);
  }

  has(side: Side): boolean {
    return (this.callees[side] ?? this.targetConfig(side)) !== undefined;
  }

  /** What the evidence knows a side by, if it is set. */
  identityOf(side: Side): string | undefined {
    return this.has(side) ? this.target(side).identity : undefined;
  }

  private reachOf(side: Side): EffectSettings['reach'] {
    const config = this.callees[side] ?? this.targetConfig(side) ?? {};
    if (['app', 'module', 'function'].some((key) => key in config)) return 'intercepted';
    return 'command' in config ? 'command' : this.targetConfig(side)?.start ? 'started' : 'running';
  }

  /** Rows are watched where each side that is set names its database. */
  private rowsOf({ side, restartable }: Target): EffectSettings['rows'] {
    const addressOf = (it: Side): string | undefined => (this.isDatabase(it) ? undefined : this.databaseAddress(it));
    const [address, other] = [addressOf(side), side === 'a' ? 'b' : 'a'] as const;
    if (address === undefined || (this.has(other) && addressOf(other) === undefined)) return undefined;
    const { root, vault, rules } = this.context;
    const { data = {}, effects } = this.config;
    return rowWatch({
      side,
      restartable,
      address,
      root,
      vault,
      rules,
      data,
      tables: effects?.tables,
      writers: this.writers,
    });
  }

  private watching<Own extends Target>(target: Own, purpose: Purpose): Own {
    const { dependencies = {}, effects } = this.config;
    return withEffects(target, {
      dependencies,
      purpose,
      reach: this.reachOf(target.side),
      settle: parseDuration(effects?.settle ?? DEFAULT_SETTLE),
      rows: purpose === 'cases' || purpose === 'trials' ? this.rowsOf(target) : undefined,
      memory: this.memory,
      endpointOf: (request) => this.context.endpoints.of(request).name,
      notify: this.context.notify,
    });
  }

  /** After a whole run on A, or a run against its goldens: a dependency that neither it nor a golden called is probably reached some other way. */
  tellOfUncalled(ranA = true): void {
    const uncalled = Object.keys(this.config.dependencies ?? {}).filter((name) => !this.memory.called.has(name));
    if (uncalled.length === 0 || this.isDatabase('a')) return;
    const goldens = this.context.goldens();
    const parts = observationsIn(goldens).flatMap((it) => (it.kind === 'answer' && it.parts) || []);
    const isRecorded = (name: string): boolean =>
      parts.some((part) => [`call:${name}`, `startup:${name}`].includes(part.name));
    // A golden that is older than the dependency cannot tell, and its cases say so.
    const wasWatched = (name: string): boolean =>
      ranA || goldens.every(({ watched }) => watched?.includes(`call:${name}`));
    for (const name of uncalled.filter((it) => wasWatched(it) && !isRecorded(it)))
      this.context.notify(
        `A never called the stand-in for ${name}, so it may be calling ${name} itself. Check that A takes the address from "env" or "port" in dependencies.${name}, and that a case leads to a call`,
        true,
      );
  }

  /** A side that is only to be asked for its build. It is never reset, and one that is running needs no stand-ins. */
  forBuild(side: Side, changes: Partial<TargetConfig> = {}): Target {
    const unreset = { ...changes, reset: undefined };
    return this.reachOf(side) === 'running' && !this.callees[side]
      ? this.service(side, unreset)
      : this.target(side, unreset, 'shapes');
  }

  target(side: Side, changes: Partial<TargetConfig> = {}, purpose: Purpose = 'cases'): Target {
    const callee = this.callees[side];
    if (!callee) return this.httpTarget(side, changes, purpose);
    const { kinds, formats } = this.context.plugins;
    const { root } = this.context;
    const writes = this.isDeclaredDisposable(side) || ('writes' in callee && callee.writes);
    if (isDatabaseSide(callee)) return databaseTarget(side, { ...callee, writes }, root);
    this.context.vault.inherit();
    const target =
      'kind' in callee
        ? pluginTarget(side, { ...callee, writes }, kinds, { root, sharedState: this.config.sharedState ?? false })
        : calleeTarget(side, callee, root);
    return this.watching(formats.length > 0 ? withFormats(target, formats) : target, purpose);
  }

  httpTarget(side: Side, changes: Partial<TargetConfig> = {}, purpose: Purpose = 'cases'): HttpTarget {
    return this.watching(this.service(side, changes), purpose);
  }

  private service(side: Side, changes: Partial<TargetConfig>): HttpTarget {
    const config = this.targetConfig(side);
    if (this.callees[side]) throw new UserError(`this takes an HTTP service, which ${side.toUpperCase()} is not`);
    if (!config)
      throw new UserError(`${side.toUpperCase()} is not set`, {
        detail: `Pass --${side} URL, or set "${side}" in the config (equiv init writes one)`,
      });
    const a = this.targetConfig('a');
    const ofB = side === 'b' ? { map: this.config.map, alias: inheritableOrigin(a?.url) } : {};
    const hook = this.config.auth;
    const { root, vault, notify, plugins } = this.context;
    if (config.start || 'app' in config) vault.inherit(config.env);
    const tell = (text: string, secrets: Secrets): void => notify(new Redactor(vault, {}, secrets).label(text));
    return httpTarget(
      side,
      { ...config, ...changes },
      { root, auth: hook && { hook, vault, notify }, formats: plugins.formats, tell, ...ofB },
    );
  }

  private databaseAddress(side: Side): string | undefined {
    const callee = this.callees[side];
    return callee && 'database' in callee ? callee.database : this.targetConfig(side)?.database;
  }

  /** The database that a side is, or names. One whose address has `{port}` exists only while equiv runs its service. */
  database(side: Side): Database | undefined {
    const address = this.databaseAddress(side);
    return address === undefined || address.includes('{port}') ? undefined : databaseAt(address, this.context.root);
  }
}
