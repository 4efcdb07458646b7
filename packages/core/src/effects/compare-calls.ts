import { align } from '../compare/align.js';
import { blank } from '../compare/blank.js';
import type { At, Comparison } from '../compare/comparison.js';
import { isIgnored } from '../compare/comparison.js';
import { isSettled, transformed } from '../compare/rulings.js';
import { compareValues } from '../compare/walk.js';
import { descend, itemsAt } from '../places/place-tree.js';
import { distinct } from '../support/collections.js';
import { fieldOf, isFields, type Value } from '../values/value.js';
import type { Answer } from '../vocabulary/observation.js';
import type { Difference } from '../vocabulary/outcome.js';
import { dependencyOf } from '../vocabulary/part-names.js';
import { isSameOutline, type Leaves, leavesOf, outlineOf } from './likeness.js';
import { type ByEndpoint, callPartsOf, listsIn } from './parts.js';

const times = (count: number): string => ['once', 'twice'][count - 1] ?? `${count} times`;
const idempotencyKeyOf = (call: Leaves): string | undefined =>
  [...call.values()].find(({ name }) => /idempoten/i.test(name))?.text;

/** A call that has no partner to learn its noise from, as it reads in every run. */
function steady(value: Value): Value {
  if (Array.isArray(value)) return value.map(steady);
  if (isFields(value)) return Object.fromEntries(Object.entries(value).map(([name, it]) => [name, steady(it)]));
  return typeof value === 'string' ? outlineOf(value) : value;
}

/** Each side's calls to one endpoint of a dependency. */
class Calls {
  /** The indexes of those that no rule ignores. */
  private readonly ours: number[];
  private readonly theirs: number[];

  constructor(
    private readonly comparison: Comparison,
    private readonly title: string,
    private readonly a: readonly Value[],
    private readonly b: readonly Value[],
    private readonly at: At,
  ) {
    const heeded = (calls: readonly Value[]) =>
      [...calls.keys()].filter((it) => !isIgnored(descend(at, it, calls[it])));
    [this.ours, this.theirs] = [heeded(a), heeded(b)];
    if (this.ours.length + this.theirs.length < a.length + b.length) comparison.masked.rules++;
  }

  private comparePair(position: number, partner: number): void {
    const { comparison, a, b } = this;
    const index = this.ours[position] as number;
    comparison.path.push(index);
    compareValues(comparison, a[index], b[this.theirs[partner] as number], descend(this.at, index, a[index]));
    comparison.path.pop();
  }

  compare(): void {
    const { comparison, ours, theirs, a, b } = this;
    const settled = new Set<number>();
    const { pairs, onlyA, onlyB } = align(
      ours.map((index) => a[index] as Value),
      theirs.map((index) => b[index] as Value),
      {
        ordered: false,
        translate: comparison.setting.made.translate,
        settle: (position, partner) => {
          const same = comparison.trial(() => this.comparePair(position, partner), true);
          if (same) settled.add(position);
          return same;
        },
      },
    );
    while (onlyA.length > 0 && onlyB.length > 0) pairs.push([onlyA.shift() as number, onlyB.shift() as number]);
    for (const [position, partner] of pairs) if (!settled.has(position)) this.comparePair(position, partner);
    if (onlyA.length > 0) this.reportMissing(onlyA.map((position) => ours[position] as number));
    if (onlyB.length > 0) this.reportExtra(onlyB.map((position) => theirs[position] as number));
  }

  private shown(indexes: readonly number[], side: 'a' | 'b'): Value {
    const calls = indexes.map((index) => {
      const call = this[side][index] as Value;
      const at = descend(this.at, side === 'a' ? index : 0, call);
      const { path, query, body } = steady(blank(call, at, side, this.comparison.setting) as Value) as ByEndpoint;
      const filled = Object.entries({ body, query, path }).filter(([, it]) => it !== undefined);
      return Object.fromEntries(filled.filter(([, it]) => !isFields(it) || Object.keys(it).length > 0)) as Value;
    });
    return calls.length === 1 ? (calls[0] as Value) : calls;
  }

  private get counts(): string {
    return `B calls ${this.title} ${times(this.theirs.length)}, and A ${times(this.ours.length)}`;
  }

  private reportMissing(indexes: readonly number[]): void {
    const none = this.theirs.length === 0;
    this.comparison.differ(
      none ? 'call' : 'calls',
      () => [this.shown(indexes, 'a'), undefined],
      none ? `B does not call ${this.title}` : this.counts,
    );
  }

  /** A repeat under the same idempotency key may be harmless, so accepting it must not cover another. */
  private reportExtra(indexes: readonly number[]): void {
    const { comparison, b, title } = this;
    const values = (): [undefined, Value] => [undefined, this.shown(indexes, 'b')];
    if (this.ours.length === 0) {
      comparison.differ('unrecorded-call', values, `B calls ${title}, and A does not`);
      return;
    }
    const read = (index: number): Leaves => leavesOf(b[index] as Value);
    const [extra, paired] = [indexes.map(read), this.theirs.filter((it) => !indexes.includes(it)).map(read)];
    const keys = new Set(paired.map(idempotencyKeyOf).filter(Boolean));
    const keyed = extra.every((call) => keys.has(idempotencyKeyOf(call))) ? ', under the same idempotency key' : '';
    if (extra.every((call) => paired.some((other) => isSameOutline(call, other))))
      comparison.differ('call', values, this.counts + keyed);
    else comparison.differ('calls', values, `${this.counts}, and asks for something else`);
  }
}

/** Both values as rules leave them, or undefined where a rule settles them. Nothing but `ignore` excuses a call that one side lacks. */
function ruled<Kept extends Value>(comparison: Comparison, a: Kept, b: Kept, at: At): [Kept, Kept] | undefined {
  const attached = itemsAt(at);
  const [ours, theirs] = transformed(comparison, a, b, attached) as [Kept, Kept];
  return isSettled(comparison, ours, theirs, at, attached) ? undefined : [ours, theirs];
}

/** The calls to an endpoint that only one side has. */
interface Lone {
  endpoint: string;
  calls: readonly Value[];
  difference: Difference;
}

/** The same bodies under another method or path have one cause. The skipped call shows once the new one is accepted. */
function joinMoved(skipped: readonly Lone[], added: Lone[]): void {
  const bodiesOf = ({ calls }: Lone): Leaves => leavesOf(calls.map((it) => (isFields(it) && it.body) || null));
  for (const old of skipped) {
    const index = added.findIndex(
      (it) => it.calls.length === old.calls.length && isSameOutline(bodiesOf(old), bodiesOf(it)),
    );
    if (index < 0) continue;
    const [moved] = added.splice(index, 1) as [Lone];
    moved.difference.summary += `. It takes the place of ${old.endpoint}`;
    old.difference.behind = ['unrecorded-call'];
  }
}

function compareDependency(comparison: Comparison, part: string, a: ByEndpoint, b: ByEndpoint, at: At): void {
  const listOf = (lists: ByEndpoint, endpoint: string) => (fieldOf(lists, endpoint) ?? []) as Value[];
  // Single calls come first: the made values that they pair tell the others apart.
  const endpoints = distinct([...Object.keys(a), ...Object.keys(b)]).sort(
    (one, other) => listOf(a, one).length - listOf(a, other).length,
  );
  const [skipped, added]: [Lone[], Lone[]] = [[], []];
  for (const endpoint of endpoints) {
    const inner = descend(at, endpoint, listOf(a, endpoint));
    const next = comparison.differences.length;
    comparison.path.push(endpoint);
    const lists = ruled(comparison, listOf(a, endpoint), listOf(b, endpoint), inner);
    if (lists) new Calls(comparison, `${dependencyOf(part)} ${endpoint}`, ...lists, inner).compare();
    comparison.path.pop();
    const difference = comparison.differences[next];
    if (difference?.kind === 'unrecorded-call') added.push({ endpoint, difference, calls: listOf(b, endpoint) });
    else if (difference?.kind === 'call' && listOf(b, endpoint).length === 0)
      skipped.push({ endpoint, difference, calls: listOf(a, endpoint) });
  }
  joinMoved(skipped, added);
}

/** Compares what the sides asked of their dependencies. Calls pair within their endpoint, in any order. */
export function compareOutgoing(comparison: Comparison, a: Answer, b: Answer, root: At): void {
  const { setting, path } = comparison;
  const { ending, apart } = setting;
  for (const part of distinct([a, b].flatMap(callPartsOf))) {
    Object.assign(setting, { part, markup: false, tree: true, ending: undefined, apart: undefined });
    const at = descend(root, part, undefined);
    path.push('body');
    const lists = ruled(comparison, listsIn(a, part), listsIn(b, part), at);
    if (lists) compareDependency(comparison, part, ...lists, at);
    path.pop();
    Object.assign(setting, { part: undefined, ending, apart });
  }
}
