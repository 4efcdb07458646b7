import type { At } from '../../compare/comparison.js';
import { compareValues } from '../../compare/walk.js';
import type { Unlike } from '../../findings/describe.js';
import { tryJsonTree } from '../../formats/json.js';
import { descend, itemsAt } from '../../places/place-tree.js';
import { tableEndpoint, tablePlace } from '../../places/table.js';
import type { Vault } from '../../redaction/vault.js';
import type { RuleSet } from '../../rules/rule-set.js';
import { type Fields, isEqual, type Value } from '../../values/value.js';
import type { Cell, Row } from '../../vocabulary/data.js';
import { messageOf, UserError } from '../../vocabulary/error.js';
import type { Masked } from '../../vocabulary/outcome.js';
import { causesOf } from './causes.js';
import { CellComparison } from './cell-comparison.js';
import { Discretion } from './discretion.js';
import type { ComparedColumn, Layout } from './layout.js';
import { fieldsOf, shortened, writeFields } from './samples.js';
import { isTag, isTree } from './tags.js';

type Maybe = Value | undefined;

/** One way in which two rows differ. Its path starts at a column, and is empty for the row as a whole. */
export interface Change extends Unlike {
  /** The patterns that it fits, the likeliest first. */
  causes: string[];
  /** The values of the whole column. */
  cells: readonly [Maybe, Maybe];
}

const NO_CHANGES: readonly Change[] = [];
const NO_CELLS = [undefined, undefined] as const;

const isIdentical = (a: Cell | undefined, b: Cell | undefined): boolean =>
  a === b || (Buffer.isBuffer(a) && Buffer.isBuffer(b) && a.equals(b));

/** Each field that only one side has is a change of its own. */
function byField(unlike: Unlike): Unlike[] {
  const { kind, path, a, b } = unlike;
  if (kind !== 'lost' && kind !== 'added') return [unlike];
  const fieldOf = (fields: Maybe, name: string): Maybe => (fields as Fields | undefined)?.[name];
  return Object.keys((a ?? b) as Fields).map((name) => ({
    kind,
    path: [...path, name],
    a: fieldOf(a, name),
    b: fieldOf(b, name),
  }));
}

/** Compares a row of A, as B should hold it, with a row of B, under the rules for their table. */
export class RowJudge {
  readonly discretion: Discretion;
  /** The indexes of the columns that some rule bears on. */
  readonly ruled: number[];
  /** Whether a rule rewrites values. It may treat the sides differently, so that equal rows need not be the same. */
  readonly rewrites: boolean;
  private readonly at: At;
  private readonly comparison: CellComparison;
  /** Whether a rule takes the row as a whole. */
  private readonly asWhole: boolean;

  constructor(
    readonly layout: Layout,
    rules: RuleSet,
    vault: Vault,
  ) {
    const { pair, columns, all } = layout;
    const { tree, transforms } = rules.for(tableEndpoint(pair.name));
    this.discretion = new Discretion(pair, vault);
    this.at = tree && descend([tree], tablePlace(pair.name), undefined);
    this.asWhole = itemsAt(this.at).some(
      (it) => 'rule' in it && it.type !== 'pattern' && (it.rule.compare ?? it.rule.transform ?? it.rule.ignore),
    );
    this.ruled = all.filter((index) => this.asWhole || descend(this.at, columns[index]?.name as string, undefined));
    this.rewrites = transforms && this.ruled.length > 0;
    this.comparison = new CellComparison(tableEndpoint(pair.name), this.rewrites);
  }

  /** What rules have let pass so far. */
  get masked(): Masked {
    const { rules, madeValues } = this.comparison.masked;
    return { representation: 0, noise: 0, madeValues: 0, rules: rules + madeValues };
  }

  /** The fast path. It proves sameness, and false says nothing. */
  isSame(a: Row, b: Row): boolean {
    const { columns } = this.layout;
    for (let index = 0; index < columns.length; index++) {
      const ours = a[index];
      const theirs = b[index];
      const { read, literal } = columns[index] as ComparedColumn;
      if (literal && isIdentical(ours, theirs)) continue;
      if (!isEqual(read.a(ours), read.b(theirs))) return false;
    }
    return !this.rewrites;
  }

  /** Whether two rows that may have nothing to do with each other are the same. */
  agrees(a: Row, b: Row): boolean {
    return this.isSame(a, b) || (this.at !== undefined && this.comparison.trial(() => this.walk(a, b), true));
  }

  changes(a: Row, b: Row): readonly Change[] {
    const { comparison } = this;
    this.walk(a, b);
    if (comparison.met.length === 0) return NO_CHANGES;
    const { met } = comparison;
    comparison.met = [];
    const changes: Change[] = [];
    for (const unlike of met) for (const one of byField(unlike)) this.explain(one, a, b, changes);
    return changes;
  }

  /** Whether a pattern explains how two rows differ in one column. */
  isExplained(index: number, a: Row, b: Row): boolean {
    const [ours, theirs] = this.valuesAt(index, a, b);
    return !isEqual(ours, theirs) && causesOf(ours, theirs, this.layout.columns[index]?.b?.type).length > 0;
  }

  /** Adds a change for each thing that was done. What is not inside JSON on both sides is a change of the whole cell. */
  private explain(unlike: Unlike, ours: Row, theirs: Row, changes: Change[]): void {
    const index = this.layout.columns.findIndex(({ name }) => name === unlike.path[0]);
    const cells = index < 0 ? NO_CELLS : this.valuesAt(index, ours, theirs);
    const areTrees = isTree(cells[0]) && isTree(cells[1]);
    const isInside = areTrees && unlike.path.length > 1 && !unlike.path.some(isTag);
    const kind = areTrees ? unlike.kind : 'value';
    const path = isInside ? unlike.path : unlike.path.slice(0, index < 0 ? 0 : 1);
    const [a, b] = isInside ? [unlike.a, unlike.b] : cells;
    const type = isInside ? undefined : this.layout.columns[index]?.b?.type;
    const found = kind === 'renamed' || isEqual(a, b) ? [] : causesOf(a, b, type);
    for (const causes of found.length > 0 ? found : [[]]) changes.push({ kind, path, a, b, causes, cells });
  }

  private valuesAt(index: number, a: Row, b: Row): [Maybe, Maybe] {
    const { read, transformed } = this.layout.columns[index] as ComparedColumn;
    const [ours, theirs] = [read.a(a[index]), read.b(b[index])];
    // A function that gives an object for a column of text means its JSON.
    return [ours, transformed && isTree(ours) && typeof theirs === 'string' ? (tryJsonTree(theirs) ?? theirs) : theirs];
  }

  private walkColumns(a: Row, b: Row): void {
    const { comparison, layout, at } = this;
    for (let index = 0; index < layout.columns.length && !comparison.failed; index++) {
      const { name, literal } = layout.columns[index] as ComparedColumn;
      if (!this.rewrites && literal && isIdentical(a[index], b[index])) continue;
      const [ours, theirs] = this.valuesAt(index, a, b);
      if (!this.rewrites && isEqual(ours, theirs)) continue;
      comparison.path.push(name);
      compareValues(comparison, ours, theirs, at && descend(at, name, ours ?? theirs));
      comparison.path.pop();
    }
  }

  private walk(a: Row, b: Row): void {
    const { layout, discretion } = this;
    try {
      if (!this.asWhole) this.walkColumns(a, b);
      else
        compareValues(
          this.comparison,
          fieldsOf(layout, layout.all, 'a', a),
          fieldsOf(layout, layout.all, 'b', b),
          this.at,
        );
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const key = shortened(writeFields(fieldsOf(layout, layout.key ?? layout.all, 'a', a), discretion));
      const rows = [fieldsOf(layout, layout.all, 'a', a), fieldsOf(layout, layout.all, 'b', b)];
      const [, title, message = ''] = /^(.*? failed: )?(.*)$/s.exec(messageOf(error)) ?? [];
      throw new UserError(`${title ?? ''}${discretion.message(message, rows)}`, {
        place: `${layout.pair.name}, in the row ${key}`,
      });
    }
  }
}
