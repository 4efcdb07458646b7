import { align } from '../../compare/align.js';
import { blank } from '../../compare/blank.js';
import type { At, Comparison } from '../../compare/comparison.js';
import { has, isIgnored } from '../../compare/comparison.js';
import { isEcho } from '../../compare/tokens.js';
import { compareValues } from '../../compare/walk.js';
import { describe, type Unlike } from '../../findings/describe.js';
import { findingDigest } from '../../findings/ids.js';
import { descend, itemsAt } from '../../places/place-tree.js';
import { distinct } from '../../support/collections.js';
import { plural } from '../../support/text.js';
import { type Fields, fieldOf, textOf, type Value } from '../../values/value.js';
import type { Side } from '../../vocabulary/observation.js';
import type { Changes, Verb } from './changes.js';

/** A changed row, and what is attached to its columns: the user's rules for the table, and the row's own noise. */
interface Placed {
  row: Fields;
  at: At;
}

type Pairs = [Placed, Placed][];

const WORDS: Record<Verb, [verb: string, preposition: string]> = {
  inserted: ['inserts', 'into'],
  updated: ['updates', 'in'],
  deleted: ['deletes', 'from'],
};

function countsInWords(verb: Verb, table: string, ours: number, theirs: number): string {
  const [does, into] = WORDS[verb];
  if (ours === theirs) return `B ${does} ${ours === 1 ? 'another row' : 'other rows'} ${into} ${table} than A`;
  if (theirs > 0) return `B ${does} ${plural(theirs, 'row')} ${into} ${table}, and A ${ours || 'none'}`;
  return verb === 'inserted' ? `B stores no row in ${table}` : `B ${does} no row ${into} ${table}`;
}

const only = (row: Fields, keep: (column: string) => boolean): Fields =>
  Object.fromEntries(Object.entries(row).filter(([name]) => keep(name)));

/** Compares what a write did to one table on each side. The comparison is at that table's part. */
export class TableComparison {
  private readonly key: string[];

  constructor(
    private readonly comparison: Comparison,
    private readonly table: string,
    private readonly sides: Record<Side, Changes>,
    private readonly at: At,
    /** The columns in which a side's clock may stand still. */
    private readonly coarse: Record<Side, ReadonlySet<string>>,
  ) {
    this.key = (sides.a.key.length > 0 ? sides.a : sides.b).key.filter((name) => !this.isIgnored(name));
  }

  private isIgnored(column: string): boolean {
    return isIgnored(descend(this.at, column, undefined));
  }

  /** Whether only this side's clock is fine enough to show the write. */
  private isTick(side: Side, column: string): boolean {
    return this.coarse[side === 'a' ? 'b' : 'a'].has(column) && this.sides[side].ticks?.includes(column) === true;
  }

  private rowsOf(side: Side, verb: Verb): Placed[] {
    const { key, [verb]: rows } = this.sides[side];
    const list = descend(this.at, verb, rows);
    return rows.flatMap((whole, index) => {
      const row = only(whole, (name) => !this.isIgnored(name));
      if (verb === 'updated' && Object.keys(row).every((name) => key.includes(name) || this.isTick(side, name)))
        return [];
      // B's own rows have no index on A, and take the noise of A's first.
      const own = descend(list, side === 'a' ? index : 0, row) ?? [];
      return [{ row, at: this.at && distinct([...this.at, ...own]) }];
    });
  }

  private compareColumn({ row, at }: Placed, other: Placed, name: string): void {
    const { comparison } = this;
    const [ours, theirs] = [fieldOf(row, name), fieldOf(other.row, name)];
    comparison.path.push(name);
    compareValues(comparison, ours, theirs, descend(at, name, ours ?? theirs));
    comparison.path.pop();
  }

  private isSame(ours: Placed, theirs: Placed, columns: readonly string[]): boolean {
    return this.comparison.trial(() => {
      for (const name of columns) this.compareColumn(ours, theirs, name);
    }, false);
  }

  /** Whether two keys stand for one row, if only by way of a pair of ids that is a finding already. */
  private isSameRow(ours: Placed, theirs: Placed): boolean {
    const { made, endpoint } = this.comparison.setting;
    return this.key.every(
      (name) =>
        this.isSame(ours, theirs, [name]) ||
        made.explain(textOf(ours.row[name]) ?? '', textOf(theirs.row[name]) ?? '', true, endpoint),
    );
  }

  /** New rows are paired by what they hold, and others by their keys. */
  private pair(verb: Verb, ours: readonly Placed[], theirs: readonly Placed[]): Pairs {
    const byKey = verb !== 'inserted' && this.key.length > 0;
    const counts = (name: string): boolean => verb !== 'inserted' || !this.sides.a.numbered || !this.key.includes(name);
    const rowsOf = (rows: readonly Placed[]): Fields[] => rows.map(({ row }) => only(row, counts));
    const placed = ([index, partner]: [number, number]): Pairs[number] =>
      [ours[index], theirs[partner]] as Pairs[number];
    const fits = ([one, other]: Pairs[number]): boolean =>
      byKey ? this.isSameRow(one, other) : this.isSame(one, other, Object.keys(one.row).filter(counts));
    const { pairs, onlyA, onlyB } = align(rowsOf(ours), rowsOf(theirs), {
      ordered: false,
      translate: this.comparison.setting.made.translate,
      settle: (index, partner) => fits(placed([index, partner])),
      sameField: (index, partner, name) => this.isSame(...placed([index, partner]), [name]),
    });
    const rest = onlyA.slice(0, onlyB.length).map((index, at): [number, number] => [index, onlyB[at] as number]);
    const all = [...pairs, ...rest].map(placed);
    return verb === 'inserted' || (verb === 'updated' && !byKey) ? all : all.filter(fits);
  }

  /** Reports a difference in a sentence of its own. Each sentence is one finding at an endpoint. */
  private report(kind: Unlike['kind'], a: Value | undefined, b: Value | undefined, summary: string): void {
    const { path, setting } = this.comparison;
    const change = summary.replace(/(?<= )[\d,]+(?= row|$)/g, 'N');
    const difference = describe({ kind: 'items', path, a, b }, setting);
    this.comparison.echo({
      ...difference,
      kind,
      summary,
      change,
      finding: findingDigest(`${change}\0${setting.endpoint}`),
    });
  }

  private shown({ row, at }: Placed, side: Side): Fields {
    return blank(row, at, side, this.comparison.setting) as Fields;
  }

  /** Rows that each side numbered alike, but inserted in another order, keep their own numbers from here on. */
  private bindNumbers(pairs: Pairs): void {
    const [name] = this.key;
    if (name === undefined || !this.sides.a.numbered) return;
    const numbers = pairs.map((pair) => pair.map(({ row }) => textOf(row[name]) ?? '') as [string, string]);
    const onB = new Set(numbers.map(([, b]) => b));
    if (!numbers.every(([a]) => onB.has(a))) return;
    const { made, endpoint } = this.comparison.setting;
    for (const [a, b] of numbers) if (a !== b && !made.explain(a, b, true, endpoint)) made.guard({ a, b, endpoint });
  }

  private compareUpdate(ours: Placed, theirs: Placed): void {
    const { comparison, table } = this;
    const keys = [...this.sides.a.key, ...this.sides.b.key];
    for (const name of distinct([ours, theirs].flatMap(({ row }) => Object.keys(row)))) {
      const [onA, onB] = [ours, theirs].map(({ row }) => Object.hasOwn(row, name));
      // A row shows its side's key whether that changed or not, and B's key may hold a column that A updates.
      if (this.key.includes(name) || (keys.includes(name) && !(onA && onB))) continue;
      if (onA && onB) this.compareColumn(ours, theirs, name);
      else if (!this.isTick(onA ? 'a' : 'b', name) && !this.isSame(ours, theirs, [name])) {
        const summary = onA ? `B does not update ${table}.${name}` : `B updates ${table}.${name}, and A does not`;
        comparison.path.push(name);
        this.report('value', this.shown(ours, 'a')[name], this.shown(theirs, 'b')[name], summary);
        comparison.path.pop();
      }
    }
  }

  private compareKeys(ours: Placed, theirs: Placed): void {
    for (const name of this.key) {
      this.comparison.path.push(name);
      const [a = '', b = ''] = [ours, theirs].map(({ row }) => textOf(row[name]));
      const isKnown = a !== b && isEcho(this.comparison, a, b);
      this.comparison.path.pop();
      if (!isKnown) this.compareColumn(ours, theirs, name);
    }
  }

  compare(verb: Verb): void {
    const { comparison } = this;
    const [ours, theirs] = [this.rowsOf('a', verb), this.rowsOf('b', verb)];
    const noise = itemsAt(descend(this.at, verb, undefined));
    if (noise.some((it) => it.type === 'noise' && 'unstable' in it.noise) && !has(noise, 'strict')) {
      comparison.cannotJudge(`A is too unstable in the ${verb} rows of ${this.table} to judge B by`);
      return;
    }
    const pairs = this.pair(verb, ours, theirs);
    if (pairs.length < Math.max(ours.length, theirs.length)) {
      const paired = new Set(pairs.flat());
      const lone = (rows: readonly Placed[], side: Side): Fields[] =>
        rows.filter((it) => !paired.has(it)).map((it) => this.shown(it, side));
      const summary = countsInWords(verb, this.table, ours.length, theirs.length);
      this.report('items', lone(ours, 'a'), lone(theirs, 'b'), summary);
    }
    if (verb === 'inserted') this.bindNumbers(pairs);
    for (const [one, other] of pairs) {
      if (verb === 'inserted') compareValues(comparison, one.row, other.row, one.at);
      else this.compareKeys(one, other);
      if (verb === 'updated') this.compareUpdate(one, other);
    }
  }
}
