import { isOwnId } from '../compare/align.js';
import type { At, Comparison } from '../compare/comparison.js';
import { compareValues } from '../compare/walk.js';
import { type SkimListener, skimJson } from '../formats/json-skim.js';
import { isTag } from '../js/tags.js';
import { descend } from '../places/place-tree.js';
import { contains } from '../support/contains.js';
import type { Key, Value } from '../values/value.js';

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

/** Noise under more names than this is not worth a search for each. */
const MOST_NAMES = 4;

/** Judges the leaves that a skim finds unequal, and keeps one that differs for later. */
class LeafJudge implements SkimListener {
  differing: Leaves | undefined;
  private readonly cursorAt: ReturnType<typeof cursorsFrom>;
  /** The latest leaves that were noise. A clock tends to show the same in row after row. */
  private noise: Leaves | undefined;
  private readonly skipped: Buffer[] = [];
  /** The keys that lead to noise. */
  private readonly names = new Set<string>();

  constructor(
    private readonly comparison: Comparison,
    private readonly root: At,
    /**
     * Whether all that was met so far would be judged alike in bodies that are not valid JSON, and so are compared as text:
     * noise, or a difference where no rule has a say. Only then may shared bytes go unread.
     */
    private holdsAsText: boolean,
  ) {
    this.cursorAt = cursorsFrom(root);
  }

  leaves(path: readonly Key[], a: Value, b: Value): boolean {
    const { comparison, noise } = this;
    // The tag of a JavaScript value is no leaf like another.
    if (comparison.setting.ending === 'outcome' && path.some((key) => isTag(`${key}`))) return false;
    const at = this.cursorAt(path);
    if (at === 'whole value') return false;
    const { masked } = comparison;
    if (noise?.a === a && noise.b === b && noise.at === at && noise.path.at(-1) === path.at(-1)) {
      masked.noise++;
      return true;
    }
    const leaves = { path, a, b, at };
    const before = { ...masked };
    if (comparison.trial(() => compareLeaves(comparison, leaves), true)) {
      if (masked.noise === before.noise + 1) this.noise = leaves;
      const varied = masked.noise + masked.madeValues > before.noise + before.madeValues;
      if (this.holdsAsText) for (const key of path) if (typeof key === 'string') this.names.add(key);
      this.holdsAsText &&= varied && masked.rules === before.rules && this.names.size <= MOST_NAMES;
      return true;
    }
    // Another id may make another item.
    if (this.differing || path.some((key) => isOwnId(`${key}`))) return false;
    this.differing = leaves;
    this.holdsAsText &&= this.root === undefined;
    return true;
  }

  respelt(): void {
    this.holdsAsText = false;
  }

  skips(stretch: Buffer): boolean {
    if (this.holdsAsText) this.skipped.push(stretch);
    return this.holdsAsText;
  }

  /** Whether what was skipped could bear on the verdict after all. A key that is repeated there would move the noise. */
  get skippedTooMuch(): boolean {
    return this.skipped.some((it) => !this.holdsAsText || [...this.names].some((name) => contains(it, `${name}"`)));
  }
}

/**
 * Compares two JSON bodies from their bytes, where that must give the walk's verdict: they have one shape, and noise
 * aside at most one leaf differs. With more, the arrays around them may have to be aligned. Says whether it did.
 */
export function compareSkimming(comparison: Comparison, ours: Buffer, theirs: Buffer, root: At): boolean {
  if (needsWholeValue(root)) return false;
  for (const skipping of [true, false]) {
    const judge = new LeafJudge(comparison, root, skipping);
    let agrees = false;
    const settled = comparison.attempt(() => {
      agrees = skimJson(ours, theirs, judge);
      return agrees && !judge.skippedTooMuch;
    });
    if (settled && judge.differing) compareLeaves(comparison, judge.differing);
    if (settled || !agrees) return settled;
  }
  return false;
}
