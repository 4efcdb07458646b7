import pLimit from 'p-limit';
import { headerOf, MAPPED, type Observation, type Side, unobserved } from '#core';
import { type Filed, LARGE_BODY } from '../bodies/dossier.js';
import { free } from '../large/free.js';
import type { Trial } from './trial.js';

export const STOPPED = 'the proxy stopped before it was compared';
const AT_ONCE = { copies: 256, again: 8 };

/** Makes the proxy's own calls, a bounded number at a time. */
export class Asker {
  stopped = false;
  private readonly copies = pLimit(AT_ONCE.copies);
  private readonly repeats = pLimit(AT_ONCE.again);

  /** Gets the observations that an exchange came without. A is first, so that a write between the two shows on A. */
  async complete(trial: Trial): Promise<void> {
    const { exchange, court } = trial;
    if (!exchange.a) {
      trial.a = await this.copies(() => this.call(trial, 'a'));
      trial.served.to = performance.now();
    }
    if (exchange.b) return;
    const { a } = trial;
    const oversizeFails = a.kind === 'answer' && court.b.isFarBelowLimit(a);
    trial.b = await this.copies(() =>
      this.stopped
        ? unobserved(STOPPED)
        : court.b.ask(trial.sent, exchange.hold, { oversizeFails, likely: a.kind === 'answer' ? a.body : undefined }),
    );
  }

  private call(
    { court, exchange, sent }: Trial,
    side: Side,
    hold = exchange.hold,
    likely?: Buffer,
  ): Promise<Observation> | Observation {
    return this.stopped
      ? unobserved(STOPPED)
      : court[side].ask(side === 'a' ? exchange.request : sent, hold, { likely });
  }

  /** Asks a side once more, and files its answer. Undefined if it gave none to go by. */
  async again(trial: Trial, side: Side): Promise<Filed | undefined> {
    const first = trial[side];
    const likely = first.kind === 'answer' ? first.body : undefined;
    const { hold } = trial.lodged ?? trial.exchange;
    const again = await this.repeats(() => this.call(trial, side, hold, likely));
    if (again.kind !== 'answer') return undefined;
    const { body, formats: _, ...head } = again;
    const filed = trial.step('file', side, body === likely ? head : { ...head, body });
    // The annex has its own copy by now. A body that the config's `map` gave may be the user's own memory.
    const isOurs = body.length > LARGE_BODY && body.buffer !== likely?.buffer && !headerOf(head.headers, MAPPED);
    if (trial.lodged && isOurs) free([body.buffer as ArrayBuffer]);
    return filed;
  }
}
