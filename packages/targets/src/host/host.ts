import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { formatDuration } from '#core';
import { LaunchError } from '../launch-error.js';
import { environment } from '../process/environment.js';
import { signalGroup, windows } from '../process/group.js';
import { Reaper } from '../process/reaper.js';
import { Tail } from '../process/tail.js';
import type { Surroundings } from '../target.js';
import type { Aside, Greeting, Order, Result, Task } from './protocol.js';

const MAIN = fileURLToPath(new URL('./function-host.js', import.meta.url));
const LOAD_TIMEOUT = 60_000;

/**
 * A process that holds one side's module, so that the side shares no state with the other or with equiv, and can be
 * ended whatever it does. A thread would not do: it cannot have a time zone of its own.
 */
export class Host {
  /** Says how the process ended. */
  readonly ended: Promise<string>;
  private readonly child: ChildProcess;
  private readonly tail: Tail;

  constructor(
    private readonly order: Order,
    env: Record<string, string> | undefined,
    surroundings?: Surroundings,
  ) {
    const reaper = new Reaper(0);
    const whole = environment({ ...env, ...surroundings?.env }, order.root);
    this.tail = new Tail(whole);
    this.child = fork(MAIN, [JSON.stringify({ ...order, standIns: surroundings?.standIns })], {
      cwd: order.root,
      env: whole,
      execArgv: [],
      detached: !windows,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    this.child.on('message', (message: Aside | Greeting | Result) =>
      'bypass' in message ? surroundings?.tell?.(message.bypass) : this.child.emit('said', message),
    );
    const { pid, stderr } = this.child;
    if (pid) reaper.watch(pid);
    stderr?.setEncoding('utf8').on('data', (text: string) => this.tail.add(text));
    const disconnected = new Promise((resolve) => this.child.once('disconnect', resolve));
    this.ended = new Promise<string>((resolve) => {
      this.child.on('error', (error) => resolve(`its process failed: ${error.message}`));
      this.child.once('exit', async (code, signal) => {
        this.kill();
        // Its last answers may still be on their way.
        await disconnected;
        resolve(signal ? `its process was ended by ${signal}` : `it ended its process, with status ${code}`);
      });
    }).finally(() => {
      reaper.dismiss();
      stderr?.destroy();
    });
  }

  /** The end of what it has written to stderr. */
  get output(): string {
    return this.tail.text;
  }

  private kill(): void {
    const { pid } = this.child;
    if (pid && (windows || !signalGroup(pid, 'SIGKILL'))) this.child.kill('SIGKILL');
  }

  /** Waits until the module is loaded. Throws a `LaunchError` if it cannot be. */
  async ready(): Promise<{ port?: number }> {
    let timer: NodeJS.Timeout | undefined;
    const greeting = await new Promise<Greeting>((resolve) => {
      this.child.once('said', resolve);
      this.ended.then((fault) => resolve({ fault }));
      timer = setTimeout(resolve, LOAD_TIMEOUT, { fault: `it took more than ${formatDuration(LOAD_TIMEOUT)}` });
    });
    clearTimeout(timer);
    if ('ready' in greeting) return greeting;
    await this.stop();
    throw new LaunchError(`${this.order.module} cannot be loaded: ${greeting.fault}`, this.output);
  }

  follow(listener: (result: Result) => void): void {
    this.child.on('said', listener);
  }

  send({ json, trace }: Task): void {
    // A process that has gone shows through `ended`.
    this.child.send({ json, trace }, () => {});
  }

  async stop(): Promise<void> {
    if (this.child.exitCode === null && this.child.signalCode === null) this.kill();
    await this.ended;
  }
}
