import { skimJson } from '../formats/json-skim.js';
import { isTag } from '../js/tags.js';
import { descend } from '../places/place-tree.js';
import type { Key, Value } from '../values/value.js';
import { isOwnId } from './align.js';
import type { At, Comparison } from './comparison.js';
import { compareValues } from './walk.js';

interface Leaves {
  path: readonly Key[];
  a: Value;
  b: Value;
  at: At;
}

/** Whether a rule here looks at a whole object or array, which skimming does not build. */
const needsWholeValue = (at: At): boolean => at?.some(({ items, tests }) => items.length > 0 || tests) ?? false;

/** Finds the rules at one path after another. Row after row has the same, so each level keeps its last step. */
function cursorsFrom(root: At): (path: readonly Key[]) => At | 'whole value' {
  const steps: { from: At; key: Key; to: At; anyKey: boolean }[] = [];
  return (path) => {
    let at = root;
    for (let level = 0; level < path.length && at; level++) {
      const key = path[level] as Key;
      let step = steps[level];
      if (step?.from !== at || (step.key !== key && !step.anyKey)) {
        if (needsWholeValue(at)) return 'whole value';
        step = { from: at, key, to: descend(at, key, undefined), anyKey: at.every(({ keys }) => !keys) };
        steps[level] = step;
      }
      at = step.to;
    }
    return at;
  };
}

function compareLeaves(comparison: Comparison, { path, a, b, at }: Leaves): void {
  const { length } = comparison.path;
  for (const key of path) comparison.path.push(key);
  compareValues(comparison, a, b, at);
  while (comparison.path.length > length) comparison.path.pop();
}

/**
 * Compares two JSON bodies from their bytes, where that must give what the walk would: they have one shape, and noise
 * aside at most one leaf differs. With more, the arrays around them may have to be aligned. Says whether it did.
 */
export function compareSkimming(comparison: Comparison, ours: Buffer, theirs: Buffer, root: At): boolean {
  if (needsWholeValue(root)) return false;
  const cursorAt = cursorsFrom(root);
  let differing: Leaves | undefined;
  /** The latest leaves that were noise. A clock tends to show the same in row after row. */
  let noise: Leaves | undefined;

  function onLeaves(path: readonly Key[], a: Value, b: Value): boolean {
    // The tag of a JavaScript value is no leaf like another.
    if (comparison.setting.ending === 'outcome' && path.some((key) => isTag(`${key}`))) return false;
    const at = cursorAt(path);
    if (at === 'whole value') return false;
    const { masked } = comparison;
    if (noise?.a === a && noise.b === b && noise.at === at && noise.path.at(-1) === path.at(-1)) {
      masked.noise++;
      return true;
    }
    const leaves = { path, a, b, at };
    const before = masked.noise;
    if (comparison.trial(() => compareLeaves(comparison, leaves), true)) {
      if (masked.noise === before + 1) noise = leaves;
      return true;
    }
    // Another id may make another item.
    if (differing || path.some((key) => isOwnId(`${key}`))) return false;
    differing = leaves;
    return true;
  }

  if (!comparison.attempt(() => skimJson(ours, theirs, onLeaves))) return false;
  if (differing) compareLeaves(comparison, differing);
  return true;
}
