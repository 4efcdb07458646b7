import type { Unlike } from '../findings/describe.js';
import { ANOTHER_FORMAT, formatInWords } from '../findings/patterns.js';
import { DISTINCTIVE_LENGTH } from '../made/made-values.js';
import { isIdName } from '../made/names.js';
import { fieldName } from '../places/print.js';
import { listed } from '../support/text.js';
import { isIdentifying, isKind, keepsFormat, mayRecurByChance } from '../tokens/kinds.js';
import { readTime } from '../tokens/time.js';
import type { Value } from '../values/value.js';
import type { Difference } from '../vocabulary/outcome.js';
import type { Hole } from './blank.js';
import { clockFault, storedClockFault } from './clocks.js';
import type { Comparison } from './comparison.js';

export const isAtId = ({ path }: Comparison): boolean => isIdName(fieldName(path));

export function keyMissing({ place }: Comparison): string {
  return `${place} holds a secret, and the key of its digest is missing: set EQUIV_KEY to the one in the recording's .equiv/secrets.json`;
}

/** Reports a difference of made values. Those at one place of an endpoint have one cause, whichever cases show them. */
export function differInMade(
  comparison: Comparison,
  kind: Unlike['kind'],
  values: [Value, Value],
  words?: string,
): Difference | undefined {
  const { setting } = comparison;
  const { apart } = setting;
  setting.apart = undefined;
  const difference = comparison.differ(kind, () => values, words);
  setting.apart = apart;
  return difference;
}

/** Both texts are in A's terms. */
export function differInMapping(comparison: Comparison, a: string, b: string): void {
  const [oldOnA, oldOnB] = [a, b].map((text) => comparison.setting.made.recurs(text));
  const shown: [string, string] = [
    oldOnA ? 'an earlier value' : 'a new value',
    oldOnB ? `${oldOnA ? 'another' : 'an'} earlier value` : 'a new value',
  ];
  if (oldOnA === oldOnB)
    differInMade(
      comparison,
      'made-value',
      ['an earlier value', 'another earlier value'],
      'is the id or token of something else on B',
    );
  else
    differInMade(
      comparison,
      'made-value',
      shown,
      oldOnA
        ? 'repeats an earlier id or token on A, and is new on B'
        : 'is new on A, and repeats an earlier id or token on B',
    );
}

/** Puts two texts down to a pair of ids that an earlier place showed, if that explains them. */
export function isEcho(comparison: Comparison, a: string, b: string): boolean {
  const { made, endpoint } = comparison.setting;
  const pair = made.explain(a, b, isAtId(comparison), endpoint);
  if (pair?.cause) comparison.echo(pair.cause);
  else if (pair) comparison.masked.madeValues++;
  return pair !== undefined;
}

/** Takes two values as each side's own for one thing, and holds them to it from here on. */
export function bindMade(comparison: Comparison, a: string, b: string): void {
  const { made, wrote, endpoint } = comparison.setting;
  comparison.masked.madeValues++;
  if (Math.min(a.length, b.length) >= DISTINCTIVE_LENGTH) {
    if (!made.bind(a, b) && !mayRecurByChance(a)) differInMapping(comparison, a, b);
    return;
  }
  if (made.explain(a, b, true, endpoint)) return;
  const longB = b.length >= DISTINCTIVE_LENGTH;
  if (made.contradicts(a, b, wrote ? undefined : endpoint)) differInMapping(comparison, a, b);
  else if (wrote || longB) made.guard({ a, b, endpoint });
}

function differInFormat(comparison: Comparison, { token: a, rule }: Hole, b: string): void {
  if (isEcho(comparison, a, b)) return;
  const cause = comparison.differ('format', () => [formatInWords(a), formatInWords(b)], ANOTHER_FORMAT);
  const { made, endpoint } = comparison.setting;
  if (cause && b !== '' && (isAtId(comparison) || isIdentifying(rule.varies, a))) made.guard({ a, b, endpoint, cause });
}

/** With `anyLayout`, only the instant counts. */
export function checkTime(comparison: Comparison, hole: Hole, b: string, anyLayout = false): void {
  const { setting } = comparison;
  const { token: a, rule } = hole;
  const [ours, theirs] = [readTime(a, setting.calls.a.time), readTime(b, setting.calls.b.time)];
  const relaid = ours?.layout !== theirs?.layout;
  if (!ours || !theirs || (relaid && !anyLayout)) differInFormat(comparison, hole, b);
  // A time in another layout must still keep time, or accepting the layout would hide that.
  if (!ours || !theirs || ours.step !== theirs.step) {
    if (ours && theirs && anyLayout) differInFormat(comparison, hole, b);
    return;
  }
  const field = fieldName(comparison.path);
  const isNew = rule.varies === 'clock' && !setting.made.hasClock(a, b);
  const fault =
    clockFault(ours, anyLayout || relaid ? { ...theirs, zone: ours.zone } : theirs, isNew, setting) ??
    (isNew ? storedClockFault(field, { a, b }, { a: ours, b: theirs }, setting) : undefined);
  if (fault) comparison.differ('clock', () => [a, b], fault);
  else if (anyLayout || !relaid) {
    setting.made.bindClock(a, b);
    if (setting.wrote && comparison.path[0] === 'body') setting.made.storeClock(field, a, b);
    comparison.masked.noise++;
  }
}

/** Noise is still checked: B's token must be of the kind of A's, and keep to what else is known of it. */
export function checkToken(comparison: Comparison, hole: Hole, b: string): void {
  const { rule, token: a } = hole;
  const { oneOf, varies } = rule;
  if (a === b) return;
  if (oneOf) {
    if (oneOf.includes(b)) comparison.masked.noise++;
    else if (varies === 'secret' && !comparison.setting.sameKey) comparison.cannotJudge(keyMissing(comparison));
    else comparison.differ('value', () => [`one of ${listed(oneOf, 8)}`, b], 'is none of the values that A gives');
  } else if (!isKind(varies, b) || !keepsFormat(varies, a, b)) differInFormat(comparison, hole, b);
  else if (varies === 'clock' || varies === 'date') checkTime(comparison, hole, b);
  else if (isIdentifying(varies, a) || (varies !== 'word' && isAtId(comparison))) bindMade(comparison, a, b);
  else comparison.masked.noise++;
}
