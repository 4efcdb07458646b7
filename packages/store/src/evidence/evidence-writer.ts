import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { digest, messageOf, type Reporter } from '#core';
import { whyUnwritten } from '../disk/write.js';
import { EVIDENCE_FORMAT, type EvidenceStore, type Run, type RunRecord } from './records.js';
import { RunLog } from './run-log.js';

const EVERY_MS = 500;

export type RunHead = Pick<
  RunRecord,
  'mode' | 'target' | 'a' | 'keyId' | 'environment' | 'rules' | 'contract' | 'lenient'
>;

/** Keeps one run's evidence in a store. A store that fails loses nothing: the next write carries the totals. */
export class EvidenceWriter {
  readonly log: RunLog;
  readonly id: string;
  readonly doubts: string[] = [];
  private timer: NodeJS.Timeout | undefined;
  private writing: Promise<void> | undefined;
  /** Why the last write failed. */
  failure: string | undefined;

  constructor(
    private readonly store: EvidenceStore,
    head: RunHead,
    private readonly report: Reporter,
    goldens?: ReadonlyMap<string, string>,
  ) {
    const now = Date.now();
    this.id = `${new Date(now).toISOString().replace(/[-:]|\.\d+/g, '')}-${head.mode}-${randomBytes(4).toString('hex')}`;
    this.log = new RunLog(
      {
        type: 'run',
        format: EVIDENCE_FORMAT,
        id: this.id,
        machine: digest(hostname(), 8),
        ...head,
        spans: [[now, now]],
        doubts: this.doubts,
        records: 1,
      },
      goldens,
    );
  }

  private async write(ended = false): Promise<void> {
    const before = this.failure;
    try {
      await this.store.put(this.id, this.log.takeChanged(ended), this.log.all);
      this.failure = undefined;
    } catch (error) {
      this.failure = whyUnwritten(error);
    }
    if (this.failure && !before)
      this.report({ type: 'notice', message: `The evidence cannot be stored: ${this.failure}` });
    if (before && !this.failure) this.report({ type: 'notice', message: 'The evidence is being stored again' });
  }

  private writeSoon(): Promise<void> {
    this.writing ??= this.write().finally(() => {
      this.writing = undefined;
    });
    return this.writing;
  }

  /** Writes all that has happened so far. */
  async flush(): Promise<void> {
    await this.writing;
    await this.writeSoon();
  }

  /** Writes now, and twice a second until `close`. */
  keepWriting(): Promise<void> {
    this.timer = setInterval(() => void this.writeSoon(), EVERY_MS).unref();
    return this.flush();
  }

  /** The proxy's other runs since a time, each with its writes alone. */
  otherRuns(since: number): Promise<Run[]> {
    return this.store.readWrites(since, this.id);
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.writing;
    const told = this.failure !== undefined;
    await this.write(true);
    const before = this.failure;
    await this.store.close().catch((error) => {
      this.failure ??= messageOf(error);
    });
    if (this.failure && (told || !before))
      this.report({ type: 'notice', message: `The run has ended without all of its evidence stored: ${this.failure}` });
  }
}
