import { TEXT } from '../formats/element.js';
import { isIdName } from '../made/names.js';
import { descend } from '../places/place-tree.js';
import { figure, plural } from '../support/text.js';
import { fieldOf, isFields, type Value } from '../values/value.js';
import { type Aligned, align, isReordered } from './align.js';
import { blank } from './blank.js';
import type { At, Attached, Container } from './comparison.js';
import { has, isIgnored } from './comparison.js';
import { excuseForOrder } from './rulings.js';

/** Fewer items are in order by chance. */
const FEWEST_SORTED = 4;

function directionOf(ids: readonly (Value | undefined)[]): 'up' | 'down' | undefined {
  if (!ids.every((id) => typeof id === 'string')) return undefined;
  if (ids.every((id, at) => at === 0 || (ids[at - 1] as string) < id)) return 'up';
  return ids.every((id, at) => at === 0 || (ids[at - 1] as string) > id) ? 'down' : undefined;
}

/** The indexes of the items that no rule ignores. */
function heeded(items: readonly Value[], at: At): number[] {
  const indexes = items.map((_, index) => index);
  return at ? indexes.filter((index) => !isIgnored(descend(at, index, items[index]))) : indexes;
}

/** Two arrays, and the indexes in each that have yet to be compared. */
class Items {
  private ours: number[];
  private theirs: number[];

  constructor(
    private readonly here: Container,
    private readonly a: readonly Value[],
    private readonly b: readonly Value[],
    private readonly attached: readonly Attached[],
  ) {
    this.ours = heeded(a, here.at);
    this.theirs = heeded(b, here.at);
    if (this.ours.length < a.length || this.theirs.length < b.length) here.comparison.masked.rules++;
  }

  private comparePair(index: number, partner: number): void {
    const { comparison, at, compareChild } = this.here;
    compareChild(comparison, index, this.a[index], this.b[partner], at);
  }

  /** Compares two items if they are the same, and otherwise leaves no trace. */
  private settles(index: number, partner: number): boolean {
    return this.here.comparison.trial(() => this.comparePair(index, partner), true);
  }

  private isSameField(index: number, partner: number, name: string): boolean {
    const { comparison, at, compareChild } = this.here;
    const [ours, theirs] = [this.a[index], this.b[partner]].map((it) => (isFields(it) ? fieldOf(it, name) : undefined));
    const inner = descend(at, index, this.a[index]);
    comparison.path.push(index);
    const same = comparison.trial(() => compareChild(comparison, name, ours, theirs, inner), false);
    comparison.path.pop();
    return same;
  }

  /** A trial only asks whether there is a difference, so it has no use for an alignment. */
  tryInOrder(): void {
    const { ours, theirs } = this;
    const { comparison } = this.here;
    if (ours.length !== theirs.length) comparison.failed = true;
    for (let at = 0; at < ours.length && !comparison.failed; at++)
      this.comparePair(ours[at] as number, theirs[at] as number);
  }

  /** Settles the items that are the same at the start and at the end. Most often that is all of them, or all but one. */
  trim(): void {
    const { ours, theirs } = this;
    const shorter = Math.min(ours.length, theirs.length);
    let first = 0;
    while (first < shorter && this.settles(ours[first] as number, theirs[first] as number)) first++;
    const untried = shorter - first - Number(ours.length === theirs.length);
    let last = 0;
    while (last < untried && this.settles(ours.at(-1 - last) as number, theirs.at(-1 - last) as number)) last++;
    this.ours = ours.slice(first, ours.length - last);
    this.theirs = theirs.slice(first, theirs.length - last);
  }

  compareAligned(): void {
    const { a, b, ours, theirs, attached } = this;
    const { comparison, at } = this.here;
    if (ours.length + theirs.length === 0) return;
    const excuse = excuseForOrder(attached);
    const { ranks } = this;
    const hasTies = ranks?.some((rank, index) => rank === ranks[index - 1]);
    const settled = new Set<number>();
    const settle = (index: number, partner: number): boolean => {
      const same = this.settles(ours[index] as number, theirs[partner] as number);
      if (same) settled.add(index);
      return same;
    };
    const aligned = align(
      ours.map((index) => a[index] as Value),
      theirs.map((index) => b[index] as Value),
      {
        ordered: !excuse && !hasTies,
        key: attached.flatMap((it) => (it.type === 'list' && it.key ? [it.key] : []))[0],
        translate: comparison.setting.made.translate,
        settle: at && settle,
        sameField: (index, partner, name) => this.isSameField(ours[index] as number, theirs[partner] as number, name),
      },
    );
    this.reportLone(aligned);
    for (const [index, partner] of aligned.pairs)
      if (!comparison.failed && !settled.has(index)) this.comparePair(ours[index] as number, theirs[partner] as number);
    if (!isReordered(aligned)) return;
    if (ranks && this.keepsRanks(aligned, ranks)) comparison.masked.representation++;
    else if (excuse) comparison.masked[excuse]++;
    else if (this.isSortedByMadeIds(aligned)) comparison.masked.madeValues++;
    else this.reportOrder(aligned);
  }

  /** Set for the rows of a statement, unless a rule makes their order strict. */
  private get ranks(): readonly number[] | undefined {
    const { path, setting } = this.here.comparison;
    return path.length === 2 && path[1] === 'rows' && !has(this.attached, 'strict') ? setting.ranks : undefined;
  }

  private keepsRanks({ pairs }: Aligned, ranks: readonly number[]): boolean {
    const onB = pairs
      .toSorted((one, other) => one[1] - other[1])
      .map(([index]) => ranks[this.ours[index] as number] as number);
    return onB.every((rank, at) => rank >= (onB[at - 1] ?? rank));
  }

  /** Whether each side has its items in the order of the random ids that it made, which the other cannot share. */
  private isSortedByMadeIds({ pairs }: Aligned): boolean {
    const { a, b, ours, theirs } = this;
    const { made } = this.here.comparison.setting;
    if (Math.min(a.length, b.length) < FEWEST_SORTED || has(this.attached, 'strict')) return false;
    return (isFields(a[0]) ? Object.keys(a[0]).filter(isIdName) : [undefined]).some((name) => {
      const idOf = (item: Value) => (name === undefined ? item : isFields(item) ? fieldOf(item, name) : undefined);
      const [idsA, idsB] = [a.map(idOf), b.map(idOf)];
      const direction = directionOf(idsA);
      if (direction === undefined || direction !== directionOf(idsB)) return false;
      return pairs.every(
        ([index, partner]) => idsA[ours[index] as number] === made.translate(`${idsB[theirs[partner] as number]}`),
      );
    });
  }

  private shown(item: Value | undefined, index: number, side: 'a' | 'b'): Value {
    return blank(item, descend(this.here.at, index, item), side, this.here.comparison.setting) as Value;
  }

  private resizing(lost: number, added: number): string {
    const { path, setting } = this.here.comparison;
    const [ours, theirs] = [this.a.length, this.b.length];
    if (setting.markup && path.at(-1) === TEXT) return 'has other text on B';
    const sizes = setting.markup
      ? `occurs ${plural(ours, 'time')}`
      : `has ${plural(ours, this.ranks ? 'row' : 'item')}`;
    const both = ours === theirs ? `${sizes} on each side` : `${sizes} on A and ${figure(theirs)} on B`;
    return lost > 0 && added > 0 ? `${both}, with ${lost} only on A and ${added} only on B` : both;
  }

  private reportLone({ onlyA, onlyB }: Aligned): void {
    if (onlyA.length + onlyB.length === 0) return;
    const { a, b, ours, theirs } = this;
    this.here.comparison.differ(
      'items',
      () => [
        onlyA.map((index) => this.shown(a[ours[index] as number], ours[index] as number, 'a')),
        // B's own items have no index on A, and take the noise of A's first.
        onlyB.map((index) => this.shown(b[theirs[index] as number], 0, 'b')),
      ],
      this.resizing(onlyA.length, onlyB.length),
    );
  }

  /** An item's id where it has one that is the same in every run, and else the item. */
  private labelOf(index: number): Value {
    const item = this.a[index];
    if (isFields(item)) {
      const name = Object.hasOwn(item, 'id') ? 'id' : '@id';
      const id = item[name] === undefined ? undefined : (this.shown({ [name]: item[name] }, index, 'a') as typeof item);
      if (id && id[name] === item[name]) return id[name] as Value;
    }
    return this.shown(item, index, 'a');
  }

  private reportOrder({ pairs }: Aligned): void {
    this.here.comparison.differ(
      'order',
      () => {
        const labelled = pairs.map(([index, partner]) => ({
          partner,
          label: this.labelOf(this.ours[index] as number),
        }));
        const onB = labelled.toSorted((one, other) => one.partner - other.partner);
        return [labelled.map(({ label }) => label), onB.map(({ label }) => label)];
      },
      this.ranks && 'has the same rows in another order on B',
    );
  }
}

/** Compares two arrays, so that items which came or went are one difference and another order is one more. */
export function compareArrays(here: Container, a: Value[], b: Value[], attached: readonly Attached[]): void {
  const { comparison } = here;
  if (comparison.failedBefore(a, b)) return;
  const items = new Items(here, a, b, attached);
  if (comparison.inTrial && !excuseForOrder(attached)) items.tryInOrder();
  else {
    items.trim();
    items.compareAligned();
  }
  comparison.noteFailure(a, b);
}
