import type { ForeignKey, TablePair } from '../../vocabulary/data.js';
import { changesOf, type Unmatched } from './constraints.js';
import { type Both, lookupOf, type Remark, type TableSide } from './sides.js';

/** For each side, the pairs by their tables' names there. */
export type Parents = Both<ReadonlyMap<string, TablePair>>;

/** RESTRICT and NO ACTION both refuse, and engines report either for a key that names no action. */
const actionOf = (event: string, action: string): string[] =>
  action === 'RESTRICT' || action === 'NO ACTION' ? [] : [`ON ${event} ${action}`];

const optionsOf = (key: ForeignKey): string[] => [
  ...actionOf('DELETE', key.onDelete),
  ...actionOf('UPDATE', key.onUpdate),
  ...(key.deferred ? ['INITIALLY DEFERRED'] : []),
];

/** Nothing for a key whose table or columns the other side lacks, since that is reported itself. */
function meaningOf(key: ForeignKey, own: TableSide, parent: TablePair | undefined, side: 'a' | 'b'): Unmatched[] {
  const parts = key.columns.map(own.column);
  const targets = key.references.map((name) => ({ name, pair: parent?.columns.find((it) => it[side]?.name === name) }));
  const isWhole = (pair?: { a?: unknown; b?: unknown }): boolean => !pair || Boolean(pair.a && pair.b);
  if (!own.isShared(...parts) || !isWhole(parent) || !targets.every(({ pair }) => isWhole(pair))) return [];
  const links = targets.map(({ name, pair }, index) => `${parts[index]?.key} ${pair?.name ?? name.toLowerCase()}`);
  const options = [...optionsOf(key), ...(key.unvalidated ? ['NOT VALID'] : [])];
  return [
    {
      title: [
        `a foreign key (${key.columns.join(', ')}) to ${key.table} (${key.references.join(', ')})`,
        ...options,
      ].join(' '),
      key: `foreign key ${parent?.name ?? key.table.toLowerCase()} ${links.sort()} ${optionsOf(key)}`,
      parts,
    },
  ];
}

export function compareForeignKeys(sides: Both<TableSide>, parents: Parents): Remark[] {
  const keysOf = (own: TableSide, other: TableSide) => {
    const side = own === sides.a ? 'a' : 'b';
    return own.table.foreignKeys
      .filter(({ columns: [name = ''], table }) => lookupOf(own, other, name)?.table !== table)
      .flatMap((key) =>
        meaningOf(key, own, parents[side].get(key.table), side).map((it) => ({
          ...it,
          ...{ unvalidated: key.unvalidated },
        })),
      );
  };
  const [ours, theirs] = [keysOf(sides.a, sides.b), keysOf(sides.b, sides.a)];
  // One that B has validated is as good as one that A has not.
  const isKept = (a: (typeof ours)[number], b: (typeof ours)[number]): boolean =>
    a.key === b.key && (a.unvalidated === true || !b.unvalidated);
  const unmatched = (own: TableSide): Unmatched[] =>
    own === sides.a
      ? ours.filter((a) => !theirs.some((b) => isKept(a, b)))
      : theirs.filter((b) => !ours.some((a) => isKept(a, b)));
  const isOptional = [sides.a, sides.b].some(
    ({ dialect, table }) => dialect === 'sqlite' && table.foreignKeys.length > 0,
  );
  return [
    ...changesOf(unmatched, sides),
    isOptional ? "whether the application turns on SQLite's foreign keys" : undefined,
  ];
}
