import type { Interception } from '../effects/intercept/intercept.js';
import { callServer } from '../function/serve-calls.js';
import { memberAt } from './exports.js';
import { load } from './load.js';
import type { Aside, Greeting, Order, Result, Task } from './protocol.js';

const order: Order = JSON.parse(process.argv.splice(2)[0] as string);
const post = (process.send as NonNullable<typeof process.send>).bind(process);
// The user's code is to find no parent to talk to.
process.send = undefined;
// equiv may have died before it could tell its reaper of this process.
if (!process.connected) process.exit();
process.on('disconnect', () => process.exit());

/** Resolves once the message has left, so that a call which never ends cannot hold back the answer before it. */
const send = (message: Aside | Greeting | Result): Promise<void> =>
  new Promise((resolve) => post(message, () => resolve()));

let take: (json: string) => void;
let interception: Interception | undefined;
process.on('message', ({ json, trace }: Task) =>
  interception ? interception.run(() => take(json), trace) : take(json),
);

try {
  if (order.standIns?.length) {
    const { interceptAll } = await import('../effects/intercept/intercept.js');
    interception = interceptAll(order.standIns, (bypass) => send({ bypass }));
  }
  const exported = memberAt({ value: await load(order) }, order.keys);
  if (order.use === 'app') {
    const { port } = await (await import('../app/serve-app.js')).serveApp(exported);
    await send({ ready: true, port });
  } else {
    take = callServer(exported, send);
    await send({ ready: true });
  }
} catch (error) {
  const [fault = ''] = `${(error as Error)?.message ?? error}`.trim().split('\n');
  if (error instanceof Error && error.name !== 'Error') console.error(error);
  await send({ fault });
}
