import { isOpenSet, namesState } from '../contracts/supported.js';
import { personalKindOf } from '../redaction/personal-data.js';
import { looksRandom } from '../tokens/random.js';
import type { Cell, Column } from '../vocabulary/data.js';

const MOST_VALUES = 20;
const LONGEST_VALUE = 40;
/** Unless its name or type says that a column is an enum, it takes this many rows, and this many for each value. */
const ENOUGH = { rows: 20, ofEach: 5 };
const CODE = /^(?:[a-z][A-Za-z_.-]*|[A-Z_]+)$/;
const LABEL = /^[\p{L}\d][\p{L}\d_ .:/-]*$/u;
/** Facts about people that take few values, and would pass for enums. */
const SENSITIVE =
  /gender|(?<![a-z])(?:sex|race|age)(?![a-z])|ethnic|religio|nationality|citizen|marital|orientation|disab(?!led)|diagnos|blood|politic|birth|password|secret/i;

/** What the rows of a column held. */
export interface Observed {
  nulls: number;
  /** In characters, or in bytes for a blob. Absent where it held neither. */
  maxLength?: number;
  /** All of them, in order, where it looks like an enum and not like personal data. */
  values?: string[];
}

/** Sums up a column's cells in bounded memory. The result does not depend on their order. */
export class ColumnProfile {
  private nulls = 0;
  private filled = 0;
  private maxLength = -1;
  private values: Set<string> | undefined = new Set();

  constructor(private readonly column: Column) {}

  add(cell: Cell): void {
    if (cell === null) {
      this.nulls++;
      return;
    }
    this.filled++;
    if (typeof cell === 'string') {
      if (cell.length > this.maxLength)
        this.maxLength = Math.max(this.maxLength, cell.replace(/[\udc00-\udfff]/g, '').length);
    } else if (Buffer.isBuffer(cell)) this.maxLength = Math.max(this.maxLength, cell.length);
    if (!this.values) return;
    const isShort = typeof cell === 'string' ? cell.length <= LONGEST_VALUE : Number.isInteger(cell);
    if (!isShort || this.values.add(`${cell}`).size > MOST_VALUES) this.values = undefined;
  }

  private isEnum(values: readonly string[]): boolean {
    const { name, type } = this.column;
    if (SENSITIVE.test(name) || values.some((value) => personalKindOf(value, name, false) || looksRandom(value)))
      return false;
    if (type.values) return values.every((value) => type.values?.includes(value) || LABEL.test(value));
    const filled = values.filter((value) => value !== '');
    if (namesState(name)) return this.filled > values.length && filled.every((value) => LABEL.test(value));
    const isRepeated = this.filled >= Math.max(ENOUGH.rows, values.length * ENOUGH.ofEach);
    return isRepeated && filled.length > 1 && !isOpenSet(name) && filled.every((value) => CODE.test(value));
  }

  get observed(): Observed {
    const { family, loose } = this.column.type;
    const hasLength = ['text', 'enum', 'bytes', 'any'].includes(family) || (loose && family === 'other');
    const values = [...(this.values ?? [])].sort();
    return {
      nulls: this.nulls,
      ...(hasLength && this.maxLength >= 0 && { maxLength: this.maxLength }),
      ...(values.length > 0 && this.isEnum(values) && { values }),
    };
  }
}
