import { addMasked, type Build, type CaseEvent, nothingMasked, type RunEvent } from '#core';
import { BuildLog } from './build-log.js';
import { clockReader } from './clocks.js';
import { DivergenceLog } from './divergence-log.js';
import { LatencyLog } from './latency-log.js';
import {
  DATA_KEY,
  type DataRecord,
  type DivergenceRecord,
  type Entry,
  type FlowRecord,
  type ResolutionRecord,
  type RunRecord,
  WRITES_KEY,
  type WritesRecord,
} from './records.js';
import { RetrialLog } from './retrial-log.js';
import { RunRecords } from './run-records.js';
import { TrafficLog } from './traffic-log.js';

/** A longer silence than this was a stopped process, whose time does not count. */
const LONGEST_SILENCE = 5000;

/** Turns a run's events into its evidence records. */
export class RunLog {
  private readonly records = new RunRecords();
  private readonly traffic = new TrafficLog(this.records);
  private readonly divergences = new DivergenceLog(this.records);
  private readonly latency = new LatencyLog(this.records);
  private readonly retrials = new RetrialLog(this.records);
  private readonly readClock: (event: CaseEvent) => void;
  private builds: BuildLog | undefined;

  constructor(
    private readonly head: RunRecord,
    /** The digests of the goldens that the run plays, by source. */
    private readonly goldens: ReadonlyMap<string, string> = new Map(),
  ) {
    this.records.touch('run', () => head);
    this.readClock = clockReader(head);
  }

  /** For a B whose answers name no build: credits what has happened since the last call, by what B was heard to say. */
  noteBuilds(said: readonly Build[]): void {
    this.builds ??= new BuildLog(this.traffic, this.latency);
    this.builds.settle(said);
  }

  /** Looks out in live traffic for the requests on which a divergence showed. */
  watch(divergence: DivergenceRecord): void {
    this.retrials.watch(divergence);
  }

  /** Notes, for other runs of the proxy to read, that A took a write at an endpoint. */
  noteWrite(endpoint: string, missed: boolean): void {
    const known = this.records.get<WritesRecord>(WRITES_KEY)?.endpoints[endpoint];
    if (known === missed || known) return;
    this.records.touch<WritesRecord>(WRITES_KEY, () => ({ type: 'writes', endpoints: {} })).endpoints[endpoint] =
      missed;
  }

  noteData(scope: DataRecord): void {
    this.records.touch(DATA_KEY, () => scope);
  }

  noteResolution(resolution: ResolutionRecord): void {
    this.records.touch(`resolution ${resolution.finding}`, () => resolution);
  }

  readonly follow = (event: RunEvent): void => {
    if (event.type === 'notice' && event.doubt && !this.head.doubts.includes(event.message))
      this.head.doubts.push(event.message);
    if (event.type !== 'case') return;
    this.readClock(event);
    const flow = event.origin && this.noteCase(event, event.origin);
    if (!flow) this.noteExchange(event);
    if (this.builds) this.builds.hold(event, flow);
    else this.latency.note(event);
  };

  private noteCase(event: CaseEvent, { source, index }: NonNullable<CaseEvent['origin']>): FlowRecord {
    const flow = this.records.touch<FlowRecord>(`flow ${source}`, () => ({
      type: 'flow',
      source,
      golden: this.goldens.get(source),
      explored: event.flow,
      builds: [],
      cases: [],
    }));
    const { differences, unverified } = event.judgement;
    if (event.build && !flow.builds.includes(event.build)) flow.builds.push(event.build);
    const divergence = differences.length > 0 ? this.divergences.noteCase(event) : undefined;
    if (Object.values(event.judgement.masked).some(Boolean)) {
      flow.masked ??= nothingMasked();
      addMasked(flow.masked, event.judgement.masked);
    }
    flow.cases.push({
      index,
      input: event.input(),
      status: event.status,
      rebuff: event.rebuff,
      divergence,
      unverified,
    });
    return flow;
  }

  private noteExchange(event: CaseEvent): void {
    const mark = this.traffic.note(event);
    if (event.judgement.differences.length > 0)
      for (const divergence of this.divergences.noteExchange(event, mark)) this.watch(divergence);
    if (event.outcome !== 'unverified') this.retrials.note(event, mark[0]);
  }

  /** The entries that changed since the last call, with the run's own brought up to now. */
  takeChanged(ended = false): Entry[] {
    const { head } = this;
    const now = Date.now();
    const span = head.spans.at(-1);
    if (span && now >= span[1] && now - span[1] <= LONGEST_SILENCE) span[1] = now;
    else head.spans.push([now, now]);
    const age = now - (head.spans[0]?.[0] ?? now);
    this.traffic.mark(now, age);
    this.latency.store(now, age, ended);
    Object.assign(
      this.records.touch('run', () => head),
      { records: this.records.size, timed: [...this.latency.builds] },
      ended && { ended },
    );
    return this.records.takeChanged();
  }

  readonly all = (): Entry[] => this.records.all();
}
