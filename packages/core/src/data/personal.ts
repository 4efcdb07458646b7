import type { ColumnPair, TablePair } from '../vocabulary/data.js';
import { SIDES } from '../vocabulary/observation.js';

const lower = ({ name }: ColumnPair): string => name.toLowerCase();
const isPersonal = ({ settings }: ColumnPair): boolean => settings.personal === true;

/** The columns that a foreign key of either side joins. */
function joinsOf(pairs: readonly TablePair[]): ColumnPair[][] {
  return SIDES.flatMap((side) => {
    const tables = new Map(pairs.map((pair) => [pair[side]?.name.toLowerCase(), pair]));
    const find = (pair: TablePair | undefined, name = ''): ColumnPair[] =>
      pair?.columns.filter((it) => it[side]?.name.toLowerCase() === name.toLowerCase()) ?? [];
    return pairs.flatMap((pair) =>
      (pair[side]?.foreignKeys ?? []).flatMap(({ columns, table, references }) =>
        columns.map((name, at) => [...find(pair, name), ...find(tables.get(table.toLowerCase()), references[at])]),
      ),
    );
  });
}

/** Marks as personal the columns that may repeat a personal one's values, unless the config says that they do not. */
export function spreadPersonal(pairs: readonly TablePair[]): void {
  const columnsOf = (some: readonly TablePair[]): ColumnPair[] => some.flatMap(({ columns }) => columns);
  if (!columnsOf(pairs).some(isPersonal)) return;
  const isOpen = ({ settings }: ColumnPair): boolean => settings.personal === undefined;
  const mark = (columns: readonly ColumnPair[]): void => {
    for (const column of columns) column.settings = { personal: true, ...column.settings };
  };

  const joins = joinsOf(pairs);
  const nextJoin = () => joins.find((ends) => ends.some(isPersonal) && ends.some(isOpen));
  for (let ends = nextJoin(); ends; ends = nextJoin()) mark(ends);

  // What a view is made of is not known, so a column that no table has may come from any.
  const isView = ({ a, b }: TablePair): boolean => (a ?? b)?.kind === 'view';
  const stored = new Set(columnsOf(pairs.filter((pair) => !isView(pair))).map(lower));
  const personal = new Set(columnsOf(pairs).filter(isPersonal).map(lower));
  mark(columnsOf(pairs.filter(isView)).filter((it) => personal.has(lower(it)) || !stored.has(lower(it))));
}
