import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { formatDuration, LIMITS } from '#core';
import { Chunks } from '../http/chunks.js';
import { killTree, signalGroup, windows } from '../process/group.js';
import type { Reaper } from '../process/reaper.js';

export interface RunOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdin: Buffer;
  timeout: number;
  reaper: Reaper;
}

export interface Ended {
  /** The exit status or the signal. */
  ending: string;
  stdout: Buffer;
  stderr: Buffer;
}

/** How long what a command left running may go on printing. */
const LINGER_MS = 1000;

/** Runs a program with no shell. Whatever it started ends with it. */
export async function run(
  [program = '', ...args]: readonly string[],
  options: RunOptions,
): Promise<Ended | { failure: string }> {
  const { cwd, env, stdin, timeout, reaper } = options;
  const child = spawn(program, args, { cwd, env, detached: !windows });
  const { pid } = child;
  if (pid === undefined) {
    const [{ code }] = await once(child, 'error');
    return { failure: `${program} could not be run: ${code === 'ENOENT' ? 'there is no such program' : code}` };
  }
  reaper.watch(pid);
  let failure: string | undefined;
  const end = (why?: string): void => {
    failure ??= why;
    if (windows) killTree(pid);
    else signalGroup(pid, 'SIGKILL');
    // A process that left the group may still hold the pipes.
    for (const stream of [child.stdout, child.stderr]) stream.destroy();
  };
  const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => {
    const chunks = new Chunks();
    stream.on('data', (chunk: Buffer) =>
      chunks.size + chunk.length > LIMITS.body
        ? end(`it printed more than ${LIMITS.body >> 20} MiB`)
        : chunks.add(chunk),
    );
    return chunks;
  }) as [Chunks, Chunks];
  // A command need not read its input.
  child.stdin.on('error', () => {}).end(stdin);
  let timer = setTimeout(end, timeout, `it did not end within ${formatDuration(timeout)}`);
  child.on('exit', () => {
    clearTimeout(timer);
    // The immediate comes after any output that is already waiting has been read.
    timer = setTimeout(() => setImmediate(end), LINGER_MS);
  });
  const [code, signal] = await once(child, 'close');
  clearTimeout(timer);
  if (!windows) signalGroup(pid, 'SIGKILL');
  reaper.forget(pid);
  return failure ? { failure } : { ending: `${signal ?? code}`, stdout: stdout.bytes, stderr: stderr.bytes };
}
