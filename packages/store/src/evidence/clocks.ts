import type { CaseEvent } from '#core';
import { endOf, type Run, type RunRecord, startOf } from './records.js';

/** How far the clocks of two machines are trusted to agree. */
export const CLOCK_TOLERANCE = 5 * 60_000;
/** `Date` counts whole seconds, and a server may keep one for a second more. */
export const DATE_GRAIN = 2000;
/** A `Date` that is further off than this is no clock's. */
const FARTHEST = 30 * 86_400_000;
const READ_EVERY = 10_000;

/** Keeps a run's `skew`, by reading B's `Date` from time to time. B's clock is the one that all runs against it share. */
export function clockReader(head: RunRecord): (event: CaseEvent) => void {
  let last = 0;
  return (event) => {
    const now = Date.now();
    if (event.took.b === undefined || Math.abs(now - last) < READ_EVERY) return;
    last = now;
    const skew = Date.parse(event.date ?? '') - now;
    if (Math.abs(skew) < FARTHEST) head.skew = Math.max(skew, head.skew ?? skew);
  };
}

/** Whether a run began after a time in another, by their own clocks and by B's. */
export function follows(run: Run, other: Run, time: number): boolean {
  const [own, theirs] = [run.head, other.head];
  if (startOf(run) < time + (own.machine === theirs.machine ? 0 : CLOCK_TOLERANCE)) return false;
  return (
    own.skew === undefined || theirs.skew === undefined || endOf(run) + own.skew + DATE_GRAIN >= time + theirs.skew
  );
}
