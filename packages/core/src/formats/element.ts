import { embed } from '../support/sequences.js';
import { canonical } from '../values/canonical.js';
import { type Fields, isFields, noFields, Opaque, type Value } from '../values/value.js';
import { LIMITS, PastLimit } from '../vocabulary/limits.js';

export const TEXT = 'text()';
export const CHILD_ORDER = 'node()';

export type Child = [name: string, value: Value];

/**
 * An XML or HTML element as plain fields: `@name` for each attribute, a list for each name of child, and the order in
 * which the names occur. Lists and fields are then compared, aligned and ruled as those of JSON are.
 */
export function element(attributes: Iterable<readonly [string, string]>, children: readonly Child[]): Fields {
  const fields = noFields();
  for (const [name, value] of attributes) fields[`@${name}`] = value;
  for (const [name, value] of children) {
    if (name === CHILD_ORDER) throw new SyntaxError(`an element is named ${name}`);
    fields[name] ??= [];
    (fields[name] as Value[]).push(value);
  }
  fields[CHILD_ORDER] = new Opaque('order', children.map(([name]) => name).join(' '));
  return fields;
}

export function isElement(fields: Fields): boolean {
  const order = fields[CHILD_ORDER];
  return order instanceof Opaque && order.type === 'order';
}

const namesIn = (order: string): string[] => (order ? order.split(' ') : []);

/** An element's children in document order, each as its name and its index among those of that name. */
export function orderOf(element: Fields): [name: string, index: number][] {
  const counts = new Map<string, number>();
  return namesIn((element[CHILD_ORDER] as Opaque).text).map((name) => {
    const index = counts.get(name) ?? 0;
    counts.set(name, index + 1);
    return [name, index];
  });
}

/** Whether two orders of children agree, but for the children that one side has more of. */
export function sameChildOrder(a: string, b: string): boolean {
  const [ours, theirs] = [namesIn(a), namesIn(b)];
  const surplus = new Map<string, number>();
  for (const name of ours) surplus.set(name, (surplus.get(name) ?? 0) + 1);
  for (const name of theirs) surplus.set(name, (surplus.get(name) ?? 0) - 1);
  const counts = [...surplus.values()];
  if (counts.every((count) => count >= 0)) return embed(theirs, ours) !== undefined;
  if (counts.every((count) => count <= 0)) return embed(ours, theirs) !== undefined;
  const shared = (names: string[]): string => names.filter((name) => surplus.get(name) === 0).join(' ');
  return shared(ours) === shared(theirs);
}

/** A child of an element as markup again, for the eye. */
export function writeChild(name: string, child: Value | undefined): string {
  if (!isFields(child) || !isElement(child)) return typeof child === 'string' ? child : canonical(child);
  const attributes = Object.keys(child).filter((it) => it.startsWith('@'));
  const tag = [name, ...attributes.map((it) => `${it.slice(1)}=${canonical(child[it])}`)].join(' ');
  const inner = orderOf(child).map(([it, index]) => writeChild(it, (child[it] as Value[])[index]));
  return inner.length > 0 ? `<${tag}>${inner.join('')}</${name}>` : `<${tag}/>`;
}

/** An element takes two levels of a value: its list and its fields. */
export function checkDepth(depth: number): void {
  if (depth * 2 > LIMITS.depth) throw new PastLimit(`nests deeper than ${LIMITS.depth / 2} elements`);
}
