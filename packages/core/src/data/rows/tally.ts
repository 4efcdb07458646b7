import { MOST_ACCEPTED_VALUES } from '../../findings/accept.js';
import { excerptsOf } from '../../findings/excerpts.js';
import { generalPath } from '../../places/print.js';
import { digest } from '../../support/digest.js';
import { canonical } from '../../values/canonical.js';
import { type Key, textOf, type Value } from '../../values/value.js';
import type { Row } from '../../vocabulary/data.js';
import type { Side } from '../../vocabulary/observation.js';
import type { DifferenceKind } from '../../vocabulary/outcome.js';
import { isSecretSetting } from './discretion.js';
import type { Change, RowJudge } from './row-judge.js';
import { fieldsOf, shortened, writeFields } from './samples.js';

export interface Member {
  key: string;
  a: string;
  b: string;
  /** Of its key and its values, as they may be shown. */
  digest: string;
}

/** The rows that differ at one place in the same way, as far as each row can tell. */
export interface Gathering {
  id: string;
  kind: DifferenceKind;
  /** From a column. It is empty for whole rows. */
  path: readonly Key[];
  /** The patterns that all its rows fit. */
  causes: readonly string[];
  /** Follows the place, where no pattern does. */
  words: string;
  count: number;
  /** The first few. */
  members: Member[];
  /** The one whose numbers are furthest apart. */
  worst?: { gap: number; member(): Member };
  /** The number of the last row that it counted. */
  last: number;
}

const LONE: Record<Side, string> = { a: 'lacks', b: 'adds' };
export const ANOTHER_VALUE = 'has another value on B';

/** Past this many for a column, other changes gather at the column itself. */
const MOST_GATHERINGS = 100;

function wordsOf({ kind, path, a, b }: Change): string {
  if (path.length === 0) return 'differs by its rule on B';
  if (kind === 'order') return 'has the same items in another order on B';
  if (kind === 'items') return 'has other items on B';
  if (kind === 'renamed') return 'has another name on B';
  if (a === undefined || b === undefined) return a === undefined ? 'is only on B' : 'is missing on B';
  if (a === null || b === null) return `is ${path.length > 1 ? 'null' : 'NULL'} only on ${a === null ? 'A' : 'B'}`;
  return ANOTHER_VALUE;
}

const gapOf = ({ a, b }: Change): number =>
  typeof a === 'string' ? 0 : Math.abs(Number(textOf(a)) - Number(textOf(b))) || 0;

/** Counts the rows of one table that differ, in memory that does not grow with them. */
export class RowTally {
  readonly gatherings = new Map<string, Gathering>();
  private readonly perColumn = new Map<Key | undefined, number>();
  private rows = 0;

  constructor(private readonly judge: RowJudge) {}

  /** Takes two rows with one key, or a row that one side lacks. Gives where it was counted: nowhere, if they agree. */
  add(a: Row | undefined, b: Row | undefined): Gathering[] {
    const counted: Gathering[] = [];
    this.rows++;
    if (!a || !b) {
      const side = a ? 'a' : 'b';
      const gathering = this.gathering('items', [], [], LONE[side]);
      this.count(gathering, () => this.loneMember(side, (a ?? b) as Row), 0, counted);
      return counted;
    }
    for (const change of this.judge.changes(a, b))
      this.count(this.gatheringOf(change), () => this.changedMember(change, a, b), gapOf(change), counted);
    return counted;
  }

  private count(gathering: Gathering, member: () => Member, gap: number, counted: Gathering[]): void {
    if (gap > (gathering.worst?.gap ?? 0)) gathering.worst = { gap, member };
    if (gathering.last === this.rows) return;
    gathering.last = this.rows;
    if (gathering.count++ < MOST_ACCEPTED_VALUES) gathering.members.push(member());
    counted.push(gathering);
  }

  private gatheringOf(change: Change): Gathering {
    const { kind, causes, cells } = change;
    const path = change.path.length > 1 ? this.judge.discretion.pathOf(change.path, cells) : change.path;
    if (path.length < change.path.length) return this.gathering('value', generalPath(path), [], ANOTHER_VALUE);
    const general = path.length > 1 ? [path[0] as Key, ...generalPath(path.slice(1))] : path;
    if (causes.length > 0) return this.gathering('pattern', general, causes, '');
    return this.gathering(kind === 'type' ? 'value' : kind, general, [], wordsOf(change));
  }

  private gathering(kind: DifferenceKind, path: readonly Key[], causes: readonly string[], words: string): Gathering {
    const id = `${path.join('\0')}\n${words}\n${causes.join('\0')}`;
    const known = this.gatherings.get(id);
    if (known) return known;
    const others = this.perColumn.get(path[0]) ?? 0;
    if (others >= MOST_GATHERINGS && (path.length > 1 || words !== ANOTHER_VALUE))
      return this.gathering('value', path.slice(0, 1), [], ANOTHER_VALUE);
    this.perColumn.set(path[0], others + 1);
    const gathering = { id, kind, path, causes, words, count: 0, members: [], last: 0 };
    this.gatherings.set(id, gathering);
    return gathering;
  }

  private written(indexes: readonly number[], side: Side, row: Row, other?: Row): string {
    const { layout, discretion } = this.judge;
    const theirs = other && fieldsOf(layout, indexes, side === 'a' ? 'b' : 'a', other);
    return writeFields(fieldsOf(layout, indexes, side, row), discretion, theirs);
  }

  private loneMember(side: Side, row: Row): Member {
    const { key, all } = this.judge.layout;
    const whole = this.written(all, side, row);
    const shown = { a: '(no row)', b: '(no row)', [side]: shortened(whole) };
    return { key: shortened(key ? this.written(key, side, row) : whole), ...shown, digest: digest(whole, 16) };
  }

  private changedMember(change: Change, a: Row, b: Row): Member {
    const { layout, discretion } = this.judge;
    const key = this.written(layout.key ?? layout.all, 'a', a, b);
    const [column] = change.path;
    const [ours, theirs] = change.cells;
    // Where the row has another name on B, either may be that of a secret.
    const rows = [fieldsOf(layout, layout.all, 'a', a), fieldsOf(layout, layout.all, 'b', b)];
    const row = rows.find((it) => isSecretSetting(`${column}`, it));
    const cells: [Value | undefined, Value | undefined] =
      column === undefined
        ? [this.written(layout.all, 'a', a, b), this.written(layout.all, 'b', b, a)]
        : [discretion.show(`${column}`, ours, theirs, row), discretion.show(`${column}`, theirs, ours, row)];
    const values = cells[0] === ours && cells[1] === theirs ? ([change.a, change.b] as const) : cells;
    const [left, right] = excerptsOf(values, [canonical(values[0]), canonical(values[1])]);
    const seen = [key, canonical(cells[0]), canonical(cells[1])].join('\0');
    return { key: shortened(key), a: left, b: right, digest: digest(seen, 16) };
  }
}
