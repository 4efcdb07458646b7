import { asBytes, type Span } from '../support/text.js';
import { Dictionary } from '../tokens/dictionary.js';
import { isKind } from '../tokens/kinds.js';
import { type Layer, layersOf } from './escapes.js';
import { isSecretName } from './secret-names.js';
import { isWords } from './words.js';

/** Where a text repeats a known secret. */
export interface Echo extends Span {
  value: string;
  mark: string;
  /**
   * `upper` and `lower` are a hex secret in another letter case, a `part` is a stretch of the secret, and `base64` is a whole run
   * of that encoding with the secret somewhere in it.
   */
  form: 'whole' | 'upper' | 'lower' | 'hex' | 'base64' | 'part';
  /** What stands there, without escapes. */
  text: string;
}

interface Entry extends Pick<Echo, 'value' | 'mark' | 'form'> {
  /** Where the entry lies in the secret's text or, for base64, in a group of four signs. */
  offset: number;
}

const SHORTEST_PART = 8;
/** Every part holds a whole one of these pieces. */
const PIECE = { length: 6, step: 3 };
/** Of a longer secret, only the parts that touch either end's stretch are known. */
const REACH = 96;
const BASE64_SIGN = /[\w+/-]/;

/** A short plain word is replaced only where it stands as a secret: elsewhere it is likelier to be just that word. */
const isTelling = (value: string): boolean =>
  !isSecretName(value) && (value.length >= 8 || (value.length >= 6 && /\d/.test(value) && /\D/.test(value)));

/** Whether a value means the same in any flow. A word or a number may be a password in one and plain data in the next. */
export const isDistinctive = (value: string): boolean =>
  value.length >= 16 || (value.length >= 8 && !/^(?:[\p{L}_-]+|\d+)$/u.test(value));

/** Whether a stretch starts and ends where words do. */
function standsAlone(text: string, { start, end }: Span): boolean {
  const lead = text.slice(Math.max(0, start - 2), start);
  return !/[A-Za-z\d]/.test(text[end] ?? '') && (!/[A-Za-z\d]$/.test(lead) || /^\\[nrt]$/.test(lead));
}

/** The spellings that taking off escapes does not lead back from. */
function spellings(value: string): string[] {
  if (/^[\w.~-]+$/.test(value)) return [value, [...value].join('\0')];
  const wide = Buffer.from(value, 'utf16le').toString('latin1').replace(/\0$/, '');
  return [
    ...layersOf(value).map(({ text }) => text),
    JSON.stringify(value).slice(1, -1),
    value.replaceAll(' ', '+'),
    value.replaceAll('+', ' '),
    asBytes(value),
    wide,
  ];
}

/** The stretch of a secret around one of its pieces. */
function stretchAt(text: string, at: number, { value, offset }: Entry): Span {
  const shift = offset - at;
  let [start, end] = [at, at + PIECE.length];
  while (start > 0 && text[start - 1] === value[start - 1 + shift]) start--;
  while (end < text.length && text[end] === value[end + shift]) end++;
  // The dot of an ellipsis may follow a JWT's part by chance.
  if (text[end - 1] === '.') end--;
  return { start, end };
}

/** Whether a stretch of a secret is enough to give something away. */
function isPart(text: string, { start, end }: Span, value: string): boolean {
  const part = text.slice(start, end);
  const ordinary = isKind('uuid', part) || (isWords(part) && !(isKind('hex', value) && isKind('hex', part)));
  return part.length >= SHORTEST_PART && !ordinary && standsAlone(text, { start, end });
}

/** The run of base64 around an entry, from the start of a group. */
function runAt(text: string, found: Span, offset: number): Span {
  let [start, end] = [found.start, found.end];
  while (BASE64_SIGN.test(text[start - 1] ?? '')) start--;
  while (BASE64_SIGN.test(text[end] ?? '')) end++;
  while (text[end] === '=') end++;
  return { start: Math.min(found.start, start + ((found.start - offset - start + 4) % 4)), end };
}

/** Knows secrets by their values, and finds them again however they are written. */
export class Echoes {
  /** Each exchange has several `Echoes`, and most never learn a secret. */
  private known?: Record<'wholes' | 'pieces', Dictionary<Entry>>;
  /** What was added, from which another thread makes its own. */
  readonly added: [value: string, mark: string][] = [];

  get size(): number {
    return this.known?.wholes.size ?? 0;
  }

  /** The mark of the secret that a text is a spelling of. */
  markOf(text: string): string | undefined {
    const entry = this.known?.wholes.get(text);
    return entry?.form === 'whole' ? entry.mark : undefined;
  }

  add(value: string, mark: string): void {
    if (!isTelling(value) || this.known?.wholes.get(value)?.value === value) return;
    this.known ??= { wholes: new Dictionary(), pieces: new Dictionary() };
    const { wholes, pieces } = this.known;
    this.added.push([value, mark]);
    const enter = (into: Dictionary<Entry>, text: string, form: Entry['form'], offset = 0): void => {
      if (text === value || !into.get(text)) into.set(text, { value, mark, form, offset });
    };
    for (const text of spellings(value)) enter(wholes, text, 'whole');
    const bytes = Buffer.from(value);
    const hex = bytes.toString('hex');
    for (const text of [hex, hex.toUpperCase()]) enter(wholes, text, 'hex');
    for (const lead of [0, 1, 2]) {
      // The signs that the secret alone decides.
      const [from, to] = [Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3)];
      const shifted = Buffer.concat([Buffer.alloc(lead), bytes]);
      for (const coding of ['base64', 'base64url'] as const)
        enter(wholes, shifted.toString(coding).slice(from, to), 'base64', from);
    }
    if (value.length < 16 || /[\s@]/.test(value) || isWords(value)) return;
    if (isKind('hex', value)) {
      if (/[a-f]/.test(value)) enter(wholes, value.toUpperCase(), 'upper');
      if (/[A-F]/.test(value)) enter(wholes, value.toLowerCase(), 'lower');
    }
    // All but the signature of a JWT is public, and much the same in the next one.
    const first = isKind('jwt', value) ? value.lastIndexOf('.') + 1 : 0;
    for (let at = first; at + PIECE.length <= value.length; at += PIECE.step)
      if (at < first + REACH || at > value.length - REACH)
        enter(pieces, value.slice(at, at + PIECE.length), 'part', at);
  }

  /** They may overlap. */
  find(layers: readonly Layer[]): Echo[] {
    if (!this.known) return [];
    const { wholes, pieces } = this.known;
    const echoes: Echo[] = [];
    for (const { text, origin } of layers) {
      let reached = 0;
      const found = ({ value, mark, form }: Entry, span: Span): void => {
        const { start, end } = origin(span);
        echoes.push({ start, end, value, mark, form, text: text.slice(span.start, span.end) });
      };
      for (const hit of wholes.find(text)) {
        const { form, value, offset } = hit.item;
        if (form === 'base64' && hit.start >= reached) {
          const run = runAt(text, hit, offset);
          reached = run.end;
          found(hit.item, run);
        } else if (form === 'whole' ? isDistinctive(value) || standsAlone(text, hit) : form !== 'base64')
          found(hit.item, hit);
      }
      reached = 0;
      for (const { start, item } of pieces.find(text)) {
        if (start < reached) continue;
        const stretch = stretchAt(text, start, item);
        const counts = isPart(text, stretch, item.value);
        // A secret that repeats itself would have a long stretch read again for each piece in it.
        if (counts || stretch.end - stretch.start > REACH) reached = stretch.end;
        if (counts) found(item, stretch);
      }
    }
    return echoes;
  }
}
