import { LRUCache } from 'lru-cache';
import { type Answer, credentialOf, type Difference, freshLooking, type HttpRequest, headerOf, pathOf } from '#core';
import { isRefusal } from '#player';
import { isAboutData, isOutright } from '../differences.js';
import type { Trial } from '../judging/trial.js';
import type { Translated } from '../made/live-values.js';
import { LastMatches } from './last-matches.js';
import { keyOf, MissedWrites } from './missed-writes.js';
import { OtherRuns, type WriteBoard } from './other-runs.js';
import { reachOf } from './reach.js';

export const DEPENDS = 'it may depend on a write that B never got';
const ELSEWHERE = 'it may depend on a write that went through another replica, or an earlier run';
const OUT_OF_ORDER = 'it may depend on writes that the two sides got in another order';
const NO_SESSION = 'B started a new session, so its cookie may come from a login that B did not get';

/** A reason, and the differences that it takes the proof out of. */
export type Excuse = [reason: string, covers: (difference: Difference) => boolean];

/** Whether B alone answered a session's cookie with a new one. */
function replacesSession(request: HttpRequest, a: Answer, b: Answer): boolean {
  const [, name] = /^([^=;\s]+=)[^;]{8,}$/.exec(credentialOf(request) ?? '') ?? [];
  const sets = ({ headers }: Answer): boolean =>
    headers.some(([header, value]) => header === 'set-cookie' && value.startsWith(`${name}`));
  return name !== undefined && sets(b) && !sets(a);
}

/** Knows which differences may come from B's having other data than A, through no fault of its own. */
export class Excuses {
  private readonly missed = new MissedWrites();
  private readonly lastMatches = new LastMatches();
  /** The credentials that B has accepted. */
  private readonly accepted = new LRUCache<string, true>({ max: 20_000 });
  /** The groups in which B may have applied writes in another order than A did. */
  private readonly disordered = new Set<string>();
  private readonly swapped = new LRUCache<string, true>({ max: 1000 });
  readonly otherRuns: OtherRuns;

  constructor(
    /** Whether B makes its own ids, or other replicas see writes that this one does not. */
    private readonly ownData: boolean,
    private readonly board: WriteBoard | undefined,
  ) {
    this.otherRuns = new OtherRuns(board);
  }

  /** Notes a write that A got. One that A refused changed nothing. */
  noteWrite({ exchange: { request, a }, endpoint }: Trial, missed: boolean): void {
    if (a?.kind === 'answer' && a.status >= 400 && a.status < 500) return;
    if (missed) this.missed.miss(request, endpoint.name, a);
    this.board?.post(endpoint.name, missed);
  }

  noteDisorder({ endpoint }: Trial): void {
    this.disordered.add(endpoint.group);
  }

  /** Notes a write that drew another serial number on B, after which the two sides' lists no longer line up. */
  noteSwap({ exchange }: Trial): void {
    this.swapped.set(keyOf('', pathOf(exchange.request.url)), true);
  }

  /** Notes what an exchange shows before anything in it is excused. */
  noteAnswers({ exchange: { request }, endpoint, a, b, read, open, judgement }: Trial): void {
    if (a.kind !== 'answer' || b.kind !== 'answer') return;
    const credential = b.status < 300 && credentialOf(request);
    if (credential) this.accepted.set(keyOf('', credential), true);
    // A body with a new value for each call is never seen again.
    const isFleeting = endpoint.hasFreshValues && judgement.masked.noise + judgement.masked.madeValues > 0;
    if (read && open.length === 0 && !isFleeting) this.lastMatches.note(request, a, b, this.missed.count);
  }

  /** Why B may rightly have refused a request, or not known what it names. */
  private forStatus(
    { exchange: { request }, b }: Trial,
    status: Difference,
    translated?: Translated,
  ): string | undefined {
    if (translated?.orphan) return DEPENDS;
    if (!isAboutData(status)) return undefined;
    if (translated?.standIn) return 'it holds a value from a read that B never got';
    const held = headerOf(request.headers, 'if-none-match');
    const tag = b.kind === 'answer' ? headerOf(b.headers, 'etag') : undefined;
    if (status.a === '304' && held && tag && !held.includes(tag) && !translated?.pairs.some((it) => it.b.includes(tag)))
      return "it holds an ETag of A's that B has no counterpart of";
    const credential = credentialOf(request);
    if (isRefusal(status) && credential && !translated?.linked && !this.accepted.has(keyOf('', credential)))
      return 'B has never accepted its credentials, which may come from a login that B did not get';
    if (this.ownData && status.b === '404' && !translated?.namesOwn && freshLooking(pathOf(request.url)).length > 0)
      return 'it names something that may have been made by a write that B did not get';
    return undefined;
  }

  /** `overtaken` are the endpoints of other clients' writes that A got before the exchange, and B after it. */
  for(trial: Trial, translated: Translated | undefined, overtaken: readonly string[]): Excuse[] {
    const { exchange, endpoint, read, open, a, b } = trial;
    const { request } = exchange;
    if (a.kind !== 'answer' || b.kind !== 'answer') return [];
    const status = open.find(({ kind }) => kind === 'status');
    const reason = status && this.forStatus(trial, status, translated);
    if (reason) return [[reason, () => true]];
    if (!translated?.linked && replacesSession(request, a, b)) return [[NO_SESSION, (it) => !isOutright(it)]];
    const moved = read ? this.lastMatches.whoMoved(request, a, b, this.missed.count) : undefined;
    const reached = this.missed.reach(request, endpoint.name, read);
    const own = translated?.namesOwn ?? false;
    const late = reachOf(
      overtaken.map((name) => ({ endpoint: name, missed: true, running: true })),
      endpoint.name,
      read,
      own,
    );
    const excuses: Excuse[] = [
      [DEPENDS, (it) => moved !== 'b' && (moved === 'a' || translated?.orphan === true || reached(it))],
      [ELSEWHERE, moved === 'b' ? () => false : this.otherRuns.reach(endpoint.name, read, own)],
      [OUT_OF_ORDER, (it) => it.kind !== 'made-value' && late(it)],
      [OUT_OF_ORDER, (it) => it.kind === 'order' && this.disordered.has(endpoint.group)],
      [OUT_OF_ORDER, () => read && this.swapped.has(keyOf('', pathOf(request.url)))],
    ];
    return excuses.map(([words, covers]) => [words, (difference) => isAboutData(difference) && covers(difference)]);
  }
}
