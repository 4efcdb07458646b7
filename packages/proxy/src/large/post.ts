import { serialize } from 'node:v8';
import type { MessagePort } from 'node:worker_threads';
import { type MadeFact, messageOf, type Observation } from '#core';
import type { Papers } from '../bodies/dossier.js';
import type { Search } from '../bodies/searches.js';
import type { Step } from '../bodies/steps.js';
import type { Brief } from './brief.js';

/** What the annex is asked to do. */
export type Task =
  | { search: Search; answer: Observation; input: unknown[] }
  | { dossier: number; open: Papers }
  | { dossier: number; step: Step; input: unknown[] }
  | { dossier: number; leave: { withAnswers: boolean } };

/** A task, with what has changed on the main thread since the last. */
export interface Order {
  task: Task;
  brief: Brief | undefined;
  made: MadeFact[];
}

export type Reply = { result: unknown } | { error: string };

/** A call of one of the user's functions. */
export interface Call {
  lent: number;
  input: unknown[];
}

/** Sends a message for `deserialize`. Unlike a port's own cloning, that keeps each `Buffer` one, and copies it just once. */
export function post(port: Pick<MessagePort, 'postMessage'>, message: Order | Reply | Call): void {
  const bytes = serialize(message);
  port.postMessage(bytes, [bytes.buffer as ArrayBuffer]);
}

/** Replies with the result of some work, or with what it threw. */
export function reply(port: MessagePort, work: () => unknown): void {
  try {
    post(port, { result: work() });
  } catch (error) {
    post(port, { error: messageOf(error) });
  }
}

export function resultOf<Result>(reply: Reply): Result {
  if ('error' in reply) throw new Error(reply.error);
  return reply.result as Result;
}
