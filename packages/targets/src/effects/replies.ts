import {
  type Observation,
  type Outgoing,
  Playback,
  partsOfCalls,
  pathOf,
  type Reply,
  SAFE_METHODS,
  type Side,
} from '#core';
import type { Arrival } from './stand-in.js';
import type { EffectSettings } from './with-effects.js';

export const isWrite = ({ request }: Outgoing): boolean => !SAFE_METHODS.has(request.method);

/** A call in a few words. Its query may hold a secret. */
export const lineOfCall = ({ dependency, request }: Outgoing): string =>
  `${request.method} ${pathOf(request.url)} at ${dependency}`;

/** Calls as the observation that a `Playback` reads. */
export function recordingOf(calls: readonly Outgoing[], startup?: readonly Outgoing[]): Observation {
  const parts = partsOfCalls(calls, { replies: true, startup });
  return { kind: 'answer', status: 200, headers: [], body: Buffer.alloc(0), time: 0, took: 0, parts };
}

/** Decides what answers a side's calls. This alone forwards one. */
export class Replies {
  /** Whether this is the first A of the run to start. */
  private readonly isFirst: boolean;
  private startup: Playback | undefined;
  private earlier: Playback | undefined;
  /** Why calls that were made for no case got no reply. */
  readonly unrecorded = new Set<string>();

  constructor(
    private readonly side: Side,
    private readonly settings: EffectSettings,
  ) {
    this.isFirst = side === 'a' && !settings.memory.background;
    if (this.isFirst) settings.memory.background = [];
  }

  /** For a call that its case's recording lacks. `first` says that A has not had the case before. */
  async fresh(arrival: Arrival, first: boolean): Promise<Reply | string> {
    const { dependency, request, fault } = arrival;
    const { memory, purpose } = this.settings;
    const lacking = fault ?? `no recording has a reply to ${lineOfCall(arrival)}`;
    if (this.side === 'b') return lacking;
    const spared = purpose === 'trials' && isWrite(arrival);
    if (spared) {
      this.earlier ??= new Playback([...memory.recorded(), recordingOf(memory.tried)], 'case');
      const reply = this.earlier.answer(dependency, request);
      if (reply) return reply;
    }
    if (isWrite(arrival) && !first) return `${lacking}, and a write is not sent again`;
    const reply = await arrival.forward();
    if (typeof reply === 'string') return reply;
    if (reply.status === 429) return `${dependency} answered 429, too many requests`;
    if (spared) {
      memory.tried.push({ dependency, request, reply });
      this.earlier = undefined;
    }
    return reply;
  }

  /** For a call that is made for no case: as the side starts, or to an ignored route. */
  async background(arrival: Arrival): Promise<Reply | string> {
    const { dependency, request, ignored } = arrival;
    const { memory, notify } = this.settings;
    // All that the first A does as it starts is recorded. Of background noise, one read of a URL or write to an endpoint is.
    const isNew = (): boolean =>
      !memory.background?.some((it) => it.dependency === dependency && it.request.url === request.url);
    const asksAnew = this.side === 'a' && (ignored ? !isWrite(arrival) && isNew() : this.isFirst);
    if (!asksAnew) {
      const own = memory.background && [recordingOf([], memory.background)];
      this.startup ??= new Playback(own ?? memory.recorded(), 'startup');
      const reply = this.startup.answer(dependency, request);
      if (reply) return reply;
    }
    const reply = await this.fresh(arrival, this.isFirst || ignored);
    if (typeof reply !== 'string') {
      memory.background?.push({ dependency, request, reply });
      this.startup = undefined;
    } else if (!ignored && !this.unrecorded.has(reply) && this.unrecorded.add(reply))
      notify(
        `${this.side.toUpperCase()} made a call before any case, and got 502: ${reply}`,
        this.side === 'a' || isWrite(arrival) || undefined,
      );
    return reply;
  }
}
