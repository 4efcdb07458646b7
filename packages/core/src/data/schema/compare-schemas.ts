import { findingDigest } from '../../findings/ids.js';
import { tablePlace } from '../../places/table.js';
import type { Dialect } from '../../sql/tokens.js';
import { distinct } from '../../support/collections.js';
import { digest } from '../../support/digest.js';
import type { ColumnPair, Engine, Table, TablePair, Trigger } from '../../vocabulary/data.js';
import type { Difference } from '../../vocabulary/outcome.js';
import { compareColumn, type SharedColumn } from './columns.js';
import { changesOf, unmatchedChecks, unmatchedUniques } from './constraints.js';
import { compareForeignKeys, type Parents } from './foreign-keys.js';
import { compareSequences } from './sequences.js';
import { type Both, type Change, lookupOf, type Remark, sideOf, type TableSide } from './sides.js';

export interface SchemaJudgement {
  differences: Difference[];
  /** What it has that cannot be compared between these engines, in a few words each. */
  notCompared: string[];
  /** Why a part that can be compared was not. */
  unverified?: string;
}

const isShared = (pair: ColumnPair): pair is SharedColumn => pair.a !== undefined && pair.b !== undefined;

/** A table, view or column that one side lacks. */
function oneSided(noun: string, a: string | undefined, b: string | undefined, column?: string): Change {
  const words = `is a ${noun} that ${b === undefined ? 'B lacks' : 'only B has'}`;
  return { kind: b === undefined ? 'lost' : 'added', column, words, a: a ?? 'absent', b: b ?? 'absent' };
}

function compareColumnNames({ columns, settings }: TablePair): Remark[] {
  return columns.map((pair) => {
    const { name, a, b } = pair;
    if (a && b) return undefined;
    // The config names a column that only B has when it is computed.
    if (!a && b && (pair.settings.transform || (settings.transform && settings.columns?.[name]))) return undefined;
    const [ours, theirs] = [a, b].map((it) => it && (it.type.declared || 'a column'));
    const change = oneSided('column', ours, theirs, name);
    return { ...change, shared: `${name} ${change.words}` };
  });
}

/** Engines split and join triggers as their syntax allows, so across engines only the events that fire them are compared. */
function compareTriggers({ a, b }: Both<TableSide>): Remark[] {
  const unmatched = (own: TableSide, other: TableSide): Trigger[] => {
    const firedBy = ({ table }: TableSide, event: string): Trigger[] =>
      table.triggers?.filter(({ events }) => events.includes(event)) ?? [];
    const isMissed = ({ title }: Trigger, event: string): boolean => {
      const theirs = firedBy(other, event);
      const areFewer = a.dialect === b.dialect && theirs.length < firedBy(own, event).length;
      return theirs.length === 0 || (areFewer && !theirs.some((it) => it.title === title));
    };
    return (own.table.triggers ?? [])
      .map((trigger) => ({ ...trigger, events: trigger.events.filter((event) => isMissed(trigger, event)) }))
      .filter(({ events }) => events.length > 0);
  };
  const change = (kind: 'lost' | 'added', { title, events }: Trigger): Change => {
    const [own, other] = kind === 'lost' ? 'AB' : 'BA';
    const words = `has ${title} on ${own}, and nothing for it at ${events.join(' or ')} on ${other}`;
    return { kind, words, a: kind === 'lost' ? title : 'none', b: kind === 'lost' ? 'none' : title };
  };
  return [
    ...unmatched(a, b).map((trigger) => change('lost', trigger)),
    ...unmatched(b, a).map((trigger) => change('added', trigger)),
    a.table.triggers?.length && b.table.triggers?.length ? 'what triggers do' : undefined,
  ];
}

function compareDeclared(pair: TablePair, sides: Both<TableSide>, parents: Parents): Remark[] {
  const { kind } = sides.a.table;
  const other = sides.b.table.kind;
  if (kind !== other)
    return [{ kind: 'type', words: `is a ${kind} on A and a ${other} on B`, a: `a ${kind}`, b: `a ${other}` }];
  const ofBoth = [...compareTriggers(sides), ...[sides.a, sides.b].flatMap(({ table }) => table.notCompared ?? [])];
  if (kind === 'view') return ['how views are defined', ...ofBoth];
  return [
    ...pair.columns.filter(isShared).flatMap((column) => [...compareColumn(column, sides), compareSequences(column)]),
    ...changesOf(unmatchedUniques, sides),
    ...changesOf(unmatchedChecks, sides),
    ...compareForeignKeys(sides, parents),
    ...ofBoth,
  ];
}

function differenceOf(table: string, { kind, column, words, a, b, shared, seen }: Change): Difference {
  const at = tablePlace(table, column);
  const subject = column === undefined ? table : `${table}.${column}`;
  const change = shared ?? (seen ? `${kind} constraint ${digest(seen)} at ${at}` : `${subject} ${words}`);
  const summary = `${subject} ${words}`;
  return {
    finding: findingDigest(`schema\0${change}`),
    kind,
    at,
    change,
    summary,
    a,
    b,
    ...(seen && { values: digest(seen, 16) }),
  };
}

/** B's sequence tells whether it is behind its rows, and A's whether it is behind what was handed out. */
function unreadSequence({ columns }: TablePair): string | undefined {
  for (const { name, a, b } of columns.filter(isShared)) {
    const side = [b, a].find(({ sequence }) => sequence && sequence.next === undefined);
    if (side && b.sequence) return `the user may not read the sequence of ${name} on ${side === a ? 'A' : 'B'}`;
  }
  return undefined;
}

/** The tables that do no more than an enum or a check does on the other side. */
function lookupsAmong(all: readonly (Both<TableSide> | undefined)[], parents: Parents): Set<TablePair | undefined> {
  const usedBy = (own: TableSide, other: TableSide) =>
    own.table.foreignKeys
      .map(({ columns: [name = ''] }) => parents[own.side].get(lookupOf(own, other, name)?.table ?? ''))
      .filter((pair) => pair?.[own.side]?.columns.length === 1);
  return new Set(all.flatMap((it) => (it ? [...usedBy(it.a, it.b), ...usedBy(it.b, it.a)] : [])));
}

/** Compares each pair's schema by meaning. A table that cannot be read is compared only for being there. */
export function compareSchemas(pairs: readonly TablePair[], engines: Both<Engine>): SchemaJudgement[] {
  const byName = (side: 'a' | 'b') => new Map(pairs.flatMap((it) => (it[side] ? [[it[side].name, it] as const] : [])));
  const parents = { a: byName('a'), b: byName('b') };
  const isDeclared = engines.a !== 'exports' && engines.b !== 'exports';
  // An empty export names no columns.
  const isRead = (table?: Table): boolean => table !== undefined && !table.problem && table.columns.length > 0;
  const sides = pairs.map((pair) =>
    isDeclared && isRead(pair.a) && isRead(pair.b)
      ? { a: sideOf(pair, 'a', engines.a as Dialect), b: sideOf(pair, 'b', engines.b as Dialect) }
      : undefined,
  );
  const lookups = lookupsAmong(sides, parents);

  const remarksOn = (pair: TablePair, own: Both<TableSide> | undefined): Remark[] => {
    const { a, b } = pair;
    if (!a || !b)
      return lookups.has(pair) ? [] : [oneSided(`${(a ?? b)?.kind}`, a && `a ${a.kind}`, b && `a ${b.kind}`)];
    return [
      ...(isRead(a) && isRead(b) ? compareColumnNames(pair) : []),
      ...(own ? compareDeclared(pair, own, parents) : []),
      isDeclared ? undefined : 'types, defaults, constraints and sequences, which exports do not declare',
    ];
  };
  return pairs.map((pair, index) => {
    const remarks = remarksOn(pair, sides[index]);
    return {
      differences: remarks.filter((it) => typeof it === 'object').map((it) => differenceOf(pair.name, it)),
      notCompared: distinct(remarks.filter((it) => typeof it === 'string')),
      unverified: sides[index] && unreadSequence(pair),
    };
  });
}
