import type { Rebuff } from '../http/rebuff.js';
import type { Flow, HttpRequest } from './flow.js';
import type { NoiseRule } from './golden.js';
import type { Timing } from './latency.js';
import type { Observation } from './observation.js';
import type { Difference, Judgement, Outcome, Verdict } from './outcome.js';

export type Mode = 'record' | 'test' | 'contract' | 'diff' | 'explore' | 'data' | 'shadow' | 'resolve';

/** What a verdict was judged on. All of it is redacted. */
export interface Sample {
  request: HttpRequest;
  a: Observation;
  b: Observation;
  noise: readonly NoiseRule[];
}

/** A case, or an exchange of live traffic, has its outcome. */
export interface CaseEvent {
  type: 'case';
  name: string;
  endpoint: string;
  /** The input file of its flow and its position there. Live traffic has none. */
  origin?: { source: string; index: number };
  /** The flow of a generated input, which no file holds. It is redacted. */
  flow?: Flow;
  /** Set for one of the config's priority cases. */
  priority?: true;
  outcome: Outcome;
  /** Why it is unverified. */
  reason?: string;
  /** Set where equiv never meant to compare it: a held-back write, or traffic left out by the config. */
  leftOut?: 'write' | 'config';
  judgement: Judgement;
  /** The differences that count against B: neither accepted nor behind another. */
  open: readonly Difference[];
  /** A's status, where it answered. */
  status?: number;
  /** How A turned the request away, if it did. */
  rebuff?: Rebuff;
  /** The build that B's answer named. */
  build?: string;
  /** The time by B's own clock, as its `Date` header gave it. */
  date?: string;
  /** Each side's time to answer, in milliseconds. */
  took: { a?: number; b?: number };
  /** The two times, where they can be set against each other. */
  timing?: Timing;
  /** Names the request, so that a later run can tell that it was asked again. */
  input(): string;
  /** Made on demand, since live traffic needs it for few exchanges. */
  sample(): Sample;
}

export type RunEvent =
  | { type: 'loaded'; mode: Mode; flows: number; cases: number }
  /** `sources` counts the endpoints and arbitraries, and `open` the inputs of earlier findings. */
  | { type: 'exploring'; seed: number; sources: number; open: number }
  | { type: 'progress'; doing: string; done: number; total?: number }
  | CaseEvent
  /** A listener is ready. */
  | { type: 'listening'; url: string; admin?: string }
  /** Something that the user should know. `doubt` marks what keeps the run from passing. */
  | { type: 'notice'; message: string; doubt?: true }
  /** The last event of a run. The shadow proxy has no verdict. */
  | { type: 'finished'; verdict?: Verdict };

/** Anything that follows a run: terminal output, evidence, metrics, or the user's own. */
export type Reporter = (event: RunEvent) => void;
