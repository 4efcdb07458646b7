import { formatInWords } from '../findings/patterns.js';
import { DISTINCTIVE_LENGTH } from '../made/made-values.js';
import type { Ruling } from '../rules/actions.js';
import { splice } from '../support/text.js';
import { freshLooking } from '../tokens/fresh.js';
import { isKind, SECRET_MARK } from '../tokens/kinds.js';
import { textOf, type Value } from '../values/value.js';
import { blankText, type Hole, holesIn, hollow, partnersIn, tokenRules } from './blank.js';
import type { Attached, Comparison } from './comparison.js';
import { has } from './comparison.js';
import {
  bindMade,
  checkTime,
  checkToken,
  differInMade,
  differInMapping,
  isAtId,
  isEcho,
  keyMissing,
} from './tokens.js';

const MARKS = new RegExp(SECRET_MARK, 'g');

export function applyRuling(
  comparison: Comparison,
  ruling: Ruling,
  a: Value | undefined,
  b: Value | undefined,
): boolean {
  if (ruling === 'made') bindMade(comparison, textOf(a) as string, textOf(b) as string);
  else if (ruling) comparison.masked.rules++;
  return Boolean(ruling);
}

/** Takes out of both texts what the user's patterns match and rule the same. */
function withoutPatterns(
  comparison: Comparison,
  texts: [string, string],
  attached: readonly Attached[],
): [string, string] {
  let [ours, theirs] = texts;
  for (const action of attached) {
    if (action.type !== 'pattern') continue;
    const others = theirs.match(action.pattern) ?? [];
    const same = [...(ours.match(action.pattern) ?? [])].map((match, index) => {
      const other = others[index];
      return (
        other !== undefined && (match === other || applyRuling(comparison, action.compare(match, other), match, other))
      );
    });
    const strip = (text: string): string => {
      let index = 0;
      return text.replace(action.pattern, (match) => (same[index++] ? '{pattern}' : match));
    };
    [ours, theirs] = [strip(ours), strip(theirs)];
  }
  return [ours, theirs];
}

/** Whether the texts differ only in times that earlier steps showed to be each side's own. */
function differInKnownClocks({ setting: { made } }: Comparison, a: string, b: string): boolean {
  if (!made.hasClocks) return false;
  const clocksIn = (text: string) => freshLooking(text).filter(({ kind }) => kind === 'clock');
  const [ours, theirs] = [clocksIn(a), clocksIn(b)];
  if (ours.length === 0 || splice(a, ours, () => '\0') !== splice(b, theirs, () => '\0')) return false;
  return ours.every(
    ({ text }, index) => text === theirs[index]?.text || made.hasClock(text, theirs[index]?.text ?? ''),
  );
}

/** Reports two leaves that differ. A new id that differs is noted, so that its echoes are put down to it. */
function differ(comparison: Comparison, kind: 'type' | 'value', leaves: [Value, Value], shown: [Value, Value]): void {
  const { made, wrote, endpoint } = comparison.setting;
  const [a, b] = leaves.map(textOf) as [string, string];
  const isNewId = isAtId(comparison) && a !== b && (wrote || a.length >= DISTINCTIVE_LENGTH);
  const cause = isNewId && wrote ? differInMade(comparison, kind, shown) : comparison.differ(kind, () => shown);
  if (cause && isNewId && cause.kind !== 'pattern') made.guard({ a, b, endpoint, cause });
}

/** A string on one side and a number on the other. Where A varies it, the values are shown by their format. */
function differInType(comparison: Comparison, a: Value, b: Value, varies: boolean): void {
  const [ours, theirs] = [a, b].map(textOf) as [string, string];
  if (isEcho(comparison, ours, theirs)) return;
  const like = (value: Value, text: string): Value =>
    typeof value !== 'string' ? 0 : isKind('number', text) ? '0' : formatInWords(text);
  differ(comparison, 'type', [a, b], varies ? [like(a, ours), like(b, theirs)] : [a, b]);
}

/** `rest` is what is left of each text without its noise. */
function differInText(comparison: Comparison, a: Value, b: Value, rest: [string, string]): void {
  const { setting } = comparison;
  const [left, right] = rest;
  if (!setting.sameKey && left.replace(MARKS, '') === right.replace(MARKS, ''))
    comparison.cannotJudge(keyMissing(comparison));
  else if (isEcho(comparison, left, right)) return;
  else if (comparison.inTrial || typeof a !== 'string') differ(comparison, 'value', [a, b], [a, b]);
  else {
    const shown: [string, string] = [blankText(left, [], 'a', setting), blankText(right, [], 'b', setting)];
    if (shown[0] === shown[1] && setting.made.recurs(left)) differInMapping(comparison, left, right);
    else differ(comparison, 'value', [a, b], shown[0] === shown[1] ? [a, b] : shown);
  }
}

/** Compares two strings or numbers that are not identical: the tokens that A varies each by its rule, and the rest exactly. */
export function compareTexts(comparison: Comparison, a: Value, b: Value, attached: readonly Attached[]): void {
  const [ours, written] = [textOf(a) as string, textOf(b) as string];
  const strict = has(attached, 'strict');
  const holes = holesIn(ours, tokenRules(attached)).filter(({ rule, token }) => rule.oneOf?.includes(token) ?? true);
  const [first] = holes;
  if (
    first?.token === ours &&
    first.rule.varies === 'clock' &&
    attached.some((it) => 'rule' in it && it.rule.sameInstant)
  ) {
    checkTime(comparison, first, written, true);
    return;
  }
  if ((typeof a === 'string') !== (typeof b === 'string')) {
    differInType(comparison, a, b, holes[0]?.token === ours);
    return;
  }
  const theirs = strict ? written : comparison.setting.made.translate(written);
  if (ours === theirs) {
    if (theirs !== written) comparison.masked.madeValues++;
    return;
  }
  const partners = partnersIn(theirs, holes, ours);
  const rest = withoutPatterns(comparison, [hollow(ours, holes), hollow(theirs, partners)], attached);
  if (rest[0] !== rest[1] && !strict && differInKnownClocks(comparison, ...rest)) comparison.masked.madeValues++;
  else if (rest[0] !== rest[1] || holes.length !== partners.length) differInText(comparison, a, b, rest);
  if (holes.length === partners.length)
    for (const [index, hole] of holes.entries()) checkToken(comparison, hole, (partners[index] as Hole).token);
}
