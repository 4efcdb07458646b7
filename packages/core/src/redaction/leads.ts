import { lowBytesOf } from '../support/low-bytes.js';

/** The last five bits of a letter are the same in both its cases. */
const slotOf = (fourSigns: number): number => Math.imul(fourSigns & 0x1f1f1f1f, 0x9e3779b1) >>> 15;
const pairAt = (bytes: DataView, at: number): number =>
  ((bytes.getUint8(at) & 31) << 5) | (bytes.getUint8(at + 1) & 31);

/** Marks the first four of some signs, of which an undefined one may be any. */
function enter(sieve: Uint8Array, codes: readonly (number | undefined)[], at = 0, signs = 0): void {
  const code = codes[at];
  if (at === 4) sieve[slotOf(signs)] = 1;
  else for (let it = code ?? 0; it <= (code ?? 31); it++) enter(sieve, codes, at + 1, signs | (it << (8 * at)));
}

/** The next of every second place at which a word may stand, or the end. */
function sift(sieve: Uint8Array, bytes: DataView, from: number, end: number): number {
  let at = from;
  while (at < end && sieve[slotOf(bytes.getInt32(at, true))] === 0) at += 2;
  return at;
}

function standsAt(bytes: DataView, at: number, codes: readonly number[]): boolean {
  for (let sign = 0; sign < codes.length; sign++) if ((bytes.getUint8(at + sign) | 32) !== codes[sign]) return false;
  return true;
}

/**
 * Finds where some words of 2 to 30 signs stand, in any letter case, in one pass that costs the same however many they
 * are. It may name other places too.
 */
export class Leads<Kind extends string> {
  private readonly sieve = new Uint8Array(1 << 17);
  private readonly byPair = Array<{ kind: Kind; codes: number[] }[] | undefined>(1 << 10).fill(undefined);

  constructor(words: Record<Kind, readonly string[]>) {
    for (const kind of Object.keys(words) as Kind[])
      for (const word of new Set(words[kind])) {
        const codes = [...word].map((sign) => sign.charCodeAt(0) | 32);
        const pair = pairAt(lowBytesOf(word), 0);
        this.byPair[pair] = [...(this.byPair[pair] ?? []), { kind, codes }];
        enter(this.sieve, codes);
        // One that begins at an odd place is seen from the place after it or, if it is short, from the one before.
        enter(this.sieve, codes.length > 4 ? codes.slice(1) : [undefined, ...codes]);
      }
  }

  /** The places of each kind of word, in order. Undefined if there are none. */
  in(text: string): Partial<Record<Kind, number[]>> | undefined {
    const { sieve, byPair } = this;
    const { length } = text;
    const bytes = lowBytesOf(text);
    let found: Partial<Record<Kind, number[]>> | undefined;
    let start = 0;
    for (let at = sift(sieve, bytes, 0, length); at < length; at = sift(sieve, bytes, at + 2, length))
      for (start = Math.max(start, at - 1); start <= at + 1; start++) {
        const words = byPair[pairAt(bytes, start)];
        if (!words) continue;
        for (const { kind, codes } of words) {
          if (!standsAt(bytes, start, codes)) continue;
          found ??= {};
          found[kind] ??= [];
          found[kind].push(start);
        }
      }
    return found;
  }
}
