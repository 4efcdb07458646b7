import type { Pair } from '../made/made-values.js';
import { isIdName } from '../made/names.js';
import { freshLooking } from '../tokens/fresh.js';
import type { Leaf, Leaves } from './likeness.js';

/** Two ids or times that stand in the same place of two messages. */
export interface Counterpart extends Pair {
  /** That of its field. */
  name: string;
  isClock?: boolean;
}

const NAMES_ONE = /idempoten|^(?:.*[-_])?ref(?:erence)?$|[a-z]Ref(?:erence)?$/;
const HIDDEN_DATA = /^REDACTED-(?:text|number)-/;

function inLeaves({ name, text: a, outline }: Leaf, { text: b, outline: other }: Leaf): Counterpart[] {
  if (outline === other) {
    const theirs = freshLooking(b);
    return freshLooking(a).map(({ kind, text }, at) => ({
      name,
      a: text,
      b: theirs[at]?.text ?? text,
      isClock: kind === 'clock',
    }));
  }
  if (name !== 'path') return (isIdName(name) || NAMES_ONE.test(name)) && /\d/.test(a) ? [{ name, a, b }] : [];
  const segments = b.split('/');
  return a.split('/').map((segment, at) => ({ name: 'id', a: segment, b: segments[at] ?? segment }));
}

/** Where two calls, or two replies, have each their own id or time. Amounts and other data are never among them. */
export function counterpartsIn(ours: Leaves, theirs: Leaves): Counterpart[] {
  return [...ours]
    .flatMap(([path, leaf]) => {
      const other = theirs.get(path);
      return other && other.text !== leaf.text ? inLeaves(leaf, other) : [];
    })
    .filter(({ a, b }) => a !== b && !HIDDEN_DATA.test(a) && [a, b].every((it) => /^[^"\\\p{Cc}]+$/u.test(it)));
}
