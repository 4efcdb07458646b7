import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { killTree, signalGroup, windows } from './group.js';
import { Reaper } from './reaper.js';
import { Tail } from './tail.js';

const GRACE_MS = 3000;
/** The shell waits for a line, which it gets once its reaper knows of it. If equiv dies first, nothing is run. */
const ONCE_WATCHED = 'read -r _ || exit; exec </dev/null; ';

export interface ShellOptions {
  cwd: string;
  env?: Record<string, string>;
}

/** A command from the config, with everything that it starts. */
export class Shell {
  private readonly tail: Tail;
  /** How it ended, once it has. */
  ended: { code: number | null; words: string } | undefined;
  readonly exited: Promise<unknown>;
  private readonly child: ChildProcess;
  private readonly reaper = new Reaper(GRACE_MS);

  constructor(command: string, { cwd, env }: ShellOptions) {
    const whole = { ...process.env, ...env };
    this.tail = new Tail(whole);
    this.child = spawn(windows ? command : ONCE_WATCHED + command, {
      cwd,
      env: whole,
      shell: true,
      detached: !windows,
      stdio: [windows ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => this.tail.add(text));
    }
    if (this.child.pid) this.reaper.watch(this.child.pid);
    this.child.stdin?.on('error', () => {}).end('\n');
    this.exited = once(this.child, 'exit').then(
      ([code, signal]) => {
        this.ended = { code, words: signal ? `was ended by ${signal}` : `exited with status ${code}` };
      },
      (error: Error) => {
        this.ended = { code: null, words: `could not be run: ${error.message}` };
      },
    );
  }

  /** The end of what it has printed. */
  get output(): string {
    return this.tail.text;
  }

  /** Lets what it left running live on, as after a command that restarts a service. */
  release(): void {
    this.reaper.dismiss();
    this.child.stdout?.destroy();
    this.child.stderr?.destroy();
  }

  async stop(): Promise<void> {
    const { pid } = this.child;
    if (pid && windows) await once(killTree(pid), 'exit');
    else if (pid && signalGroup(pid, 'SIGTERM')) {
      // Its pipes close when the last process that shares them has gone.
      const closed = this.child.stdout?.closed || once(this.child, 'close');
      await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
      signalGroup(pid, 'SIGKILL');
    }
    await this.exited;
    this.release();
  }
}

/** Runs a command to its end, or stops it after `timeout` milliseconds. */
export async function runShell(command: string, options: ShellOptions, timeout: number): Promise<Shell> {
  const shell = new Shell(command, options);
  await Promise.race([shell.exited, sleep(timeout, undefined, { ref: false })]);
  if (shell.ended) shell.release();
  else await shell.stop();
  return shell;
}
