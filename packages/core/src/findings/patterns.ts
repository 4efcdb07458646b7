import { formatDuration } from '../support/duration.js';
import { plural } from '../support/text.js';
import { kindOf } from '../tokens/kinds.js';
import { DAY, readTime } from '../tokens/time.js';
import { decimalPlaces, distance, exactNumber, onOneScale } from '../values/number.js';

/** Words that finish "… is ___ on B", the same for every pair of values that the change explains. */
type Pattern = (a: string, b: string, numeric: boolean) => string | undefined | false;

const rounded: Pattern = (a, b) => {
  const scale = onOneScale([a, b]);
  const kept = decimalPlaces(exactNumber(b) ?? '');
  if (!scale || kept >= scale.places || Math.max(a.length, b.length) > 400) return undefined;
  const [ours = 0n, theirs = 0n] = scale.integers;
  const gap = distance(ours, theirs);
  const unit = (places: number): bigint => 10n ** BigInt(scale.places - places);
  // 19.999 to 20 fits any number of places up to two, and two is by far the likeliest.
  const places = kept < 2 && scale.places > 2 && gap * 2n <= unit(2) ? 2 : kept;
  if (places > 8 || gap === 0n) return undefined;
  if (gap * 2n <= unit(places)) return `rounded to ${plural(places, 'place')}`;
  return gap < unit(places) && distance(theirs, 0n) < distance(ours, 0n) && `cut to ${plural(places, 'place')}`;
};

export const imprecise: Pattern = (a, b) => {
  const [ours, theirs] = [exactNumber(a), exactNumber(b)];
  if (ours === undefined || theirs === undefined) return undefined;
  if (ours === theirs) return 'the same number, written otherwise,';
  if (exactNumber(`${Number(a)}`) === theirs) return 'rounded to a 64-bit float';
  if (!ours.includes('.') && !theirs.includes('.')) return undefined;
  // Beyond the range of a float, all numbers would look alike.
  if (!Number.isFinite(Math.fround(Number(a))) || Math.fround(Number(a)) === 0) return undefined;
  if (Math.abs(Number(a) - Number(b)) <= Math.abs(Number(a)) * 1e-12) return 'off in its last digits';
  const toCents = decimalPlaces(theirs) <= 2 && rounded(a, b, true);
  return !toCents && Math.fround(Number(a)) === Math.fround(Number(b)) && 'rounded to a 32-bit float';
};

const scaled: Pattern = (a, b, numeric) => {
  const [ours, theirs] = (numeric && onOneScale([a, b])?.integers) || [];
  const factor = [100n, 1000n].find((it) => ours && theirs && (ours * it === theirs || theirs * it === ours));
  return factor ? `${Math.abs(Number(b)) > Math.abs(Number(a)) ? 'multiplied' : 'divided'} by ${factor}` : undefined;
};

export const relaid = (from: string, to: string): string => `the same time in another format (${from} to ${to})`;

const retimed: Pattern = (a, b, numeric) => {
  const [ours, theirs] = [readTime(a, 0), readTime(b, 0)];
  if (!ours || !theirs) return undefined;
  const shift = theirs.instant - ours.instant;
  if (shift === 0) return relaid(ours.layout, theirs.layout);
  if (Math.abs(shift) < 1000 && theirs.instant % 1000 === 0 && !numeric) return 'cut to whole seconds';
  const byZone = shift % 900_000 === 0 && Math.abs(shift) <= DAY && ours.layout === theirs.layout;
  return byZone && `shifted by ${shift > 0 ? '+' : '-'}${formatDuration(Math.abs(shift))}`;
};

/** Three numbers, as a release has. An address has four, and a date has a year. */
const VERSION = /(?<![\d.])\d{1,3}\.\d{1,3}\.\d{1,3}(?!\.?\d)/g;

/** A release names itself in footers, links to its scripts and the like, on every page. A whole value is data. */
const released: Pattern = (a, b) => {
  const [ours, theirs] = [a.match(VERSION) ?? [], b.match(VERSION) ?? []];
  const at = ours.findIndex((version, index) => version !== theirs[index]);
  const [from, to] = [ours[at], theirs[at]];
  return (
    to !== undefined &&
    a !== from &&
    a.replace(VERSION, (version) => (version === from ? to : version)) === b &&
    `the same but for ${to} in place of ${from}`
  );
};

const recased: Pattern = (a, b) => {
  if (a.toUpperCase() === b) return 'in upper case';
  if (a.toLowerCase() === b) return 'in lower case';
  return a.toLowerCase() === b.toLowerCase() && 'in another letter case';
};

const spacedOnce = (text: string): string => text.trim().replace(/\s{2,}|[^\S ]/g, ' ');

const respelled: Pattern = (a, b) => {
  if (a.trim() === b) return 'trimmed';
  if (a.replaceAll('\r\n', '\n') === b.replaceAll('\r\n', '\n')) return 'written with other line ends';
  if (spacedOnce(a) === spacedOnce(b)) return 'spaced otherwise';
  if (a.normalize() === b.normalize()) return 'in another Unicode form';
  return b.length > a.length && Buffer.from(a).toString('latin1') === b && 'UTF-8 read as Latin-1';
};

const cutShort: Pattern = (a, b, numeric) => {
  const kept = b.replace(/(?:\.\.\.|…)$/, '');
  return (
    !numeric &&
    kept.length >= 4 &&
    kept.length < a.length &&
    a.startsWith(kept) &&
    `cut short to ${[...b].length} characters`
  );
};

/** The items of a longer text would take many times its memory. */
const LONGEST_SORTED = 1_000_000;

const shuffled: Pattern = (a, b) => {
  if (Math.max(a.length, b.length) > LONGEST_SORTED || !/[,\n]/.test(a)) return undefined;
  const items = (text: string): string[] =>
    text
      .split(/[,\n]/)
      .map((item) => item.trim())
      .filter(Boolean);
  return items(a).length > 1 && `${items(a).sort()}` === `${items(b).sort()}` && 'the same items in another order';
};

const PATTERNS = [imprecise, rounded, retimed, scaled, released, respelled, recased, cutShort, shuffled];

/** Says what the change from one text or number to another is, where a pattern holds. */
export function patternOf(a: string, b: string, numeric: boolean): string | undefined {
  for (const pattern of PATTERNS) {
    const words = pattern(a, b, numeric);
    if (words) return words;
  }
  return undefined;
}

export const ANOTHER_FORMAT = 'varies on A, and has another format on B';

/** How a token is written, in words that do not depend on chance. */
export function formatInWords(token: string): string {
  const layout = /^[\d.]+$/.test(token) && token.length < 10 ? undefined : readTime(token, 0)?.layout;
  if (layout) return `a time like ${layout}`;
  if (/^-\d+$/.test(token)) return 'negative integer';
  const kind = kindOf([token]);
  if (kind === 'secret') return `a secret (${token.split('-')[1]})`;
  if (kind === undefined || kind === 'word' || /^(.)\1*$|^[0-]+$/.test(token)) return token;
  return `${/[A-F]/.test(token) && !/[a-z]/.test(token) ? 'upper-case ' : ''}${kind}`;
}
