import fc from 'fast-check';
import { judge, RuleSet } from '../../packages/core/dist/index.js';

export const TIME = Date.UTC(2030, 0, 1);

export const holds = (property, numRuns = 300) => fc.assert(property, { seed: 20300101, numRuns });

export function answer(body, type = 'application/json', headers = []) {
  const all = [['content-type', type], ...headers];
  return { kind: 'answer', status: 200, headers: all, body: Buffer.from(body), time: TIME, took: 1 };
}

export function judged(a, b, { rules, noise } = {}) {
  return judge(a, b, { endpoint: 'GET /', url: '/', rules: new RuleSet(rules), noise });
}

/** A rule that says nothing, and that only the plain walk can apply. */
export const SILENT = { at: '$', compare: () => undefined };

export const differs = (a, b, options) => judged(a, b, options).differences.length > 0;

/** A source of choices that fast-check can shrink: `pick(list)` gives one of the list. */
export const picker = fc
  .infiniteStream(fc.nat(1000))
  .map((stream) => (list) => list[stream.next().value % list.length]);

export function shuffle(items, pick) {
  const rest = [...items];
  return items.map(() => rest.splice(pick([...rest.keys()]), 1)[0]);
}

const name = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom('id', 'name', 'a', 'b', 'c') },
  fc.constantFrom('', '0', '__proto__', 'constructor', 'node()', '@id', 'é'),
  fc.string({ unit: 'binary', maxLength: 3 }),
);

/** JSON as a tree that keeps what JavaScript would lose: `{ digits, shift }`, `{ items }`, `{ members }` or a primitive. */
export const { jsonTree } = fc.letrec((tie) => ({
  jsonTree: fc.oneof({ maxDepth: 4 }, tie('leaf'), tie('items'), tie('members'), tie('rows')),
  leaf: fc.oneof(
    fc.constantFrom(null, true, false, '', '1', 'null'),
    fc.string({ unit: 'binary', maxLength: 5 }),
    fc.record({ digits: fc.bigInt(1n, 3n), shift: fc.constant(0) }),
    fc.record({ digits: fc.bigInt(-(10n ** 25n), 10n ** 25n), shift: fc.integer({ min: -30, max: 30 }) }),
  ),
  items: fc.record({ items: fc.array(tie('jsonTree'), { maxLength: 5 }) }),
  rows: fc.record({ items: fc.array(tie('members'), { maxLength: 4 }) }),
  members: fc.record({
    members: fc.uniqueArray(fc.tuple(name, tie('jsonTree')), { selector: ([key]) => key, maxLength: 4 }),
  }),
}));

const escaped = (text) =>
  `"${text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)}"`;

/** One of the ways to write a tree. With no `pick`, the plainest. */
export function spell(tree, pick = (list) => list[0]) {
  const space = () => pick(['', '', ' ', '\r\n\t']);
  const list = (parts) => parts.map((part) => space() + part + space()).join(',') || space();
  if (typeof tree === 'string') return pick([0, 0, 0, 0, 0, 1]) ? escaped(tree) : JSON.stringify(tree);
  if (tree?.items) return `[${list(tree.items.map((item) => spell(item, pick)))}]`;
  if (tree?.members)
    return `{${list(shuffle(tree.members, pick).map(([key, value]) => `${spell(key, pick)}${space()}:${spell(value, pick)}`))}}`;
  if (tree?.digits === undefined) return `${tree}`;
  const { digits, shift } = tree;
  return pick([shift ? `${digits}e${shift}` : `${digits}`, `${digits}.00E${shift}`, `${digits * 10n}e${shift - 1}`]);
}

/** The tree with one change of meaning, somewhere in it. */
export function change(tree, pick) {
  const { items, members, digits } = tree ?? {};
  const ways = [() => ({ items: [tree] }), () => (tree === null ? false : null)];
  if (typeof tree === 'string') ways.push(() => `${tree} `);
  if (digits !== undefined)
    ways.push(
      () => ({ ...tree, digits: digits + 1n }),
      () => spell(tree),
    );
  if (items) ways.push(() => ({ items: [...items, items[0] ?? null] }));
  if (members) ways.push(() => ({ members: [...members, ['added', null]] }));
  const children = items ?? members ?? [];
  if (children.length === 0) return pick(ways)();
  const at = pick([...children.keys()]);
  const rebuilt = (list) => (items ? { items: list } : { members: list });
  const inside = () =>
    rebuilt(children.with(at, items ? change(items[at], pick) : [members[at][0], change(members[at][1], pick)]));
  ways.push(() => rebuilt(children.toSpliced(at, 1)));
  if (members) ways.push(() => rebuilt(members.with(at, ['renamed', members[at][1]])));
  return pick([pick(ways), inside, inside, inside])();
}
