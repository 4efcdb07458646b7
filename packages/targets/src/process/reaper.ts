import { type ChildProcess, spawn } from 'node:child_process';
import { windows } from './group.js';

/**
 * Each line on standard input lists the groups that are alive. The input closes however equiv ends, SIGKILL included.
 * A command that equiv had no time to list is known by working in the scratch folder, where there is a /proc.
 */
const SCRIPT = `while read -r line; do groups=$line; done
if [ -n "$2" ]; then kill -TERM $(find /proc/[0-9]*/cwd -maxdepth 0 -lname "$2/*" | tr -d a-z/); fi
if [ -n "$groups" ]; then kill -TERM $groups; sleep "$1"; kill -KILL $groups; fi
if [ -n "$2" ]; then rm -rf "$2"; fi`;

/** Ends process groups, and removes a scratch folder, if equiv dies before it could. */
export class Reaper {
  private readonly groups = new Set<number>();
  private readonly child: ChildProcess | undefined;

  constructor(graceMs: number, folder = '') {
    if (windows) return;
    this.child = spawn('/bin/sh', ['-c', SCRIPT, 'sh', `${graceMs / 1000}`, folder], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.child.stdin?.on('error', () => {});
  }

  private tell(): void {
    this.child?.stdin?.write(`${[...this.groups].map((pid) => `-${pid}`).join(' ')}\n`);
  }

  watch(pid: number): void {
    this.groups.add(pid);
    this.tell();
  }

  forget(pid: number): void {
    this.groups.delete(pid);
    this.tell();
  }

  dismiss(): void {
    this.child?.kill('SIGKILL');
  }
}
