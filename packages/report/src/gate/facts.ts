import type { Build, DataConfig, Endpoints, GateConfig, Ledger } from '#core';
import type { Run, StoredGolden } from '#store';
import type { Audit } from '../audit/model.js';
import type { CheckState } from '../check-states.js';
import type { Standing } from '../open-findings.js';
import type { GoldenCase } from './golden-cases.js';
import type { Known } from './known-endpoints.js';
import type { Traffic } from './traffic.js';

export type { Criterion } from './result.js';

/** What the project and B tell the gate. */
export interface Given {
  goldens: readonly StoredGolden[];
  /** Whether the sides are HTTP services, for want of goldens that tell. */
  overHttp: boolean;
  /** Says which of the config's inputs have cases that no golden holds. */
  unrecorded: readonly string[];
  /** The groups in scope that the config declares pending. */
  pending: readonly string[];
  endpoints: Endpoints;
  /** The group that is being judged, if it is not the whole migration. */
  group?: string;
  ledger: Ledger;
  /** The digest of the rules as they now stand. */
  rules: string;
  /** A digest of each rule that lets something pass. */
  lenient: readonly string[];
  contract: {
    /** By endpoint, as it now stands. */
    digests: Readonly<Record<string, string>>;
    /** Why its file cannot be relied on, and what to run. */
    fault?: string;
    /** The OpenAPI files that are part of it. */
    sources: readonly string[];
  };
  data: {
    /** A's database, where the config names one. */
    a?: string;
    /** The digest of the settings that a comparison goes by. */
    rules: string;
    /** Whether the config speaks of data to compare. */
    expected: boolean;
    /** Why it is all that there is to compare, if it is. */
    alone?: string;
    settings: DataConfig;
  };
  /** The side effects that the config now looks for: see `Target.watched`. */
  watched: readonly string[];
  build: Build;
  /** What A names at the path where B names its build. */
  buildOfA?: string;
  /** A digest of B's code as it now stands, where equiv can tell. */
  version?: string;
  /** Whether B is a command, which may run much code that `version` leaves out. */
  isCommand: boolean;
  checks: readonly CheckState[];
  /** The priority cases that no golden holds. */
  missingPriority: readonly string[];
  settings: GateConfig;
  /** Of the suite as it now stands, if there is one. */
  audit?: Audit;
  /** A command of equiv's as this project would have to type it. */
  spell(command: string, target: string | undefined): string;
}

/** What is given, with the evidence. */
export interface Sources extends Given {
  /** Only those about B, oldest first. */
  runs: readonly Run[];
  /** Whether what was taken for B is A itself. */
  isA: boolean;
  maxAge: number;
  now: number;
}

/** All that a criterion is judged on. It answers for the endpoints in scope alone, which is how groups and waivers reach it. */
export interface Facts extends Sources {
  /** Whether an endpoint is in the group that is being judged, and is not waived. */
  inScope(endpoint: string): boolean;
  /** The gate's settings, as waivers lower them for an endpoint. `settings` has those for all. */
  settingsAt(endpoint: string): GateConfig;
  /** These three hold only what is in scope. */
  known: ReadonlyMap<string, Known>;
  cases: readonly GoldenCase[];
  standing: readonly Standing[];
  /** Of every endpoint whose traffic is compared, in scope or not. */
  traffic: ReadonlyMap<string, Traffic>;
}

export function narrowed(facts: Facts, keeps: (endpoint: string) => boolean): Facts {
  return {
    ...facts,
    inScope: (endpoint) => keeps(endpoint) && facts.inScope(endpoint),
    known: new Map([...facts.known].filter(([name]) => keeps(name))),
    cases: facts.cases.filter(({ endpoint }) => keeps(endpoint)),
    standing: facts.standing.filter(({ divergence }) => keeps(divergence.endpoint)),
  };
}
