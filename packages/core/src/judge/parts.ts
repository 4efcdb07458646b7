import type { At, Comparison } from '../compare/comparison.js';
import { isIgnored } from '../compare/comparison.js';
import { compareValues } from '../compare/walk.js';
import type { View } from '../http/view.js';
import { descend } from '../places/place-tree.js';
import { clip } from '../support/text.js';
import { type Fields, noFields } from '../values/value.js';
import { isEffect } from '../vocabulary/part-names.js';
import { compareBodies } from './bodies.js';

const LONGEST_EXCERPT = 200;

const excerptOf = ({ answer }: View): string =>
  clip(answer.body.toString('utf8', 0, 4 * LONGEST_EXCERPT).trim(), LONGEST_EXCERPT);

/** The parts that the other side lacks. */
function lone(own: View, other: View): Fields {
  const fields = noFields();
  for (const [name, part] of own.others) if (!other.others.has(name) && !isEffect(name)) fields[name] = excerptOf(part);
  return fields;
}

/**
 * Compares what a call gave besides its body, each part as a body of its own. On standard error and in a
 * database's message only presence counts, unless a rule makes it strict.
 */
export function compareParts(
  comparison: Comparison,
  a: View,
  b: View,
  root: At,
  isStrict: (part: string) => boolean,
): void {
  const worded = comparison.setting.ending === 'result' ? 'error' : 'stderr';
  const [onlyA, onlyB] = [lone(a, b), lone(b, a)];
  // Where only one function threw, its outcome and the other's value have said so.
  const threwAlone = comparison.setting.ending === 'outcome' && a.answer.status !== b.answer.status;
  if (threwAlone) for (const parts of [onlyA, onlyB]) delete parts.error;
  compareValues(comparison, onlyA, onlyB, root);
  for (const [name, ours] of a.others) {
    const theirs = b.others.get(name);
    if (!theirs || isEffect(name)) continue;
    comparison.setting.part = name;
    if (isStrict(name)) compareBodies(comparison, ours.asText(), theirs.asText(), root);
    else if (name !== worded) compareBodies(comparison, ours, theirs, root);
    else if (!ours.answer.body.equals(theirs.answer.body) && !isIgnored(descend(root, name, undefined))) {
      comparison.masked.representation++;
      if (name === 'stderr') comparison.wording = { a: excerptOf(ours), b: excerptOf(theirs) };
    }
    comparison.setting.part = undefined;
  }
}
