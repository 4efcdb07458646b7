import { type CaseEvent, messageOf, type Reporter } from '#core';
import { SHED } from '../budget.js';
import type { Exchange } from '../exchange.js';
import type { LiveEndpoints } from '../noise/live-endpoints.js';
import { Roster } from '../support/roster.js';
import { Asker, STOPPED } from './asker.js';
import { ExchangeEvent } from './exchange-event.js';
import { Hearing, type HearingSettings } from './hearing.js';
import { type LeftOut, Scope, type ScopeSettings } from './scope.js';
import { type Court, Trial } from './trial.js';

export interface ShadowSettings extends ScopeSettings, HearingSettings {
  report: Reporter;
}

const MOST_WAITING = 4000;
/** What an exchange costs in memory besides its bodies. */
const OVERHEAD = 4096;

/** Takes exchanges from the wire, as many as it can hold, and reports one outcome for each. */
export class Shadow {
  private readonly asker = new Asker();
  private readonly scope: Scope;
  private readonly hearing: Hearing;
  private readonly report: Reporter;
  private readonly waiting = new Roster<Trial>();
  private overflowed = false;

  constructor(
    readonly court: Court,
    readonly endpoints: LiveEndpoints,
    settings: ShadowSettings,
  ) {
    this.scope = new Scope(settings, endpoints);
    this.hearing = new Hearing(endpoints, this.asker, court.annex, settings);
    this.report = settings.report;
  }

  get pending(): number {
    return this.waiting.size;
  }

  /** Whether the config's `include` and `exclude` let a request be compared. */
  wants(method: string, url: string): boolean {
    return this.scope.wants(method, url);
  }

  private whyUnheard({ exchange, a }: Trial): LeftOut | undefined {
    if (exchange.lost) return [exchange.lost];
    if (exchange.a && a.kind !== 'answer') return [a.kind === 'failure' ? `A did not answer: ${a.reason}` : a.reason];
    if (a.kind === 'answer' && a.took > this.court.b.instance.connection.timeout)
      return ['A took longer than B may take'];
    if (this.asker.stopped) return [STOPPED];
    return this.waiting.size >= MOST_WAITING || !exchange.hold.take(OVERHEAD) ? [SHED] : undefined;
  }

  private announce(trial: Trial, leftOut?: CaseEvent['leftOut']): void {
    trial.exchange.hold.release();
    this.report(new ExchangeEvent(trial, leftOut));
  }

  private noteOverflow(): void {
    this.overflowed = true;
    this.report({
      type: 'notice',
      message:
        'There are too many endpoints to tell apart, so the rest share one bucket, which keeps the gate unproven. Name the paths that hold names or slugs in the config\'s "routes", as in "GET /products/{slug}"',
    });
  }

  /** Never throws and never waits, so that nothing here can reach a client. */
  take(exchange: Exchange): void {
    const notFound = exchange.a?.kind === 'answer' && exchange.a.status === 404;
    const { endpoint, read } = this.endpoints.of(exchange.request, notFound);
    if (endpoint.bucket && !notFound && !this.overflowed) this.noteOverflow();
    const trial = new Trial(exchange, endpoint, read, this.court);
    const why = this.scope.whyLeftOut(trial) ?? this.whyUnheard(trial);
    const leave = this.waiting.add(trial);
    const finish = (): void => {
      if (trial.lodged) void trial.leave(trial.lodged).then(finish);
      else if (leave()) this.announce(trial, why?.[1]);
    };
    (why ? this.leaveOut(trial, why[0]) : this.hearing.hear(trial)).then(finish, (error) => {
      trial.dismiss(`it could not be compared: ${messageOf(error)}`);
      finish();
    });
  }

  private async leaveOut(trial: Trial, reason: string): Promise<void> {
    trial.dismiss(reason);
    this.hearing.skip(trial);
  }

  /** Gives every exchange that is still waiting its outcome. */
  stop(): void {
    this.asker.stopped = true;
    for (const trial of this.waiting.takeAll()) {
      trial.setAside((difference) => !trial.endpoint.hasStood(difference), STOPPED);
      if (trial.open.length === 0) trial.dismiss(STOPPED);
      this.announce(trial);
    }
    this.court.annex.close();
  }
}
