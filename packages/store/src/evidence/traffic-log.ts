import { addMasked, type CaseEvent, clip, digest, entryOf, nothingMasked } from '#core';
import type { EndpointRecord, Mark, MarksRecord, TimelineRecord } from './records.js';
import type { RunRecords } from './run-records.js';
import { FINEST_STEP, mergeSlots, widerStep } from './timeline.js';

const MOST = { marks: 200, slots: 120, reasons: 50, builds: 50 };
const MARK_EVERY = 60_000;

function bump(counts: Record<string, number>, label: string): void {
  counts[label] = (Object.hasOwn(counts, label) ? (counts[label] as number) : 0) + 1;
}

const emptyTimeline = (): TimelineRecord => ({
  type: 'timeline',
  step: FINEST_STEP,
  slots: [],
  masked: nothingMasked(),
});

/** Rolls live traffic up into one record for each endpoint, and one of all of it over time. */
export class TrafficLog {
  private readonly keys = new Map<string, string>();

  constructor(private readonly records: RunRecords) {}

  /** Counts an exchange, and gives its endpoint's counts with it. */
  note(event: CaseEvent): Mark {
    const { endpoint, outcome, leftOut, judgement, status, rebuff, build } = event;
    const key = entryOf(this.keys, endpoint, () => `endpoint ${digest(endpoint)}`);
    const totals = this.records.touch<EndpointRecord>(key, () => ({
      type: 'endpoint',
      endpoint,
      compared: 0,
      failed: 0,
      refused: 0,
      unverified: 0,
      heldBack: 0,
      leftOut: 0,
      found: 0,
      last: 0,
      builds: {},
      reasons: {},
    }));
    const now = Date.now();
    if (status !== 404) totals.found++;
    if (leftOut) totals[leftOut === 'write' ? 'heldBack' : 'leftOut']++;
    else if (outcome === 'unverified' || judgement.unverified) {
      const { reasons } = totals;
      const reason = clip(judgement.unverified ?? '', 200);
      totals.unverified++;
      bump(reasons, Object.hasOwn(reasons, reason) || Object.keys(reasons).length < MOST.reasons ? reason : 'other');
    } else if (rebuff) totals.refused++;
    else {
      totals.compared++;
      totals.last = now;
      if (status !== undefined && status >= 400) totals.failed++;
      if (build) this.noteBuild(totals.builds, clip(build, 200));
    }
    if (!leftOut) this.noteTime(event, now);
    return [now, totals.compared, totals.unverified];
  }

  private noteTime({ outcome, judgement }: CaseEvent, now: number): void {
    const timeline = this.records.touch('timeline', emptyTimeline);
    let slot = timeline.slots.at(-1);
    // After the clock is set back, the latest slot takes all until time has caught up.
    if (!slot || now >= slot[0] + timeline.step) {
      slot = [now - (now % timeline.step), 0, 0, 0];
      timeline.slots.push(slot);
    }
    if (outcome === 'diverged') slot[2]++;
    slot[outcome !== 'diverged' && (outcome === 'unverified' || judgement.unverified) ? 3 : 1]++;
    addMasked(timeline.masked, judgement.masked);
    while (timeline.slots.length > MOST.slots) {
      timeline.step = widerStep(timeline.step);
      timeline.slots = mergeSlots(timeline.slots, timeline.step);
    }
  }

  /** Counts for a build an exchange that was compared before the build was known. */
  credit(endpoint: string, build: string): void {
    const key = this.keys.get(endpoint) ?? '';
    const totals = this.records.get<EndpointRecord>(key);
    if (totals) this.noteBuild(this.records.touch(key, () => totals).builds, build);
  }

  /** The gate asks only about the current build, so an old one makes room for it. */
  private noteBuild(builds: Record<string, number>, build: string): void {
    const known = Object.hasOwn(builds, build) ? [] : Object.keys(builds);
    if (known.length >= MOST.builds) delete builds[known[0] as string];
    bump(builds, build);
  }

  /** Notes how far each busy endpoint has come, so that the gate can count from a time at which another run diverged. */
  mark(now: number, age: number): void {
    for (const totals of this.records.touched) {
      if (totals.type !== 'endpoint') continue;
      const { endpoint, compared, unverified } = totals;
      const key = `marks ${digest(endpoint)}`;
      const last = this.records.get<MarksRecord>(key)?.marks.at(-1);
      if (last && now - last[0] < Math.min(MARK_EVERY, age / 10)) continue;
      const record = this.records.touch<MarksRecord>(key, () => ({ type: 'marks', endpoint, marks: [] }));
      record.marks.push([now, compared, unverified]);
      // The older half is thinned, so that recent times stay finely marked.
      if (record.marks.length > MOST.marks)
        record.marks = record.marks.filter((_, index) => index % 2 === 0 || index > MOST.marks / 2);
    }
  }
}
