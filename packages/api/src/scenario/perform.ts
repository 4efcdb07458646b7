import pLimit from 'p-limit';
import {
  ANONYMOUS,
  type Answer,
  type Case,
  clip,
  FEWEST_TELLING,
  type HttpRequest,
  INVALID,
  Jar,
  lineOf,
  mayHoldDuration,
  messageOf,
  type Observation,
  OWN_ORIGIN,
  type OwnOrigins,
  type Side,
  setsCookies,
  UserError,
  unobserved,
  valueAnswer,
} from '#core';
import { play, Repeater, type Setup, type Trail, withKnownIdentities } from '#player';
import type { Instance } from '#targets';
import { isFetched } from '../compare/responses.js';
import { type Ask, type Client, clientOf } from './client.js';

export type Scenario = (client: Client) => unknown;

/** One step of one run of a scenario. */
export interface Taken {
  item: Case;
  write: boolean;
  /** What the scenario went on with. */
  observation: Observation;
  trail: Trail;
}

/** One run of a scenario on one side. */
export interface Performance {
  steps: Taken[];
  /** What it returned, or a failure if it threw. */
  result: Observation;
  origins: OwnOrigins;
  /** When its first write was sent. */
  firstWrite?: number;
}

export interface Stage {
  scenario: Scenario;
  source: string;
  setup: Setup;
  heldBack: string | undefined;
  identity: string | undefined;
  signal: AbortSignal | undefined;
}

export interface Sampling {
  restarted: boolean;
  /** Any call may change its state, so that none is asked again by itself. */
  stateful?: boolean;
  /** A's first run, where this is its second. */
  earlier?: Performance;
}

function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

const NOT_TAKEN = unobserved('A did not take this step');

/** Runs a scenario once. With `sampling`, reads are asked again to learn their noise. `onA` answers its outgoing calls. */
export async function perform(
  stage: Stage,
  side: Side,
  instance: Instance,
  onA?: Performance,
  sampling?: Sampling,
): Promise<Performance> {
  const { setup, source, heldBack } = stage;
  const { origins } = instance;
  const base = new URL(instance.urls[0] ?? OWN_ORIGIN);
  const prefix = base.pathname.replace(/\/$/, '');
  const [jar, inTurn] = [new Jar(prefix), pLimit(1)];
  const repeater = new Repeater(pLimit(1), { restarted: sampling?.restarted ?? false });
  const steps: Taken[] = [];
  let [firstWrite, over, inStep] = [undefined as number | undefined, false, true];
  let fault: UserError | undefined;

  /** A read may replace a token that it handed out, so it is asked again at once, and its last answer is the one to use. */
  async function askAgain(trail: Trail, first: Answer): Promise<Observation> {
    const { samples } = trail;
    const had = samples.length;
    const least = mayHoldDuration(first) ? FEWEST_TELLING : 2;
    if (sampling?.earlier || !sampling?.restarted) {
      repeater.add({ trail, owner: trail, inSession: () => false, least, overtaken: true });
      await repeater.flush(instance, false);
    }
    const last = samples.at(-1)?.observation as Observation;
    if (last.kind === 'answer' && setsCookies(last) !== setsCookies(first)) samples.length = had;
    if (samples.length === had || last.kind !== 'answer') return first;
    if (!sampling?.earlier) samples.unshift(...samples.splice(-1));
    return last;
  }

  async function step(request: HttpRequest, identity: string | undefined): Promise<Observation> {
    const { name: endpoint, read } = setup.endpoints.of(request);
    const written: Case = { name: lineOf(request), named: false, request, identity };
    const [item = written] = withKnownIdentities({ source, cases: [written] }, {}, setup.vault).cases;
    const bare = item.identity === ANONYMOUS || item.identity === INVALID;
    const flow = {
      source,
      cases: [{ ...item, request: bare ? request : jar.dress(request), ownCookies: true as const }],
    };
    const withheld = (): string | undefined => (read ? undefined : heldBack);
    if (!read && !heldBack) firstWrite ??= Date.now();
    const recorded = () => onA && (onA.steps[steps.length]?.observation ?? NOT_TAKEN);
    const [played] = await play(
      { flow, secrets: {}, writes: [!read], withheld, recorded },
      { instance, limit: pLimit(1) },
    );
    const { observation: first, sent } = played as NonNullable<typeof played>;
    const before = sampling?.earlier?.steps[steps.length];
    inStep &&= before !== undefined && setup.endpoints.of(before.item.request).name === endpoint;
    const samples = [...(inStep && before ? before.trail.samples : []), { observation: first, origins }];
    const trail: Trail = { samples, sent };
    const repeats = sampling && read && first.kind === 'answer' && !sampling.stateful;
    const observation = repeats ? await askAgain(trail, first) : first;
    if (sent && !bare) jar.take(sent, observation);
    steps.push({ item, write: !read, observation, trail });
    return observation;
  }

  const ask: Ask = (make, identity = stage.identity) =>
    inTurn(async () => {
      if (over) throw new TypeError('the scenario is over');
      const request = await make(base);
      // The scenario may catch this, but it is a fault of the config and ends the run.
      const observation = await step(request, identity).catch((error) => {
        if (error instanceof UserError) fault ??= error;
        throw error;
      });
      return { observation, url: base.origin + prefix + request.url };
    });

  async function run(): Promise<Observation> {
    const time = Date.now();
    const timing = () => ({ time, took: Date.now() - time });
    try {
      const returned = await stage.scenario(clientOf(side, ask));
      // A response has been compared as a step.
      return await valueAnswer({ returned: isFetched(returned) ? undefined : returned }, timing());
    } catch (error) {
      const [line = ''] = messageOf(error).split('\n');
      return { kind: 'failure', reason: `the scenario threw: ${clip(line, 300)}`, ...timing() };
    } finally {
      // Steps that it did not wait for are still its own.
      await inTurn(() => {});
    }
  }

  try {
    const result = await unlessAborted(run(), stage.signal);
    if (fault) throw fault;
    return { steps, result, origins, firstWrite };
  } finally {
    over = true;
  }
}
