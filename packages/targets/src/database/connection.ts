import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { type CellType, formatDuration, type Row } from '#core';
import { reasonOf } from '../http/errors.js';
import { LaunchError } from '../launch-error.js';
import type { Result, Session } from './database.js';
import { Batch, TOO_LARGE } from './rows.js';
import type { Statement } from './select.js';

export interface Server {
  url: URL;
  identity: string;
  /** Where the paths in its options start. */
  root: string;
}

/** What a statement gave besides its rows. */
export interface Sent {
  columns: { name: string; type: CellType }[];
  count?: number;
}

/** A connection to a server, which takes one statement at a time. */
export interface Connection {
  /** Hands over each row as it comes. */
  send(statement: Statement, take: (row: Row) => void): Promise<Sent>;
  pause(): void;
  resume(): void;
  /** Asks the server to stop the statement that runs. */
  interrupt(): Promise<void>;
  /** At once, whatever runs. */
  close(): void;
}

export const CONNECT_TIMEOUT = 10_000;
/** How long a statement may take to stop, before its connection is closed. */
const GRACE = 5000;
const INSISTENCE = 200;

export function unreachable({ identity }: Server, error: unknown): LaunchError {
  const reason = reasonOf(error as Error);
  const late = /^timeout expired|ETIMEDOUT|operation was aborted/.test(reason);
  return new LaunchError(`cannot connect to ${identity}: ${late ? 'it did not answer in time' : reason}`);
}

/** Stops a statement, and waits until the connection is free again, or closed. */
async function stop(connection: Connection, sending: Promise<unknown>): Promise<void> {
  const timer = setTimeout(connection.close, GRACE);
  const ended = Promise.allSettled([sending]);
  // A server drops a request that comes between two steps of a statement.
  do await connection.interrupt().catch(() => {});
  while (!(await Promise.race([ended, sleep(INSISTENCE)])));
  clearTimeout(timer);
}

/** The server runs ahead by what the socket holds, and waits while a full batch is not taken. */
export async function* batchesOf(connection: Connection, statement: Statement): AsyncGenerator<Row[]> {
  const full: Row[][] = [];
  let batch: Batch | undefined = new Batch();
  let ended = false;
  let wake = (): void => {};
  const sending = connection.send(statement, (row) => {
    batch?.add(row);
    if (!batch?.isFull) return;
    full.push(batch.rows);
    batch = new Batch();
    connection.pause();
    wake();
  });
  const end = (): void => {
    ended = true;
    wake();
  };
  sending.then(end, end);
  try {
    while (!ended || full.length > 0) {
      const rows = full.shift();
      if (full.length === 0) connection.resume();
      if (rows) yield rows;
      else if (!ended && full.length === 0) await new Promise<void>((resolve) => (wake = resolve));
    }
    await sending.catch((error) => Promise.reject(new Error(reasonOf(error))));
    if (batch.rows.length > 0) yield batch.rows;
  } finally {
    batch = undefined;
    connection.resume();
    if (!ended) await stop(connection, sending);
  }
}

/** The whole result of a user's statement. One that takes too long or gives too much is stopped. */
export async function resultOf(
  connection: Connection,
  statement: Statement,
  timeout: number,
): Promise<Sent & { rows: Row[] }> {
  const batch = new Batch();
  let giveUp = (_why: string): void => {};
  const givenUp = new Promise<string>((resolve) => (giveUp = resolve));
  const timer = setTimeout(giveUp, timeout, timedOut(timeout));
  const sending = connection.send(statement, (row) => {
    if (!batch.isTooLarge) batch.add(row);
    if (batch.isTooLarge) giveUp(TOO_LARGE);
  });
  const sent = await Promise.race([givenUp, sending]).finally(() => clearTimeout(timer));
  if (typeof sent !== 'string') return { ...sent, rows: batch.rows };
  // A server that is sending stops as soon as no one listens.
  if (sent === TOO_LARGE) connection.close();
  else await stop(connection, sending);
  throw new Error(sent);
}

/** When the server itself is to stop a statement, in case equiv has died or cannot reach it. In milliseconds. */
export const backstopFor = (timeout: number): number => Math.min(Math.ceil(timeout) + 1000, 2 ** 31 - 1);

export const timedOut = (timeout: number): string => `it gave no answer within ${formatDuration(timeout)}`;

/** Runs statements in turn. The connection is closed if the server stalls on what surrounds one. */
export function sessionOf(
  connection: Connection,
  run: Session['run'],
  refusal: (error: unknown) => Result | undefined,
): Session {
  const inTurn = pLimit(1);
  return {
    run: (sql, options) =>
      inTurn(() => {
        const timer = setTimeout(connection.close, options.timeout + 2 * GRACE);
        return run(sql, options)
          .catch((error) => refusal(error) ?? Promise.reject(new Error(reasonOf(error))))
          .finally(() => clearTimeout(timer));
      }),
    close: async () => connection.close(),
  };
}

/** Sets a new connection up, and closes it if that fails. */
export async function setUp<Made>(server: Server, connection: Connection, make: () => Promise<Made>): Promise<Made> {
  const timer = setTimeout(connection.close, 3 * CONNECT_TIMEOUT);
  try {
    return await make();
  } catch (error) {
    connection.close();
    throw unreachable(server, error);
  } finally {
    clearTimeout(timer);
  }
}
