import type { CheckConfig, DataConfig, MapConfig, PriorityCase } from '#core';
import type { GateResult } from '../gate/result.js';
import type { Inventory } from '../inventory/model.js';

/** What a plan is made from, apart from its own text. */
export interface PlanSources {
  inventory: Inventory;
  groupOf(endpoint: string): string;
  map: MapConfig;
  /** Absent where there are no databases to compare. */
  data?: DataConfig;
  checks: readonly CheckConfig[];
  priority: readonly PriorityCase[];
  /** What the contract says of where A breaks its own OpenAPI files. */
  specBreaks: readonly string[];
  /** Absent where only the plan's text is checked. */
  evidence?: { gate: GateResult; signed: readonly string[] };
  /** From the project's root. */
  paths: { goldens: string; contract?: string; accepted?: string; specs: string[] };
  /** Whether writes may be sent to B. */
  disposable: boolean;
  /** A command as it has to be typed in the project's root, from its words after `equiv`. */
  spell(words: string): string;
  /** Turns a path from the project's root into one from the plan. */
  pathTo(path: string): string;
  /** Whether a path from the plan names a file or a folder. */
  exists(path: string): boolean;
}

/** What keeps a plan from being fit to hand over. */
export interface PlanProblem {
  kind: 'section' | 'question' | 'path' | 'uncovered' | 'silent' | 'order' | 'needs' | 'cycle' | 'overlap';
  file: string;
  line: number;
  message: string;
}

export interface PlanOrder {
  name: string;
  kind: 'group' | 'data' | 'checkpoint' | 'cutover' | 'own';
  line: number;
  owns: string[];
  needs: string[];
  exclusive: string[];
  gate?: string;
  criteria: string[];
  /** From the evidence alone. A ticked box has no bearing on it. */
  done: boolean;
  /** What the evidence shows, or lacks. */
  status: string;
  /** The ids of its open findings. */
  findings: string[];
}

/** An accepted finding. */
export interface Delta {
  kind: 'ADDED' | 'MODIFIED' | 'REMOVED';
  finding: string;
  summary: string;
  reason: string;
  endpoints?: string[];
  until?: string;
}

/** A plan as whoever takes the work over needs it. Orders are given by name. */
export interface HandOff {
  format: 1;
  orders: PlanOrder[];
  /** Each needs only earlier ones. */
  phases: string[][];
  done: string[];
  pending: string[];
  /** Those that are pending and wait for no other. */
  readyNext: string[];
  concerns: string[];
  /** People's answers, and the accepted findings. */
  decisions: ({ kind: 'answer'; question: string; answer: string } | Delta)[];
  problems: PlanProblem[];
}
