import { setTimeout as sleep } from 'node:timers/promises';
import { type HttpRequest, messageOf, type Observation, type Reply, UserError } from '#core';
import { LaunchError } from '../launch-error.js';
import type { CallOptions, Instance, Target } from '../target.js';
import { observationOf, without } from './observation.js';
import { lineOfCall, Replies } from './replies.js';
import { type Habits, Scheduler } from './scheduler.js';
import { type Answerer, type Arrival, openAmid, openStandIns, type StandIns } from './stand-in.js';
import { traced, tracesIn } from './trace.js';
import { type Made, Visit } from './visit.js';
import type { EffectSettings, RowWatch } from './with-effects.js';

/** How long an instance that took a write is kept after its last answer, in milliseconds. */
const LAST_CALL = 1000;

/** A running side, whose side effects are put down to its cases. */
class Watch {
  private readonly scheduler: Scheduler;
  private readonly replies: Replies;
  private readonly byTrace = new Map<string, Visit | undefined>();
  /** The visits whose answers keep the calls that belong to no case. */
  private readonly firsts: Visit[] = [];
  private readonly lost = new Set<string>();
  private readonly hasDependencies: boolean;
  /** Whether each case is a run with stand-ins of its own. */
  private readonly hasOwnAddresses: boolean;
  private instance!: Instance;
  private standIns!: StandIns;
  private rows: Awaited<ReturnType<RowWatch['open']>> | undefined;
  private isAskedAside = false;
  private wrote = false;

  constructor(
    private readonly target: Target,
    private readonly settings: EffectSettings,
    private readonly habits: Habits,
  ) {
    const { dependencies, reach, settle } = settings;
    this.replies = new Replies(target.side, settings);
    // A function's late calls carry their case's trace, so the next case need not wait for them.
    const pause = reach === 'intercepted' && target.stateful ? 0 : settle;
    this.scheduler = new Scheduler(this.send, pause, habits, (call) => this.lost.add(lineOfCall(call)));
    this.hasDependencies = Object.keys(dependencies).length > 0;
    this.hasOwnAddresses =
      reach === 'command' && Object.values(dependencies).every(({ port }) => port?.[target.side] === undefined);
  }

  private listen(answer: Answerer): Promise<StandIns> {
    const { side, config } = this.target;
    return openStandIns(this.settings.dependencies, { side, timeout: config.timeout }, (arrival) => {
      if (side === 'a') this.settings.memory.called.add(arrival.dependency);
      return arrival.ignored ? this.replies.background(arrival) : answer(arrival);
    });
  }

  async open(): Promise<Instance> {
    this.standIns = await this.listen((arrival) => this.scheduler.track(this.take(arrival)));
    this.instance = await openAmid(this.standIns, () => this.target.open(this.standIns)).catch((error) => {
      const [why] = this.replies.unrecorded;
      throw why && error instanceof LaunchError
        ? new LaunchError(`${error.message}, after ${why}`, error.output)
        : error;
    });
    try {
      this.rows = await this.settings.rows?.open(this.instance);
    } catch (error) {
      await this.instance.close().finally(this.standIns.close);
      throw error;
    }
    // What it calls as it starts may come after it is ready.
    if (this.hasDependencies && this.target.restartable) await sleep(this.settings.settle);
    await this.scheduler.quiet();
    return { ...this.instance, call: this.call, settled: this.settled, close: this.close };
  }

  private take(arrival: Arrival): Promise<Reply | string> {
    const [owner] = tracesIn(arrival.request.headers).flatMap((id) => this.byTrace.get(id) ?? []);
    const call: Made = { ...arrival, traced: owner !== undefined };
    if (owner) {
      this.habits.traces = true;
      owner.calls.push(call);
      return this.answer(call, [owner]);
    }
    const visits = this.isAskedAside ? [] : this.scheduler.place(call);
    return visits.length > 0 ? this.answer(call, visits) : this.replies.background(arrival);
  }

  private async answer(call: Made, visits: readonly Visit[]): Promise<Reply | string> {
    let recorded: Reply | undefined;
    if (!call.fault) for (const visit of visits) recorded ??= visit.recorded && visit.replyTo(call);
    const first = visits.every((visit) => !visit.recorded);
    const reply = recorded ?? (await this.replies.fresh(call, first));
    if (typeof reply === 'string') call.refused = reply;
    else call.reply = reply;
    if (visits.length === 1) visits[0]?.publish?.();
    return reply;
  }

  private readonly send = async (visit: Visit): Promise<void> => {
    const { request, id, swaps } = this.hasDependencies
      ? traced(visit.request, this.settings.reach === 'intercepted')
      : { request: visit.request, id: undefined, swaps: [] };
    // An id that two cases bring tells them apart no more than none.
    if (id) this.byTrace.set(id, this.byTrace.has(id) ? undefined : visit);
    visit.swaps = [...this.standIns.swaps, ...swaps];
    visit.observation = without(visit.swaps, await this.instance.call(request, visit.options));
  };

  private async runCommand(visit: Visit): Promise<void> {
    const answering: Promise<unknown>[] = [];
    const own = await this.listen((arrival) => {
      const call: Made = { ...arrival, traced: true };
      const reply = this.answer(call, [visit]);
      visit.calls.push(call);
      answering.push(reply);
      return reply;
    });
    try {
      visit.observation = without(own.swaps, await this.instance.call(visit.request, { env: own.env }));
      await Promise.all(answering);
    } finally {
      await own.close();
    }
  }

  private async write(visit: Visit): Promise<void> {
    const { rows } = this;
    const noteFault = (error: unknown): undefined => {
      if (error instanceof UserError) throw error;
      visit.unread ??= messageOf(error);
    };
    this.wrote = this.hasDependencies;
    await this.scheduler.alone(async (send) => {
      await rows?.before().catch(noteFault);
      await send(visit);
      if (!visit.fault && !visit.unread) visit.rows = (await rows?.after().catch(noteFault)) ?? [];
    });
  }

  /** A question of equiv's own, such as for the build. What it makes the side call is no case's. */
  private askAside(request: HttpRequest, options: CallOptions): Promise<Observation> {
    return this.scheduler.alone(async () => {
      this.isAskedAside = true;
      const observation = await this.instance.call(request, options);
      this.isAskedAside = false;
      return observation;
    });
  }

  private readonly call: Instance['call'] = async (request, options = {}) => {
    const { effects } = options;
    const write = effects !== undefined && (effects.write || this.instance.urls.length === 0);
    if (!write && !this.hasDependencies) return this.instance.call(request, options);
    if (!effects) return this.askAside(request, options);
    const visit = new Visit(request, options, effects.recorded && [effects.recorded]);
    if (this.hasOwnAddresses) await this.runCommand(visit);
    else if (write) await this.write(visit);
    else await this.scheduler.read(visit);
    const observation = { ...observationOf(visit, this.target.side, this.settings) };
    visit.publish = () => {
      for (const key of Object.keys(observation)) Reflect.deleteProperty(observation, key);
      Object.assign(observation, observationOf(visit, this.target.side, this.settings));
    };
    if (effects.first && this.target.side === 'a') this.firsts.push(visit);
    return observation;
  };

  private conclude(): void {
    // Calls to ignored routes may have come since.
    for (const visit of this.firsts) visit.publish?.();
    if (this.settings.purpose === 'shapes') return;
    const side = this.target.side.toUpperCase();
    for (const line of this.lost)
      this.settings.notify(
        `${side} called ${line}, and equiv could not tell for which case. If the call comes late, raise "effects.settle". If it is cached or belongs to no case, name its route in the dependency's "ignore"`,
        true,
      );
    this.lost.clear();
  }

  private readonly settled = async (): Promise<void> => {
    await this.scheduler.quiet(this.settings.settle);
    await this.scheduler.alone(async () => this.conclude());
  };

  private readonly close = async (): Promise<void> => {
    try {
      if (this.wrote) await this.scheduler.quiet(LAST_CALL);
      await this.settled();
    } finally {
      await this.rows?.close();
      // It may still call as it stops.
      await this.instance.close().finally(() => this.scheduler.quiet().then(this.standIns.close));
    }
    this.scheduler.abandon();
    this.conclude();
  };
}

export const openWatched = (target: Target, settings: EffectSettings, habits: Habits): Promise<Instance> =>
  new Watch(target, settings, habits).open();
