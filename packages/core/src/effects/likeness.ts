import { isIdName } from '../made/names.js';
import { fieldName } from '../places/print.js';
import { MARK } from '../redaction/marks.js';
import { groupBy } from '../support/collections.js';
import { splice } from '../support/text.js';
import { freshLooking } from '../tokens/fresh.js';
import { childrenOf, type Key, textOf, type Value } from '../values/value.js';

export interface Leaf {
  /** The nearest name above it. */
  name: string;
  text: string;
  /** The text without what looks made anew. */
  outline: string;
}

/** The leaves of a call or a reply, by their paths. */
export type Leaves = ReadonlyMap<string, Leaf>;

export const outlineOf = (text: string): string => splice(text, freshLooking(text), () => '*');

export function leavesOf(root: Value): Leaves {
  const leaves = new Map<string, Leaf>();
  const visit = (value: Value, path: Key[]): void => {
    const text = textOf(value) ?? (typeof value === 'boolean' ? `${value}` : undefined);
    if (text !== undefined) leaves.set(path.join('\0'), { name: fieldName(path), text, outline: outlineOf(text) });
    for (const [key, child] of childrenOf(value)) visit(child, [...path, key]);
  };
  visit(root, []);
  return leaves;
}

/** Ids weigh less than data: a counter may hand the same ones out in another order. */
const fullWeightOf = ({ name }: Leaf): number => (isIdName(name) ? 3 : 4);

function weightOf(one: Leaf, other: Leaf | undefined): number {
  if (!other) return -1;
  if (one.text === other.text) return fullWeightOf(one);
  return one.outline === other.outline || one.text.includes(MARK) ? 1 : 0;
}

/** How alike two calls to one endpoint are. Higher is closer. The first may be redacted where the second is not. */
export function likeness(recorded: Leaves, call: Leaves): number {
  let score = 0;
  for (const [path, leaf] of recorded) score += weightOf(leaf, call.get(path));
  return score - Math.max(0, call.size - recorded.size);
}

/** What no `likeness` to a call can exceed, given which of its texts are in any recorded call. */
export function mostLikeness(call: Leaves, recorded: ReadonlySet<string>): number {
  return [...call.values()].reduce((sum, leaf) => sum + (recorded.has(leaf.text) ? fullWeightOf(leaf) : 1), 0);
}

/** Whether two calls differ in nothing but what looks made anew. */
export function isSameOutline(one: Leaves, other: Leaves): boolean {
  return one.size === other.size && [...one].every(([path, { outline }]) => other.get(path)?.outline === outline);
}

/** A text for each call that is the same for two which differ only in what the other side has nowhere. */
function keysOf(own: readonly Leaves[], others: readonly Leaves[]): string[] {
  const shared = new Set(others.flatMap((call) => [...call.values()].map(({ text }) => text)));
  const keyOf = ([path, { text, outline }]: [string, Leaf]): string => `${path} ${shared.has(text) ? text : outline}`;
  return own.map((call) => [...call].map(keyOf).sort().join('\0'));
}

/** For each of some calls, the index of its like among others, if any is left. The closest pair first. */
export function partnersOf(ours: readonly Leaves[], theirs: readonly Leaves[]): (number | undefined)[] {
  const keys = keysOf(theirs, ours);
  const byKey = groupBy([...keys.keys()].reverse(), (at) => keys[at]);
  const partners = keysOf(ours, theirs).map((key) => byKey.get(key)?.pop());
  const free = new Set([...byKey.values()].flat().sort((one, other) => one - other));
  const pairs = ours.flatMap((one, index) =>
    partners[index] === undefined
      ? [...free].map((at) => ({ index, at, score: likeness(one, theirs[at] as Leaves) }))
      : [],
  );
  for (const { index, at } of pairs.sort((one, other) => other.score - one.score))
    if (partners[index] === undefined && free.delete(at)) partners[index] = at;
  return partners;
}
