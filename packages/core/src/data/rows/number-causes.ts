import { imprecise } from '../../findings/patterns.js';
import { plural } from '../../support/text.js';
import { decimalPlaces, distance, exactNumber, onOneScale } from '../../values/number.js';
import type { ColumnType } from '../../vocabulary/data.js';

const FLOAT = 'rounded to a 32-bit float';
const MOST_PLACES = 30;
/** The ends of the ranges of integer types. */
const LIMITS = new Set([7n, 8n, 15n, 16n, 23n, 24n, 31n, 32n, 63n, 64n].flatMap((it) => [2n ** it - 1n, -(2n ** it)]));
const POWERS = Array.from({ length: 64 }, (_, power) => 10n ** BigInt(power));

const tenTo = (power: number): bigint => POWERS[power] ?? 10n ** BigInt(power);

/** Each number of places that would explain the change: the declared one first, and else two, which is by far the likeliest. */
function roundings(ours: bigint, theirs: bigint, scale: number, kept: number, declared: number | undefined): string[] {
  const gap = distance(ours, theirs);
  const fitting: number[] = [];
  for (let places = kept; places < Math.min(scale, MOST_PLACES) && gap < tenTo(scale - places); places++)
    fitting.push(places);
  const choice = declared !== undefined && fitting.includes(declared) ? [declared] : fitting;
  const likeliest = choice.includes(2) ? [2, ...choice.filter((it) => it !== 2)] : choice;
  const rounded = likeliest.filter((places) => gap * 2n <= tenTo(scale - places));
  const cut = distance(theirs, 0n) < distance(ours, 0n) ? likeliest : [];
  return [
    ...rounded.map((places) => `rounded to ${plural(places, 'place')}`),
    ...cut.map((places) => `cut to ${plural(places, 'place')}`),
  ];
}

/** Only a type that is too small explains these. A value such as 255 or 0 may else be any other change. */
function overflows(ours: bigint, theirs: bigint, unit: bigint, b: string, type: ColumnType | undefined): string[] {
  const { bits, unsigned, precision, scale = 0 } = type ?? {};
  if (unsigned && theirs === 0n && ours < 0n) return ['clamped to 0'];
  const isLimit =
    precision === undefined
      ? theirs % unit === 0n &&
        LIMITS.has(theirs / unit) &&
        distance(theirs / unit, 0n) >= 2n ** BigInt(Math.min(bits ?? 32, 32) - 1) - 1n
      : b.replace(/[-.]|^-?0/g, '') === '9'.repeat(precision) && decimalPlaces(b) === scale;
  if (isLimit && (theirs > 0n ? ours > theirs : ours < theirs)) return [`clamped to ${b}`];
  return unit === 1n && BigInt.asIntN(32, ours) === theirs ? ['wrapped around at 32 bits'] : [];
}

/** What may have turned one number into another in a column of this type, the likeliest first. */
export function numberCauses(a: string, b: string, type: ColumnType | undefined): string[] {
  const scale = onOneScale([a, b]);
  const [ours = 0n, theirs = 0n] = scale?.integers ?? [];
  if (!scale || ours === theirs) return [];
  const exact = exactNumber(b) as string;
  const held = type?.loose ? undefined : type;
  const declared = held?.family === 'integer' ? 0 : held?.family === 'decimal' ? held.scale : undefined;
  const rounded = roundings(ours, theirs, scale.places, decimalPlaces(exact), declared);
  if (declared !== undefined && scale.places > declared && rounded.length > 0) return rounded;
  const [x, y] = [Number(a), Number(b)];
  if (Math.fround(x) !== Math.fround(y) || !Number.isFinite(Math.fround(x)))
    return [...rounded, ...overflows(ours, theirs, tenTo(scale.places), exact, held)];
  // A double may be written by its shortest name or with all its digits, and so may a 32-bit float.
  const isDouble = x === y && [y.toPrecision(17), y.toPrecision(100)].some((it) => exactNumber(it) === exact);
  const double = isDouble ? ['rounded to a 64-bit float'] : [];
  const isFloat = Math.fround(y) === y || Number(y.toPrecision(9)) === y;
  if (isFloat && type?.family === 'float' && type.bits === 32) return [FLOAT];
  const known = imprecise(a, b, true);
  const likeliest = known && (known !== FLOAT || isFloat) ? [known] : [];
  return [...double, ...likeliest, ...rounded, ...(isFloat && scale.places > 0 && y !== 0 ? [FLOAT] : [])];
}
