import { MessageChannel, type MessagePort } from 'node:worker_threads';

let closed: MessagePort | undefined;

/** Frees memory that nothing will read again, by transferring it to a closed port. The collector would first let 64 MB pile up. */
export function free(memory: ArrayBuffer[]): void {
  if (!closed) {
    closed = new MessageChannel().port1;
    closed.close();
  }
  closed.postMessage(undefined, memory);
}
