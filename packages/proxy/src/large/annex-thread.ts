import { deserialize } from 'node:v8';
import { MessageChannel, Worker } from 'node:worker_threads';
import { formatDuration, type MadeFact, messageOf, type RuleSet } from '#core';
import type { Bench } from '../bodies/dossier.js';
import { type Brief, briefOf, type Lent } from './brief.js';
import { type Call, post, type Reply, reply, resultOf, type Task } from './post.js';

/** Under a limit, V8 collects garbage sooner, and a body that is too much for it ends this thread and not the proxy. */
const HEAP = { maxOldGenerationSizeMb: 192, maxYoungGenerationSizeMb: 6 };

const TOO_BIG = `a large body took more than ${HEAP.maxOldGenerationSizeMb} MB of memory`;
/** One task's time, in ms. Nothing else can stop work that a body has made slow. */
const LONGEST_TASK = 60_000;

/** The annex's thread, whose bench is kept the same as the main thread's. */
export class AnnexThread {
  /** Why it has ended, if it has. */
  ended: string | undefined;
  private readonly worker: Worker;
  private readonly waiting: ((reply: Reply) => void)[] = [];
  private deadline: NodeJS.Timeout | undefined;
  private readonly lent: Lent[] = [];
  /** What it was last told of. */
  private told: { rules?: RuleSet; secrets?: number; fact?: MadeFact } = {};

  constructor(private readonly bench: Bench) {
    const { port1: calls, port2 } = new MessageChannel();
    const answered = new Int32Array(new SharedArrayBuffer(4));
    this.worker = new Worker(new URL('./annex-host.js', import.meta.url), {
      workerData: { calls: port2, answered },
      transferList: [port2],
      resourceLimits: HEAP,
      // The flags of the user's program may not fit a worker.
      execArgv: [],
    })
      .on('message', (bytes) => {
        this.waiting.shift()?.(deserialize(bytes));
        this.timeNextTask();
      })
      .on('error', (error: NodeJS.ErrnoException) =>
        this.end(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? TOO_BIG : messageOf(error)),
      )
      .on('exit', () => calls.close());
    calls.on('message', (bytes) => {
      const { lent, input }: Call = deserialize(bytes);
      reply(calls, () => this.lent[lent]?.(...(input as never[])));
      Atomics.store(answered, 0, 1);
      Atomics.notify(answered, 0);
    });
  }

  private timeNextTask(): void {
    clearTimeout(this.deadline);
    if (this.waiting.length > 0)
      this.deadline = setTimeout(
        () => this.end(`a large body took more than ${formatDuration(LONGEST_TASK)}`),
        LONGEST_TASK,
      ).unref();
  }

  private briefIfChanged(): Brief | undefined {
    const { bench, told } = this;
    const secrets = bench.a.censor.vault.echoes.added.length;
    if (told.rules === bench.rules && told.secrets === secrets) return undefined;
    const brief = briefOf(bench, (lent) => this.lent.push(lent) - 1);
    Object.assign(told, { rules: bench.rules, secrets });
    return brief;
  }

  async ask<Result>(task: Task): Promise<Result> {
    if (this.ended) throw new Error(this.ended);
    const made = this.bench.made.factsAfter(this.told.fact);
    post(this.worker, { task, brief: this.briefIfChanged(), made });
    this.told.fact = made.at(-1) ?? this.told.fact;
    const replied = new Promise<Reply>((resolve) => this.waiting.push(resolve));
    if (this.waiting.length === 1) this.timeNextTask();
    return resultOf(await replied);
  }

  end(reason: string): void {
    this.ended ??= reason;
    for (const resolve of this.waiting.splice(0)) resolve({ error: reason });
    void this.worker.terminate();
  }
}
