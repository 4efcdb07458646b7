import { setTimeout as sleep } from 'node:timers/promises';
import { credentialOf, type Difference, setsCookies } from '#core';
import { isAboutData, isSerial } from '../differences.js';
import { addressOf } from '../exchange.js';
import type { Annex } from '../large/annex.js';
import { LiveValues, type Translated } from '../made/live-values.js';
import { Examiner } from '../noise/examiner.js';
import type { LiveEndpoints } from '../noise/live-endpoints.js';
import { lull } from '../support/lull.js';
import { DEPENDS, Excuses } from '../writes/excuses.js';
import type { WriteBoard } from '../writes/other-runs.js';
import { RecentWrites } from '../writes/recent-writes.js';
import { Turns } from '../writes/turns.js';
import type { Asker } from './asker.js';
import type { Trial } from './trial.js';

export interface HearingSettings {
  /** Why writes are not sent to B. */
  heldBack: string | undefined;
  sharedState: boolean;
  /** Whether other replicas may be taking part of the traffic. */
  replicated: boolean;
  board?: WriteBoard;
}

/** How long a write that A began earlier is given to end, before two sides' serial numbers are called different. */
const STRAGGLER_MS = 200;
/** A mirror's copy of a write comes at about the time that A serves it. */
const COPY_SLACK_MS = 1000;

/** Whether whatever A's answer hands out is the same in B's. */
function handsOutAlike({ judgement: { differences, unverified, masked }, endpoint, noise, b }: Trial): boolean {
  if (b.kind !== 'answer' || differences.length + masked.rules > 0 || unverified !== undefined) return false;
  return masked.noise + masked.madeValues === 0 || (noise === endpoint.noise && !endpoint.handsOut);
}

/** Sends each exchange to B in B's own terms and in its turn, and brings it to its judgement. */
export class Hearing {
  private readonly writes = new RecentWrites();
  private readonly examiner: Examiner;
  /** With shared data, both sides know the same ids and sessions, and B misses no write. */
  private readonly values: LiveValues | undefined;
  private readonly excuses: Excuses | undefined;
  private readonly turns: Turns | undefined;
  /** The writes that B has yet to answer, oldest first. */
  private readonly unsent = new Set<Trial>();
  /** By group: when B was last sent a write ahead of its turn. */
  private readonly jumped = new Map<string, number>();

  constructor(
    endpoints: LiveEndpoints,
    private readonly asker: Asker,
    annex: Annex,
    { heldBack, sharedState, replicated, board }: HearingSettings,
  ) {
    this.examiner = new Examiner(endpoints, asker, this.writes);
    if (sharedState) return;
    this.values = new LiveValues(annex);
    this.excuses = new Excuses(!heldBack || replicated, board);
    this.turns = heldBack ? undefined : new Turns();
  }

  private noteWrite({ endpoint, exchange, served }: Trial): void {
    const copied = { from: served.to - COPY_SLACK_MS, to: served.to + COPY_SLACK_MS };
    this.writes.note(endpoint.group, exchange.request.url, exchange.a ? served : copied);
  }

  /** Notes what an exchange that B will not get means for later ones. */
  skip(trial: Trial): void {
    if (!trial.read) {
      this.noteWrite(trial);
      this.excuses?.noteWrite(trial, true);
    }
    this.values?.note(trial.exchange.request, trial.a, !trial.read)?.();
  }

  async hear(trial: Trial): Promise<void> {
    const { exchange, read, endpoint } = trial;
    const { request } = exchange;
    if (!read) this.noteWrite(trial);
    const translating = this.values?.translate(request);
    let settle = exchange.a && this.values?.note(request, exchange.a, !read);
    const turn = this.turns?.take(credentialOf(request) ?? addressOf(request), !read);
    let translated: Translated | undefined;
    let overtaken: string[] = [];
    if (!read) this.unsent.add(trial);
    try {
      translated = translating && (await translating);
      trial.secrets = translated?.secrets;
      const overtook = turn?.ready !== undefined && !(await turn.ready);
      if (overtook) overtaken = this.writesBefore(trial);
      if (translated?.orphan && !read) return trial.dismiss(DEPENDS);
      trial.sent = translated?.request ?? request;
      trial.ordered = turn !== undefined && !overtook;
      if (!read) this.examiner.writtenSince ??= trial.a.kind === 'answer' ? trial.a.time : Date.now();
      if (!read && overtook) this.jumped.set(endpoint.group, performance.now());
      await this.asker.complete(trial);
      await lull();
      if (!exchange.a) settle = this.values?.note(request, trial.a, false);
      this.recall(trial, translated);
      const moving = trial.begin();
      // No write need wait while a large read is judged.
      if (moving && read) turn?.finish();
      if (moving) await moving;
      if (read) await this.examiner.judge(trial, setsCookies(trial.a));
      else await this.judgeWrite(trial);
      trial.court.made.learn(trial.paired);
    } finally {
      settle?.(trial.b, handsOutAlike(trial));
      turn?.finish();
      this.unsent.delete(trial);
      const { a, b } = trial;
      if (!read)
        this.excuses?.noteWrite(
          trial,
          b.kind !== 'answer' || (a.kind === 'answer' && a.status < 400 && b.status >= 400),
        );
    }
    endpoint.inquiries.earn();
    endpoint.spotChecks.earn();
    this.excuses?.noteAnswers(trial);
    if (trial.open.length > 0 || (await this.examiner.doubts(trial))) await this.explain(trial, translated, overtaken);
  }

  /** The engine keeps only the latest short ids, and the request may name an older one. */
  private recall({ court: { made }, endpoint: { name: endpoint } }: Trial, translated: Translated | undefined): void {
    for (const { a, b } of translated?.pairs ?? [])
      if (/^\d+$/.test(a + b) && !made.explain(a, b, true, endpoint)) made.guard({ a, b, endpoint });
  }

  private isOutOfOrder({ endpoint: { group }, served }: Trial): boolean {
    return this.writes.during(group, served) > 1 || (this.jumped.get(group) ?? 0) >= served.from;
  }

  /** The endpoints of the writes that A finished before an exchange, and that B has not. */
  private writesBefore({ served }: Trial): string[] {
    const names = new Set<string>();
    for (const write of this.unsent) {
      if (write.served.to >= served.to) break;
      names.add(write.endpoint.name);
    }
    return [...names];
  }

  /** Writes that the two sides met in another order draw each other's serial numbers, which are then each side's own. */
  private async judgeWrite(trial: Trial): Promise<void> {
    const { endpoint } = trial;
    await this.examiner.judge(trial, true);
    const serials = trial.open.filter(isSerial);
    if (serials.length > 0) {
      if (!this.isOutOfOrder(trial) && !serials.every(endpoint.wasInquired)) await sleep(STRAGGLER_MS);
      const swapped = this.isOutOfOrder(trial);
      if (swapped) this.excuses?.noteSwap(trial);
      else endpoint.noteInquiry(serials, []);
      const own = swapped ? serials.filter(({ at }) => at.startsWith('$')) : [];
      await this.examiner.judge(
        trial,
        true,
        own.map(({ at }) => ({ at, varies: 'integer' })),
      );
    }
    if (this.isOutOfOrder(trial)) this.excuses?.noteDisorder(trial);
  }

  /** Decides whether what differs is B's fault, or is noise, a race, or the trace of a write that B never got. */
  private async explain(trial: Trial, translated: Translated | undefined, overtaken: readonly string[]): Promise<void> {
    const excuses = () => this.excuses?.for(trial, translated, overtaken) ?? [];
    const excuse = (): void => {
      for (const [reason, covers] of excuses()) trial.setAside(covers, reason);
    };
    const atFirst = excuses();
    await this.examiner.examine(trial, (difference: Difference) => atFirst.some(([, covers]) => covers(difference)));
    excuse();
    if (trial.open.some(isAboutData) && this.excuses) {
      await this.excuses.otherRuns.catchUp();
      excuse();
    }
    await this.examiner.settleOverlap(trial);
  }
}
