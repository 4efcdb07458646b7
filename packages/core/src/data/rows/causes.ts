import { patternOf } from '../../findings/patterns.js';
import { tryJson } from '../../formats/json.js';
import { distinct } from '../../support/collections.js';
import { plural } from '../../support/text.js';
import { canonical } from '../../values/canonical.js';
import { exactNumber } from '../../values/number.js';
import { isFields, textOf, type Value } from '../../values/value.js';
import type { ColumnType } from '../../vocabulary/data.js';
import { numberCauses } from './number-causes.js';
import { bytesOf, isTree } from './tags.js';
import { timeCauses } from './time-causes.js';

type Maybe = Value | undefined;

/** What Windows-1252, which MySQL calls latin1, has for the bytes from 0x80 to 0x9f. */
const WINDOWS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';
const BEYOND_ASCII = /[^\0-\x7f]/;
const FEWEST_KEPT = 4;

const holding = (causes: Record<string, boolean>): string[] => Object.keys(causes).filter((words) => causes[words]);

function misread(text: string): string {
  const latin = Buffer.from(text).toString('latin1');
  return latin.replace(/[\x80-\x9f]/g, (byte) => WINDOWS[byte.charCodeAt(0) - 0x80] as string);
}

/** Whether `b` is `a` with question marks, or the replacement character, for some of what lies beyond ASCII. */
function lostCharacters(a: string, b: string): boolean {
  const outline = (text: string): string => text.replace(/(?:[^\0-\x7f]|\?)+/g, '?');
  const marks = (text: string): number => text.split(/[?\ufffd]/).length;
  const left = new Set(a);
  return marks(b) > marks(a) && outline(a) === outline(b) && [...b].every((it) => left.has(it) || /[?\ufffd]/.test(it));
}

function cuts(a: string, b: string, length: number | undefined): string[] {
  if (!a.startsWith(b)) return [];
  const kept = [...b].length;
  // A column of fixed width drops the spaces that a cut leaves at the end.
  const isDeclared = length !== undefined && kept <= length && /^ *$/.test([...a].slice(kept, length).join(''));
  if (isDeclared && [...a].length > length) return [`cut short to ${plural(length, 'character')}`];
  if (kept < FEWEST_KEPT) return [];
  const bytes = Buffer.byteLength(b);
  const lost = Buffer.byteLength(String.fromCodePoint(a.codePointAt(b.length) as number));
  const limits = Array.from({ length: lost }, (_, more) => `cut short to ${plural(bytes + more, 'byte')}`);
  return [`cut short to ${plural(kept, 'character')}`, ...limits];
}

function textCauses(a: string, b: string, type: ColumnType | undefined): string[] {
  if (a.length > b.length && a.includes(b) && a.trim() === b.trim()) return ['trimmed', ...cuts(a, b, type?.length)];
  if (b.length > a.length && b.startsWith(a) && /^ +$/.test(b.slice(a.length))) return ['padded with spaces'];
  if (a.includes('\0'))
    return holding({
      'without its NUL characters': a.replaceAll('\0', '') === b,
      'cut at its first NUL character': a.slice(0, a.indexOf('\0')) === b,
    });
  if (BEYOND_ASCII.test(a) && misread(a) === b) return ['UTF-8 read as Latin-1'];
  if (BEYOND_ASCII.test(a) && lostCharacters(a, b)) return ['written with ? for some characters'];
  return b.length > a.length ? bytesCauses({ $bytes: Buffer.from(a).toString('hex') }, b) : cuts(a, b, type?.length);
}

function bytesCauses(a: Maybe, b: Maybe): string[] {
  const [ours, theirs] = [bytesOf(a), bytesOf(b)];
  if (!ours)
    return holding({ 'the bytes of its text': typeof a === 'string' && Boolean(theirs?.equals(Buffer.from(a))) });
  if (typeof b === 'string')
    return holding({
      'its bytes as hex text': b.replace(/^(?:\\x|0x)/, '').toLowerCase() === ours.toString('hex'),
      'its bytes as Base64 text': b === ours.toString('base64'),
      'its bytes read as text': Buffer.from(b).equals(ours),
    });
  if (!theirs) return [];
  const isCut = theirs.length >= FEWEST_KEPT && ours.subarray(0, theirs.length).equals(theirs);
  return holding({
    'its bytes as hex text':
      theirs
        .toString('latin1')
        .replace(/^(?:\\x|0x)/, '')
        .toLowerCase() === ours.toString('hex'),
    'padded with zero bytes': theirs.length > ours.length && Buffer.concat([ours], theirs.length).equals(theirs),
    [`cut short to ${plural(theirs.length, 'byte')}`]: isCut,
  });
}

/** Where one is a text and the other a number. */
function retypings(a: Value, ours: string, theirs: string): string[] {
  if (exactNumber(ours) === undefined || exactNumber(ours) !== exactNumber(theirs)) return [];
  if (typeof a !== 'string') return ['the same number as a text'];
  return [/^0\d/.test(ours) ? 'a number, without its leading zeros,' : 'the number that its text spells'];
}

function scalarCauses(a: Value, b: Value, ours: string, theirs: string, type: ColumnType | undefined): string[] {
  const numeric = typeof a !== 'string';
  if (numeric !== (typeof b !== 'string')) return retypings(a, ours, theirs);
  const own = numeric ? numberCauses(ours, theirs, type) : textCauses(ours, theirs, type);
  if (own.length > 0) return own;
  const general = patternOf(ours, theirs, numeric);
  // Numbers are rounded only in the ways that were tried above.
  if (!general || (numeric && /^(?:rounded|cut) to/.test(general))) return [];
  return [general];
}

function otherCauses(a: Maybe, b: Maybe): string[] {
  if (bytesOf(a) || bytesOf(b)) return bytesCauses(a, b);
  const scalar = isFields(b) && !isTree(b) ? b.$json : b;
  return holding({
    "JSON's null in place of NULL": a === null && scalar === null,
    "NULL in place of JSON's null": b === null && isFields(a) && !isTree(a) && a.$json === null,
    'JSON inside a string': isTree(a) && typeof scalar === 'string' && canonical(tryJson(scalar)) === canonical(a),
    '1 or 0 in place of a boolean': typeof a === 'boolean' && b === Number(a),
  });
}

const isEmpty = (value: Maybe): boolean => value === '' || (isFields(value) && value.$bytes === '');

function causesOfOne(a: Maybe, b: Maybe, type: ColumnType | undefined): string[] {
  if (a === null && isEmpty(b)) return ['empty in place of NULL'];
  if (b === null && isEmpty(a)) return ['NULL in place of empty'];
  if (a === null && b === undefined) return ['absent in place of NULL'];
  if (a === undefined && b === null) return ['NULL in place of absent'];
  if (a === null && b === 0) return ['0 in place of NULL'];
  const [ours, theirs] = [textOf(a), textOf(b)];
  if (ours === undefined || theirs === undefined) return otherCauses(a, b);
  return scalarCauses(a as Value, b as Value, ours, theirs, type);
}

/**
 * What was done to a value on its way into a column of this type, in words that finish "… is ___ on B". One pair of
 * values seldom settles that, so each thing that was done comes as all that it may have been, the likeliest first.
 */
export function causesOf(a: Maybe, b: Maybe, type: ColumnType | undefined): string[][] {
  const ofTime = typeof a === 'string' && typeof b === 'string' ? timeCauses(a, b, type) : [];
  return (ofTime.length > 0 ? ofTime : [causesOfOne(a, b, type)]).filter((it) => it.length > 0).map(distinct);
}
