import { describe, type Unlike, type Whereabouts } from '../findings/describe.js';
import type { MadeValues } from '../made/made-values.js';
import { parsePlace } from '../places/place.js';
import { type Cursor, itemsAt, PlaceTree } from '../places/place-tree.js';
import { printGeneralPlace } from '../places/print.js';
import { listOf } from '../places/segment.js';
import type { RuleAction } from '../rules/rule-set.js';
import { entryOf } from '../support/collections.js';
import type { Call } from '../tokens/time.js';
import type { Key, Value } from '../values/value.js';
import type { NoiseRule } from '../vocabulary/golden.js';
import { type Difference, type Judgement, nothingMasked, TOO_MANY_DIFFERENCES } from '../vocabulary/outcome.js';

/** What can be attached to a place: a user's rule or a learned one. */
export type Attached = RuleAction | { type: 'noise'; noise: NoiseRule };
export type At = Cursor<Attached>;

const trees = new WeakMap<readonly NoiseRule[], PlaceTree<Attached>>();

export function noiseTree(rules: readonly NoiseRule[]): PlaceTree<Attached> | undefined {
  if (rules.length === 0) return undefined;
  let tree = trees.get(rules);
  if (!tree) {
    tree = new PlaceTree();
    for (const noise of rules) tree.add(listOf(parsePlace(noise.at)), { type: 'noise', noise });
    trees.set(rules, tree);
  }
  return tree;
}

export interface Setting extends Whereabouts {
  calls: { a: Call; b: Call };
  made: MadeValues;
  /** Whether the case is a write, whose ids are new. */
  wrote: boolean;
  /** Whether digests of secrets were made with one key on both sides. */
  sameKey: boolean;
  /** Whether a rule transforms values. It may treat the sides differently, so that equal values need not be the same. */
  transforms: boolean;
  /** Those of A's rows, where the body is a statement's. Rows of one rank may come in any order. */
  ranks?: readonly number[];
}

/** An object or array that the walk has reached, with the way to walk on into its children. */
export interface Container {
  comparison: Comparison;
  at: At;
  compareChild(comparison: Comparison, key: Key, a: Value | undefined, b: Value | undefined, at: At): void;
}

/** One case keeps at most this many differences. Past that, one more stands for the rest. */
const MOST_DIFFERENCES = 500;
const MOST_VALUES_OF_A_FINDING = 25;
/** Once a place has had so many more values than can be listed, its other differences are not even described. */
const MOST_UNLISTED = 1000;

/** The state of one walk over two observations. */
export class Comparison {
  readonly path: Key[] = [];
  readonly differences: Difference[] = [];
  readonly masked = nothingMasked();
  unverified: string | undefined;
  wording: Judgement['wording'];
  /** Set during a trial once it has met a difference, so that the walk can stop. */
  failed = false;
  private trials = 0;
  private readonly kept = new Map<string, Set<string | undefined>>();
  private readonly unlisted = new Map<string, number>();
  private readonly unlike = new Map<Value[], Set<Value[]>>();

  constructor(readonly setting: Setting) {}

  get inTrial(): boolean {
    return this.trials > 0;
  }

  /** Runs `work`, which reports no difference. Unless it succeeds, what it masked and paired is taken back. */
  attempt(work: () => boolean): boolean {
    const { masked, unverified } = this;
    const { noise, madeValues, rules } = masked;
    const { mark } = this.setting.made;
    if (work()) return true;
    this.setting.made.rollBack(mark);
    Object.assign(masked, { noise, madeValues, rules });
    this.unverified = unverified;
    return false;
  }

  /** Runs part of the walk, and says whether it met no difference. What it did is kept only then, and with `keep`. */
  trial(walk: () => void, keep: boolean): boolean {
    let same = false;
    this.attempt(() => {
      this.trials++;
      walk();
      this.trials--;
      same = !this.failed;
      this.failed = false;
      return same && keep;
    });
    return same;
  }

  /** Fails a trial at two arrays that failed one before. Otherwise each level of nesting would try all below it again. */
  failedBefore(a: Value[], b: Value[]): boolean {
    if (this.inTrial && this.unlike.size > 0 && this.unlike.get(a)?.has(b)) this.failed = true;
    return this.failed;
  }

  noteFailure(a: Value[], b: Value[]): void {
    if (this.failed) entryOf(this.unlike, a, () => new Set<Value[]>()).add(b);
  }

  /** Reports a difference at the current place. `values` is called only outside a trial. */
  differ(
    kind: Unlike['kind'],
    values: () => readonly [Value | undefined, Value | undefined],
    words?: string,
  ): Difference | undefined {
    if (this.inTrial) {
      this.failed = true;
      return undefined;
    }
    if (this.differences.length > MOST_DIFFERENCES) return undefined;
    if (this.unlisted.size > 0 && (this.unlisted.get(this.place) ?? 0) > MOST_UNLISTED) return undefined;
    const [a, b] = values();
    const difference = describe({ kind, path: this.path, a, b, words }, this.setting);
    this.add(difference);
    return difference;
  }

  /** Reports that a cause which is already known shows here too. */
  echo(cause: Difference): void {
    if (this.inTrial) this.failed = true;
    else this.add({ ...cause, at: this.place });
  }

  private add(difference: Difference): void {
    const key = `${difference.change} ${difference.at}`;
    const values = this.kept.get(key) ?? new Set();
    if (values.size > MOST_VALUES_OF_A_FINDING)
      this.unlisted.set(difference.at, (this.unlisted.get(difference.at) ?? 0) + 1);
    if (
      values.has(difference.values) ||
      values.size > MOST_VALUES_OF_A_FINDING ||
      this.differences.length > MOST_DIFFERENCES
    )
      return;
    this.kept.set(key, values.add(difference.values));
    // What is dropped from here on must not pass unseen once the rest is accepted.
    if (values.size > MOST_VALUES_OF_A_FINDING || this.differences.length === MOST_DIFFERENCES) {
      this.unverified ??= TOO_MANY_DIFFERENCES;
    }
    this.differences.push(difference);
  }

  cannotJudge(reason: string): void {
    this.unverified ??= reason;
  }

  get place(): string {
    return printGeneralPlace(this.path, this.setting);
  }
}

export const has = (attached: readonly Attached[], type: Attached['type']): boolean =>
  attached.some((it) => it.type === type);

export const isIgnored = (at: At): boolean => has(itemsAt(at), 'ignore');
