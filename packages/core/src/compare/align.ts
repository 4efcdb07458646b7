import { isIdName } from '../made/names.js';
import { entryOf, groupBy } from '../support/collections.js';
import { embed } from '../support/sequences.js';
import { type Fields, fieldOf, isFields, type Value } from '../values/value.js';
import { type Column, cellOf, columnsOf, keyOf, overlapOf, type Respell, sumOfNumbers } from './columns.js';

export interface AlignOptions {
  /** Whether order counts. Then a pairing that keeps it is preferred. */
  ordered?: boolean;
  /** The fields that identify an item, where a rule names them. */
  key?: readonly string[];
  /** Rewrites B's text in A's terms. */
  translate?: Respell;
  /** Whether two items are the same under the rules in force. If they are, they become a pair. */
  settle?: (indexA: number, indexB: number) => boolean;
  /** Whether one field of two items is the same under the rules in force. */
  sameField?: (indexA: number, indexB: number, name: string) => boolean;
}

export interface Aligned {
  pairs: [indexA: number, indexB: number][];
  onlyA: number[];
  onlyB: number[];
}

/** How many of B's items one of A's is tried against, and how many in a row may find none before trying stops. */
const MOST_TRIED = 64;
const MOST_DROPPED_COLUMNS = 3;
const SAMPLED_PAIRS = 16;

export const isOwnId = (name: string): boolean => /^[_@]?id$/i.test(name);
const mayBeKey = (name: string): boolean => isIdName(name) || /^@?(?:sku|slug|code|name)$/i.test(name);

/** Pairs the items of two arrays. Any pairing is sound, since each pair is then compared; a good one reads well. */
class Alignment {
  /** For each item of A, the index of its partner in B, or -1. */
  private readonly partners: number[];
  private readonly taken: Uint8Array;
  private restA: number[];
  private restB: number[];

  constructor(
    private readonly a: readonly Value[],
    private readonly b: readonly Value[],
    private readonly options: AlignOptions,
  ) {
    this.partners = a.map(() => -1);
    this.taken = new Uint8Array(b.length);
    this.restA = [...a.keys()];
    this.restB = [...b.keys()];
  }

  get done(): boolean {
    return this.restA.length === 0 || this.restB.length === 0;
  }

  get result(): Aligned {
    const pairs = [...this.partners.entries()].filter(([, partner]) => partner >= 0);
    return { pairs, onlyA: this.restA, onlyB: this.restB };
  }

  private pair(index: number | undefined, partner: number | undefined): void {
    if (index === undefined || partner === undefined) return;
    this.partners[index] = partner;
    this.taken[partner] = 1;
  }

  private unpaired(ours: readonly number[], theirs: readonly number[]): [number[], number[]] {
    return [ours.filter((index) => this.partners[index] === -1), theirs.filter((index) => !this.taken[index])];
  }

  private endPass(): void {
    [this.restA, this.restB] = this.unpaired(this.restA, this.restB);
  }

  /** A text for each item that is left, on each side. */
  private keys(read: (item: Value, respell?: Respell) => string): [string[], string[]] {
    return [
      this.restA.map((index) => read(this.a[index] as Value)),
      this.restB.map((index) => read(this.b[index] as Value, this.options.translate)),
    ];
  }

  private cells(columns: readonly Column[]): [string[], string[]] {
    return this.keys((item, respell) => columns.map((column) => cellOf(item, column, respell)).join('\0'));
  }

  private pairByTrial(ours: readonly number[], theirs: readonly number[]): void {
    const { settle, ordered } = this.options;
    if (!settle) return;
    const inTurn = (indexes: readonly number[], items: readonly Value[]): number[] => {
      const sums = new Map(ordered ? [] : indexes.map((index) => [index, sumOfNumbers(items[index] as Value)]));
      return indexes.toSorted((one, other) => (sums.get(one) ?? 0) - (sums.get(other) ?? 0));
    };
    const free = inTurn(theirs, this.b);
    let first = 0;
    let misses = 0;
    for (const index of inTurn(ours, this.a)) {
      const found = free.slice(first, first + MOST_TRIED).findIndex((candidate) => settle(index, candidate));
      misses = found < 0 ? misses + 1 : 0;
      if (misses > MOST_TRIED) return;
      if (found < 0) continue;
      this.pair(index, free[first + found]);
      free.copyWithin(first + 1, first, first + found);
      first++;
    }
  }

  /** Pairs items with equal keys in the way that moves the fewest, where such a way is plain to see. */
  private pairUnmoved(keysA: readonly string[], keysB: readonly string[]): void {
    const { restA, restB } = this;
    if (keysA.length === keysB.length) {
      for (const [at, key] of keysA.entries()) if (key === keysB[at]) this.pair(restA[at], restB[at]);
    } else if (keysA.length < keysB.length) {
      for (const [at, other] of embed(keysA, keysB)?.entries() ?? []) this.pair(restA[at], restB[other]);
    } else for (const [other, at] of embed(keysB, keysA)?.entries() ?? []) this.pair(restA[at], restB[other]);
  }

  /** Pairs the items whose keys are equal. `shared` says what to do where several on one side have the same key. */
  private pairBy([keysA, keysB]: [string[], string[]], shared: 'in order' | 'by trial' | 'skip'): void {
    const byTrial = shared === 'by trial' && this.options.settle !== undefined && !this.options.ordered;
    if (!byTrial && shared !== 'skip') this.pairUnmoved(keysA, keysB);
    const groups = new Map<string, [number[], number[]]>();
    for (const [at, index] of this.restA.entries())
      if (this.partners[index] === -1)
        entryOf(groups, keysA[at] as string, (): [number[], number[]] => [[], []])[0].push(index);
    for (const [at, index] of this.restB.entries())
      if (!this.taken[index]) groups.get(keysB[at] as string)?.[1].push(index);
    for (let [ours, theirs] of groups.values()) {
      const several = ours.length > 1 || theirs.length > 1;
      if (several && shared === 'skip') continue;
      if (several && byTrial) {
        this.pairByTrial(ours, theirs);
        [ours, theirs] = this.unpaired(ours, theirs);
      }
      for (const [at, index] of ours.entries()) this.pair(index, theirs[at]);
    }
    this.endPass();
  }

  /** A name with dots in it is a path into the item, unless the item has a field of just that name. */
  byKey(names: readonly string[]): void {
    const [first] = this.a;
    const columns = names.map((name) => (isFields(first) && Object.hasOwn(first, name) ? [name] : name.split('.')));
    this.pairBy(this.cells(columns), 'by trial');
  }

  private keptFields(index: number, partner: number, names: readonly string[]): string[] {
    const { translate, sameField } = this.options;
    const [one, other] = [this.a[index], this.b[partner]] as [Fields, Fields];
    return names.filter(
      (name) => sameField?.(index, partner, name) ?? keyOf(one[name]) === keyOf(fieldOf(other, name), translate),
    );
  }

  /** How well a field does as the key, from 0 to 1: by how many items it pairs, and how alike the first pairs are. */
  private fitOf([ours, theirs]: [string[], string[]]): number {
    const positions = new Map(theirs.map((key, at) => [key, at]));
    if (positions.size < theirs.length || new Set(ours).size < ours.length) return 0;
    const shares: number[] = [];
    for (let at = 0; at < ours.length && shares.length < SAMPLED_PAIRS; at++) {
      const [index, partner] = [this.restA[at] as number, this.restB[positions.get(ours[at] as string) ?? -1]];
      if (partner === undefined || !isFields(this.a[index]) || !isFields(this.b[partner])) continue;
      const names = Object.keys(this.a[index]);
      shares.push(Math.max(this.keptFields(index, partner, names).length, 1) / Math.max(names.length, 1));
    }
    const found = ours.filter((key) => positions.has(key)).length / Math.min(ours.length, theirs.length);
    return found * shares.reduce((sum, share) => sum + share / shares.length, 0);
  }

  /** By an id-like field that is unique on each side and shared between them. Of several, the one that fits best. */
  byDetectedKey(): void {
    const first = this.a[this.restA[0] as number];
    const names = (isFields(first) ? Object.keys(first) : []).filter(mayBeKey);
    let best: { fit: number; keys?: [string[], string[]] } = { fit: 0 };
    for (const name of names.sort((one, other) => Number(isOwnId(other)) - Number(isOwnId(one))).slice(0, 8)) {
      const keys = this.cells([[name]]);
      const fit = this.fitOf(keys);
      if (fit > best.fit) best = { fit, keys };
      if (fit > 0.75) break;
    }
    if (best.keys) this.pairBy(best.keys, 'in order');
  }

  byWholeValue(): void {
    this.pairBy(this.keys(keyOf), 'by trial');
  }

  /** By the columns whose values the sides have in common, which leaves out noise and what changed everywhere. */
  bySharedColumns(): void {
    const columns = columnsOf(this.restA.slice(0, SAMPLED_PAIRS).map((index) => this.a[index] as Value))
      .map((column) => ({ column, ...overlapOf(...this.cells([column])) }))
      .filter(({ share, distinct }) => share > 0.6 && distinct > 1)
      .sort((one, other) => other.share - one.share || other.distinct - one.distinct);
    const exact = columns.filter(({ share }) => share === 1).length;
    for (let dropped = 0; dropped <= MOST_DROPPED_COLUMNS && dropped < columns.length && !this.done; dropped++) {
      // Noise with few values also looks shared, though less so than the rest: it is the first to be dropped.
      const kept = columns.slice(0, columns.length - dropped);
      const sure = dropped === 0 || (kept.length === exact && this.options.ordered === false);
      this.pairBy(this.cells(kept.map(({ column }) => column)), sure ? 'by trial' : 'skip');
    }
  }

  byTrial(): void {
    this.pairByTrial(this.restA, this.restB);
    this.endPass();
  }

  /** Whether two items look like one that changed. That takes less where each side has as many left over. */
  private isAlike(index: number, partner: number, asMany: boolean): boolean {
    const [one, other] = [this.a[index], this.b[partner]];
    if (!isFields(one) || !isFields(other)) return asMany;
    const names = Object.keys(one);
    const ids = names.filter(isOwnId);
    if (asMany && (names.length === 1 || this.keptFields(index, partner, ids).length === ids.length)) return true;
    return this.keptFields(index, partner, names).length * 2 > names.length - Number(asMany);
  }

  /** What is left pairs off in order. Where the order holds so far, no pair is made that would break it. */
  inOrder(): void {
    const keepsOrder = this.options.ordered && !isReordered(this.result);
    // Items lie in the same gap when as many pairs come before them.
    const byGap = (rest: number[]) => groupBy(rest.entries(), ([at, index]) => (keepsOrder ? index - at : 0));
    const gapsOfB = byGap(this.restB);
    for (const [gap, ours] of byGap(this.restA)) {
      const theirs = gapsOfB.get(gap) ?? [];
      for (const [at, [, index]] of ours.entries()) {
        const partner = theirs[at]?.[1];
        if (partner !== undefined && this.isAlike(index, partner, ours.length === theirs.length))
          this.pair(index, partner);
      }
    }
    this.endPass();
  }
}

/** Whether two arrays are rows of plain values, such as counts by day, where equal values in other positions are chance. */
function isSeries(a: readonly Value[], b: readonly Value[], aligned: Aligned): boolean {
  const plain = (item: Value): boolean => !isFields(item) && !Array.isArray(item);
  return a.length === b.length && aligned.onlyA.length > 0 && a.every(plain) && b.every(plain) && isReordered(aligned);
}

export function align(a: readonly Value[], b: readonly Value[], options: AlignOptions = {}): Aligned {
  const alignment = new Alignment(a, b, options);
  if (options.key) alignment.byKey(options.key);
  else if (a.length === 1 && b.length === 1) alignment.inOrder();
  else {
    for (const pass of ['byDetectedKey', 'byWholeValue', 'bySharedColumns', 'byTrial', 'inOrder'] as const) {
      if (!alignment.done) alignment[pass]();
      if (pass === 'byWholeValue' && options.ordered && isSeries(a, b, alignment.result))
        return { pairs: a.map((_, index) => [index, index]), onlyA: [], onlyB: [] };
    }
  }
  return alignment.result;
}

export function isReordered({ pairs }: Aligned): boolean {
  return pairs.some(([, partner], at) => at > 0 && partner < (pairs[at - 1] as [number, number])[1]);
}
