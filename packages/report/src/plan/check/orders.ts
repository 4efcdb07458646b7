import { type Order, Precedence } from '../orders.js';
import { Holding } from '../overlap.js';
import type { Found } from './found.js';

const FENCE = /^\s*(?:```|~~~)/;
/** A line of shell that ends well whatever B does. */
const IDLE = /^(?:|#.*|(?:.*\|\|\s*)?(?:true|:|exit 0|echo\b[^;&|]*|TBD|TODO)\s*(?:#.*)?)$/i;

export function orderProblems(orders: readonly Order[]): Found[] {
  const precedence = new Precedence(orders);
  const names = new Set(orders.map(({ name }) => name));
  const inCycle = new Set<string>();
  return orders.flatMap((order) => {
    const { name, owns, needs, gate, line } = order;
    const found: Found[] = [];
    const tell = (kind: Found['kind'], message: string, where = line) => found.push({ kind, line: where, message });
    if (orders.find((it) => it.name === name) !== order) tell('order', `another order is named ${name} too`);
    if (owns?.open !== false) tell('question', `${name} does not say which files it owns`, owns?.line);
    if (needs?.open !== false)
      tell('question', `${name} does not say what it needs. Write "needs: none" if it needs nothing`, needs?.line);
    if (!gate) tell('order', `${name} has no gate. Give its command in a code block`);
    else if (gate.split('\n').every((it) => IDLE.test(it.trim()) || FENCE.test(it)))
      tell('order', `the gate of ${name} checks nothing. Give a command that fails until the order is done`);
    for (const other of precedence.of(name))
      if (!names.has(other)) tell('needs', `${name} needs ${other}, and no order has that name`, needs?.line);
    const cycle = !inCycle.has(name) && precedence.before(name).has(name) && precedence.cycle(name);
    if (cycle) tell('cycle', `these orders wait for each other: ${cycle.join(' → ')}`, needs?.line);
    for (const other of cycle ? precedence.before(name) : [])
      if (precedence.before(other).has(name)) inCycle.add(other);
    return found;
  });
}

/** `exclusive: yes` runs alone. Two orders that name the same thing there take turns. */
function takeTurns(one: Order, other: Order): boolean {
  const [ours = [], theirs = []] = [one.exclusive?.values, other.exclusive?.values];
  return [ours[0], theirs[0]].some((it) => /^(?:yes|true)$/i.test(it ?? '')) || ours.some((it) => theirs.includes(it));
}

export function overlapProblems(orders: readonly Order[]): Found[] {
  const precedence = new Precedence(orders);
  const held = orders.map((order) => ({ order, holding: new Holding(order.owns?.values ?? []) }));
  return held.flatMap(({ order, holding }, index): Found[] => {
    for (const { order: other, holding: theirs } of held.slice(0, index)) {
      if (precedence.before(order.name).has(other.name) || precedence.before(other.name).has(order.name)) continue;
      const [ours, same] = (!takeTurns(order, other) && holding.overlap(theirs)) || [];
      if (ours === undefined) continue;
      const what = ours === same ? `both own ${ours}` : `${ours} overlaps ${same}`;
      const message = `${order.name} and ${other.name} (line ${other.owns?.line}) may run together, and ${what}. Split the files, or add a "needs:" or an "exclusive:"`;
      return [{ kind: 'overlap', line: order.owns?.line ?? order.line, message }];
    }
    return [];
  });
}
