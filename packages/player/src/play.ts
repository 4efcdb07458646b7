import type { LimitFunction } from 'p-limit';
import {
  ANONYMOUS,
  type Case,
  credentialsIn,
  decode,
  entryOf,
  type Flow,
  fillRequest,
  type HttpRequest,
  headerOf,
  isBare,
  Jar,
  type Observation,
  OWN_ORIGIN,
  OWN_ORIGIN_NAME,
  readSource,
  type Secrets,
  type Step,
  secretNameOf,
  setsCookies,
  takesSomething,
  UNFILLED,
  unobserved,
  View,
  whyMissing,
  withoutCredentials,
} from '#core';
import type { Instance } from '#targets';
import { isMade } from './identify.js';

/** A flow with what it takes to play it. */
export interface Script {
  flow: Flow;
  secrets: Secrets;
  /** Whether each case is a write. */
  writes: readonly boolean[];
  /** Why a case is not to be sent, by its index. */
  withheld(index: number): string | undefined;
  /** What A did for a case, by its index, where it has had the case before. That answers the case's outgoing calls. */
  recorded?(index: number): Observation | undefined;
  /** Whether each case is expected to set cookies. Absent before the flow's first pass. */
  cookies?: readonly boolean[];
  /** The names of the priority cases, of this flow or others. */
  priority?: ReadonlySet<string>;
}

export interface Played {
  observation: Observation;
  /** As it was sent, with its cookies and made values. */
  sent?: HttpRequest;
}

export interface PlayOptions {
  instance: Instance;
  limit: LimitFunction;
  /** Called when a case has its observation. */
  played?(index: number, played: Played): void;
  /** Awaited before a case that later ones depend on. */
  beforeBarrier?(index: number): Promise<void>;
  /** May replace the observation of a read that later cases depend on, before they do. */
  amend?(index: number, played: Played): Promise<Played>;
}

export const NOT_SELECTED = 'it was not selected';

const USER_AGENT = ['User-Agent', 'equiv'] as const;

/** The one loop that plays a flow on a target. The result is as if each case had waited for the one before it. */
export async function play(script: Script, options: PlayOptions): Promise<Played[]> {
  const { flow, secrets, writes, cookies } = script;
  const { instance, limit } = options;
  const { origin, pathname } = new URL(instance.urls[0] ?? OWN_ORIGIN);
  const jars = new Map<string | undefined, Jar>();
  const jarOf = ({ client }: Case): Jar => entryOf(jars, client, () => new Jar(pathname.replace(/\/$/, '')));
  const values = new Map(Object.entries({ ...flow.generated, [OWN_ORIGIN_NAME]: origin }));
  const unsent = new Set<string>();
  const results: Played[] = [];
  const firstTries: Observation[] = [];
  /** The case that is to keep the calls which A made as it started: the first that is answered. */
  let keeper: number | undefined;

  function lookUp(name: string): string | undefined {
    const secret = secretNameOf(name);
    return secret === undefined ? values.get(name) : Object.hasOwn(secrets, secret) ? secrets[secret] : undefined;
  }

  function whyUnfilled(name: string): string {
    const secret = secretNameOf(name);
    if (secret) return whyMissing(secret);
    return unsent.has(name)
      ? 'a value that it needs never came, since the step that makes it was not sent'
      : `{{${name}}} never came from an earlier step`;
  }

  async function send(index: number): Promise<Played> {
    const item = flow.cases[index] as Case;
    const { request, problem, identity } = item;
    const withheld = problem ?? script.withheld(index);
    if (withheld) return { observation: unobserved(withheld) };
    const credentials = identity === undefined || isBare(identity) ? undefined : credentialsIn(request);
    // The auth hook may yet supply a credential that is missing.
    const standIn = (name: string): string | undefined =>
      credentials?.some(({ secret }) => secret && secret === secretNameOf(name))
        ? `${UNFILLED}${secretNameOf(name)}.`
        : undefined;
    const filled = fillRequest(
      identity === ANONYMOUS ? withoutCredentials(request) : request,
      (name) => lookUp(name) ?? standIn(name),
    );
    if ('missing' in filled) return { observation: unobserved(whyUnfilled(filled.missing)) };
    const whole =
      headerOf(filled.headers, 'user-agent') === undefined
        ? { ...filled, headers: [...filled.headers, USER_AGENT] }
        : filled;
    let sent: HttpRequest = isBare(identity)
      ? { ...whole, bare: true }
      : item.ownCookies
        ? whole
        : jarOf(item).dress(whole);
    const [own] = credentials ?? [];
    // A session that the flow made itself is left alone.
    const inSession =
      own &&
      (isMade(own) ||
        (sent !== whole &&
          own.at.startsWith('cookie:') &&
          credentialsIn(sent).some(({ at, value }) => at === own.at && value !== credentialsIn(whole)[0]?.value)));
    if (identity && credentials && !inSession) {
      const { observation } = item as Partial<Step>;
      const recorded = observation?.kind === 'answer' ? observation.status : undefined;
      const named = Object.fromEntries(credentials.map(({ at, secret }) => [at, secret]));
      sent = {
        ...sent,
        caller: { identity, flow: flow.source, write: writes[index] ?? false, recorded, secrets: named },
      };
    }
    keeper ??= index;
    const recorded = script.recorded?.(index) ?? firstTries[index];
    const observation = await instance.call(sent, {
      effects: { write: writes[index] ?? false, recorded, first: keeper === index },
    });
    firstTries[index] ??= observation;
    return { observation, sent };
  }

  function keep(index: number, played: Played): void {
    const { observation, sent } = played;
    const { makes } = flow.cases[index] as Case;
    results.push(played);
    if (keeper === index && observation.kind !== 'answer') keeper = undefined;
    // What a stranger is handed must not replace the flow's session.
    if (sent && !sent.bare) jarOf(flow.cases[index] as Case).take(sent, observation);
    const decoded = makes && observation.kind === 'answer' ? decode(observation) : undefined;
    const view = decoded?.kind === 'answer' && sent ? new View(decoded, sent.url) : undefined;
    for (const [name, source] of Object.entries(makes ?? {})) {
      const value = view && readSource(view, source);
      if (!sent) unsent.add(name);
      if (value === undefined) values.delete(name);
      else values.set(name, value);
    }
    options.played?.(index, played);
  }

  function isBarrier(index: number): boolean {
    const { request, makes } = flow.cases[index] as Case;
    const changes = writes[index] ? !script.withheld(index) : takesSomething(request);
    return changes || makes !== undefined || cookies?.[index] === true;
  }

  // Until it is known which reads set cookies, they go out in waves that double. Those sent after one that turns out to
  // set a cookie lacked it, and are sent again.
  let width = cookies ? Infinity : 1;
  while (results.length < flow.cases.length) {
    const first = results.length;
    let end = first + 1;
    if (isBarrier(first)) await options.beforeBarrier?.(first);
    else while (end < flow.cases.length && end - first < width && !isBarrier(end)) end++;
    const wave = Array.from({ length: end - first }, (_, offset) => limit(send, first + offset));
    // A rejection is met below, when its turn comes.
    for (const pending of wave) pending.catch(() => {});
    width *= 2;
    for (const [offset, pending] of wave.entries()) {
      const index = first + offset;
      const played = await pending;
      const baked = setsCookies(played.observation);
      const stateful = !writes[index] && (baked || flow.cases[index]?.makes !== undefined);
      keep(index, stateful && options.amend ? await options.amend(index, played) : played);
      if (!baked || cookies) continue;
      await Promise.all(wave);
      width = 1;
      break;
    }
  }
  return results;
}
