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

type Meaning = Unmatched & Pick<ForeignKey, 'unvalidated'>;

const isWhole = (pair?: Partial<Both<unknown>>): boolean => !pair || Boolean(pair.a && pair.b);

/** Nothing for a key whose table or columns the other side lacks, since that is reported itself. */
function meaningOf(key: ForeignKey, own: TableSide, parent: TablePair | undefined): Meaning[] {
  const { columns, table, references, unvalidated } = key;
  const parts = columns.map(own.column);
  const targets = references.map((name) => parent?.columns.find((it) => it[own.side]?.name === name));
  if (!own.isShared(...parts) || !isWhole(parent) || !targets.every(isWhole)) return [];
  const links = references.map((name, at) => `${parts[at]?.key} ${(targets[at]?.name ?? name).toLowerCase()}`);
  const title = `a foreign key (${columns.join(', ')}) to ${table} (${references.join(', ')})`;
  return [
    {
      title: [title, ...optionsOf(key), ...(unvalidated ? ['NOT VALID'] : [])].join(' '),
      key: `foreign key ${parent?.name ?? table.toLowerCase()} ${links.sort()} ${optionsOf(key)}`,
      parts,
      unvalidated,
    },
  ];
}

/** One that B has validated is as good as one that A has not. */
const isKept = (a: Meaning, b: Meaning): boolean => a.key === b.key && (a.unvalidated === true || !b.unvalidated);

export function compareForeignKeys(sides: Both<TableSide>, parents: Parents): Remark[] {
  const keysOf = (own: TableSide, other: TableSide): Meaning[] =>
    own.table.foreignKeys
      .filter(({ columns: [name = ''], table }) => lookupOf(own, other, name)?.table !== table)
      .flatMap((key) => meaningOf(key, own, parents[own.side].get(key.table)));
  const [ours, theirs] = [keysOf(sides.a, sides.b), keysOf(sides.b, sides.a)];
  const unmatched = {
    a: ours.filter((a) => !theirs.some((b) => isKept(a, b))),
    b: theirs.filter((b) => !ours.some((a) => isKept(a, b))),
  };
  const isOptional = [sides.a, sides.b].some(
    ({ dialect, table }) => dialect === 'sqlite' && table.foreignKeys.length > 0,
  );
  return [
    ...changesOf(({ side }) => unmatched[side], sides),
    isOptional ? "whether the application turns on SQLite's foreign keys" : undefined,
  ];
}
