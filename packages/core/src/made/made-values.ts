import { escapeRegExp, percentEncode } from '../support/text.js';
import { Dictionary } from '../tokens/dictionary.js';
import type { Side } from '../vocabulary/observation.js';
import type { Difference } from '../vocabulary/outcome.js';
import { collectionOf } from './names.js';

/** One made value on A and its counterpart on B. */
export interface Pair {
  a: string;
  b: string;
}

/** A pair that is explained only where it stands as an id: a short one, or one that is a finding. */
export interface GuardedPair extends Pair {
  /** Where it was made. */
  endpoint: string;
  /** The finding that the pair is, if the two should have been equal or alike. */
  cause?: Difference;
}

/** One thing that `MadeValues` was told, as plain data. */
export type MadeFact = { pair: Pair } | { guarded: GuardedPair } | { clock: Pair } | { stored: string[] };

const isItemOf = (endpoint: string, maker: string): boolean =>
  endpoint.includes('{') && collectionOf(endpoint) === collectionOf(maker);

const NEEDS_ESCAPE = /[^\w.!~*'()-]/;
const MOST_SHORT_PAIRS = 200;
/** A shorter value may recur by coincidence. */
export const DISTINCTIVE_LENGTH = 8;

/** What A and B have each made in the course of one flow. */
export class MadeValues {
  private readonly byA = new Dictionary<Pair>();
  private readonly byB = new Dictionary<Pair>();
  private readonly clocks = new Map<string, Set<string>>();
  private readonly storedClocks = new Set<string>();
  private readonly guarded: GuardedPair[] = [];
  private readonly undo: { fact: MadeFact; forget(): void }[] = [];
  /** When each side was first called in the flow. */
  began: { a: number; b: number } | undefined;

  /** Marks a point that `rollBack` returns to. */
  get mark(): number {
    return this.undo.length;
  }

  rollBack(mark: number): void {
    while (this.undo.length > mark) this.undo.pop()?.forget();
  }

  /** What it has been told since a mark. */
  factsSince(mark: number): MadeFact[] {
    return this.undo.slice(mark).map(({ fact }) => fact);
  }

  /** What it has been told since one of its facts, or all that it knows if that one is gone. */
  factsAfter(last: MadeFact | undefined): MadeFact[] {
    return this.factsSince(this.undo.findLastIndex(({ fact }) => fact === last) + 1);
  }

  learn(facts: readonly MadeFact[]): void {
    for (const fact of facts) {
      if ('pair' in fact) this.remember(fact.pair);
      else if ('guarded' in fact) this.guard(fact.guarded);
      else if ('clock' in fact) this.bindClock(fact.clock.a, fact.clock.b);
      else this.store(fact.stored);
    }
  }

  private note(fact: MadeFact, forget: () => void): void {
    this.undo.push({ fact, forget });
  }

  /** Forgets all but the newest pairs, for a flow that never ends. */
  keepNewest(count: number): void {
    if (this.undo.length > count * 1.1)
      for (const { forget } of this.undo.splice(0, this.undo.length - count)) forget();
  }

  /** Whether a text in A's terms holds a value that was made earlier. */
  recurs(text: string): boolean {
    return this.blank(text) !== text;
  }

  /** Pairs two tokens. False if either already stands for something else. `b` is in A's terms if it is known. */
  bind(a: string, b: string): boolean {
    if (a === b) return true;
    if (this.byA.get(a) || this.byA.get(b) || this.byB.get(b)) return this.byA.get(a)?.b === b;
    this.remember({ a, b });
    if (NEEDS_ESCAPE.test(a) || NEEDS_ESCAPE.test(b)) this.remember({ a: percentEncode(a), b: percentEncode(b) });
    return true;
  }

  private remember(pair: Pair): void {
    const { byA, byB } = this;
    const newA = !byA.get(pair.a);
    const newB = !byB.get(pair.b);
    if (newA) byA.set(pair.a, pair);
    if (newB) byB.set(pair.b, pair);
    this.note({ pair }, () => {
      if (newA) byA.delete(pair.a);
      if (newB) byB.delete(pair.b);
    });
  }

  /** Notes a pair of ids that is short or is a finding, so that its echoes are put down to it. */
  guard(pair: GuardedPair): void {
    this.guarded.push(pair);
    if (this.guarded.length > MOST_SHORT_PAIRS) this.guarded.shift();
    this.note({ guarded: pair }, () => {
      const index = this.guarded.lastIndexOf(pair);
      if (index >= 0) this.guarded.splice(index, 1);
    });
  }

  /**
   * The guarded pair that turns B's text into A's. A short id counts as the whole of an id field, as a segment of a
   * path, or as a word in the answer about one item of its collection.
   */
  explain(a: string, b: string, isId: boolean, endpoint: string): GuardedPair | undefined {
    return this.guarded.findLast((pair) => {
      const distinctive = Math.max(pair.a.length, pair.b.length) >= DISTINCTIVE_LENGTH;
      if (a === pair.a && b === pair.b) return isId || distinctive || /^[a-z]+[-_]\d+$/i.test(a);
      if (!a.includes(pair.a) || !b.includes(pair.b) || a === pair.a) return false;
      const lead = distinctive || isItemOf(endpoint, pair.endpoint) ? '^|\\W' : '/';
      return b.replace(new RegExp(`(?<=${lead})${escapeRegExp(pair.b)}(?![\\w-])`, 'g'), () => pair.a) === a;
    });
  }

  /** Whether one of two ids is known to stand for another. A short one is known only within its collection. */
  contradicts(a: string, b: string, endpoint: string | undefined): boolean {
    return this.guarded.some((pair) => {
      if (b.length >= DISTINCTIVE_LENGTH && pair.b === b) return true;
      return pair.a === a && endpoint !== undefined && collectionOf(endpoint) === collectionOf(pair.endpoint);
    });
  }

  get hasClocks(): boolean {
    return this.clocks.size > 0;
  }

  bindClock(a: string, b: string): void {
    const partners = this.clocks.get(a) ?? new Set();
    if (partners.has(b)) return;
    this.clocks.set(a, partners.add(b));
    this.note({ clock: { a, b } }, () => {
      partners.delete(b);
      if (partners.size === 0) this.clocks.delete(a);
    });
  }

  /** Notes the times that a write put in a field. */
  storeClock(field: string, a: string, b: string): void {
    this.store([`a ${field} ${a}`, `b ${field} ${b}`]);
  }

  private store(all: readonly string[]): void {
    const keys = all.filter((key) => !this.storedClocks.has(key));
    for (const key of keys) this.storedClocks.add(key);
    this.note({ stored: keys }, () => {
      for (const key of keys) this.storedClocks.delete(key);
    });
  }

  isStoredClock(side: Side, field: string, time: string): boolean {
    return this.storedClocks.has(`${side} ${field} ${time}`);
  }

  hasClock(a: string, b: string): boolean {
    return this.clocks.get(a)?.has(b) ?? false;
  }

  /** B's text with each of its made values replaced by A's. */
  readonly translate = (text: string): string => this.byB.replace(text, ({ a }) => a);

  /** A text in A's terms with its made values blanked, so that it reads the same in every run. */
  blank(text: string): string {
    return this.byA.replace(text, () => '{made}');
  }
}
