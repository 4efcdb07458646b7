import { cellReader } from '../../data/cells.js';
import { Discretion, PASSWORD_HASH } from '../../data/rows/discretion.js';
import { cellOf, plainOf } from '../../data/rows/expected.js';
import { tryJsonTree } from '../../formats/json.js';
import { dataMark, keyedDigest, MARK } from '../../redaction/marks.js';
import type { Vault } from '../../redaction/vault.js';
import { isKind } from '../../tokens/kinds.js';
import { canonical } from '../../values/canonical.js';
import { type Fields, noFields, type Value } from '../../values/value.js';
import type { CellType, PlainRow, Row } from '../../vocabulary/data.js';
import { messageOf, UserError } from '../../vocabulary/error.js';
import type { WatchedTable } from './tables.js';

const COMPUTED: CellType = { family: 'any', loose: true };
const DIGEST_RUN = /[A-Za-z\d+/]{22}|[\da-f]{16}/;

/** A salted hash is marked as a token, which each side may make anew. A token gets the mark that it has in an answer. */
function markOf(key: string, text: string): string {
  const isHash =
    PASSWORD_HASH.test(text) || (DIGEST_RUN.test(text) && /[$:]/.test(text) && !/\s|\/\//.test(text.slice(0, 8)));
  return isHash && !isKind('hex', text) ? `${MARK}token-${keyedDigest(key, text)}` : dataMark(key, text);
}

/** JSON in a text column counts by its meaning, since each language spaces it in its own way. */
const parsed = (value: Value): Value => (typeof value === 'string' ? (tryJsonTree(value) ?? value) : value);

/** Reads a table's rows in A's terms: as the config's functions leave them, and with nothing secret. */
export class RowReader {
  private readonly discretion: Discretion;

  constructor(
    private readonly table: WatchedTable,
    vault: Vault,
  ) {
    this.discretion = new Discretion(table.pair, vault, markOf);
  }

  /** Undefined for a row that the config's filter leaves out. */
  read(row: Row): Fields | undefined {
    const { a, settings, columns, name } = this.table.pair;
    const fields = noFields();
    for (const [index, { name, type }] of a.columns.entries()) fields[name] = cellReader(type)(row[index] ?? null);
    const hasFunctions = settings.filter || settings.transform || columns.some((it) => it.settings.transform);
    let shaped: Fields | undefined;
    try {
      shaped = hasFunctions ? this.shaped(fields) : fields;
    } catch (error) {
      throw new UserError(`its function failed on a row: ${this.discretion.message(messageOf(error), [fields])}`, {
        place: `data.tables.${name}`,
      });
    }
    for (const column in shaped) shaped[column] = parsed(shaped[column] as Value);
    return shaped;
  }

  private shaped(fields: Fields): Fields | undefined {
    const { settings, columns } = this.table.pair;
    const plain: PlainRow = Object.fromEntries(Object.entries(fields).map(([name, it]) => [name, plainOf(it)]));
    if (settings.filter && !cellOf(settings.filter(plain), undefined)) return undefined;
    const whole = { ...(settings.transform?.({ ...plain }) ?? plain) };
    for (const { name, settings } of columns)
      if (settings.transform) whole[name] = settings.transform(whole[name], plain);
    const shaped = noFields();
    for (const [name, given] of Object.entries(whole)) {
      const isKept = name in fields && given === plain[name] && !this.isComputed(name);
      shaped[name] = isKept ? (fields[name] as Value) : cellReader(COMPUTED)(cellOf(given, undefined));
    }
    return shaped;
  }

  private isComputed(column: string): boolean {
    return this.table.pair.columns.some(({ name, settings }) => name === column && settings.transform);
  }

  /** Whether no rule ignores a column. */
  heeds(column: string): boolean {
    const { a, columns } = this.table.pair;
    return columns.some(({ name }) => name === column) || !a.columns.some(({ name }) => name === column);
  }

  typeOf(column: string): CellType {
    const { a, settings } = this.table.pair;
    const type = a.columns.find(({ name }) => name === column)?.type;
    if (!type || settings.transform || this.isComputed(column)) return COMPUTED;
    return { family: type.family, ...(type.loose && { loose: true }) };
  }

  /** Some of a row's columns, as they may be stored and shown. */
  shown(row: Fields, columns: readonly string[]): Fields {
    return Object.fromEntries(
      columns.map((name) => [name, this.discretion.show(name, row[name], undefined, row) ?? null]),
    );
  }
}

export const isSameValue = (one: Value | undefined, other: Value | undefined): boolean =>
  one === other || canonical(one ?? null) === canonical(other ?? null);
