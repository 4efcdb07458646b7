import { kindInWords, kindTagOf } from '../js/tags.js';
import { descend } from '../places/place-tree.js';
import type { Fields } from '../values/value.js';
import type { At, Comparison } from './comparison.js';
import { isIgnored } from './comparison.js';
import { blankBoth } from './rulings.js';

/** The same fields but for the class, which an error has in its tag. */
function classless({ $class: _, ...fields }: Fields): Fields {
  return '$Error' in fields ? { ...fields, $Error: '' } : fields;
}

/**
 * Reports two encoded JavaScript objects that are not of one kind or class, and gives what is left to compare of them.
 * Instances of two classes still have their fields compared, so that accepting the class hides nothing.
 */
export function compareKinds(comparison: Comparison, a: Fields, b: Fields, at: At): [Fields, Fields] | undefined {
  const [ours, theirs] = [kindInWords(a), kindInWords(b)];
  const tag = kindTagOf(a);
  if (tag !== kindTagOf(b) || (ours !== theirs && (tag === '$number' || a.$Date === null || b.$Date === null))) {
    comparison.differ('type', () => blankBoth(comparison, a, b, at));
    return undefined;
  }
  if (ours === theirs) return [a, b];
  // The class of what was thrown is in the outcome.
  const isThrown = comparison.setting.part === 'error' && comparison.path.length === 1;
  if (isIgnored(descend(at, tag === '$Error' ? tag : '$class', undefined))) comparison.masked.rules++;
  else if (!isThrown) comparison.differ('type', () => [ours, theirs], `is ${ours} on A and ${theirs} on B`);
  return comparison.failed ? undefined : [classless(a), classless(b)];
}
