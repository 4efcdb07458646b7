import { listed } from '../support/text.js';
import { isKind, keepsFormat } from '../tokens/kinds.js';
import { fingerprint } from '../values/canonical.js';
import { textOf, type Value } from '../values/value.js';
import type { NoiseRule } from '../vocabulary/golden.js';
import { blank } from './blank.js';
import type { At, Attached, Comparison } from './comparison.js';
import { has } from './comparison.js';
import { applyRuling } from './texts.js';
import { checkToken } from './tokens.js';

type Maybe = Value | undefined;

export function blankBoth({ setting }: Comparison, a: Maybe, b: Maybe, at: At): [Maybe, Maybe] {
  return [blank(a, at, 'a', setting), blank(b, at, 'b', setting)];
}

/** Both values as the user's transform functions leave them. A place that one side lacks is left alone. */
export function transformed(comparison: Comparison, a: Maybe, b: Maybe, attached: readonly Attached[]): [Maybe, Maybe] {
  let [ours, theirs] = [a, b];
  for (const action of attached) {
    if (action.type !== 'transform' || ours === undefined || theirs === undefined) continue;
    if (fingerprint(ours) !== fingerprint(theirs)) comparison.masked.rules++;
    [ours, theirs] = [action.transform(ours, 'a'), action.transform(theirs, 'b')];
  }
  return [ours, theirs];
}

/** Why another order is no difference here, if it is none. */
export function excuseForOrder(attached: readonly Attached[]): 'rules' | 'noise' | undefined {
  if (attached.some((it) => it.type === 'list' && it.unordered)) return 'rules';
  const varies = attached.some((it) => it.type === 'noise' && 'unordered' in it.noise);
  return varies && !has(attached, 'strict') ? 'noise' : undefined;
}

function isSettledByUser(comparison: Comparison, a: Maybe, b: Maybe, at: At, attached: readonly Attached[]): boolean {
  if (has(attached, 'ignore')) {
    if (fingerprint(a) !== fingerprint(b)) comparison.masked.rules++;
    return true;
  }
  for (const action of attached) {
    const ruling = action.type === 'compare' ? action.compare(a, b) : undefined;
    if (ruling === undefined) continue;
    if (!applyRuling(comparison, ruling, a, b) && fingerprint(a) !== fingerprint(b))
      comparison.differ('value', () => blankBoth(comparison, a, b, at), 'differs by the compare function of its rule');
    return true;
  }
  return false;
}

function isSettledByNoise(comparison: Comparison, a: Maybe, b: Maybe, at: At, noise: NoiseRule): boolean {
  if (!('unstable' in noise || 'flips' in noise)) return false;
  const [ours, theirs] = [fingerprint(a), fingerprint(b, comparison.setting.made.translate)];
  if (ours === theirs) return false;
  if (!('flips' in noise)) comparison.cannotJudge(`A is too unstable at ${comparison.place} to judge B by`);
  else if (!noise.flips.includes(ours)) return false;
  else if (noise.flips.includes(theirs)) comparison.masked.noise++;
  else {
    const given = (): [Value, Maybe] => [`one of ${listed(noise.flips, 8)}`, blank(b, at, 'b', comparison.setting)];
    comparison.differ('value', given, 'is none of the values that A gives');
  }
  return true;
}

/** Whether a rule settles this place, so that the walk need not look inside. A learned rule yields to the user's. */
export function isSettled(comparison: Comparison, a: Maybe, b: Maybe, at: At, attached: readonly Attached[]): boolean {
  if (isSettledByUser(comparison, a, b, at, attached)) return true;
  if (has(attached, 'strict')) return false;
  return attached.some((it) => it.type === 'noise' && isSettledByNoise(comparison, a, b, at, it.noise));
}

/**
 * Checks two leaves that are each just the token which A varies here, and says whether they were. A large body may have
 * such a field in every row, and searching each for tokens would take most of the time.
 */
export function isSettledAsToken(comparison: Comparison, a: Maybe, b: Maybe, attached: readonly Attached[]): boolean {
  const only = attached.length === 1 ? attached[0] : undefined;
  if (only?.type !== 'noise' || !('varies' in only.noise) || typeof a !== typeof b) return false;
  const rule = only.noise;
  const token = textOf(a);
  const theirs = textOf(b);
  if (token === undefined || theirs === undefined || rule.after || rule.before || rule.oneOf) return false;
  if (!isKind(rule.varies, token) || !isKind(rule.varies, theirs) || !keepsFormat(rule.varies, token, theirs))
    return false;
  checkToken(comparison, { start: 0, end: token.length, rule, token }, theirs);
  return true;
}
