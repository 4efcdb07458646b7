import { type CaseEvent, routeFilter, type ShadowConfig, setsCookies } from '#core';
import type { LiveEndpoints } from '../noise/live-endpoints.js';
import type { Trial } from './trial.js';

export type LeftOut = [reason: string, kind?: CaseEvent['leftOut']];

export interface ScopeSettings extends ShadowConfig {
  /** Why writes are not sent to B. */
  heldBack: string | undefined;
  /** Whether the proxy's own calls meet the data that A's clients use. */
  reachesA: boolean;
}

const TAKING =
  'a copy of this read might take something from A\'s clients. If it changes nothing, give its route "read": true';

/** Which exchanges the proxy means to compare. */
export class Scope {
  readonly wants: ReturnType<typeof routeFilter>;

  constructor(
    private readonly settings: ScopeSettings,
    private readonly endpoints: LiveEndpoints,
  ) {
    this.wants = routeFilter(settings);
  }

  /** A read that starts a session, or hands out the token of a write that B will get, is needed by what follows it. */
  private isNeeded({ a }: Trial): boolean {
    if (setsCookies(a)) return true;
    return (
      !this.settings.heldBack &&
      a.kind === 'answer' &&
      /csrf|xsrf|authenticity|nonce/i.test(a.body.toString('latin1', 0, 65_536))
    );
  }

  whyLeftOut(trial: Trial): LeftOut | undefined {
    const { exchange, read } = trial;
    const { heldBack, reachesA, sample = 1 } = this.settings;
    if (!read && heldBack) return [heldBack, 'write'];
    if (!this.wants(exchange.request.method, exchange.request.url))
      return ['its route is left out by the config', 'config'];
    if (reachesA && this.endpoints.takes(exchange.request)) return [TAKING, 'write'];
    if (read && !exchange.b && Math.random() >= sample && !this.isNeeded(trial))
      return ['it is not in the sample', 'config'];
    return undefined;
  }
}
