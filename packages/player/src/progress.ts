import type { Reporter } from '#core';

const EVERY_MS = 100;

/** A function to call for each of `total` things done, or with how many more are. It reports a few times a second. */
export function progressOf(report: Reporter, doing: string, total?: number): (more?: number) => void {
  let done = 0;
  let reported = 0;
  return (more = 1) => {
    done += more;
    const now = Date.now();
    if (now - reported < EVERY_MS) return;
    reported = now;
    report({ type: 'progress', doing, done, total });
  };
}
