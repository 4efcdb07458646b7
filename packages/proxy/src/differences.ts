import { type Difference, isIdName } from '#core';

const ABOUT_DATA = new Set(['value', 'items', 'order', 'lost', 'added', 'pattern', 'made-value', 'clock', 'format']);
/** The headers that speak of the resource rather than of the call. */
const DATA_HEADER = /count|total|link|location|etag|modified|range|version/;

export const isCallHeader = (at: string): boolean => at.startsWith('header:') && !DATA_HEADER.test(at);

/** Whether B's fault is one that neither noise nor a race could explain. */
export const isOutright = ({ kind, a, b }: Difference): boolean =>
  kind === 'no-answer' || (kind === 'status' && Number(b) >= 500 && Number(a) < 500);

/** Whether other data could explain a difference. */
export function isAboutData({ kind, at, a, b, values }: Difference): boolean {
  if (kind === 'status') return Number(b) < 500;
  if (isCallHeader(at)) return false;
  return ABOUT_DATA.has(kind) || (kind === 'type' && values !== undefined && (a === 'null' || b === 'null'));
}

/** The last name in a place. */
export const fieldAt = (at: string): string => at.match(/[\w-]+/g)?.at(-1) ?? '';

/** Whether it is the number that a sequence gave to something new. */
export const isSerial = ({ kind, at, a, b }: Difference): boolean =>
  (kind === 'value' || kind === 'pattern') &&
  (at === 'header:location' || isIdName(fieldAt(at))) &&
  a.replace(/\d+/g, '0') === b.replace(/\d+/g, '0');

const generalised = (at: string): string => at.replace(/\[\d+\]/g, '[*]');

function holds(outer: string, inner: string): boolean {
  if (outer === 'body') return !/^(?:header:|cookie:|status$)/.test(inner);
  return inner.startsWith(outer) && !/[\w-]/.test(inner[outer.length] ?? '');
}

/** Whether one of two places is the other, or lies inside it. */
export function overlaps(one: string, other: string): boolean {
  const [left, right] = [generalised(one), generalised(other)];
  return holds(left, right) || holds(right, left);
}

/** A test of whether a difference lies at one of the places of others. */
export const lyingAt =
  (others: readonly { at: string }[]) =>
  ({ at }: { at: string }): boolean =>
    others.some((other) => overlaps(other.at, at));
