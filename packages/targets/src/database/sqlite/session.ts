import { fork } from 'node:child_process';
import pLimit from 'p-limit';
import { droppedError, reasonOf } from '../../http/errors.js';
import { windows } from '../../process/group.js';
import { Reaper } from '../../process/reaper.js';
import { timedOut } from '../connection.js';
import type { Session } from '../database.js';
import { openFile, type SqliteFile } from './file.js';
import type { Asked, Reply } from './sqlite-host.js';

export function sqliteSession(at: SqliteFile): Session {
  openFile(at, true).close();
  const reaper = new Reaper(0);
  const host = fork(new URL('./sqlite-host.js', import.meta.url), [JSON.stringify(at)], {
    serialization: 'advanced',
    execArgv: [],
    stdio: 'ignore',
    detached: !windows,
  });
  if (host.pid) reaper.watch(host.pid);
  let waiting: ((reply: Reply) => void) | undefined;
  const take = (reply: Reply): void => {
    waiting?.(reply);
    waiting = undefined;
  };
  const next = (): Promise<Reply> => new Promise((resolve) => (waiting = resolve));
  const lose = (): void => take(reasonOf(droppedError()));
  const ended = new Promise((resolve) =>
    host.on('message', take).on('error', lose).on('error', resolve).on('exit', resolve),
  );
  ended.then(lose).then(() => reaper.dismiss());
  const [ready, inTurn] = [next(), pLimit(1)];
  return {
    run: (sql, { writes, params = [], timeout }) =>
      inTurn(async () => {
        await ready;
        const timer = setTimeout(() => {
          take(timedOut(timeout));
          host.kill('SIGKILL');
        }, timeout);
        const replied = next();
        host.send({ sql, params, writes } satisfies Asked);
        const reply = await replied.finally(() => clearTimeout(timer));
        if (typeof reply === 'string') throw new Error(reply);
        return reply;
      }),
    async close() {
      if (waiting) host.kill('SIGKILL');
      else if (host.connected) host.disconnect();
      await ended;
    },
  };
}
