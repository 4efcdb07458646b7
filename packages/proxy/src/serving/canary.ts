import {
  type Answer,
  type CaseEvent,
  credentialOf,
  digest,
  type HttpRequest,
  headerOf,
  messageOf,
  type Observation,
  type Reporter,
  type ShadowConfig,
  UserError,
  unobserved,
} from '#core';
import { type HttpTarget, wireHeader } from '#targets';
import { type Hold, tooLarge } from '../budget.js';
import { addressOf, requestOf } from '../exchange.js';
import type { Party } from '../judging/party.js';
import type { Arrival } from './arrival.js';

const WINDOW = 200;
const FEWEST = 20;
/** How long a client waits for B before A is asked. */
const PATIENCE_MS = 2000;
/** A request is read whole before it is known to be a read, up to this size. */
const LARGEST_QUERY = 64 * 1024;
const MOST_CALLS = 256;

/** The share of the last few things that were bad. */
class Rate {
  private readonly recent: boolean[] = [];
  private bad = 0;

  add(bad: boolean): number {
    this.recent.push(bad);
    this.bad += Number(bad) - Number(this.recent.length > WINDOW && this.recent.shift());
    // Early on it counts against the fewest that tell, so that one fault alone does not decide.
    return this.bad < 2 ? 0 : this.bad / Math.max(this.recent.length, FEWEST);
  }
}

export interface CanaryOptions extends NonNullable<ShadowConfig['canary']> {
  b: Party;
  maxBody: number;
  report: Reporter;
}

/** An answer of B's that the client can be given. Failing that, A serves it, and `weigh` then gives what B did. */
export type Attempt = { answer: Answer } | { weigh(a: Observation): Promise<Observation> };

const isSound = (observation: Observation | undefined): observation is Answer =>
  observation?.kind === 'answer' && observation.status >= 200 && observation.status < 500;

/** Refuses a config under which B could not safely serve clients. */
export function checkCanary({
  b,
  mirror,
  sharedState,
}: {
  b: HttpTarget;
  mirror: boolean;
  sharedState: boolean;
}): void {
  if (mirror) throw new UserError('a mirror serves no client, so it cannot run a canary');
  if (!sharedState) {
    throw new UserError('a canary needs both sides to share their data, since writes go to A alone', {
      detail: 'If they do, set "sharedState": true in the config',
    });
  }
  const identifies = credentialOf(requestOf('GET', '/', Object.entries(b.config.headers ?? {}).flat())) !== undefined;
  if (identifies || Object.keys(b.secrets).length > 0) {
    throw new UserError("a canary would serve clients what B shows to the config's own credentials", {
      detail: "Take them out of b.headers and b.url: B has to accept the clients' own",
    });
  }
}

/** Lets B answer the reads of a share of clients, until it does badly. */
export class Canary {
  private readonly errors = new Rate();
  private readonly divergence = new Rate();
  private calls = 0;

  constructor(
    public percent: number,
    private readonly options: CanaryOptions,
  ) {}

  /** Whether B is to serve a request, if it proves to be a read. Every replica chooses the same clients. */
  chooses({ method, url, headers, body, wantsEvents }: Arrival): boolean {
    if (this.percent === 0 || wantsEvents || this.calls >= MOST_CALLS) return false;
    const has = (name: string): boolean => wireHeader(headers, name) !== undefined;
    const small = Number(wireHeader(headers, 'content-length')) <= Math.min(LARGEST_QUERY, this.options.maxBody);
    if (body && (!small || has('expect'))) return false;
    // These speak of a body's exact bytes, which the two sides and the config's `map` need not agree on.
    if (method === 'HEAD' || has('range')) return false;
    const request = requestOf(method, url, headers);
    const client = credentialOf(request) ?? addressOf(request);
    return Number.parseInt(digest(client, 8), 16) / 2 ** 32 < this.percent / 100;
  }

  /** Whether an answer would lead its client to B's own address, where nothing holds its writes back. */
  private namesB({ headers, body }: Answer, request: HttpRequest): boolean {
    const { host } = this.options.b.instance.connection.url;
    if (host === headerOf(request.headers, 'host')) return false;
    return headers.some(([, value]) => value.includes(`//${host}`)) || body.includes(`//${host}`);
  }

  /** B is asked once: a call that the client does not wait for goes on, and is the one that is compared. */
  async ask(request: HttpRequest, hold: Hold): Promise<Attempt> {
    this.calls++;
    const call = this.options.b
      .ask(request, hold, { forClient: true })
      .catch((error) => unobserved(`it could not be compared: ${messageOf(error)}`))
      .finally(() => this.calls--);
    const prompt = await new Promise<Observation | undefined>((resolve) => {
      const timer = setTimeout(resolve, PATIENCE_MS, undefined);
      void call.then(resolve).then(() => clearTimeout(timer));
    });
    if (isSound(prompt)) {
      this.served(false);
      return this.namesB(prompt, request) ? { weigh: () => call } : { answer: prompt };
    }
    return {
      weigh: async (a) => {
        // What A does no better is not held against B.
        if (!isSound(a)) return call;
        if (prompt ? this.blamed(prompt, a).kind !== 'unobserved' : a.took < PATIENCE_MS) this.served(true);
        return this.blamed(await call, a);
      },
    };
  }

  /** A body past the limit is B's fault where A's was far below it. */
  private blamed(b: Observation, a: Answer): Observation {
    const { maxBody } = this.options;
    return this.options.b.isFarBelowLimit(a) && b.kind === 'unobserved' && b.reason === tooLarge(maxBody)
      ? { kind: 'failure', reason: `it sent more than ${maxBody} bytes`, time: a.time, took: 0 }
      : b;
  }

  private check(rate: number, limit: number, what: string): void {
    if (rate <= limit || this.percent === 0) return;
    this.percent = 0;
    this.options.report({
      type: 'notice',
      doubt: true,
      message: `The canary stopped itself: more than ${Number((limit * 100).toFixed(4))}% of B's recent answers ${what}`,
    });
  }

  private served(failed: boolean): void {
    this.check(this.errors.add(failed), this.options.maxErrors ?? 0.02, 'failed');
  }

  follow({ outcome }: CaseEvent): void {
    if (outcome !== 'unverified')
      this.check(this.divergence.add(outcome === 'diverged'), this.options.maxDiverged ?? 0.05, 'diverged');
  }
}
