import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { digest } from '#core';
import { codeOf } from './write.js';

/** A holder that has not renewed its claim for so long is taken to be gone, where its process id cannot tell. */
const SILENCE_MS = 20_000;
const LONGEST_PAUSE_MS = 50;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** Whether a claim still stands. One whose process has gone is removed, with all that it holds. */
function stands(folder: string, claim: string, machine: string): boolean {
  const [host, pid] = claim.split('-');
  const path = join(folder, claim);
  const touched = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  if (touched === undefined) return false;
  if (Math.abs(Date.now() - touched) < SILENCE_MS && (host !== machine || isRunning(Number(pid)))) return true;
  rmSync(path, { recursive: true, force: true });
  return false;
}

/**
 * Waits until no other process has a claim in a folder, and gives its own: an empty folder, which it removes when it is
 * done. Each claim has a name of its own, so that clearing away a killed process's can never clear away a live one's.
 * It blocks, as the work under it does. A lock that is kept fresh by a timer would go stale meanwhile.
 */
export function lock(folder: string): string {
  const machine = digest(hostname(), 8);
  for (;;) {
    const own = `${machine}-${process.pid}-${Math.random().toString(36).slice(2)}`;
    const path = join(folder, own);
    mkdirSync(folder, { recursive: true });
    mkdirSync(path);
    if (!readdirSync(folder).some((claim) => claim !== own && stands(folder, claim, machine))) return path;
    rmSync(path, { recursive: true, force: true });
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * LONGEST_PAUSE_MS);
  }
}

/** Shows that a claim's holder is still at work. Throws if the claim was cleared away. */
export function renew(claim: string): void {
  const now = new Date();
  utimesSync(claim, now, now);
}
