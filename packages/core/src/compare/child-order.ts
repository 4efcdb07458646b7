import { CHILD_ORDER, orderOf, sameChildOrder } from '../formats/element.js';
import { descend, itemsAt } from '../places/place-tree.js';
import type { Fields, Value } from '../values/value.js';
import type { At, Container } from './comparison.js';
import { has, isIgnored } from './comparison.js';
import { excuseForOrder } from './rulings.js';

/** The names of an element's children in order, without those that a rule ignores. */
function heededOrder(element: Fields, at: At): string {
  const heeded = ([name, index]: [string, number]): boolean => {
    const list = element[name] as Value[];
    const atList = descend(at, name, list);
    return !isIgnored(atList) && !isIgnored(descend(atList, index, list[index]));
  };
  return orderOf(element)
    .filter(heeded)
    .map(([name]) => name)
    .join(' ');
}

/** Compares how the children of two elements are interleaved. Those of one name are compared as an array. */
export function compareChildOrder({ comparison, at }: Omit<Container, 'compareChild'>, a: Fields, b: Fields): void {
  const [ours, theirs] = [heededOrder(a, at), heededOrder(b, at)];
  if (sameChildOrder(ours, theirs)) return;
  const attached = itemsAt(descend(at, CHILD_ORDER, undefined));
  const excuse = has(attached, 'ignore') ? 'rules' : excuseForOrder(attached);
  comparison.path.push(CHILD_ORDER);
  if (excuse) comparison.masked[excuse]++;
  else comparison.differ('order', () => [ours, theirs], 'has its children in another order on B');
  comparison.path.pop();
}
