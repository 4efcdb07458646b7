import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
export const EQUIV = join(ROOT, 'packages/bundle/dist/bin.js');

/** A folder that is removed when the benchmark ends. */
export function scratch(): string {
  const folder = mkdtempSync(join(tmpdir(), 'equiv-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts a Node program that is ended when the benchmark is, and gives its first line of output. */
export async function startNode(args: readonly string[], cwd?: string): Promise<{ child: ChildProcess; line: string }> {
  const child = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  process.on('exit', () => child.kill('SIGKILL'));
  const [line] = await once(createInterface({ input: child.stdout }), 'line');
  return { child, line };
}

export async function startBackend(port = '0'): Promise<{ child: ChildProcess; url: string; port: string }> {
  const { child, line } = await startNode([fileURLToPath(new URL('backend.js', import.meta.url)), port]);
  return { child, url: `http://127.0.0.1:${line}`, port: line };
}

export interface Server {
  url: string;
  /** The microseconds of CPU that all its threads have taken so far. */
  cpu(): number;
  peakMegabytes(): number;
  stop(): Promise<unknown>;
}

/** Linux counts CPU time in hundredths of a second. */
const TICK = 10_000;

/** The microseconds in some of a process's four counts: its own in user and kernel mode, and then its ended children's. */
function cpuOf(pid: number | undefined, from: number): number {
  const counts =
    readFileSync(`/proc/${pid}/stat`, 'utf8')
      .split(') ')[1]
      ?.split(' ')
      .slice(11 + from, 15) ?? [];
  return counts.reduce((sum, ticks) => sum + Number(ticks) * TICK, 0);
}

export const cpuOfChildren = (): number => cpuOf(process.pid, 2);

function accepts(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.end())));
    socket.on('error', () => resolve(false));
  });
}

/** Starts a program that is ended when the benchmark is, and waits until it listens. */
export async function startServer(
  program: string,
  args: readonly string[],
  port: number,
  cwd?: string,
): Promise<Server> {
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn(program, args, { cwd, env, stdio: 'ignore' });
  await once(child, 'spawn').catch(() => Promise.reject(new Error(`This benchmark needs ${program} on the PATH`)));
  process.on('exit', () => child.kill());
  while (!(await accepts(port))) {
    if (child.exitCode !== null) throw new Error(`${program} ${args.join(' ')} exited ${child.exitCode}`);
    await sleep(50);
  }
  const read = (name: string): string => readFileSync(`/proc/${child.pid}/${name}`, 'utf8');
  return {
    url: `http://127.0.0.1:${port}`,
    cpu: () => cpuOf(child.pid, 0),
    peakMegabytes: () => Math.round(Number(/VmHWM:\s*(\d+)/.exec(read('status'))?.[1]) / 1024),
    stop: () => Promise.all([once(child, 'exit'), child.kill('SIGKILL')]),
  };
}

/** Runs a Node program to its end. A run that ends otherwise than it should is no measurement. */
export async function runNode(args: readonly string[], cwd: string, exit = 0): Promise<void> {
  const child = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (code !== exit) throw new Error(`${args.join(' ')} exited ${code}:\n${output.slice(-2000)}`);
}
