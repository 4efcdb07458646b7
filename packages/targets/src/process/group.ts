import { type ChildProcess, spawn } from 'node:child_process';

export const windows = process.platform === 'win32';

/** Says whether the group was there to get the signal. */
export function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}

/** Windows has no process groups. This ends a process there, with all that it started. */
export const killTree = (pid: number): ChildProcess => spawn('taskkill', ['/pid', `${pid}`, '/t', '/f']);
