import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '#core';
import { shown } from './files.js';

const BLOCK = 16 * 1024;
/** A block starts with the offset and the length of the one before it in its bin, so no index grows in memory. */
const [FIELD, HEADER] = [6, 12];
const NEWLINE = 10;

interface Bin {
  block: Buffer;
  used: number;
  /** Of its last block in the file. A length of 0 is none. */
  offset: number;
  length: number;
}

/**
 * Lines in numbered bins, on disk once a bin outgrows a block. The file is its owner's alone, and loses its name as soon
 * as it is open, so that nothing is left however the process ends.
 */
export class Spill {
  private readonly bins: (Bin | undefined)[] = [];
  private file: number | undefined;
  private size = 0;

  constructor(private readonly folder: string) {}

  /** The line has no line break. */
  add(number: number, line: string): void {
    this.bins[number] ??= { block: Buffer.allocUnsafe(BLOCK), used: HEADER, offset: 0, length: 0 };
    const bin = this.bins[number];
    const most = line.length * 3 + 1;
    if (bin.used + most > BLOCK && bin.used > HEADER) {
      this.write(bin, bin.block.subarray(0, bin.used));
      bin.used = HEADER;
    }
    if (HEADER + most > BLOCK) this.write(bin, Buffer.from(`${' '.repeat(HEADER)}${line}\n`));
    else {
      bin.used += bin.block.write(line, bin.used);
      bin.block[bin.used++] = NEWLINE;
    }
  }

  /** A bin's lines, in no order. They can be read once. */
  *lines(number: number): Generator<string> {
    const bin = this.bins[number];
    if (!bin) return;
    let { offset, length } = bin;
    let block = bin.block.subarray(0, bin.used);
    for (;;) {
      if (block.length > HEADER) yield* block.toString('utf8', HEADER, block.length - 1).split('\n');
      if (length === 0) return;
      block = length > BLOCK ? Buffer.allocUnsafe(length) : bin.block.subarray(0, length);
      if (readSync(this.file as number, block, 0, length, offset) < length) throw this.failure('it was cut short');
      [offset, length] = [block.readUIntLE(0, FIELD), block.readUIntLE(FIELD, FIELD)];
    }
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
    this.bins.length = 0;
  }

  private write(bin: Bin, block: Buffer): void {
    block.writeUIntLE(bin.offset, 0, FIELD);
    block.writeUIntLE(bin.length, FIELD, FIELD);
    try {
      if (this.file === undefined) {
        mkdirSync(this.folder, { recursive: true, mode: 0o700 });
        const path = join(this.folder, `rows-${randomUUID()}`);
        this.file = openSync(path, 'wx+', 0o600);
        unlinkSync(path);
      }
      writeFileSync(this.file, block);
    } catch (error) {
      const isFull = /^E(?:NOSPC|DQUOT|FBIG)/.test(messageOf(error));
      throw this.failure(isFull ? 'the disk is full' : messageOf(error));
    }
    [bin.offset, bin.length] = [this.size, block.length];
    this.size += block.length;
  }

  private failure(reason: string): UserError {
    return new UserError(`rows cannot be set aside in a file here: ${reason}`, {
      place: shown(this.folder),
      detail:
        'Rows that come in another order on each side need about their own size on disk. Make room, or compare fewer with "where"',
    });
  }
}
