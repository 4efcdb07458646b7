import { lazy } from '../support/lazy.js';
import { percentDecode, type Span } from '../support/text.js';

const entities = lazy<typeof import('entities/decode')>('entities/decode');

const CONTINUED = '%[89ab][\\da-f]';
const PERCENT = `%[cd][\\da-f]${CONTINUED}|%e[\\da-f](?:${CONTINUED}){2}|%f[0-4](?:${CONTINUED}){3}|%[\\da-f]{2}`;
const ENTITY = '&(?:#\\d{1,7}|#x[\\da-f]{1,6}|[a-z]{2,8});';
const BACKSLASH = String.raw`\\(?:u[\da-f]{4}|x[\da-f]{2}|["'\\/])`;
const ESCAPE = new RegExp(`${PERCENT}|${ENTITY}|${BACKSLASH}`, 'gi');
const DEEPEST = 3;
const COMMON: Partial<Record<string, string>> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"' };

export const withoutEntities = (text: string): string =>
  text.includes('&') ? (COMMON[text] ?? entities().decodeHTMLStrict(text)) : text;

function meaningOf(written: string): string {
  if (written[0] === '&') return withoutEntities(written);
  if (written.length === 2) return written.slice(1);
  if (written[0] === '%' && written.length > 3) return Buffer.from(written.replaceAll('%', ''), 'hex').toString();
  return String.fromCharCode(Number.parseInt(written.slice(written[0] === '%' ? 1 : 2), 16));
}

/** A text with some layers of escapes taken off. */
export interface Layer {
  text: string;
  /** Where a stretch of it stands in the text as it was written. */
  origin(span: Span): Span;
}

function peeled(outer: Layer): Layer | undefined {
  if (!outer.text.includes('%') && !outer.text.includes('&') && !outer.text.includes('\\')) return undefined;
  /** Where each escape ends in the new text, and how much shorter that is by then. */
  const ends: number[] = [];
  const shifts: number[] = [];
  let shift = 0;
  const text = outer.text.replace(ESCAPE, (written, offset: number) => {
    const meaning = meaningOf(written);
    shift += written.length - meaning.length;
    ends.push(offset + written.length - shift);
    shifts.push(shift);
    return meaning;
  });
  function before(position: number): number {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as number) <= position) low = middle + 1;
      else high = middle;
    }
    return position + (shifts[low - 1] ?? 0);
  }
  return shift === 0
    ? undefined
    : { text, origin: ({ start, end }) => outer.origin({ start: before(start), end: before(end) }) };
}

/** A text as it is, and then with one layer after another of percent, JSON and HTML escapes read. */
export function layersOf(text: string): Layer[] {
  const layers: Layer[] = [{ text, origin: ({ start, end }) => ({ start, end }) }];
  for (let next = peeled(layers[0] as Layer); next; next = layers.length > DEEPEST ? undefined : peeled(next))
    layers.push(next);
  return layers;
}

/** What the inside of a JSON string stands for. Undefined if it is not valid there. */
export function unescapeJson(text: string): string | undefined {
  try {
    return JSON.parse(`"${text}"`);
  } catch {
    return undefined;
  }
}

/** The same, but a text that is not valid there stands for itself. */
export const fromJson = (written: string): string => unescapeJson(written) ?? written;

export const fromForm = (written: string): string => percentDecode(written.replaceAll('+', ' '));
