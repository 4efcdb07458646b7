import { entryOf } from '../support/collections.js';
import { lowBytesOf } from '../support/low-bytes.js';
import { disjoint, type Span, splice } from '../support/text.js';

/** The shortest text that a dictionary holds. */
const SHORTEST_ENTRY = 6;
/** So few entries are looked for one by one, and in a text this short without an index. */
const FEW = { entries: 24, signs: 4000 };
/** To look up a longer text at every place in a long run of one sign would take seconds. */
const LONG_ENTRY = 200;

function endingHash(text: string, end: number): number {
  let hash = 0;
  for (let at = end - SHORTEST_ENTRY; at < end; at++) hash = (hash << 5) ^ text.charCodeAt(at);
  return hash & 0x3fffffff;
}

/** A set of bits, whose length is a power of two. It may say that it has a key that it was never given. */
type Sieve = Int32Array;
const NO_SIEVE: Sieve = new Int32Array(0);

const bitOf = ({ length }: Sieve, key: number): number => Math.imul(key, 0x9e3779b1) >>> (Math.clz32(length) - 4);

function mayHave(sieve: Sieve, key: number): boolean {
  const bit = bitOf(sieve, key);
  return ((sieve[bit >>> 5] as number) & (1 << bit)) !== 0;
}

/** Enters an entry's ending, and each four signs in that. One of those begins at every third place of a text that has it. */
function enter(sieve: Sieve, entry: string): void {
  const bytes = lowBytesOf(entry.slice(-SHORTEST_ENTRY));
  for (const key of [endingHash(entry, entry.length), ...[0, 1, 2].map((at) => bytes.getInt32(at, true))]) {
    const bit = bitOf(sieve, key);
    sieve[bit >>> 5] = (sieve[bit >>> 5] as number) | (1 << bit);
  }
}

/** Finds any number of known texts inside another, in time that follows the length of that text. */
export class Dictionary<Item> {
  private readonly items = new Map<string, Item>();
  /** How many entries of each length have an ending. Made values tend to share their beginnings. */
  private readonly byEnding = new Map<number, Map<number, number>>();
  /** How many long entries have a beginning. */
  private readonly beginnings = new Map<number, number>();
  /** Marks where an ending may be in `byEnding`, which is too slow to ask at every sign. */
  private sieve = NO_SIEVE;
  /** Entries wait here until a search needs them by ending. Often none does. */
  private readonly unindexed = new Set<string>();

  get size(): number {
    return this.items.size;
  }

  get(text: string): Item | undefined {
    return this.items.get(text);
  }

  set(text: string, item: Item): void {
    if (text.length < SHORTEST_ENTRY) return;
    if (!this.items.has(text)) this.unindexed.add(text);
    this.items.set(text, item);
  }

  private count(text: string, change: number): void {
    const hash = endingHash(text, text.length);
    const lengths = entryOf(this.byEnding, hash, () => new Map<number, number>());
    const count = (lengths.get(text.length) ?? 0) + change;
    if (count > 0) lengths.set(text.length, count);
    else if (lengths.delete(text.length) && lengths.size === 0) this.byEnding.delete(hash);
    if (text.length <= LONG_ENTRY) return;
    const beginning = endingHash(text, SHORTEST_ENTRY);
    const alike = (this.beginnings.get(beginning) ?? 0) + change;
    if (alike > 0) this.beginnings.set(beginning, alike);
    else this.beginnings.delete(beginning);
  }

  private index(): void {
    const isFull = this.sieve.length < this.items.size * 8;
    if (isFull) this.sieve = new Int32Array(2 ** Math.ceil(Math.log2(Math.max(256, this.items.size * 12))));
    for (const entry of isFull ? this.items.keys() : this.unindexed) enter(this.sieve, entry);
    for (const entry of this.unindexed) this.count(entry, 1);
    this.unindexed.clear();
  }

  delete(text: string): void {
    if (this.items.delete(text) && !this.unindexed.delete(text)) this.count(text, -1);
  }

  private mayBeLong(text: string, { start, end }: Span, last: Span | undefined): boolean {
    if (last && start < last.end && end - start === last.end - last.start) return false;
    return this.beginnings.has(endingHash(text, start + SHORTEST_ENTRY));
  }

  /** Every place of every entry, but where a long one overlaps itself. */
  private sift(text: string): (Span & { item: Item })[] {
    if (this.unindexed.size > 0) this.index();
    const found: (Span & { item: Item })[] = [];
    const { sieve } = this;
    const bytes = lowBytesOf(text);
    let lastLong: Span | undefined;
    for (let at = 0, last = text.length - 4; at <= last; at += 3) {
      if (!mayHave(sieve, bytes.getInt32(at, true))) continue;
      for (let end = Math.max(at + 4, SHORTEST_ENTRY); end <= Math.min(at + 6, text.length); end++) {
        const hash = endingHash(text, end);
        const lengths = mayHave(sieve, hash) ? this.byEnding.get(hash) : undefined;
        if (!lengths) continue;
        for (const length of lengths.keys()) {
          const start = end - length;
          if (start < 0 || (length > LONG_ENTRY && !this.mayBeLong(text, { start, end }, lastLong))) continue;
          const item = this.items.get(text.slice(start, end));
          if (item === undefined) continue;
          found.push({ start, end, item });
          if (length > LONG_ENTRY) lastLong = { start, end };
        }
      }
    }
    return found;
  }

  find(text: string): (Span & { item: Item })[] {
    if (this.items.size === 0 || text.length < SHORTEST_ENTRY) return [];
    if (this.items.size > FEW.entries) return disjoint(this.sift(text));
    const entries =
      text.length > FEW.signs
        ? new Set(this.sift(text).map(({ start, end }) => text.slice(start, end)))
        : this.items.keys();
    const found: (Span & { item: Item })[] = [];
    for (const entry of entries)
      for (let at = text.indexOf(entry); at >= 0; at = text.indexOf(entry, at + entry.length))
        found.push({ start: at, end: at + entry.length, item: this.items.get(entry) as Item });
    return disjoint(found);
  }

  /** Replaces each entry that stands as a whole token. */
  replace(text: string, by: (item: Item) => string): string {
    if (this.items.size === 0) return text;
    const standsAlone = ({ start, end }: Span): boolean =>
      !/[A-Za-z\d]/.test(text[end] ?? '') &&
      /(?:^|[^A-Za-z\d]|%[\dA-Fa-f]{2}|\\[nrt])$/.test(text.slice(Math.max(0, start - 3), start));
    return splice(text, this.find(text).filter(standsAlone), ({ item }) => by(item));
  }
}
