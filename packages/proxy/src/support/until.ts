import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for something, but for `ms` at most. */
export async function until(done: () => boolean, ms: number): Promise<void> {
  for (const deadline = Date.now() + ms; !done() && Date.now() < deadline; ) await sleep(20);
}
