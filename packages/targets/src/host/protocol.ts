import type { WrittenOutcome } from '#core';
import type { Bypass, Surroundings } from '../target.js';

/** What a host is to load, and what for. It is the one argument of its process. */
export interface Order {
  use: 'function' | 'app';
  root: string;
  /** A path from the root, or the name of a package. */
  module: string;
  /** The keys that lead from the module to the value. */
  keys: string[];
  standIns?: Surroundings['standIns'];
}

/** One call, and the `traceparent` for what it calls in turn. */
export interface Task {
  json: string;
  trace?: string;
}

/** How one call went. */
export type Result =
  { outcome: WrittenOutcome; time: number; took: number } | { failure: string } | { unobserved: string };

/** A host may send this at any time. */
export interface Aside {
  bypass: Bypass;
}

/** A host's first message but for those. An app's has its port. */
export type Greeting = { ready: true; port?: number } | { fault: string };
