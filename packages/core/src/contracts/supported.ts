import { looksRandom } from '../tokens/random.js';
import type { Shape } from './observe.js';

/** How many distinct records or values it takes to conclude that no other kind occurs. */
export const ENOUGH = 20;
const MOST_ENUM_VALUES = 8;
const FEWEST_OF_A_VALUE = 3;
const FEWEST_ADDRESSES = 3;

const wordsOf = (name: string): string => name.replace(/(?<=[a-z\d])(?=[A-Z])|[-\s]/g, '_').toLowerCase();
const named = (words: string): RegExp => new RegExp(`(?:^|_)(?:${words})s?$`);

const ID = named('id');
const STATE = named('status|state|type|kind|role|level|priority|severity|tier|mode|stage|phase|visibility');
/** These hold few values in a small data set, and others in the next. */
const OPEN_SET = named(
  'id|key|name|username|login|user|author|owner|assignee|customer|by|title|slug|sku|tag|label|category|categorie|' +
    'topic|subject|genre|group|org|organization|project|shop|store|vendor|supplier|street|location|' +
    'city|country|region|company|brand|team|department|tenant|host|text|body|description|message|note|comment',
);
const MEASURE = named(
  'price|amount|total|subtotal|sum|cost|fee|tax|discount|balance|salary|value|rate|ratio|score|rating|average|avg|' +
    'percent|percentage|weight|height|width|length|distance|duration|temperature|lat|latitude|lng|lon|longitude|ms',
);

export const namesState = (name: string): boolean => STATE.test(wordsOf(name));
export const isOpenSet = (name: string): boolean => OPEN_SET.test(wordsOf(name));

const strings = ({ values }: Shape): string[] => [...values.keys()].filter((value) => typeof value === 'string');
const holdsOnlyText = ({ types, marked }: Shape): boolean =>
  marked === 0 && [...types.keys()].every((type) => type === 'string' || type === 'null');

export function supportsInteger(shape: Shape, name: string): boolean {
  if (shape.fraction || shape.marked > 0) return false;
  if (ID.test(wordsOf(name))) return true;
  const numbers = [...shape.values.keys()].filter((value) => typeof value === 'number');
  return numbers.length >= ENOUGH && !MEASURE.test(wordsOf(name));
}

/** No text is a UUID or a time by chance. An address may be what one user typed into a free field. */
export function supportedFormat(shape: Shape): string | undefined {
  const { format, marked } = shape;
  const isAddress = format === 'email' || format === 'uri';
  return marked > 0 || (isAddress && strings(shape).length < FEWEST_ADDRESSES) ? undefined : format;
}

export function supportedEnum(shape: Shape, name: string): string[] | undefined {
  const { values, types } = shape;
  if (!holdsOnlyText(shape) || values.size < 2 || values.size > MOST_ENUM_VALUES) return undefined;
  if ((types.get('string')?.count ?? 0) < ENOUGH || isOpenSet(name)) return undefined;
  if ([...values.values()].some(({ count }) => count < FEWEST_OF_A_VALUE)) return undefined;
  const symbol = namesState(name) ? /^[A-Za-z][\w .-]{0,39}$/ : /^(?:[a-z][A-Za-z_.-]{0,39}|[A-Z_]{1,40})$/;
  return strings(shape).every((text) => symbol.test(text)) ? strings(shape).sort() : undefined;
}

/** Codes of one length. A counter grows, and the length of a random token is no part of its format. */
function areCodes(texts: readonly string[]): boolean {
  if (texts.some((text) => /\s/.test(text) || looksRandom(text))) return false;
  return texts.every((text) => /^[A-Z]+$/.test(text)) || texts.every((text) => /^[A-Za-z_-]*0\d+$/.test(text));
}

/** Texts of many lengths that pile up at a round one, as they do where a column or a summary cuts them off. */
function isCeiling(longest: number, { lengths }: Shape): boolean {
  const at = (length: number): number => lengths.get(length)?.count ?? 0;
  const round = longest % 10 === 0 || longest === 255 || Number.isInteger(Math.log2(longest));
  const below = at(longest - 1) + at(longest - 2) + at(longest - 3);
  return round && longest >= 20 && lengths.size >= 5 && at(longest) >= 5 && at(longest) >= 3 * below;
}

export function supportedLengths(shape: Shape): { minLength?: number; maxLength?: number } {
  if (!holdsOnlyText(shape) || shape.format || shape.values.size < ENOUGH) return {};
  const longest = [...shape.lengths.keys()].reduce((one, other) => Math.max(one, other));
  if (shape.lengths.size === 1) return areCodes(strings(shape)) ? { minLength: longest, maxLength: longest } : {};
  return isCeiling(longest, shape) ? { maxLength: longest } : {};
}
