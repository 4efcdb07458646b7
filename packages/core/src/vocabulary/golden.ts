import type { RedactConfig } from './config.js';
import type { Case, Flow, Locator } from './flow.js';
import type { Observation } from './observation.js';

export type TokenKind = 'clock' | 'date' | 'uuid' | 'jwt' | 'secret' | 'integer' | 'number' | 'hex' | 'token' | 'word';

/** A token that A varies. B's must be of the same kind and, with `oneOf`, among those that A gave. */
export interface TokenNoise extends Locator {
  at: string;
  varies: TokenKind;
  oneOf?: string[];
}

/** A rule learned from A against A. */
export type NoiseRule =
  | TokenNoise
  /** A gives one of these whole values, each as `fingerprint` writes it. */
  | { at: string; flips: string[] }
  /** The name of this field is made anew each time. */
  | { at: string; nameVaries: TokenKind }
  | { at: string; unordered: true }
  /** A varies here in a way that no rule describes. */
  | { at: string; unstable: true };

/** A case with what A did for it. */
export interface Step extends Case {
  observation: Observation;
  noise: NoiseRule[];
  /** It, or a write before it, was sent to A only once, so that what A makes anew there is a guess. */
  once?: true;
}

/** A's redacted observations of one flow. */
export interface Golden extends Flow<Step> {
  /** Names the key that made the digests of the secrets in the responses. */
  keyId?: string;
  /** The places of the config's `redact` that it was redacted under, a list for each time. B's answers go through the same. */
  redacted?: RedactConfig[][];
  /** The side effects that were looked for: see `Target.watched`. */
  watched?: string[];
  /** A's origin, where B may take it over. */
  origin?: string;
}
