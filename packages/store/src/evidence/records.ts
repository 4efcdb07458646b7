import {
  type Answer,
  type Difference,
  digest,
  distinct,
  type Failure,
  type Flow,
  type Histogram,
  type HttpRequest,
  type Masked,
  type Mode,
  type NoiseRule,
  type Part,
  type Rebuff,
  type Unobserved,
} from '#core';

export const EVIDENCE_FORMAT = 1;

/*
 * A run's evidence is a set of keyed records. Each holds a running total, and a later version replaces an earlier one,
 * so that writing one twice does no harm and the whole grows with endpoints and findings rather than with requests.
 */

export interface RunRecord {
  type: 'run';
  format: number;
  /** Its file may be copied under another name. */
  id: string;
  /** A digest of the host's name. Runs with the same one have the same clock. */
  machine: string;
  /** How far B's clock was ahead of the run's, in milliseconds, where B's answers had a `Date`. */
  skew?: number;
  mode: Mode;
  /** B, as `Target.identity` names it. */
  target: string;
  /** A digest of B's code, where equiv could tell. */
  version?: string;
  /** The builds of B that it has timed. */
  timed?: string[];
  /** A, where the run asked it. */
  a?: string;
  /** Names the key that digested the secrets in its samples. */
  keyId: string;
  environment?: string;
  /** The digest of the rules and mapping that it was judged by. */
  rules: string;
  /** By endpoint: the digest of the contract that B's answers were checked against. */
  contract?: Record<string, string>;
  /** A digest of each of the user's rules that let something pass. */
  lenient?: string[];
  /** From when to when it was running. The last ends at its latest sign of life. */
  spans: [from: number, to: number][];
  /** What keeps the run from proving anything. */
  doubts: string[];
  /** How many records the run has, so that a lost one shows. */
  records: number;
  /** Set once it has stopped of its own accord. */
  ended?: true;
}

/** What became of one case: `divergence` is the key of its record. */
export interface CaseRow {
  index: number;
  input: string;
  /** A's status. */
  status?: number;
  /** How A turned it away, if it did. */
  rebuff?: Rebuff;
  divergence?: string;
  unverified?: string;
}

/** The cases of one flow that a run judged. */
export interface FlowRecord {
  type: 'flow';
  source: string;
  /** The digest of its golden, where the run played one. */
  golden?: string;
  /** A generated flow, so that it can be played again. */
  explored?: Flow;
  builds: string[];
  cases: CaseRow[];
  /** Absent where nothing was. */
  masked?: Masked;
}

/** How much of an endpoint's live traffic had been compared, and how much could not be, at some time. */
export type Mark = [time: number, compared: number, unverified: number];

export interface EndpointRecord {
  type: 'endpoint';
  endpoint: string;
  compared: number;
  /** Of those compared: how many A answered with an error. */
  failed: number;
  /** Exchanges that A turned away. They prove nothing, and are not among those compared. */
  refused: number;
  unverified: number;
  /** Exchanges that were never meant to be compared. */
  heldBack: number;
  leftOut: number;
  /** Exchanges in which A answered other than 404. */
  found: number;
  /** When it was last compared. */
  last: number;
  /** Compared exchanges by the build that B named. */
  builds: Record<string, number>;
  reasons: Record<string, number>;
}

export interface MarksRecord {
  type: 'marks';
  endpoint: string;
  marks: Mark[];
}

/** Both sides' times for the same requests, while B named one build. */
export interface LatencySpell {
  build?: string;
  first: number;
  last: number;
  a: Histogram;
  b: Histogram;
}

export interface LatencyRecord {
  type: 'latency';
  endpoint: string;
  /** The latest few. */
  spells: LatencySpell[];
}

/** The exchanges of one step of time. `diverged` are among `compared`, as they were judged then. */
export type Slot = [from: number, compared: number, diverged: number, unverified: number];

/** A run's live traffic over time, at all endpoints. Quiet steps have no slot. */
export interface TimelineRecord {
  type: 'timeline';
  /** In milliseconds. It widens as the run goes on. */
  step: number;
  slots: Slot[];
  masked: Masked;
}

/** A request on which a divergence showed. */
export interface Witness {
  input: string;
  case: string;
  request: string;
  time: number;
  build?: string;
}

/** The cases or exchanges at one endpoint that differed in just the same way. Accepted differences are kept too. */
export interface DivergenceRecord {
  type: 'divergence';
  endpoint: string;
  differences: Difference[];
  /** A's status. */
  status?: number;
  rebuff?: Rebuff;
  count: number;
  /** The endpoint's counts when it last showed. */
  last: Mark;
  witnesses: Witness[];
}

/** An observation with its body as text or, if it is `binary`, in base64. */
export type ShownObservation = ShownAnswer | Failure | Unobserved;

export interface ShownBody {
  body: string;
  /** Set where `body` is base64. */
  binary?: true;
}

export interface ShownAnswer extends Omit<Answer, 'body' | 'parts'>, ShownBody {
  parts?: (Omit<Part, 'body'> & ShownBody)[];
}

export interface SampleRecord {
  type: 'sample';
  divergence: string;
  origin?: { source: string; index: number };
  case: string;
  request: HttpRequest;
  /** Set where a body or the noise was too long to keep whole. */
  cut?: true;
  a: ShownObservation;
  b: ShownObservation;
  noise: readonly NoiseRule[];
}

/** Live traffic has brought a witness's request again, and it has matched each time since `since`. */
export interface RetrialRecord {
  type: 'retrial';
  since: number;
  last: number;
  count: number;
  build?: string;
}

export const retrialKey = (input: string, { differences }: DivergenceRecord): string =>
  `retrial ${input} ${digest(`${distinct(differences.map(({ finding }) => finding)).sort()}`)}`;

/** `equiv resolve` closed a finding. */
export interface ResolutionRecord {
  type: 'resolution';
  /** Its digest. */
  finding: string;
  summary: string;
  endpoints: string[];
  time: number;
  /** How many replays of its samples matched. */
  replays: number;
  /** What was stated for samples that could not be replayed, and why they could not. */
  reason?: string;
  unreplayed?: string[];
  /** The divergences that it speaks for, each with how often it had shown. */
  closes: [run: string, key: string, count: number][];
}

export const WRITES_KEY = 'writes';

/** The endpoints at which A took writes, with whether B went without some. */
export interface WritesRecord {
  type: 'writes';
  endpoints: Record<string, boolean>;
}

export const DATA_KEY = 'data';

/** What a run of `equiv data` covered. Each table that it judged is a flow of one case. */
export interface DataRecord {
  type: 'data';
  /** All that there was to compare, even where the run was narrowed. */
  tables: string[];
  /** How many rows it read on A. */
  rows: number;
  notCompared: string[];
}

export type EvidenceRecord =
  | RunRecord
  | DataRecord
  | FlowRecord
  | EndpointRecord
  | MarksRecord
  | TimelineRecord
  | LatencyRecord
  | DivergenceRecord
  | SampleRecord
  | RetrialRecord
  | ResolutionRecord
  | WritesRecord;

/** A record with its key in its run. Of two versions, the one with the higher `seq` holds. */
export interface Entry {
  key: string;
  seq: number;
  record: EvidenceRecord;
}

export interface Run {
  id: string;
  head: RunRecord;
  records: ReadonlyMap<string, EvidenceRecord>;
  /** Where `records` lacks the marks and latencies: reads those whose keys start with a text. `recordsOf` calls it. */
  bulk?(prefix: string): [key: string, record: EvidenceRecord][];
}

export interface Evidence {
  /** Oldest first. */
  runs: Run[];
  /** What could not be read. */
  damaged: string[];
}

export interface EvidenceStore {
  /** Stores the entries that changed. `all` gives every entry of the run. */
  put(run: string, changed: readonly Entry[], all: () => Entry[]): Promise<void>;
  read(): Promise<Evidence>;
  /** The proxy's other runs, each with its writes alone. It may leave out those that ended before a time. */
  readWrites(since: number, except: string): Promise<Run[]>;
  /** Rejects if something that was put has not reached the store. */
  close(): Promise<void>;
}

/** A run's records of one type, or the one of them that has a key. */
export function recordsOf<Type extends EvidenceRecord['type']>(
  run: Run,
  type: Type,
  key?: string,
): [key: string, record: Extract<EvidenceRecord, { type: Type }>][] {
  const found = run.bulk && (type === 'marks' || type === 'latency') ? run.bulk(key ?? `${type} `) : [];
  const take = (record: EvidenceRecord | undefined, own: string): void => {
    if (record?.type === type) found.push([own, record]);
  };
  if (key === undefined) run.records.forEach(take);
  else take(run.records.get(key), key);
  return found as [string, Extract<EvidenceRecord, { type: Type }>][];
}

export const startOf = ({ head }: Run): number => head.spans[0]?.[0] ?? 0;
export const endOf = ({ head }: Run): number => head.spans.at(-1)?.[1] ?? 0;

/** Several sources as one. Of two copies of a run, the one that got further holds. */
export function merged(sources: readonly Evidence[]): Evidence {
  const runs = new Map<string, Run>();
  for (const run of sources.flatMap((it) => it.runs)) {
    const known = runs.get(run.id);
    if (!known || (run.records.size - known.records.size || endOf(run) - endOf(known)) > 0) runs.set(run.id, run);
  }
  return {
    runs: [...runs.values()].sort((one, other) => startOf(one) - startOf(other)),
    damaged: distinct(sources.flatMap(({ damaged }) => damaged)),
  };
}

/** Gathers entries into runs, keeping the newest version of each. What is wrong with them is added to `damaged`. `aside` counts the records that were checked and left out. */
export function gather(entries: Iterable<[run: string, entry: Entry]>, damaged: string[] = [], aside = 0): Evidence {
  const newest = new Map<string, Map<string, Entry>>();
  for (const [id, entry] of entries) {
    const run = newest.get(id) ?? new Map<string, Entry>();
    if ((run.get(entry.key)?.seq ?? -1) <= entry.seq) newest.set(id, run.set(entry.key, entry));
  }
  const runs = [...newest].flatMap(([id, run]): Run[] => {
    const head = run.get('run')?.record;
    if (head?.type === 'run' && head.format === EVIDENCE_FORMAT) {
      const lost = head.records - run.size - aside;
      if (lost > 0) damaged.push(`the run ${id} lacks ${lost} of its records`);
      return [{ id, head, records: new Map([...run].map(([key, { record }]) => [key, record])) }];
    }
    damaged.push(
      head?.type === 'run'
        ? `the run ${id} has format version ${head.format}: upgrade equiv to read it`
        : `the run ${id} lacks its first record`,
    );
    return [];
  });
  return { runs: runs.sort((one, other) => startOf(one) - startOf(other)), damaged };
}
