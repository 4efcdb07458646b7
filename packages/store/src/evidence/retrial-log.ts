import { type CaseEvent, couldShow, entryOf } from '#core';
import { type DivergenceRecord, type RetrialRecord, retrialKey } from './records.js';
import type { RunRecords } from './run-records.js';

/** These hide the rest of an answer. */
const HIDING = new Set(['no-answer', 'status', 'media-type']);

/** Looks out in live traffic for the requests on which a divergence showed, and notes whether it still does. */
export class RetrialLog {
  /** By endpoint, then by input, then by the key of the retrial. */
  private readonly watched = new Map<string, Map<string, Map<string, DivergenceRecord>>>();

  constructor(private readonly records: RunRecords) {}

  watch(divergence: DivergenceRecord): void {
    const inputs = entryOf(this.watched, divergence.endpoint, () => new Map<string, Map<string, DivergenceRecord>>());
    for (const { input } of divergence.witnesses)
      entryOf(inputs, input, () => new Map<string, DivergenceRecord>()).set(retrialKey(input, divergence), divergence);
  }

  note(event: CaseEvent, now: number): void {
    const watched = this.watched.get(event.endpoint)?.get(event.input());
    for (const [key, divergence] of watched ?? []) {
      const shown = event.open.some(
        ({ finding, kind, at }) =>
          HIDING.has(kind) || divergence.differences.some((it) => it.finding === finding || it.at === at),
      );
      if (!shown && (event.judgement.unverified !== undefined || event.rebuff !== divergence.rebuff)) continue;
      const begun = Boolean(this.records.get<RetrialRecord>(key)?.count);
      if (!begun && (shown || !couldShow(event.sample().a, event.sample().request.url, divergence))) continue;
      const retrial = this.records.touch<RetrialRecord>(key, () => ({
        type: 'retrial',
        since: now,
        last: now,
        count: 0,
      }));
      Object.assign(retrial, {
        since: begun ? retrial.since : now,
        last: now,
        count: shown ? 0 : retrial.count + 1,
        build: event.build,
      });
    }
  }
}
