/** Signs are told apart by their last five bits, which are the same in both letter cases. Three of them make a key. */
const KEYS = 1 << 15;
const rolled = (key: number, code: number): number => ((key << 5) | (code & 31)) & (KEYS - 1);
const folded = (code: number): number => code | 32;

/** Bytes are read much faster than a string is. Most texts fit in here. */
const scratch = Buffer.allocUnsafeSlow(1 << 16);

/**
 * Finds where some words stand, in any letter case, in one pass that costs the same however many they are. It may name
 * other places too. A word of two signs is found only where another sign follows.
 */
export class Leads<Kind extends string> {
  /** For each key, its place in `groups`. */
  private readonly sieve = new Uint8Array(KEYS);
  private readonly groups: { kind: Kind; codes: number[] }[][] = [[]];

  constructor(words: Record<Kind, readonly string[]>) {
    for (const kind of Object.keys(words) as Kind[])
      for (const word of new Set(words[kind])) {
        const codes = [...Buffer.from(word)].map(folded);
        const thirds = codes.length > 2 ? codes.slice(2, 3) : Array(32).keys();
        for (const third of thirds) {
          const key = [...codes.slice(0, 2), third].reduce(rolled, 0);
          this.sieve[key] ||= this.groups.push([]) - 1;
          this.groups[this.sieve[key] as number]?.push({ kind, codes });
        }
      }
    if (this.groups.length > 256) throw new RangeError('too many words for the sieve');
  }

  /** The places of each kind of word, in order. Undefined if there are none. */
  in(text: string): Partial<Record<Kind, number[]>> | undefined {
    const { sieve, groups } = this;
    const bytes = text.length <= scratch.length ? scratch : Buffer.allocUnsafe(text.length);
    // One byte for each sign, so that the places are the same.
    const length = bytes.write(text, 'latin1');
    let found: Partial<Record<Kind, number[]>> | undefined;
    for (let at = 0, key = 0; at < length; at++) {
      key = rolled(key, bytes[at] as number);
      const group = sieve[key] as number;
      if (group === 0 || at < 2) continue;
      for (const { kind, codes } of groups[group] ?? []) {
        let same = 0;
        while (same < codes.length && folded(bytes[at - 2 + same] ?? 0) === codes[same]) same++;
        if (same < codes.length) continue;
        found ??= {};
        found[kind] ??= [];
        found[kind].push(at - 2);
      }
    }
    return found;
  }
}
