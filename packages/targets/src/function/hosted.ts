import { messageOf } from '#core';
import type { Host } from '../host/host.js';
import type { Result, Task } from '../host/protocol.js';
import type { Patience, Runner } from './caller.js';

/** A call that hung once is not waited for as long again, in milliseconds. */
const SECOND_CHANCE = 1000;

interface Waiting extends Task {
  resolve(result: Result): void;
}

/** Calls a function in a host. A call that hangs or ends the host fails, and a new host takes those behind it. */
export class HostedRunner implements Runner {
  /** The first is the one that is running. */
  private readonly waiting: Waiting[] = [];
  private host: Host | undefined;
  private starting: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly launch: () => Host,
    private readonly patience: Patience,
    /** The inputs on which the side has timed out, in any instance. */
    private readonly hung: Set<string>,
  ) {}

  async start(): Promise<void> {
    const host = this.launch();
    await host.ready();
    this.host = host;
    host.follow((result) => {
      if (this.host !== host) return;
      this.patience.met();
      this.waiting.shift()?.resolve(result);
      this.watch();
    });
    host.ended.then((failure) => this.host === host && this.replace({ failure }));
    for (const task of this.waiting) host.send(task);
    this.watch();
  }

  /** Starts the clock for the call whose turn it is. */
  private watch(): void {
    clearTimeout(this.timer);
    const [running] = this.waiting;
    if (!running) return;
    const check = (): void => {
      if (!this.host || this.waiting[0] !== running) return;
      this.hung.add(running.json);
      this.replace(this.patience.timedOut());
    };
    const { timeout } = this.patience;
    // If equiv itself was busy, the answer may have come and not been read yet.
    this.timer = setTimeout(
      () => setImmediate(check),
      this.hung.has(running.json) ? Math.min(timeout, SECOND_CHANCE) : timeout,
    );
  }

  private answerAll(result: Result): void {
    for (const { resolve } of this.waiting.splice(0)) resolve(result);
  }

  private replace(result: Result): void {
    const stopped = this.host?.stop();
    this.host = undefined;
    clearTimeout(this.timer);
    this.waiting.shift()?.resolve(result);
    this.restart(stopped);
  }

  private restart(after?: Promise<void>): void {
    this.starting = (async () => {
      await after;
      const { lost } = this.patience;
      if (lost) this.answerAll(lost);
      else if (this.waiting.length > 0)
        await this.start().catch((error) => this.answerAll({ failure: messageOf(error) }));
      this.starting = undefined;
    })();
  }

  run(json: string, trace?: string): Promise<Result> {
    return new Promise((resolve) => {
      this.waiting.push({ json, trace, resolve });
      if (!this.host) return void (this.starting ?? this.restart());
      this.host.send({ json, trace });
      if (this.waiting.length === 1) this.watch();
    });
  }

  async close(): Promise<void> {
    this.answerAll({ unobserved: 'the run was stopped' });
    await this.starting;
    const { host } = this;
    this.host = undefined;
    clearTimeout(this.timer);
    await host?.stop();
  }
}
