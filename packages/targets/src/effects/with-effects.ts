import {
  type DependencyConfig,
  type HttpRequest,
  type Observation,
  type Outgoing,
  type Part,
  type Side,
  UserError,
} from '#core';
import type { Instance, Target } from '../target.js';
import { heedingBypasses } from './intercept/bypasses.js';

/** Tells what each write changed in a side's database. */
export interface RowWatch {
  watched: string[];
  open(instance: Instance): Promise<{
    before(): Promise<void>;
    /** Called once the write has settled. */
    after(): Promise<Part[]>;
    close(): Promise<void>;
  }>;
}

/**
 * What a side is opened for.
 * - `cases`: its side effects are part of its answers.
 * - `trials`: likewise, but equiv makes up or repeats the cases, so A's writes are answered from any recording that has one.
 * - `shapes`: B holds other data, so its calls are answered and not compared.
 * - `shadow`: it serves live traffic, so nothing waits and nothing is recorded.
 * - `traffic`: likewise, but A's answers are being recorded, and equiv asks it for each read again.
 */
export type Purpose = 'cases' | 'trials' | 'shapes' | 'shadow' | 'traffic';

/** What outlasts an instance, and passes from A to B. */
export interface Memory {
  /** A's calls that belong to no case, once it has started. */
  background?: Outgoing[];
  /** The writes that were forwarded for trials. */
  tried: Outgoing[];
  /** The dependencies that A has called. */
  called: Set<string>;
  /** The bypasses that the user has been told of. */
  told: Set<string>;
  /** A's observations in the goldens. */
  recorded(): readonly Observation[];
}

export interface EffectSettings {
  dependencies: Readonly<Record<string, DependencyConfig>>;
  /** How the side comes by a stand-in's address: it is `running` already, is `started` with it, is a `command` that gets one for each run, or is `intercepted`. */
  reach: 'running' | 'started' | 'command' | 'intercepted';
  purpose: Purpose;
  /** In milliseconds. */
  settle: number;
  rows?: RowWatch;
  memory: Memory;
  endpointOf(request: HttpRequest): string;
  notify(message: string, doubt?: true): void;
}

/** A port or a variable that serves twice would send calls to the wrong upstream, or take B's for A's. */
function checkDistinct(dependencies: EffectSettings['dependencies']): void {
  const seen = new Set<string>();
  for (const [name, { url, env, port = {} }] of Object.entries(dependencies)) {
    const place = `dependencies.${name}`;
    if (url.includes('{port}'))
      throw new UserError('equiv does not start a dependency, so its URL cannot have {port}', { place });
    const ports = Object.values(port).flatMap((it) =>
      it === undefined ? [] : `the port ${`${it}`.split(':').at(-1)}`,
    );
    for (const claim of [...ports, ...(env ? [`the variable ${env}`] : [])]) {
      if (seen.has(claim))
        throw new UserError(`${claim} is given twice`, {
          place,
          detail: 'Each dependency needs a variable of its own, and a port of its own for each side',
        });
      seen.add(claim);
    }
  }
}

function checkReach(side: Side, { dependencies, reach }: EffectSettings): void {
  for (const [name, { env, port }] of Object.entries(dependencies)) {
    if (reach === 'intercepted' || port?.[side] !== undefined || (env && reach !== 'running')) continue;
    throw new UserError(`${side.toUpperCase()} cannot be pointed at a stand-in, so it would call ${name} itself`, {
      place: `dependencies.${name}`,
      detail:
        reach === 'running'
          ? `Set "port": { "${side}": PORT }, and run ${side.toUpperCase()} with that port as the address of ${name}. Or give it "start"`
          : `Set "env" to the variable from which it reads the address of ${name}`,
    });
  }
}

/** The same target, with stand-ins for its dependencies, and with its side effects as parts of its answers. */
export function withEffects<Own extends Target>(target: Own, settings: EffectSettings): Own {
  const { dependencies, purpose, rows } = settings;
  const watched = [...Object.keys(dependencies).map((name) => `call:${name}`), ...(rows?.watched ?? [])].sort();
  if (watched.length === 0) return target;
  checkDistinct(dependencies);
  const inner = settings.reach === 'intercepted' ? heedingBypasses(target, settings) : target;
  if (purpose === 'shadow' || purpose === 'traffic')
    return { ...target, open: async () => (await import('./in-traffic.js')).openInTraffic(inner, settings) };
  const habits = { traces: false, calling: new Set<string>(), endpointOf: settings.endpointOf };
  return {
    ...target,
    watched: purpose === 'shapes' ? undefined : watched,
    check: () => checkReach(target.side, settings),
    async open() {
      checkReach(target.side, settings);
      return (await import('./watch.js')).openWatched(inner, settings, habits);
    },
  };
}
