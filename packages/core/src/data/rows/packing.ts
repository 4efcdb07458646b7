import { parseJson, stringifyJson } from '../../formats/json.js';
import type { Cell, Row } from '../../vocabulary/data.js';

const isPlain = (cell: Cell | undefined): boolean => typeof cell === 'string' || cell === null || Number.isFinite(cell);

function tagged(cell: Cell | undefined): unknown {
  if (isPlain(cell)) return cell;
  if (cell === undefined) return ['absent'];
  if (Buffer.isBuffer(cell)) return ['bytes', cell.toString('base64')];
  return typeof cell === 'bigint' || typeof cell === 'number'
    ? [typeof cell, `${cell}`]
    : ['json', stringifyJson(cell)];
}

const UNTAGGED: Record<string, (text: string) => Cell | undefined> = {
  absent: () => undefined,
  bytes: (text) => Buffer.from(text, 'base64'),
  bigint: BigInt,
  number: Number,
  json: (text) => parseJson(Buffer.from(text)),
};

/** A row as one line with no tab, which loses nothing. */
export function packRow(row: Row): string {
  for (const cell of row) if (!isPlain(cell)) return JSON.stringify(Array.from(row, tagged));
  return JSON.stringify(row);
}

export function unpackRow(line: string): Row {
  const row = JSON.parse(line);
  for (let index = 0; index < row.length; index++)
    if (Array.isArray(row[index])) row[index] = UNTAGGED[row[index][0]]?.(row[index][1]);
  return row;
}
