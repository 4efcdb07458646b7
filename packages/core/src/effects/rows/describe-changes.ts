import type { Vault } from '../../redaction/vault.js';
import { distinct } from '../../support/collections.js';
import { splice } from '../../support/text.js';
import { freshLooking } from '../../tokens/fresh.js';
import { type Call, isDuring, readTime } from '../../tokens/time.js';
import { canonical } from '../../values/canonical.js';
import { type Fields, textOf, type Value } from '../../values/value.js';
import type { Row } from '../../vocabulary/data.js';
import type { Part } from '../../vocabulary/observation.js';
import { partOfChanges, VERBS, type Verb } from './changes.js';
import { isSameValue, RowReader } from './row-reader.js';
import type { WatchedTable } from './tables.js';

/** One row before and after a write. */
export interface RowChange {
  before?: Row;
  after?: Row;
}

export interface Write {
  /** From the request to the end of the wait after it. */
  call: Call;
  /** When the run began. */
  since: number;
  vault: Vault;
  /** Whether a value was in the key of a row before the side's first write. */
  isOldKey(value: Value | undefined): boolean;
}

const hasFraction = (value: Value | undefined): boolean => /:\d\d[.,]\d*[1-9]|^\d{10}[\d.]/.test(textOf(value) ?? '');

/** Whether a value is a time between `since` and the end of the write. With no zone it may be local. */
function isClock(value: Value | undefined, since: number, { call }: Write): boolean {
  const time = readTime(textOf(value) ?? '', call.time);
  if (time?.step !== 1000) return false;
  const offsets = time.zone ? [0] : [0, new Date(call.time).getTimezoneOffset() * 60_000];
  return offsets.some((offset) => isDuring({ ...time, instant: time.instant + offset }, since, call));
}

/** By what they hold besides their own keys and what looks made, so that each run has them in one order. */
function inOrder(rows: readonly Fields[], key: readonly string[]): Fields[] {
  const outline = (row: Fields): string => canonical(row, (text) => splice(text, freshLooking(text), () => '*'));
  const rest = (row: Fields): Fields => Object.fromEntries(Object.entries(row).filter(([name]) => !key.includes(name)));
  return rows
    .map((row) => ({ row, rank: `${outline(rest(row))} ${outline(row)}` }))
    .sort((one, other) => (one.rank < other.rank ? -1 : Number(one.rank > other.rank)))
    .map(({ row }) => row);
}

/** The part for a table's changed rows. Undefined if nothing that is compared has changed. */
export function describeChanges(table: WatchedTable, changed: readonly RowChange[], write: Write): Part | undefined {
  const reader = new RowReader(table, write.vault);
  const keyColumns = table.key.flatMap((index) => table.pair.a.columns[index] ?? []);
  const key = keyColumns.map(({ name }) => name);
  const rows: Record<Verb, Fields[]> = { inserted: [], updated: [], deleted: [] };
  const [coarse, ticks, old] = [new Set<string>(), new Set<string>(), new Set<string>()];

  for (const change of changed) {
    const [before, after] = [change.before, change.after].map((row) => row && reader.read(row));
    const row = after ?? before;
    if (!row) continue;
    const columns = Object.keys(row).filter((name) => reader.heeds(name));
    const clocks = columns.filter((name) => isClock(row[name], write.since, write));
    for (const name of clocks) if (!hasFraction(row[name])) coarse.add(name);
    const isTold = (name: string): boolean => {
      if (!before || !after) return true;
      const [then, now] = [before[name], after[name]];
      if (isSameValue(then, now)) return false;
      if (!isClock(then, write.since, write) || !isClock(now, write.call.time, write)) return true;
      // Whether a clock of whole seconds has moved by now is a matter of chance.
      if (!hasFraction(then) && !hasFraction(now)) return false;
      ticks.add(name);
      return true;
    };
    const told = columns.filter(isTold);
    if (told.length === 0) continue;
    const shown = reader.shown(row, distinct([...key.filter((name) => name in row), ...told]));
    for (const name in shown) if (write.isOldKey(row[name])) old.add(`${shown[name]}`);
    rows[before ? (after ? 'updated' : 'deleted') : 'inserted'].push(shown);
  }

  const all = VERBS.flatMap((verb) => rows[verb]);
  if (all.length === 0) return undefined;
  return partOfChanges(table.pair.name, {
    inserted: inOrder(rows.inserted, key),
    updated: inOrder(rows.updated, []),
    deleted: inOrder(rows.deleted, []),
    key,
    numbered: key.length === 1 && keyColumns[0]?.sequence !== undefined,
    types: Object.fromEntries(distinct(all.flatMap(Object.keys)).map((name) => [name, reader.typeOf(name)])),
    coarse: [...coarse],
    ticks: [...ticks],
    old: [...old].flatMap((text) => freshLooking(text).map((token) => token.text)),
  });
}
