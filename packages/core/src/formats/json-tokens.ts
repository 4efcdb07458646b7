/* Where the tokens of a JSON text end, read from its bytes. Each function gives -1 for what is not valid JSON. */

// Exported constants are slower to read, by enough to show in these loops, so each file has its own.
const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const SPACE = 0x20;
const MINUS = 0x2d;
const PLUS = 0x2b;
const DOT = 0x2e;
const ZERO = 0x30;
const NINE = 0x39;
const LETTER_E = 0x65;
/** So few bytes are compared sooner in a loop than by a call. */
const BY_HAND = 128;
const WORDS = ['true', 'false', 'null'].map((word) => Buffer.from(word));
const ESCAPE = /^\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/;

const isSpace = (byte: number): boolean => byte === SPACE || byte === 0x0a || byte === 0x0d || byte === 0x09;

export function spaceEnd(bytes: Buffer, start: number): number {
  let at = start;
  while (at < bytes.length && isSpace(bytes[at] as number)) at++;
  return at;
}

/** The first byte from `start` on that does not stand for itself in a string. */
function plainEnd(bytes: Buffer, start: number): number {
  let at = start;
  for (; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte === QUOTE || byte === BACKSLASH || byte < SPACE) break;
  }
  return at;
}

/** The same, four bytes at a time, which is twice as quick. It gives up at `last`. */
function plainWordsEnd(words: DataView, start: number, last: number): number {
  let at = start;
  for (; at < last; at += 4) {
    const word = words.getInt32(at, true);
    // Taking one from a byte that is zero, or a space from a control character, sets that byte's top bit.
    const borrowed = ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101) | (word - 0x20202020);
    const found = borrowed & ~word & 0x80808080;
    if (found !== 0) return at + ((31 - Math.clz32(found & -found)) >> 3);
  }
  return at;
}

/** The end of a string that has no escape. */
export function plainStringEnd(bytes: Buffer, start: number): number {
  const end = plainEnd(bytes, start + 1);
  return bytes[start] === QUOTE && bytes[end] === QUOTE ? end + 1 : -1;
}

/** The length of a string with no escape, quotes included, that both texts have at these positions. */
export function sharedStringLength(one: Buffer, start: number, other: Buffer, otherStart: number): number {
  if (one[start] !== QUOTE || other[otherStart] !== QUOTE) return -1;
  for (let length = 1; ; length++) {
    const byte = one[start + length] as number;
    if (byte !== other[otherStart + length] || !(byte >= SPACE) || byte === BACKSLASH) return -1;
    if (byte === QUOTE) return length + 1;
  }
}

function stringEnd(bytes: Buffer, start: number): number {
  let at = plainEnd(bytes, start + 1);
  while (bytes[at] === BACKSLASH) {
    if (!ESCAPE.test(String.fromCharCode(...[0, 1, 2, 3, 4, 5].map((ahead) => bytes[at + ahead] ?? 0)))) return -1;
    at = plainEnd(bytes, at + 2);
  }
  return bytes[at] === QUOTE ? at + 1 : -1;
}

function digitsEnd(bytes: Buffer, start: number): number {
  let at = start;
  while (at < bytes.length && (bytes[at] as number) >= ZERO && (bytes[at] as number) <= NINE) at++;
  return at > start ? at : -1;
}

function numberEnd(bytes: Buffer, start: number): number {
  const at = bytes[start] === MINUS ? start + 1 : start;
  return fractionEnd(bytes, bytes[at] === ZERO ? at + 1 : digitsEnd(bytes, at));
}

/** The end of what may follow a number's whole part. */
function fractionEnd(bytes: Buffer, start: number): number {
  let at = start;
  if (at >= 0 && bytes[at] === DOT) at = digitsEnd(bytes, at + 1);
  if (at < 0 || ((bytes[at] as number) | SPACE) !== LETTER_E) return at;
  return digitsEnd(bytes, bytes[at + 1] === MINUS || bytes[at + 1] === PLUS ? at + 2 : at + 1);
}

export function sameBytes(one: Buffer, start: number, end: number, other: Buffer, otherStart: number): boolean {
  for (let at = start, partner = otherStart; at < end; at++, partner++) if (one[at] !== other[partner]) return false;
  return true;
}

/** The end of a string, a number, `true`, `false` or `null`. */
export function leafEnd(bytes: Buffer, start: number): number {
  const byte = bytes[start] as number;
  if (byte === QUOTE) return stringEnd(bytes, start);
  if (byte <= NINE) return numberEnd(bytes, start);
  for (const word of WORDS) if (sameBytes(word, 0, word.length, bytes, start)) return start + word.length;
  return -1;
}

/**
 * The end of an object or an array, if that is no later than `limit`. It nests at most `deepest` levels, of which 31 fit.
 * `words` is a view of the same bytes.
 * Most bytes of most bodies pass through this loop alone, so it spells out the usual cases.
 */
export function containerEnd(bytes: Buffer, words: DataView, start: number, limit: number, deepest: number): number {
  const last = bytes.length - 4;
  let at = start;
  let depth = 0;
  /** A bit for each open container, set for an object. */
  let objects = 0;
  let atKey = false;
  while (at < limit) {
    let byte = bytes[at] as number;
    if (byte === QUOTE) {
      const opening = at++;
      at = plainWordsEnd(words, at, last);
      if (bytes[at++] !== QUOTE) at = stringEnd(bytes, opening);
      if (atKey) {
        if (bytes[at] !== COLON && at >= 0) at = spaceEnd(bytes, at);
        if (bytes[at++] !== COLON) return -1;
        atKey = false;
        continue;
      }
    } else if (byte <= SPACE) {
      if (!isSpace(byte)) return -1;
      at++;
      continue;
    } else if (atKey) return -1;
    else if (byte > ZERO && byte <= NINE) {
      do byte = bytes[++at] as number;
      while (byte >= ZERO && byte <= NINE);
      if (byte === DOT || (byte | SPACE) === LETTER_E) at = fractionEnd(bytes, at);
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      if (++depth > deepest) return -1;
      atKey = byte === OPEN_OBJECT;
      objects = (objects << 1) | (atKey ? 1 : 0);
      if ((bytes[++at] as number) <= SPACE) at = spaceEnd(bytes, at);
      // A closing bracket is two signs after its opening one.
      if (bytes[at] !== byte + 2) continue;
    } else at = leafEnd(bytes, at);
    if (at < 0) return -1;
    for (byte = bytes[at++] as number; byte !== COMMA; byte = bytes[at++] as number) {
      if (byte === ((objects & 1) === 1 ? CLOSE_OBJECT : CLOSE_ARRAY)) {
        objects >>= 1;
        if (--depth === 0) return at <= limit ? at : -1;
      } else if (!isSpace(byte)) return -1;
    }
    atKey = (objects & 1) === 1;
  }
  return -1;
}

/** How many bytes two texts share from these positions on. */
export function sharedLength(one: Buffer, start: number, other: Buffer, otherStart: number): number {
  const most = Math.min(one.length - start, other.length - otherStart);
  let length = 0;
  const goOn = (end: number): void => {
    while (length < end && one[start + length] === other[otherStart + length]) length++;
  };
  goOn(Math.min(most, BY_HAND));
  if (length < BY_HAND) return length;
  // Blocks grow until one differs, and then shrink around the difference.
  for (let block = 4 * BY_HAND, growing = true; block >= BY_HAND / 2; block = growing ? block * 4 : block >> 1) {
    const end = Math.min(most, length + block);
    if (one.compare(other, otherStart + length, otherStart + end, start + length, start + end) === 0) length = end;
    else growing = false;
    if (length === most) return most;
  }
  goOn(most);
  return length;
}

/** Where the comma or bracket after a value is. The value itself is not checked. */
export function separatorAfter(bytes: Buffer, start: number): number {
  let depth = 0;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT ? depth-- === 0 : byte === COMMA && depth === 0) return at;
  }
  return -1;
}

/**
 * Where a comma of the outermost object is, between two positions near the end of a valid text. Read on from a comma that
 * lies deeper, the members end too soon. Read on from one inside a string, the quotes do not pair up.
 */
export function lastMembersStart(bytes: Buffer, from: number, to: number): number {
  for (let comma = to - 1; comma >= from; comma--) {
    if (bytes[comma] !== COMMA) continue;
    const rest = Buffer.from(bytes.subarray(comma));
    rest[0] = OPEN_OBJECT;
    const end = containerEnd(rest, new DataView(rest.buffer, rest.byteOffset, rest.length), 0, rest.length, 31);
    if (end > 2 && spaceEnd(rest, end) === rest.length) return comma;
  }
  return -1;
}
