import { resolve } from 'node:path';
import {
  type CalleeConfig,
  type Config,
  type DatabaseConfig,
  inheritableOrigin,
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
  type HttpTarget,
  httpTarget,
  isDatabaseAddress,
  serviceOf,
  type Target,
} from '#targets';
import type { Plugins } from './plugins/plugins.js';
import { pluginTarget, withFormats } from './plugins/target.js';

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
  /** Tells the user something during a run. */
  notify(message: string): void;
}

/** The same names, with paths that start from the project's root. */
export function fromRoot<Paths extends object>(root: string, paths: Paths | undefined): Paths | undefined {
  return (
    paths && (Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, resolve(root, path)])) as Paths)
  );
}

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

/** What A and B are, by the config and the flags, and the targets that reach them. */
export class Sides {
  /** The config's sides that are HTTP services. */
  readonly services: Partial<Record<Side, TargetConfig>> = {};
  /** The URL or the database's address that the config has for each side, whatever is given in its place. */
  readonly addresses: Partial<Record<Side, string>> = {};
  private readonly callees: Partial<Record<Side, CalleeConfig>> = {};

  constructor(
    private readonly config: Config,
    private readonly options: TargetOptions,
    private readonly context: Context,
  ) {
    for (const side of ['a', 'b'] as const) {
      const [own, given] = [config[side], options[side]];
      this.addresses[side] = own && ('url' in own ? own.url : 'database' in own ? own.database : undefined);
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
    return this.callees.b ?? this.targetConfig('b') ?? {};
  }

  get isOverHttp(): boolean {
    return !this.callees.a && !this.callees.b;
  }

  isDatabase(side: Side): boolean {
    return 'database' in (this.callees[side] ?? {});
  }

  has(side: Side): boolean {
    return (this.callees[side] ?? this.targetConfig(side)) !== undefined;
  }

  target(side: Side, changes: Partial<TargetConfig> = {}): Target {
    const callee = this.callees[side];
    if (!callee) return this.httpTarget(side, changes);
    const { kinds, formats } = this.context.plugins;
    const { root } = this.context;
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
    const { root, vault, notify, plugins } = this.context;
    return httpTarget(
      side,
      { ...config, ...changes },
      { root, auth: hook && { hook, vault, notify }, formats: plugins.formats, ...ofB },
    );
  }

  /** The database that a side is, or names. One whose address has `{port}` exists only while equiv runs its service. */
  database(side: Side): Database | undefined {
    const callee = this.callees[side];
    const address = callee && 'database' in callee ? callee.database : this.targetConfig(side)?.database;
    return address === undefined || address.includes('{port}') ? undefined : databaseAt(address, this.context.root);
  }
}
