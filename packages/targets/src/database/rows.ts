import { LIMITS, type Row } from '#core';

const BATCH = { rows: 1000, bytes: 2 ** 21 };

function sizeOf(row: Row): number {
  let size = 8 * row.length;
  for (const cell of row) if (typeof cell === 'string' || cell instanceof Uint8Array) size += cell.length;
  return size;
}

/** Rows as they are gathered. */
export class Batch {
  readonly rows: Row[] = [];
  private bytes = 0;

  add(row: Row): void {
    this.rows.push(row);
    this.bytes += sizeOf(row);
  }

  get isFull(): boolean {
    return this.rows.length >= BATCH.rows || this.bytes >= BATCH.bytes;
  }

  /** For the whole result of a user's statement. */
  get isTooLarge(): boolean {
    return this.bytes > LIMITS.body;
  }
}

export const TOO_LARGE = `its result is larger than ${LIMITS.body / 2 ** 20} MiB`;

/** An integer as a cell, from its digits or a bigint. */
export function integerCell(integer: string | bigint): number | bigint {
  const number = Number(integer);
  return Number.isSafeInteger(number) ? number : BigInt(integer);
}

/** The shortest number that names a 32-bit float. The engines do not all choose the same one. */
export function shortFloat(near: number): number {
  const float = Math.fround(near);
  // Only the smallest floats have fewer than six digits.
  for (let digits = Math.abs(float) < 1e-37 ? 1 : 6; digits < 9; digits++) {
    const short = Number(float.toPrecision(digits));
    if (Math.fround(short) === float) return short;
  }
  return Number(float.toPrecision(9));
}
