import { Opaque } from './value.js';

const LITERAL = /^([-+]?)(\d+)(?:\.(\d+))?(?:[eE]([-+]?\d+))?$/;
/** A double holds any 15 digits. */
const SHORT = /^(?=.{1,15}$)-?\d+(?:\.\d+)?$/;
/** Most numbers come in their one spelling already. */
const EXACT = /^-?(?:[1-9]\d{0,99}|0(?=\.))(?:\.\d{0,99}[1-9])?$/;
const LONGEST_PADDING = 400n;
/** Arithmetic on a longer exponent would be slow, so such a number is compared as it is written. */
const LONGEST_EXPONENT = 1000;

/** One spelling for each numeric value, however long. Undefined for text that is not a decimal number. */
export function exactNumber(literal: string): string | undefined {
  if (EXACT.test(literal)) return literal;
  const [, sign, whole, fraction = '', power = '0'] = LITERAL.exec(literal) ?? [];
  if (whole === undefined || power.length > LONGEST_EXPONENT) return undefined;
  const padded = (whole + fraction).replace(/^0+/, '');
  let length = padded.length;
  while (padded[length - 1] === '0') length--;
  if (length === 0) return '0';
  const digits = padded.slice(0, length);
  const exponent = BigInt(power) + BigInt(padded.length - length - fraction.length);
  const minus = sign === '-' ? '-' : '';
  if (exponent > LONGEST_PADDING || exponent < -LONGEST_PADDING - BigInt(length))
    return `${minus}${digits}e${exponent}`;
  const shift = Number(exponent);
  if (shift >= 0) return minus + digits + '0'.repeat(shift);
  const full = digits.padStart(1 - shift, '0');
  return `${minus}${full.slice(0, shift)}.${full.slice(shift)}`;
}

/** A JSON number as a double where that loses nothing, and otherwise with all its digits. */
export function readNumber(literal: string): number | Opaque {
  const double = Number(literal);
  if (SHORT.test(literal)) return double;
  const shortest = `${double}`;
  if (shortest === literal) return double;
  const exact = exactNumber(literal) ?? literal;
  return exactNumber(shortest) === exact ? double : new Opaque('number', exact);
}

export function decimalPlaces(exact: string): number {
  const point = exact.indexOf('.');
  return point < 0 ? 0 : exact.length - point - 1;
}

/** Decimal texts as integers on one scale, so that arithmetic on them is exact. Undefined if one is no plain number. */
export function onOneScale(literals: readonly string[]): { integers: bigint[]; places: number } | undefined {
  const exact = literals.map((literal) => exactNumber(literal) ?? 'e');
  if (exact.some((text) => text.includes('e') || text.length > 2000)) return undefined;
  const places = Math.max(...exact.map(decimalPlaces));
  const integers = exact.map((text) => BigInt(text.replace('.', '') + '0'.repeat(places - decimalPlaces(text))));
  return { integers, places };
}

export function distance(one: bigint, other: bigint): bigint {
  return one > other ? one - other : other - one;
}
