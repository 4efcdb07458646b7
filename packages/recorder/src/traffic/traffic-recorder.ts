import pLimit, { type LimitFunction } from 'p-limit';
import {
  type Captured,
  credentialOf,
  decode,
  entryOf,
  FEWEST_TELLING,
  freshLooking,
  type HttpRequest,
  headerOf,
  isAsset,
  mayHoldDuration,
  OwnOrigins,
  type RouteChoice,
  withoutCredentials,
} from '#core';
import { aMomentAfter, type Observed, Repeater, type Setup } from '#player';
import type { Instance, Target } from '#targets';
import { isOneTime } from './hand-outs.js';
import { observedOf } from './observed.js';
import { type Entry, Tape } from './tape.js';
import { Turnstile } from './turnstile.js';

type Passed = Captured & { origin?: string; lost?: string };

const MOST_ORIGINS = 100;

/** Follows clients' traffic to A. It never sends a write, and asks for each read again before the next write goes on. */
export class TrafficRecorder {
  private readonly tape: Tape;
  private readonly turnstile = new Turnstile();
  private readonly limit: LimitFunction;
  private readonly repeater: Repeater;
  private readonly origins = new Map<string, OwnOrigins>();
  private readonly validators = new Set<string>();
  private readonly repeatable: Entry[] = [];
  private firstWrite: number | undefined;
  private lastRead = 0;

  constructor(
    private readonly a: Target,
    private readonly instance: Instance,
    private readonly setup: Setup,
    choice: RouteChoice,
  ) {
    this.tape = new Tape(setup.endpoints, choice);
    this.limit = pLimit(setup.concurrency);
    this.repeater = new Repeater(this.limit, { restarted: false });
  }

  async admit(method: string, url: string): Promise<(passed: Passed) => void> {
    const { read } = this.setup.endpoints.of({ method, url, headers: [] });
    const passage = await this.turnstile.enter(!read, () => this.repeater.flush(this.instance, true));
    return (passed) => this.take(passed, passage.leave());
  }

  isRepeatable(request: HttpRequest): boolean {
    return this.setup.endpoints.isRepeatable(request);
  }

  knows(validator: string): boolean {
    return this.validators.has(validator);
  }

  leaveOut(reason: string): void {
    this.tape.leaveOut(reason);
  }

  private originsFor(origin: string | undefined): OwnOrigins {
    if (!origin || (this.origins.size >= MOST_ORIGINS && !this.origins.has(origin))) return this.instance.origins;
    return entryOf(this.origins, origin, () => new OwnOrigins([...this.instance.urls, origin]));
  }

  /** `alone` says that no write overlapped it, so that asking again meets the same state. */
  private take({ lost, ...exchange }: Passed, alone: boolean): void {
    const { tape } = this;
    const entry = tape.add(exchange, lost);
    if (!entry) return;
    const { request, observation, trail, write } = entry;
    if (write) this.firstWrite ??= observation.kind === 'unobserved' ? Date.now() : observation.time;
    trail.samples.push({ observation, origins: this.originsFor(entry.origin) });
    trail.writtenSince = this.firstWrite;
    this.setup.report({ type: 'progress', doing: 'recorded', done: tape.entries.length });
    if (observation.kind !== 'answer') return;
    for (const name of ['etag', 'last-modified']) {
      const validator = headerOf(observation.headers, name);
      if (validator) this.validators.add(validator);
    }
    if (alone && this.isRepeatable(request)) this.repeat(entry);
  }

  private repeat(entry: Entry): void {
    const { request, observation, trail } = entry;
    this.repeatable.push(entry);
    const credential = credentialOf(request);
    const stateful = isOneTime(request, observation);
    trail.sent = { ...request, bare: true };
    this.lastRead = Date.now();
    this.repeater.add({
      trail,
      owner: credential,
      inSession: () => credential !== undefined,
      least: observation.kind === 'answer' && mayHoldDuration(observation) ? FEWEST_TELLING : 2,
      stateful,
      overtaken: stateful || credential !== undefined || freshLooking(request.url).length > 0,
    });
  }

  /**
   * In an answer that came only once, whatever looks random is taken as made. What a stranger is shown at the same URL is
   * stored data, and stays compared.
   */
  private async storedTokens(): Promise<string[]> {
    const once = this.repeatable.filter(({ trail }) => trail.samples.length === 1);
    const strangers = new Map(once.map(({ request }) => [request.url, request]));
    const shown = await this.limit.map(strangers.values(), async (request) => {
      const observation = await this.instance.call({ ...withoutCredentials(request), bare: true });
      const answer = observation.kind === 'answer' && !isAsset(observation) ? decode(observation) : undefined;
      return answer?.kind === 'answer' ? freshLooking(`${answer.headers.join(' ')} ${answer.body}`) : [];
    });
    return shown.flat().flatMap(({ kind, text }) => (kind === 'clock' ? [] : text));
  }

  /** Call it once the last client has gone. Undefined if nothing was recorded. */
  async finish(source: string): Promise<Observed | undefined> {
    const { tape, setup } = this;
    for (const message of tape.notices) setup.report({ type: 'notice', message });
    if (tape.entries.length === 0) return undefined;
    await aMomentAfter(this.lastRead);
    await this.repeater.flush(this.instance, false);
    return observedOf(source, tape.entries, await this.storedTokens(), this.a, setup);
  }
}
