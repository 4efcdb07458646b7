import { entryOf } from '../support/collections.js';
import { childrenOf, type Key, type Value } from '../values/value.js';
import { parsePlace } from './place.js';
import type { Segment } from './segment.js';

/** Things attached to places, arranged so that a walk finds those for each place in constant time. */
export class PlaceTree<Item> {
  readonly items: Item[] = [];
  keys?: Map<Key, PlaceTree<Item>>;
  any?: PlaceTree<Item>;
  deep?: PlaceTree<Item>;
  tests?: [Extract<Segment, { type: 'test' }>['test'], PlaceTree<Item>][];

  /** A node that `repeats` stays in play at every depth below it. */
  constructor(readonly repeats = false) {}

  add(segments: readonly Segment[], item: Item): this {
    segments.reduce((node: PlaceTree<Item>, segment) => node.child(segment), this).items.push(item);
    return this;
  }

  private child(segment: Segment): PlaceTree<Item> {
    switch (segment.type) {
      case 'key':
        this.keys ??= new Map();
        return entryOf(this.keys, segment.key, () => new PlaceTree<Item>());
      case 'any':
        this.any ??= new PlaceTree();
        return this.any;
      case 'deep':
        this.deep ??= new PlaceTree(true);
        return this.deep;
      case 'test': {
        const node = new PlaceTree<Item>();
        this.tests = [...(this.tests ?? []), [segment.test, node]];
        return node;
      }
    }
  }
}

/** The nodes in play at one place of a walk. Undefined where nothing is attached at or below it. */
export type Cursor<Item> = readonly PlaceTree<Item>[] | undefined;

function enter<Item>(nodes: PlaceTree<Item>[] | undefined, node: PlaceTree<Item> | undefined): typeof nodes {
  if (!node || nodes?.includes(node)) return nodes;
  const entered = nodes ?? [];
  entered.push(node);
  return enter(entered, node.deep);
}

export function descend<Item>(cursor: Cursor<Item>, key: Key, value: Value | undefined): Cursor<Item> {
  if (!cursor) return undefined;
  let next: PlaceTree<Item>[] | undefined;
  for (const node of cursor) {
    if (node.repeats) next = enter(next, node);
    next = enter(enter(next, node.keys?.get(key)), node.any);
    if (node.tests) for (const [test, child] of node.tests) if (test(key, value)) next = enter(next, child);
  }
  return next;
}

const NOTHING: readonly never[] = [];

export function itemsAt<Item>(cursor: Cursor<Item>): readonly Item[] {
  if (!cursor) return NOTHING;
  let items: readonly Item[] = NOTHING;
  for (const node of cursor)
    if (node.items.length > 0) items = items.length > 0 ? [...items, ...node.items] : node.items;
  return items;
}

/** Calls `visit` for each place in `value` that has something attached. The path is only valid during the call. */
export function eachAttached<Item>(
  value: Value,
  cursor: Cursor<Item>,
  visit: (item: Item, value: Value, path: readonly Key[]) => void,
  path: Key[] = [],
): void {
  if (!cursor) return;
  for (const item of itemsAt(cursor)) visit(item, value, path);
  for (const [key, child] of childrenOf(value)) {
    path.push(key);
    eachAttached(child, descend(cursor, key, child), visit, path);
    path.pop();
  }
}

/** Calls `visit` for each value at a place, in document order. The path is only valid during the call. */
export function eachAt(parts: Value, place: string, visit: (value: Value, path: readonly Key[]) => void): void {
  eachAttached(parts, [new PlaceTree<true>().add(parsePlace(place), true)], (_, value, path) => visit(value, path));
}

/** Every value at a place, in document order. */
export function select(parts: Value, place: string): Value[] {
  const found: Value[] = [];
  eachAt(parts, place, (value) => found.push(value));
  return found;
}
