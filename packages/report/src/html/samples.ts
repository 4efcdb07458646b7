import { type Difference, entryOf, type Finding, groupBy } from '#core';
import { type Run, recordsOf, type SampleRecord } from '#store';
import type { Standing } from '../open-findings.js';

/** An exchange that shows a finding, with that finding's differences in it. */
export interface FindingSample {
  sample: SampleRecord;
  differences: Difference[];
}

/** By a finding's digest: the sample of its example, else its newest. */
export function samplesOf(findings: readonly Finding[], standing: readonly Standing[]): Map<string, FindingSample> {
  const examples = new Map(findings.map(({ digest, example }) => [digest, example]));
  const kept = new Map<Run, Map<string, [string, SampleRecord][]>>();
  const best = new Map<string, FindingSample & { fit: number }>();
  for (const { run, key, open } of standing.toReversed()) {
    const samples =
      entryOf(kept, run, () => groupBy(recordsOf(run, 'sample'), ([, it]) => it.divergence)).get(key) ?? [];
    for (const [digest, differences] of groupBy(open, ({ finding }) => finding)) {
      const example = examples.get(digest);
      const quoted = differences.some(({ a, b }) => a === example?.a && b === example.b);
      for (const [, sample] of samples) {
        const fit = Number(quoted) + Number(sample.case === example?.case);
        if (fit > (best.get(digest)?.fit ?? -1)) best.set(digest, { sample, differences, fit });
      }
    }
  }
  return best;
}
