import { mayBeTranslated } from './columns.js';
import { call, condition, type Expression, isCall, number, operandsOf } from './expression.js';
import {
  allowsLength,
  type Both,
  type Change,
  columnsIn,
  listedBy,
  type Remark,
  requiredBy,
  type TableSide,
} from './sides.js';

/** A constraint that the other side has nothing for. */
export interface Unmatched {
  /** Such as `the check (qty>0)`. */
  title: string;
  /** What it means, in A's terms. */
  key: string;
  parts: Expression[];
}

/** One change for each. One that is lost and one that is added on the same columns are one that has changed. */
export function changesOf(
  unmatched: (own: TableSide, other: TableSide) => Unmatched[],
  sides: Both<TableSide>,
): Remark[] {
  const [lost, added] = [unmatched(sides.a, sides.b), unmatched(sides.b, sides.a)].map(
    (all) => new Map(all.map((it) => [it.key, it])),
  ) as [Map<string, Unmatched>, Map<string, Unmatched>];
  const change = (kind: Change['kind'], words: string, a?: Unmatched, b?: Unmatched): Change => {
    const columns = columnsIn(...((a ?? b)?.parts ?? []));
    const column = columns.length === 1 ? columns[0] : undefined;
    return { kind, column, words, a: a?.title ?? 'none', b: b?.title ?? 'none', seen: `${a?.key}\0${b?.key}` };
  };
  const changes = [...lost.values()].map((a) => {
    const b = [...added.values()].find(({ parts }) => `${columnsIn(...parts)}` === `${columnsIn(...a.parts)}`);
    if (!b) return change('lost', `has ${a.title} on A, but not on B`, a);
    added.delete(b.key);
    if (mayBeTranslated(a.parts, b.parts, sides)) return `${a.title} of ${sides.a.table.name}`;
    return change('value', `has ${a.title} on A, but ${b.title} on B`, a, b);
  });
  return [...changes, ...[...added.values()].map((b) => change('added', `has ${b.title} only on B`, undefined, b))];
}

/** Whether the type of the other side's column does what a condition does. */
function isInType(it: Expression, other: TableSide): boolean {
  const [name, ...more] = columnsIn(it);
  const own = other.table.columns.find((column) => other.column(column.name).name === name);
  if (!own || more.length > 0) return false;
  const { family, unsigned, length } = own.type;
  const subject = other.column(own.name);
  if (subject.family === 'boolean' && `${listedBy(it, 'number')}` === '0,1') return true;
  // SQLite's types say what is meant, but they hold B to nothing.
  if (other.side === 'b' && other.dialect === 'sqlite') return false;
  if (family === 'json') return operandsOf(it, 'or').some((one) => isCall(one, 'json_valid'));
  return (unsigned === true && it.key === call('>=', subject, number('0')).key) || allowsLength(it, length);
}

export function unmatchedChecks(own: TableSide, other: TableSide): Unmatched[] {
  const theirs = new Set(other.checks.flatMap(({ conditions }) => conditions.map(({ key }) => key)));
  return own.checks.flatMap(({ written, conditions }) => {
    const parts = conditions.filter((it) => own.isShared(it) && !theirs.has(it.key) && !isInType(it, other));
    const isEnclosed = own.dialect === 'postgres' && /^\(.*\)$/s.test(written);
    const title = `the check ${isEnclosed ? written : `(${written})`}`.replace(/\s+/g, ' ');
    return parts.length > 0 ? [{ title, key: `check ${parts.map(({ key }) => key)}`, parts }] : [];
  });
}

interface Unique {
  title: string;
  terms: Expression[];
  /** The conditions that a row must meet for it to count. */
  where: Expression[];
  nullsEqual?: true;
}

function uniquesOf({ table, column, read }: TableSide): Unique[] {
  const plain = (noun: string, names: string[]): Unique => ({
    title: `the ${noun} (${names.join(', ')})`,
    terms: names.map(column),
    where: [],
  });
  const indexes = (table.uniqueIndexes ?? []).map(({ terms: written, where, nullsEqual }): Unique => {
    const terms = written.map(read);
    // Rows with a NULL never collide, so leaving them out changes nothing.
    const isIdle = (it: Expression): boolean =>
      !nullsEqual && terms.some(({ kind, name }) => kind === 'column' && name === requiredBy(it));
    return {
      title: `the unique index (${written.join(', ')})${nullsEqual ? ' NULLS NOT DISTINCT' : ''}${where ? ` WHERE ${where}` : ''}`,
      terms,
      where: where ? operandsOf(condition(read(where)), 'and').filter((it) => !isIdle(it)) : [],
      nullsEqual,
    };
  });
  return [
    ...(table.key ? [plain('primary key', table.key)] : []),
    ...table.uniques.map((names) => plain('unique constraint', names)),
    ...indexes,
  ];
}

export function unmatchedUniques(own: TableSide, other: TableSide): Unmatched[] {
  const caseless = [own, other].flatMap(({ table, column }) =>
    table.columns.filter(({ type }) => type.caseless).map(({ name }) => column(name).key),
  );
  /** Whether rows that are equal in our term are equal in theirs. A change of collation is reported by its column. */
  const settles = (ours: Expression, theirs: Expression): boolean =>
    ours.key === theirs.key ||
    (isCall(theirs, 'lower') && theirs.args[0]?.key === ours.key) ||
    (isCall(ours, 'lower') && ours.args[0]?.key === theirs.key && caseless.includes(theirs.key));
  const implies = (theirs: Unique, ours: Unique): boolean =>
    theirs.terms.every((term) => ours.terms.some((it) => settles(it, term))) &&
    theirs.where.every(({ key }) => ours.where.some((it) => it.key === key)) &&
    (theirs.nullsEqual || !ours.nullsEqual) === true;
  const others = uniquesOf(other);
  return uniquesOf(own)
    .filter((it) => own.isShared(...it.terms, ...it.where) && !others.some((theirs) => implies(theirs, it)))
    .map(({ title, terms, where, nullsEqual }) => ({
      title,
      key: `unique ${terms.map(({ key }) => key).sort()} ${where.map(({ key }) => key)} ${nullsEqual}`,
      parts: terms,
    }));
}
