import type { HttpRequest, Observation, OwnOrigins, Secrets, Side, TargetConfig } from '#core';
import type { ObserveOptions } from './http/connection.js';

export interface CallOptions extends ObserveOptions {
  /** Under a rate limit: `shed` gives the call up rather than wait long, and `none` lets a client's own go at once. */
  pacing?: 'shed' | 'none';
  /** Set for one of a flow's cases, whose side effects are then part of its answer. */
  effects?: {
    write: boolean;
    /** What A did for the case before. Its recording then answers the outgoing calls. */
    recorded?: Observation;
    /** No case of its flow has an answer yet, so this one keeps the calls that A made as it started. */
    first?: boolean;
  };
  /** Added to a command's environment for this run. */
  env?: Record<string, string>;
}

/** Where a side is to find its dependencies. */
export interface Surroundings {
  /** These win over its own variables. */
  env: Record<string, string>;
  /** Each dependency's declared URL, the address that takes its place, and the variable that holds it. */
  standIns: readonly { name: string; url: string; address: string; variable?: string }[];
  /** For a side whose calls are intercepted. */
  tell?(bypass: Bypass): void;
}

/** A call that no stand-in got: it `passed` to a host that is no dependency, or `escaped` the hooks on its way to one, or may come from a program that the side `started`. */
export type Bypass = { passed: string } | { escaped: string; started?: true } | { started: true };

/** A target that is running. */
export interface Instance {
  origins: OwnOrigins;
  /** The addresses that stand for it in its answers, its own first. Only an HTTP service has any. */
  urls: string[];
  call(request: HttpRequest, options?: CallOptions): Promise<Observation>;
  /** Waits until the answers so far have all of their side effects, as `close` does. */
  settled?(): Promise<void>;
  close(): Promise<void>;
}

/** One side of a migration. */
export interface Target {
  side: Side;
  config: Partial<TargetConfig>;
  /** What evidence calls it. */
  identity: string;
  /** A digest of its code as it stands, where equiv can tell. */
  version?(): string;
  /** Whether each `open` gives it fresh state. */
  restartable: boolean;
  /** Any call may change its state, as a function's may. It takes one flow at a time, and is asked again by whole flows. */
  stateful?: boolean;
  /** The side effects that its answers hold, in order: `call:NAME` for each dependency, and `table:NAME` or `table:*`. */
  watched?: string[];
  /** The credentials among its own headers. */
  secrets: Secrets;
  /** Throws if it cannot be opened as it is configured, so that nothing is sent to the other side first. */
  check?(): void;
  open(surroundings?: Surroundings): Promise<Instance>;
}
