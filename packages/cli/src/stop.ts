import { setTimeout as sleep } from 'node:timers/promises';
import { printError } from './terminal/print.js';

/** A launcher such as npm passes on the Ctrl-C that the terminal has already sent. */
const ECHO_MS = 200;
/** How long a listener that is told to stop may still take to start. */
const STARTING_MS = 1000;
const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

function onStop(listener: (signal: NodeJS.Signals) => void): void {
  for (const signal of SIGNALS) process.on(signal, listener);
}

/** Ends by the signal itself, so that a shell's loop ends too. What equiv started is then stopped by its reapers. */
function dieOf(signal: NodeJS.Signals): void {
  printError(`${process.stderr.isTTY ? '\n' : ''}equiv was stopped by ${signal}. An unfinished run does not count`);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}

/**
 * While some work waits for a target, a signal ends the process with a message. It then has to wait for the event loop, so
 * a command that only computes is better left to the default, which ends it at once.
 */
export function interruptible<Result>(work: Promise<Result>): Promise<Result> {
  onStop(dieOf);
  return work.finally(() => {
    for (const signal of SIGNALS) process.off(signal, dieOf);
  });
}

/** Resolves when the process is told to stop. */
export const stopSignal = (): Promise<NodeJS.Signals> => new Promise((resolve) => onStop(resolve));

/** Waits for a listener to start, unless the process is told to stop while a target keeps it waiting. */
export function unlessStopped<Listener>(starting: Promise<Listener>, stop: Promise<NodeJS.Signals>): Promise<Listener> {
  let started = false;
  void stop.then(async (signal) => {
    await sleep(STARTING_MS, undefined, { ref: false });
    if (!started) dieOf(signal);
  });
  return starting.finally(() => {
    started = true;
  });
}

/** Closes a listener, and hurries it if the user insists. */
export function closePatiently<Result>(listener: { close(): Promise<Result> }): Promise<Result> {
  // The first call reports any error.
  setTimeout(onStop, ECHO_MS, () => listener.close().catch(() => {})).unref();
  return listener.close();
}

/** Aborts when the process is told to stop, so that a run can report what it has. If the user insists, the process ends. */
export function patientSignal(): AbortSignal {
  const controller = new AbortController();
  void stopSignal().then(() => {
    printError('Stopping once the calls under way have ended. Press Ctrl-C again to stop at once');
    controller.abort();
    setTimeout(onStop, ECHO_MS, dieOf).unref();
  });
  return controller.signal;
}
