import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Vitest } from 'vitest/node';
import { harmless } from '#core';
import { Suite, type SuiteCase, type SuiteOptions, type SuiteRun } from '#suite';
import type { Answerer, Question } from './channel.js';
import { verdictsOf } from './failures.js';

/** Two projects may have one B, so their runs take turns. */
const inTurn = pLimit(1);

/** Reading the goldens blocks this process, so vitest first gets a moment to start its workers. */
const WORKER_SPAWNED_MS = 20;

const CANCELLED: SuiteRun = { misses: {}, doubts: ['the run was cancelled'], notices: [] };

const withHarmlessNames = ({ name, group, endpoint, ...rest }: SuiteCase): SuiteCase => ({
  ...rest,
  name: harmless(name),
  group: harmless(group),
  endpoint: harmless(endpoint),
});

/** Runs the engine in vitest's main process, out of reach of the tests' mocks and environments. */
export class Host implements Answerer {
  private suite: Suite | undefined;
  /** Set where the coming run is known to select every case. */
  private foreseen: Promise<Suite> | undefined;
  private begun: Promise<SuiteRun | undefined> | undefined;
  private stopping = new AbortController();

  constructor(
    private readonly vitest: Vitest,
    private readonly options: () => Promise<SuiteOptions>,
  ) {}

  /** The flag sets this, and so does the "u" key of watch mode. */
  private get updating(): boolean {
    return this.vitest.snapshot.options.updateSnapshot === 'all';
  }

  /** With no filter there is nothing to wait for: the goldens are read while the worker starts, and played while it registers them. */
  foreseeWholeRun(): void {
    if (this.updating) return;
    this.foreseen = sleep(WORKER_SPAWNED_MS).then(async () => Suite.open(await this.options()));
    // The worker is told of a fault when it asks.
    this.foreseen.catch(() => {});
  }

  private async open(gone: AbortSignal): Promise<Suite> {
    const { foreseen } = this;
    this.foreseen = this.begun = undefined;
    if (foreseen) {
      const suite = await foreseen;
      const keys = suite.cases.map(({ key }) => key);
      this.begun = sleep(0).then(() => this.perform((signal) => suite.run(keys, signal)));
      this.begun.catch(() => {});
      return suite;
    }
    const options = await this.options();
    const narrowed = options.files || options.shard || this.vitest.getRootProject().serializedConfig.testNamePattern;
    if (this.updating && !narrowed)
      await this.whileWanted(
        this.perform((signal) => Suite.begin(options, signal)),
        gone,
      );
    return Suite.open(options);
  }

  answer(question: Question, gone: AbortSignal): Promise<unknown> {
    return this.replyTo(question, gone).catch((error) => {
      // It may quote a target's output.
      if (error instanceof Error) error.message = harmless(error.message);
      throw error;
    });
  }

  private async replyTo(question: Question, gone: AbortSignal): Promise<unknown> {
    if (question.ask === 'cases') {
      this.suite = await this.open(gone);
      return this.suite.cases.map(withHarmlessNames);
    }
    const { begun, suite } = this;
    this.begun = undefined;
    const how = question.ask === 'run' && this.updating ? 'update' : question.ask;
    const run = begun ?? this.perform((signal) => (suite as Suite)[how](question.keys, signal));
    return verdictsOf((await this.whileWanted(run, gone)) ?? CANCELLED);
  }

  private whileWanted<Result>(work: Promise<Result>, gone: AbortSignal): Promise<Result> {
    const stop = (): void => void this.stop();
    gone.addEventListener('abort', stop);
    return work.finally(() => gone.removeEventListener('abort', stop));
  }

  /** Does work that may start a target, and prints its notices. Undefined if it was given up. */
  private async perform<Result extends Pick<SuiteRun, 'notices'>>(
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result | undefined> {
    const { signal } = this.stopping;
    // Vitest forgets its listeners at each run.
    const forget = this.vitest.onCancel(() => void this.stop());
    try {
      const result = await inTurn(work, signal);
      for (const notice of result.notices)
        this.vitest.logger.warn(`equiv: ${harmless(notice).replaceAll('\n', '\n    ')}`);
      return result;
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    } finally {
      forget?.();
    }
  }

  /** Gives up the work under way, and resolves once its targets have stopped. */
  stop(): Promise<void> {
    this.stopping.abort();
    this.stopping = new AbortController();
    return inTurn(() => {});
  }
}
