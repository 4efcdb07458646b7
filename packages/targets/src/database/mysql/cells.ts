import type { FieldPacket } from 'mysql2';
import type { Cell, Family } from '#core';
import { integerCell, shortFloat } from '../rows.js';

/** By the protocol's numbers of types. Any other is a string of characters or of bytes. */
const NUMBERS: Partial<Record<Family, readonly number[]>> = {
  decimal: [0, 246],
  integer: [1, 2, 3, 8, 9, 13, 16],
  float: [4, 5],
  any: [6],
  instant: [7],
  date: [10, 14],
  time: [11],
  timestamp: [12],
  json: [245],
  other: [242, 255],
};
const [FLOAT, TIMESTAMP, BIGINT, BIT, DECIMAL] = [4, 7, 8, 16, 246];
const BINARY = 63;
const [ZEROFILL_FLAG, ENUM_FLAG] = [64, 256];

export function familyOf({
  columnType = -1,
  columnLength,
  characterSet,
  flags,
  extendedFormat,
  extendedTypeName,
}: FieldPacket): Family {
  if (extendedFormat === 'json') return 'json';
  if (extendedTypeName === 'uuid') return 'uuid';
  if (columnType === BIT && columnLength === 1) return 'boolean';
  const family = (Object.keys(NUMBERS) as Family[]).find((name) => NUMBERS[name]?.includes(columnType));
  return family ?? (Number(flags) & ENUM_FLAG ? 'enum' : characterSet === BINARY ? 'bytes' : 'text');
}

export const UTC = '+00:00';

/** What makes a cell of a value that the driver read and that is not null, if it is not one already. */
export function converterOf({ columnType, flags }: FieldPacket): ((read: Cell) => Cell) | undefined {
  if (columnType === FLOAT) return (read) => shortFloat(read as number);
  if (columnType === DECIMAL && Number(flags) & ZEROFILL_FLAG) return (read) => `${read}`.replace(/^0+(?=\d)/, '');
  if (columnType === BIGINT) return (read) => (typeof read === 'string' ? integerCell(read) : read);
  if (columnType === BIT) return (read) => integerCell(`0x0${(read as Buffer).toString('hex')}`);
  return columnType === TIMESTAMP ? (read) => `${read}${UTC}` : undefined;
}
