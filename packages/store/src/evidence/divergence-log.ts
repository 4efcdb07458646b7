import { type CaseEvent, clip, type Difference, digest, distinct, findingDigest, groupBy, lineOf } from '#core';
import type { DivergenceRecord, Mark } from './records.js';
import type { RunRecords } from './run-records.js';
import { sampleRecord } from './sample.js';

const MOST = { variants: 25, liveBytes: 8 << 20, witnesses: 3, samplesOfFinding: 3, sampleBytes: 12 << 20 };
/** About what a record's witnesses take. */
const WITNESS_BYTES = 1500;

/** Stands for exact values that were too many to keep. No acceptance covers it. */
export const MANY_VALUES = 'many';

const OVERFLOW: Difference = {
  finding: findingDigest('overflow'),
  kind: 'value',
  at: 'body',
  change: 'overflow',
  summary: 'more kinds of divergence were seen than the evidence can hold, and the rest were not kept',
  a: '',
  b: '',
  values: MANY_VALUES,
};

function keyOf(endpoint: string, differences: readonly Difference[]): string {
  const each = differences.map(({ finding, at, values, behind }) => `${finding} ${at} ${values} ${behind}`);
  return `divergence ${digest(endpoint + distinct(each).sort())}`;
}

/** Keeps what differed, with a few samples for each finding. */
export class DivergenceLog {
  private readonly variants = new Map<string, number>();
  private readonly samples = new Map<string, number>();
  private liveBytes = 0;
  private sampleBytes = 0;

  constructor(private readonly records: RunRecords) {}

  /** Gives the key of the case's record. */
  noteCase(event: CaseEvent): string {
    const { differences } = event.judgement;
    const key = keyOf(event.endpoint, differences);
    this.note(event, key, differences, [Date.now(), 0, 0]);
    return key;
  }

  /** Each finding has its own record, since live traffic can combine a few findings in very many ways. */
  noteExchange(event: CaseEvent, mark: Mark): DivergenceRecord[] {
    const { differences } = event.judgement;
    const together = differences.some(({ behind }) => behind);
    const parts = together ? [differences] : [...groupBy(differences, ({ finding }) => finding).values()];
    return parts.map((part) => this.note(event, ...this.bounded(event, part), mark));
  }

  /** Live traffic may bring new values without end. Past a few, one record stands for all of the same findings. */
  private bounded({ endpoint, open }: CaseEvent, differences: Difference[]): [key: string, differences: Difference[]] {
    const exact = keyOf(endpoint, differences);
    if (this.records.get(exact)) return [exact, differences];
    const vague = differences.map((it) =>
      it.values && (open.includes(it) || it.behind) ? { ...it, values: MANY_VALUES } : it,
    );
    // What lies behind an open status varies with A's data, and does not make another cause.
    const cause = keyOf(
      endpoint,
      vague.filter(({ behind }) => !behind),
    );
    const general = keyOf(endpoint, vague);
    const seen = this.variants.get(cause) ?? 0;
    const crowded = seen >= MOST.variants || (seen > 0 && this.liveBytes > MOST.liveBytes / 2);
    if (crowded && this.records.get(general)) return [general, vague];
    if (seen >= 2 * MOST.variants && vague.some(({ behind }) => behind) && open.some(({ behind }) => !behind)) {
      const rest = [
        ...vague.filter(({ behind }) => !behind),
        { ...OVERFLOW, behind: vague.find((it) => it.behind)?.behind },
      ];
      return [keyOf(endpoint, rest), rest];
    }
    if (this.liveBytes > MOST.liveBytes) return [keyOf(endpoint, [OVERFLOW]), [OVERFLOW]];
    this.liveBytes += JSON.stringify(differences).length + WITNESS_BYTES;
    this.variants.set(cause, seen + 1);
    return crowded ? [general, vague] : [exact, differences];
  }

  private note(event: CaseEvent, key: string, differences: Difference[], mark: Mark): DivergenceRecord {
    const { endpoint, status, rebuff, build } = event;
    const divergence = this.records.touch<DivergenceRecord>(key, () => ({
      type: 'divergence',
      endpoint,
      // The copy lets go of the bodies that its texts are slices of.
      differences: structuredClone(differences),
      status,
      rebuff,
      count: 0,
      last: mark,
      witnesses: [],
    }));
    divergence.count++;
    divergence.last = mark;
    const input = event.input();
    const { witnesses } = divergence;
    const known = witnesses.find(
      (witness) => witness.input === input && (!event.origin || witness.case === event.name),
    );
    if (known) Object.assign(known, { time: mark[0], build });
    else if (event.origin || witnesses.length < MOST.witnesses) {
      witnesses.push({
        input,
        case: event.origin ? event.name : clip(event.name, 300),
        request: clip(lineOf(event.sample().request), 300),
        time: mark[0],
        build,
      });
      this.noteSample(event, key, differences);
    }
    return divergence;
  }

  private noteSample(event: CaseEvent, divergence: string, differences: readonly Difference[]): void {
    const findings = distinct(differences.map(({ finding }) => finding));
    const fewest = Math.min(...findings.map((finding) => this.samples.get(finding) ?? 0));
    if (fewest >= MOST.samplesOfFinding || this.sampleBytes > MOST.sampleBytes * (fewest === 0 ? 1 : 0.5)) return;
    for (const finding of findings) this.samples.set(finding, (this.samples.get(finding) ?? 0) + 1);
    const sample = this.records.touch(`sample ${this.records.size}`, () => sampleRecord(event, divergence));
    this.sampleBytes += JSON.stringify(sample).length;
  }
}
