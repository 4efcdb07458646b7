import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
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

/** Runs a Node program to its end. A run that fails is no measurement. */
export async function runNode(args: readonly string[], cwd: string): Promise<void> {
  const child = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (code !== 0) throw new Error(`${args.join(' ')} exited ${code}:\n${output.slice(-2000)}`);
}
