import { type ShadowOptions, shadow, UserError } from '#api';
import { clip, messageOf } from '#core';
import { closePatiently, stopSignal, unlessStopped } from './stop.js';
import { printJson } from './terminal/print.js';
import { LiveView, LogView } from './terminal/shadow-view.js';
import { rationHeapGrowth } from './v8.js';

const MOST_FAULTS = 100;

/** A fault in handling one request, or in the config's own code, must not cost every client its connection. */
function survive(notify: (message: string) => void): void {
  const seen = new Set<string>();
  process.on('uncaughtException', (error) => {
    const trace = clip(error?.stack ?? `${error}`, 2000);
    if (seen.has(trace) || seen.size >= MOST_FAULTS) return;
    seen.add(trace);
    notify(`The proxy carries on after an unexpected error: ${trace}`);
  });
}

/** Runs the proxy until a signal stops it. */
export async function runShadow(flags: ShadowOptions & { json?: boolean }): Promise<number> {
  rationHeapGrowth();
  const view =
    process.stdout.isTTY && !flags.json ? new LiveView() : new LogView(flags.json ? process.stderr : process.stdout);
  const stop = stopSignal();
  const starting = shadow({ ...flags, reporter: (event) => view.follow(event) });
  const notify = (message: string): void => view.follow({ type: 'notice', message });
  process.on('SIGHUP', () => {
    starting
      .then((proxy) => proxy.reload())
      .then(
        () => notify('Reloaded the rules, the goldens and the accepted findings'),
        (error) => notify(`Nothing was reloaded: ${messageOf(error)}`),
      );
  });
  const proxy = await unlessStopped(starting, stop);
  survive(notify);
  const timer = setInterval(() => view.summarise(proxy.stats(), false), view.every);
  await stop;
  view.stopping();
  const stats = await closePatiently(proxy).finally(() => clearInterval(timer));
  view.summarise(stats, true);
  if (flags.json) printJson(stats);
  if (!proxy.storing()) throw new UserError('the proxy has stopped without all of its evidence stored');
  return 0;
}
