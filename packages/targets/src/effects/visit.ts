import { type HttpRequest, type Observation, type Part, Playback, type Reply } from '#core';
import type { CallOptions } from '../target.js';
import type { Swaps } from './addresses.js';
import type { Arrival } from './stand-in.js';

/** A call that a side made, and how it fared. */
export interface Made extends Arrival {
  traced: boolean;
  /** Why it got no reply. */
  refused?: string;
}

/** One sending of a request to a side, and the side effects that are put down to it. */
export class Visit {
  calls: Made[] = [];
  rows: Part[] = [];
  /** Why its rows are not known. */
  unread: string | undefined;
  /** Why its side effects are not known. */
  fault: string | undefined;
  /** As the side gave it. */
  observation: Observation | undefined;
  /** Takes what equiv added out of its answer and its calls. */
  swaps: Swaps = [];
  ended = Infinity;
  /** Brings the observation that was handed out for it up to date. */
  publish: (() => void) | undefined;
  private playback: Playback | undefined;

  constructor(
    readonly request: HttpRequest,
    readonly options: CallOptions,
    /** What answers its calls. Absent the first time that A has the case. */
    readonly recorded: readonly Observation[] | undefined,
  ) {}

  /** Whether a recording shows that it makes calls. */
  get isKnownToCall(): boolean {
    return (this.recorded ?? []).some(
      (it) => it.kind === 'answer' && it.parts?.some(({ name }) => name.startsWith('call:')),
    );
  }

  replyTo({ dependency, request }: Arrival): Reply | undefined {
    this.playback ??= new Playback(this.recorded ?? [], 'case');
    return this.playback.answer(dependency, request);
  }
}
