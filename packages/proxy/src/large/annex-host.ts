// The annex's thread. It takes its orders one at a time, and replies to each.
import { deserialize } from 'node:v8';
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { type Answer, decode, entryOf, type Observation, type Side } from '#core';
import { type Bench, Dossier } from '../bodies/dossier.js';
import { searchIn } from '../bodies/searches.js';
import { takeStep } from '../bodies/steps.js';
import { LastingPairs } from '../made/lasting-pairs.js';
import { benchOf } from './brief.js';
import { free } from './free.js';
import { type Order, post, reply, resultOf } from './post.js';

const port = parentPort as MessagePort;
const { calls, answered } = workerData as { calls: MessagePort; answered: Int32Array };
const bench = { made: new LastingPairs() } as Bench;
const dossiers = new Map<number, Dossier>();
/** By dossier: the memory that its bodies lie in. */
const messages = new Map<number | undefined, ArrayBuffer[]>();

/** Has the main thread call one of the user's functions, and waits for it. */
function call<Result>(lent: number, input: unknown[]): Result {
  Atomics.store(answered, 0, 0);
  post(calls, { lent, input });
  while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
  return resultOf(deserialize(receiveMessageOnPort(calls)?.message));
}

const withFormats = (observation: Observation): Observation =>
  observation.kind === 'answer' ? { ...observation, formats: bench.a.censor.vault.formats } : observation;

/** A side's redacted observation, without a body that the main thread has already. */
function shown(dossier: Dossier, side: Side): object {
  const [clean, raw] = [dossier.clean(side), dossier.papers[side]];
  if (clean.kind !== 'answer') return clean;
  const { formats: _, body, ...head } = clean;
  return raw.kind === 'answer' && raw.body === body ? head : { ...head, body };
}

function carryOut({ task, brief, made }: Order): unknown {
  if (brief) Object.assign(bench, benchOf(brief, call));
  bench.made.learn(made);
  if ('search' in task) return searchIn(decode(withFormats(task.answer) as Answer), task.search, task.input as never);
  const id = task.dossier;
  if ('open' in task) {
    const { a, b } = task.open;
    return void dossiers.set(id, new Dossier({ ...task.open, a: withFormats(a), b: withFormats(b) }, bench));
  }
  const dossier = dossiers.get(id) as Dossier;
  if ('step' in task) return takeStep(dossier, task.step, task.input as never);
  dossiers.delete(id);
  if (task.leave.withAnswers) return { request: dossier.request, a: shown(dossier, 'a'), b: shown(dossier, 'b') };
}

port.on('message', (bytes: Uint8Array) => {
  const order: Order = deserialize(bytes);
  const id = 'dossier' in order.task ? order.task.dossier : undefined;
  reply(port, () => carryOut(order));
  entryOf(messages, id, () => []).push(bytes.buffer as ArrayBuffer);
  if (id !== undefined && dossiers.has(id)) return;
  free(messages.get(id) ?? []);
  messages.delete(id);
});
