import { type Endpoints, type Golden, LIMITS, messageOf, type RunEvent, type ShadowConfig } from '#core';
import { type Setup, whyHeldBack } from '#player';
import { type HttpInstance, type HttpTarget, listen, openOrExplain, readPemFiles } from '#targets';
import { Party } from './judging/party.js';
import { Shadow } from './judging/shadow.js';
import type { Court, Law } from './judging/trial.js';
import { Annex } from './large/annex.js';
import { LastingPairs } from './made/lasting-pairs.js';
import { LiveEndpoints } from './noise/live-endpoints.js';
import { Canary, checkCanary } from './serving/canary.js';
import { ShadowFront } from './serving/shadow-front.js';
import { type ShadowStats, Totals } from './stats.js';
import { until } from './support/until.js';
import { checkNoLoop, createServer } from './wire/listener.js';

/** What the proxy judges by. */
export interface Knowledge extends Law {
  goldens: readonly Golden[];
  endpoints: Endpoints;
}

export interface ProxyOptions extends Pick<Setup, 'vault' | 'buildHeader' | 'report'> {
  a: HttpTarget;
  b: HttpTarget;
  listen: string | number;
  admin?: string | number;
  mirror: boolean;
  canary?: number;
  sharedState: boolean;
  replicated: boolean;
  settings: ShadowConfig;
  knowledge: Knowledge;
  /** Whether the evidence is being stored. */
  storing(): boolean;
}

export interface RunningProxy {
  url: string;
  admin?: string;
  stats(): ShadowStats;
  reload(knowledge: Knowledge): void;
  /** Finishes what is under way, and stops. A second call ends the waiting. */
  close(): Promise<void>;
}

const DEFAULT_MAX_BODY = 8 * 1024 * 1024;
/** How long a stop waits for comparisons, and then for the calls that it cut off. */
const DRAIN_MS = { comparisons: 5000, cutOff: 250 };

function whyNoWrites({ b, mirror, sharedState }: ProxyOptions): string | undefined {
  if (mirror) return 'the write was held back: a mirror sends none';
  return sharedState ? 'the write was held back: with "sharedState", it goes to A alone' : whyHeldBack([b], false);
}

async function serve(options: ProxyOptions, instances: { a: HttpInstance; b: HttpInstance }): Promise<RunningProxy> {
  const { a, b, vault, settings, knowledge, sharedState, replicated, buildHeader, mirror } = options;
  const maxBody = settings.maxBody ?? DEFAULT_MAX_BODY;
  const totals = new Totals();
  let closing: Promise<void> | undefined;
  let hurried = false;
  let reporterFailed = false;

  function report(event: RunEvent): void {
    totals.follow(event);
    admin?.follow(event);
    if (event.type === 'case') canary?.follow(event);
    try {
      options.report(event);
    } catch (error) {
      if (!reporterFailed) process.emitWarning(`a reporter failed: ${messageOf(error)}`);
      reporterFailed = true;
    }
  }

  instances.b.connection.shedFloods();
  for (const { connection } of [instances.a, instances.b]) connection.mostUnpacked = Math.min(maxBody, LIMITS.body);
  const parties = { a: new Party(a, instances.a, vault, maxBody), b: new Party(b, instances.b, vault, maxBody) };
  const canary =
    options.canary === undefined
      ? undefined
      : new Canary(options.canary, { ...settings.canary, b: parties.b, maxBody, report });
  const court: Court = {
    ...parties,
    rules: knowledge.rules,
    ledger: knowledge.ledger,
    made: new LastingPairs(),
    buildHeader,
    annex: new Annex(() => court),
  };
  const endpoints = new LiveEndpoints(knowledge.endpoints);
  endpoints.load(knowledge.goldens, knowledge.endpoints);
  const shadow = new Shadow(court, endpoints, {
    ...settings,
    heldBack: whyNoWrites(options),
    reachesA: mirror || sharedState,
    sharedState,
    replicated,
    report,
  });
  const server = createServer(settings.tls && readPemFiles(settings.tls));
  const front = new ShadowFront(server, shadow, { maxBody, mirror, canary });

  const stats = (): ShadowStats => ({
    requests: front.requests,
    counts: { ...totals.counts },
    pending: front.open + shadow.pending,
    reasons: Object.fromEntries(totals.reasons),
    masked: { ...totals.masked },
    findings: totals.findings.sorted,
    ...(canary && { canary: canary.percent }),
  });
  const admin =
    options.admin === undefined
      ? undefined
      : new (await import('./admin.js')).Admin({ stats, serving: () => !front.draining, storing: options.storing });

  async function drain(): Promise<void> {
    await front.drain(() => hurried);
    await until(
      () => front.serving.size === 0 && (hurried || (front.open === 0 && shadow.pending === 0)),
      DRAIN_MS.comparisons,
    );
    shadow.stop();
    admin?.server.close().closeAllConnections();
    await Promise.all([instances.a.close(), instances.b.close()]);
    // The calls that were cut off still get their outcome.
    await until(() => front.open === 0 && shadow.pending === 0, DRAIN_MS.cutOff);
  }

  function close(): Promise<void> {
    hurried = closing !== undefined;
    closing ??= drain();
    return closing;
  }

  function reload(next: Knowledge): void {
    Object.assign(court, { rules: next.rules, ledger: next.ledger });
    endpoints.load(next.goldens, next.endpoints);
  }

  try {
    const url = await listen(server, options.listen);
    const addresses = { url, admin: admin && (await listen(admin.server, options.admin as string)) };
    checkNoLoop(server, [instances.a.connection.url, instances.b.connection.url]);
    report({ type: 'listening', ...addresses });
    return { ...addresses, stats, reload, close };
  } catch (error) {
    server.close();
    admin?.server.close();
    throw error;
  }
}

/** Serves A to clients and compares B with it, until it is closed. */
export async function startProxy(options: ProxyOptions): Promise<RunningProxy> {
  if (options.canary !== undefined) checkCanary(options);
  const opened: HttpInstance[] = [];
  try {
    for (const target of [options.a, options.b]) opened.push(await openOrExplain(target));
    return await serve(options, { a: opened[0] as HttpInstance, b: opened[1] as HttpInstance });
  } catch (error) {
    await Promise.all(opened.map((instance) => instance.close()));
    throw error;
  }
}
