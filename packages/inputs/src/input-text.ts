import { closeSync, createReadStream, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { extname, relative, sep } from 'node:path';
import { pipeline } from 'node:stream';
import { constants, createGunzip, gunzipSync } from 'node:zlib';
import { entryOf, messageOf, notUtf8, textOfFile, UserError } from '#core';
import { type JsonPath, jsonFault, linesAtDepth } from './json-places.js';

const LARGEST_FILE = 256 * 1024 * 1024;
const HEAD = 64 * 1024;
/** A streamed line is cut off after this many bytes. */
const LONGEST_LINE = 1024 * 1024;
const UTF16_MARK = /^(?:\xff\xfe|\xfe\xff)/;

/** A path from the project's root, with forward slashes, as messages and goldens have it. */
export const placeOf = (path: string, root: string): string => relative(root, path).split(sep).join('/');

/** A user's file, read only as far as a reader asks. One whose name ends in `.gz` is unpacked on the way. */
export class InputText {
  /** In lower case, and without `.gz`. */
  readonly extension: string;
  private readonly packed: boolean;
  private start: string | undefined;
  private whole: string | undefined;
  private parsed: unknown;
  private readonly lines = new Map<number, Map<string, number>>();

  constructor(
    readonly path: string,
    /** Its path as messages show it. */
    readonly place: string,
  ) {
    this.packed = /\.gz$/i.test(path);
    this.extension = extname(path.replace(/\.gz$/i, '')).toLowerCase();
  }

  private fault(error: unknown): UserError {
    const { place } = this;
    const { code = '' } = error as NodeJS.ErrnoException;
    if (error instanceof UserError) return error;
    if (code.startsWith('Z_')) return new UserError(`the file cannot be unpacked: ${messageOf(error)}`, { place });
    if (code === 'ERR_BUFFER_TOO_LARGE') return this.tooLarge();
    return new UserError(messageOf(error), { place });
  }

  private tooLarge(): UserError {
    return new UserError(`the file is larger than ${LARGEST_FILE >> 20} MiB`, { place: this.place });
  }

  private attempt<Result>(read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      throw this.fault(error);
    }
  }

  /**
   * Its first 64 KiB, for telling its kind. It has no zero bytes, so that a search knows an input in UTF-16, which is then
   * refused by that cause and not passed over.
   */
  get head(): string {
    this.start ??= this.attempt(() => {
      const [room, file] = [Buffer.alloc(this.packed ? HEAD / 4 : HEAD), openSync(this.path, 'r')];
      try {
        const bytes = room.subarray(0, readSync(file, room));
        const plain = this.packed ? gunzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH }) : bytes;
        return new TextDecoder().decode(plain.subarray(0, HEAD)).replace(/^\ufffd+|\0+/g, '');
      } finally {
        closeSync(file);
      }
    });
    return this.start;
  }

  /** Whether its name says that it is packed, and it cannot be unpacked far enough to tell its kind. */
  get isCorrupt(): boolean {
    try {
      // A file that is cut off in its first bytes gives no text, and no error until it is read to its end.
      if (this.packed && this.head === '') void this.text;
      return false;
    } catch {
      return true;
    }
  }

  /** `head`, from the first bracket of a `.json` file on: one with a title or a comment above it is still of its kind. */
  get jsonHead(): string {
    return this.extension === '.json' ? this.head.replace(/^[^[{]+/, '') : this.head.trimStart();
  }

  get text(): string {
    this.whole ??= this.attempt(() => {
      if (statSync(this.path).size > LARGEST_FILE) throw this.tooLarge();
      const bytes = readFileSync(this.path);
      const plain = this.packed ? gunzipSync(bytes, { maxOutputLength: LARGEST_FILE }) : bytes;
      return textOfFile(plain, () => this.place);
    });
    return this.whole;
  }

  /** Its value as JSON, or an error with the line at which it stops being that. */
  get json(): unknown {
    const { text } = this;
    try {
      this.parsed ??= JSON.parse(text);
    } catch {
      throw jsonFault(text, this.place);
    }
    return this.parsed;
  }

  /** The line on which a value of `json` starts. The text is scanned once for each length of path that is asked for. */
  lineOf(path: JsonPath): number {
    const lines = entryOf(this.lines, path.length, () => linesAtDepth(this.text, path.length));
    return lines.get(JSON.stringify(path)) ?? (path.length > 0 ? this.lineOf(path.slice(0, -1)) : 1);
  }

  /** Its bytes, a piece at a time, with no limit on its size. */
  async *chunks(): AsyncGenerator<Buffer> {
    const file = createReadStream(this.path);
    let first = true;
    try {
      for await (const chunk of this.packed ? pipeline(file, createGunzip({ chunkSize: HEAD }), () => {}) : file) {
        const start = first ? chunk.toString('latin1', 0, 3) : '';
        if (UTF16_MARK.test(start)) throw notUtf8(`${this.place}:1`);
        yield start === '\xef\xbb\xbf' ? chunk.subarray(3) : chunk;
        first = false;
      }
    } catch (error) {
      throw this.fault(error);
    }
  }

  /** Streams its lines, without their ends. Each character stands for one byte, so no line can fail to decode. */
  async eachLine(visit: (line: string, number: number) => void): Promise<void> {
    let [number, begun] = [0, ''];
    const end = (text: string): void => {
      const lines = text.includes('\r') && text.length < LONGEST_LINE ? text.replace(/\r$/, '').split('\r') : [text];
      for (const line of lines) visit(line, ++number);
    };
    for await (const chunk of this.chunks()) {
      let from = 0;
      for (let to = chunk.indexOf(0x0a); to >= 0; to = chunk.indexOf(0x0a, from)) {
        end(begun + chunk.toString('latin1', from, to));
        [begun, from] = ['', to + 1];
      }
      if (begun.length < LONGEST_LINE) begun += chunk.toString('latin1', from);
    }
    if (begun !== '') end(begun);
  }
}
