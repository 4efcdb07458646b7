import { type ChildProcess, fork } from 'node:child_process';
import pLimit from 'p-limit';
import { Reaper, windows } from '../../process/reaper.js';
import { timedOut } from '../connection.js';
import type { Session } from '../database.js';
import { openFile, type SqliteFile } from './file.js';
import type { Asked, Reply } from './host.js';

const ENDED = 'the connection was closed early';

class Host {
  private readonly child: ChildProcess;
  private take = (_reply: Reply): void => {};
  private busy = true;
  readonly ready = this.next();
  readonly ended: Promise<unknown>;

  constructor(file: SqliteFile) {
    const reaper = new Reaper(0);
    this.child = fork(new URL('./host.js', import.meta.url), [JSON.stringify(file)], {
      serialization: 'advanced',
      execArgv: [],
      stdio: 'ignore',
      detached: !windows,
    });
    if (this.child.pid) reaper.watch(this.child.pid);
    this.child.on('message', (reply: Reply) => this.take(reply));
    this.child.on('error', () => this.take(ENDED));
    this.ended = new Promise((resolve) => this.child.on('close', resolve).on('exit', resolve)).then(() => {
      reaper.dismiss();
      this.take(ENDED);
    });
  }

  private async next(): Promise<Reply> {
    this.busy = true;
    const reply = await new Promise<Reply>((resolve) => (this.take = resolve));
    this.busy = false;
    return reply;
  }

  /** Undefined if it took too long, and the host has ended. */
  async ask(asked: Asked, timeout: number): Promise<Reply | undefined> {
    await this.ready;
    let late = false;
    const timer = setTimeout(() => (late = this.child.kill('SIGKILL')), timeout);
    const replied = this.next();
    this.child.send(asked);
    const reply = await replied;
    clearTimeout(timer);
    return late ? undefined : reply;
  }

  async close(): Promise<void> {
    if (this.busy) this.child.kill('SIGKILL');
    else if (this.child.connected) this.child.disconnect();
    await this.ended;
  }
}

export function sqliteSession(file: SqliteFile): Session {
  openFile(file, true).close();
  let host = new Host(file);
  let hasWritten = false;
  const inTurn = pLimit(1);
  return {
    run: (sql, { writes, params = [], timeout }) =>
      inTurn(async () => {
        hasWritten ||= writes;
        const reply = await host.ask({ sql, params, writes }, timeout);
        if (typeof reply === 'object') return reply;
        // A new host would lack the transaction and the settings that earlier statements left.
        if (reply === undefined && !hasWritten) host = new Host(file);
        throw new Error(reply ?? timedOut(timeout));
      }),
    close: () => host.close(),
  };
}
