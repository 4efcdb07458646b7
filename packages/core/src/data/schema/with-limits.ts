import type { Engine, Table } from '../../vocabulary/data.js';
import { sideOf } from './sides.js';

/** A table whose columns also declare the values, lengths and NULLs that its checks allow. */
export function withLimits(table: Table, engine: Engine): Table {
  if (engine === 'exports') return table;
  const pairs = table.columns.map((a) => ({ name: a.name, a, settings: {} }));
  const { limits } = sideOf({ name: table.name, a: table, columns: pairs, settings: {} }, 'a', engine);
  const columns = table.columns.map((column) => {
    const { required, length, values } = limits(column);
    return { ...column, nullable: !required, type: { ...column.type, length, values } };
  });
  return { ...table, columns };
}
