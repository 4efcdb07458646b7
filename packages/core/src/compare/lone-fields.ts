import { isElement } from '../formats/element.js';
import { looseName } from '../made/names.js';
import { descend, itemsAt } from '../places/place-tree.js';
import { isKind } from '../tokens/kinds.js';
import { type Fields, fieldOf, noFields, type Value } from '../values/value.js';
import type { At, Container } from './comparison.js';
import { blankBoth, isSettled } from './rulings.js';

/** How many lost fields may be tried against as many added ones, in search of a new name. */
const MOST_RENAMES = 20;

function isNameNoise(name: string, other: string, at: At): boolean {
  return itemsAt(descend(at, name, undefined)).some(
    (it) => it.type === 'noise' && 'nameVaries' in it.noise && isKind(it.noise.nameVaries, other),
  );
}

/** The fields that only one of two objects has. Each step takes those that it can explain off the two lists. */
class LoneFields {
  private readonly lost: Set<string>;
  private readonly added: Set<string>;

  constructor(
    private readonly here: Container,
    private readonly a: Fields,
    private readonly b: Fields,
  ) {
    const lone = (own: Fields, other: Fields) => new Set(Object.keys(own).filter((it) => !Object.hasOwn(other, it)));
    this.lost = lone(a, b);
    this.added = lone(b, a);
  }

  private compare(name: string, ours: Value | undefined, theirs: Value | undefined): void {
    const { comparison, at, compareChild } = this.here;
    compareChild(comparison, name, ours, theirs, at);
  }

  private pair(name: string, other: string): void {
    this.lost.delete(name);
    this.added.delete(other);
    this.compare(name, this.a[name], this.b[other]);
  }

  private isExcused(name: string): boolean {
    const { comparison, at } = this.here;
    const [ours, theirs] = [fieldOf(this.a, name), fieldOf(this.b, name)];
    const inner = descend(at, name, ours ?? theirs);
    comparison.path.push(name);
    const excused = inner !== undefined && isSettled(comparison, ours, theirs, inner, itemsAt(inner));
    comparison.path.pop();
    return excused;
  }

  /** An element with no child of some name has an empty list of them. */
  compareChildElements(): void {
    for (const name of [...this.lost, ...this.added].filter((it) => !it.startsWith('@'))) {
      if (this.lost.delete(name) || !this.isExcused(name)) this.compare(name, this.a[name] ?? [], this.b[name] ?? []);
      this.added.delete(name);
    }
  }

  excuseByRules(): void {
    for (const names of [this.lost, this.added]) for (const name of names) if (this.isExcused(name)) names.delete(name);
  }

  /** Fields that are named by a value which each side made. */
  pairMadeNames(): void {
    const { comparison, at } = this.here;
    const { made } = comparison.setting;
    for (const other of this.added) if (this.lost.has(made.translate(other))) this.pair(made.translate(other), other);
    const others = this.added.values();
    let other = others.next().value;
    for (const name of this.lost) {
      if (other === undefined || !isNameNoise(name, other, at) || !made.bind(name, other)) continue;
      comparison.masked.noise++;
      this.pair(name, other);
      other = others.next().value;
    }
  }

  /** Fields whose names are spelt alike, and then fields that hold the same. */
  pairRenamed(): void {
    const { lost, added, a, b } = this;
    const { comparison } = this.here;
    if (comparison.inTrial || comparison.path[0] !== 'body' || Math.max(lost.size, added.size) > MOST_RENAMES) return;
    const speltAlike = (name: string, other: string): boolean => looseName(name) === looseName(other);
    const holdsSame = (name: string, other: string): boolean =>
      (lost.size === 1 || (a[name] !== null && typeof a[name] !== 'boolean')) &&
      comparison.trial(() => this.compare(name, a[name], b[other]), false);
    for (const fits of [speltAlike, holdsSame]) {
      for (const name of lost) {
        const other = [...added].find((candidate) => fits(name, candidate));
        if (other === undefined) continue;
        comparison.path.push(name);
        comparison.differ('renamed', () => [name, other], `is named ${other} on B`);
        comparison.path.pop();
        this.pair(name, other);
      }
    }
  }

  report(kind: 'lost' | 'added'): void {
    const { comparison, at } = this.here;
    const names = [...this[kind]];
    if (names.length === 0) return;
    // Each header and cookie is a cause of its own; the fields of one object go together.
    for (const batch of comparison.path.length === 0 ? names.map((name) => [name]) : [names]) {
      const only = noFields();
      for (const name of batch) only[name] = (kind === 'lost' ? this.a : this.b)[name] as Value;
      comparison.differ(kind, () =>
        kind === 'lost' ? blankBoth(comparison, only, undefined, at) : blankBoth(comparison, undefined, only, at),
      );
    }
  }
}

/** Judges the fields that only one side has. */
export function compareLoneFields(here: Container, a: Fields, b: Fields): void {
  const lone = new LoneFields(here, a, b);
  if (isElement(a) && isElement(b)) lone.compareChildElements();
  lone.excuseByRules();
  lone.pairMadeNames();
  lone.pairRenamed();
  lone.report('lost');
  lone.report('added');
}
