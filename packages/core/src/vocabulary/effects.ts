import type { Header } from './flow.js';
import type { Side } from './observation.js';

/** A service that A and B call, and that equiv stands in for. */
export interface DependencyConfig {
  /** Where A's calls go, with a base path if it has one. */
  url: string;
  /** The variable in which a side that equiv starts gets the stand-in's address. */
  env?: string;
  /** Where to listen for a side that is running already, as `[HOST:]PORT`. Each side has its own, so that no call of B's is taken for A's. */
  port?: Partial<Record<Side, number | string>>;
  /** Routes whose calls are background noise, such as `GET /health`. They are answered, and never compared. */
  ignore?: string[];
}

export interface EffectsConfig {
  /** How long after an answer its side effects may come. Default: 250ms. */
  settle?: string;
  /** The tables whose changes are compared, by their names on A, where both sides name a database. Default: all. */
  tables?: string[];
}

/** What a side asked of a dependency. Header names are in lower case, and the body is as it was sent. */
export interface OutgoingRequest {
  method: string;
  /** The path and query, after the dependency's base path. */
  url: string;
  headers: readonly Header[];
  body: Buffer;
}

/** What a dependency answered. Header names are in lower case, and the body is as it was sent. */
export interface Reply {
  status: number;
  headers: readonly Header[];
  body: Buffer;
}

/** One call to a dependency. It has no reply where no recording had one for it. */
export interface Outgoing {
  dependency: string;
  request: OutgoingRequest;
  reply?: Reply;
}

/** Begins the reason of a case that was sent, and whose side effects could not be recorded. */
export const EFFECTS_UNKNOWN = 'its side effects could not be observed';
