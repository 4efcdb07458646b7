import { isUtf8 } from 'node:buffer';
import { readNumber } from '../values/number.js';
import type { Key, Value } from '../values/value.js';
import {
  containerEnd,
  lastMembersStart,
  leafEnd,
  plainStringEnd,
  sameBytes,
  separatorAfter,
  sharedLength,
  sharedStringLength,
  spaceEnd,
} from './json-tokens.js';

/** Hears what a skim meets. */
export interface SkimListener {
  /** Two leaves are written differently. Says whether to go on. */
  leaves(path: readonly Key[], a: Value, b: Value): boolean;
  /** The texts differ in white space or in the order of keys. */
  respelt(): void;
  /** Whether a long stretch that both texts share may go unread, and so unchecked. */
  skips(stretch: Buffer): boolean;
}

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const SPACE = 0x20;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

/** Past these, skimming would read the same bytes too often. */
const DEEPEST = 31;
const MOST_SEARCHED_KEYS = 64;
/** A container is passed over whole if it is about this size. A longer one is entered, so that a try which fails costs little. */
const SHARED = { shortest: 16, longest: 1024 };
const WORTH_SKIPPING = 4096;

function readLeaf(bytes: Buffer, start: number, end: number): Value {
  if (bytes[start] !== QUOTE) return readBare(bytes, start, end);
  const text = bytes.toString(undefined, start + 1, end - 1);
  return text.includes('\\') ? JSON.parse(`"${text}"`) : text;
}

/** A number, `true`, `false` or `null`. They are short, and a call to decode them would cost more than the loop. */
function readBare(bytes: Buffer, start: number, end: number): Value {
  let text = '';
  for (let at = start; at < end; at++) text += String.fromCharCode(bytes[at] as number);
  return text > 'a' ? JSON.parse(text) : readNumber(text);
}

/** Reads two JSON texts side by side. Each method takes one value off both, and says whether their shapes agree. */
class Skim {
  private readonly words: DataView;
  private atA = 0;
  private atB = 0;
  /** Where the stretch of A ends that was last found to be in B too, and how much further on it is there. */
  private sharedTo = 0;
  private shift = 0;
  private leavesTold = 0;
  private maySkip = true;
  /** Set once all the rest has been skipped, so that no bracket is left to take. */
  private finished = false;
  /** For each level: the index in an array, or for an object the negated position of the key in A. */
  private readonly steps: number[] = [];
  /** For each level: the key that was last decoded there. */
  private readonly names: { start: number; end: number; name: string }[] = [];
  /** The positions of A's keys in the objects that are open. */
  private readonly keys: number[] = [];
  private keyCount = 0;
  /** The positions of B's keys that wait for their turn, in the open objects whose order is not A's. -1 once used. */
  private readonly waiting: number[] = [];
  private waitingCount = 0;

  constructor(
    private readonly a: Buffer,
    private readonly b: Buffer,
    private readonly listener: SkimListener,
  ) {
    this.words = new DataView(a.buffer, a.byteOffset, a.length);
  }

  whole(): boolean {
    return this.value(0) && this.atA === this.a.length && this.atB === this.b.length;
  }

  private skipSpace(): void {
    const { a, b, atA, atB } = this;
    if (!((a[atA] as number) <= SPACE || (b[atB] as number) <= SPACE)) return;
    this.atA = spaceEnd(a, atA);
    this.atB = spaceEnd(b, atB);
    if (this.atA - atA !== this.atB - atB || !sameBytes(a, atA, this.atA, b, atB)) this.listener.respelt();
  }

  /** Takes a sign off both, if both have it next. */
  private take(sign: number): boolean {
    if (this.a[this.atA] !== sign || this.b[this.atB] !== sign) return false;
    this.atA++;
    this.atB++;
    return true;
  }

  private value(depth: number): boolean {
    this.skipSpace();
    if (depth > 0 && this.maySkip && this.skipShared(depth)) return true;
    const first = this.a[this.atA];
    const agrees =
      first === OPEN_OBJECT || first === OPEN_ARRAY
        ? this.passShared(depth) || (first === OPEN_OBJECT ? this.object(depth) : this.array(depth))
        : this.leaf(depth);
    this.skipSpace();
    return agrees;
  }

  private measureShared(): void {
    const { atA, atB } = this;
    if (atB - atA === this.shift && atA < this.sharedTo) return;
    this.shift = atB - atA;
    this.sharedTo = atA + sharedLength(this.a, atA, this.b, atB);
  }

  /** Skips to the end if all the rest is shared. In the outermost object, it may also skip to the last few members. */
  private skipShared(depth: number): boolean {
    const { a, atA } = this;
    this.measureShared();
    const { sharedTo, shift } = this;
    if (sharedTo - atA < WORTH_SKIPPING) return false;
    const isRest = sharedTo === a.length && sharedTo + shift === this.b.length;
    const isOutermost = depth === 1 && (this.steps[0] as number) < 0;
    if (!isRest && !(isOutermost && a.length - sharedTo < SHARED.longest)) return false;
    const end = isRest ? sharedTo : lastMembersStart(a, sharedTo - SHARED.longest, sharedTo);
    this.maySkip = end >= 0 && this.listener.skips(a.subarray(atA, end));
    if (!this.maySkip) return false;
    this.finished = isRest;
    this.atA = end;
    this.atB = end + shift;
    return true;
  }

  /** Takes a container off both if it is the same to the byte, for which only A's has to be read. */
  private passShared(depth: number): boolean {
    const { a, atA } = this;
    if (depth === 0) return false;
    this.measureShared();
    const limit = Math.min(this.sharedTo, atA + SHARED.longest);
    const end = limit - atA < SHARED.shortest ? -1 : containerEnd(a, this.words, atA, limit, DEEPEST - depth);
    if (end < 0) return false;
    this.atA = end;
    this.atB = end + this.shift;
    return true;
  }

  private leaf(depth: number): boolean {
    const { a, b, atA, atB } = this;
    const shared = sharedStringLength(a, atA, b, atB);
    const endA = shared > 0 ? atA + shared : leafEnd(a, atA);
    const endB = shared > 0 ? atB + shared : leafEnd(b, atB);
    if (endA < 0 || endB < 0) return false;
    this.atA = endA;
    this.atB = endB;
    if (shared > 0 || (endB - atB === endA - atA && sameBytes(a, atA, endA, b, atB))) return true;
    this.leavesTold++;
    return this.listener.leaves(this.path(depth), readLeaf(a, atA, endA), readLeaf(b, atB, endB));
  }

  private path(depth: number): Key[] {
    const path: Key[] = [];
    for (let level = 0; level < depth; level++) {
      const step = this.steps[level] as number;
      path.push(step >= 0 ? step : this.nameAt(level, -step));
    }
    return path;
  }

  private nameAt(level: number, start: number): string {
    const { a, names } = this;
    const known = names[level];
    if (known && sameBytes(a, known.start, known.end, a, start)) return known.name;
    const end = plainStringEnd(a, start);
    const name = a.toString('utf8', start + 1, end - 1);
    names[level] = { start, end, name };
    return name;
  }

  private array(depth: number): boolean {
    if (depth === DEEPEST || !this.take(OPEN_ARRAY)) return false;
    this.skipSpace();
    if (this.take(CLOSE_ARRAY)) return true;
    let index = 0;
    do {
      this.steps[depth] = index++;
      if (!this.value(depth + 1)) return false;
    } while (this.take(COMMA));
    return this.finished || this.take(CLOSE_ARRAY);
  }

  private object(depth: number): boolean {
    if (depth === DEEPEST || !this.take(OPEN_OBJECT)) return false;
    this.skipSpace();
    if (this.take(CLOSE_OBJECT)) return true;
    const { keyCount, leavesTold } = this;
    // The leaves under a repeated key have no path of their own.
    const agrees = this.members(depth) && (this.leavesTold === leavesTold || !this.hasRepeatedKey(keyCount));
    this.keyCount = keyCount;
    return agrees;
  }

  private members(depth: number): boolean {
    do {
      this.skipSpace();
      const length = sharedStringLength(this.a, this.atA, this.b, this.atB);
      if (length < 0) return this.reorderedMembers(depth);
      if (!this.member(depth, length)) return false;
    } while (this.take(COMMA));
    return this.finished || this.take(CLOSE_OBJECT);
  }

  /** Both sides are at the same key. */
  private member(depth: number, keyLength: number): boolean {
    this.steps[depth] = -this.atA;
    this.keys[this.keyCount++] = this.atA;
    this.atA += keyLength;
    this.atB += keyLength;
    this.skipSpace();
    return this.take(COLON) && this.value(depth + 1);
  }

  /** Notes where each of the remaining keys of B's object is, and gives the position of its closing brace. */
  private listKeysOfB(): number {
    const { b } = this;
    let separator = this.atB - 1;
    for (let count = 0; count < MOST_SEARCHED_KEYS; count++) {
      this.waiting[this.waitingCount++] = spaceEnd(b, separator + 1);
      separator = separatorAfter(b, separator + 1);
      if (b[separator] !== COMMA) break;
    }
    return b[separator] === CLOSE_OBJECT ? separator : -1;
  }

  private reorderedMembers(depth: number): boolean {
    const { a, b, waiting } = this;
    const first = this.waitingCount;
    const closing = this.listKeysOfB();
    const end = this.waitingCount;
    if (closing < 0) return false;
    this.maySkip = false;
    this.listener.respelt();
    for (let left = end - first; left > 0; left--) {
      this.atA = spaceEnd(a, this.atA);
      let found = first - 1;
      let length = -1;
      while (length < 0 && ++found < end)
        if (waiting[found] !== -1) length = sharedStringLength(a, this.atA, b, waiting[found] as number);
      if (length < 0) return false;
      this.atB = waiting[found] as number;
      waiting[found] = -1;
      if (!this.member(depth, length) || (b[this.atB] !== COMMA && this.atB !== closing)) return false;
      if (a[this.atA++] !== (left > 1 ? COMMA : CLOSE_OBJECT)) return false;
    }
    this.waitingCount = first;
    this.atB = closing + 1;
    return true;
  }

  private hasRepeatedKey(first: number): boolean {
    const { a, keys, keyCount } = this;
    if (keyCount - first > MOST_SEARCHED_KEYS) {
      const names = keys.slice(first, keyCount).map((start) => a.toString('latin1', start, plainStringEnd(a, start)));
      return new Set(names).size < names.length;
    }
    for (let at = first + 1; at < keyCount; at++) {
      const start = keys[at] as number;
      const end = plainStringEnd(a, start);
      for (let earlier = first; earlier < at; earlier++)
        if (sameBytes(a, start, end, a, keys[earlier] as number)) return true;
    }
    return false;
  }
}

/**
 * Compares two JSON texts without building their values, which takes most of the time of parsing. True only if all that
 * was read is valid, both have one shape, and the listener let every pair of unequal leaves pass. False says nothing.
 */
export function skimJson(a: Buffer, b: Buffer, listener: SkimListener): boolean {
  return isUtf8(a) && isUtf8(b) && new Skim(a, b, listener).whole();
}
