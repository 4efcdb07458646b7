import type { HttpRequest, Observation, OwnOrigins, Secrets, Side, TargetConfig } from '#core';
import type { BodyGuard } from './http/connection.js';

export interface CallOptions {
  guard?: BodyGuard;
  timeout?: number;
  /** Under a rate limit: `shed` gives the call up rather than wait long, and `none` lets a client's own go at once. */
  pacing?: 'shed' | 'none';
  /** Set for one of a flow's cases, whose side effects are then part of its answer. */
  effects?: {
    write: boolean;
    /** What A did for the case before. Its recording then answers the outgoing calls. */
    recorded?: Observation;
  };
}

/** A target that is running. */
export interface Instance {
  origins: OwnOrigins;
  /** The addresses that stand for it in its answers, its own first. Only an HTTP service has any. */
  urls: string[];
  call(request: HttpRequest, options?: CallOptions): Promise<Observation>;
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
  open(): Promise<Instance>;
}
