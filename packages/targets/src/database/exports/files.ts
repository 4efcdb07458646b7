import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { groupBy, listed, messageOf, UserError } from '#core';

/** The most bytes in one row. */
export const LONGEST_ROW = 32 * 1024 * 1024;
const CHUNK = 64 * 1024;

const EXPORT = /^(.+)\.(jsonl|ndjson|json|csv|tsv)(?:\.gz)?$/i;
const PART = /^(?:part[-_.]?\d.*|[\d_]+)$/i;
/** What file managers, version control and Spark leave beside files. */
const LITTER = /^(?:\.DS_Store|\._.+|\.git(?:keep|ignore|attributes)|Thumbs\.db|desktop\.ini|_SUCCESS|\..+\.crc)$/i;

export interface ExportFile {
  path: string;
  format: 'json' | 'csv' | 'tsv';
  /** Its table's name, after the folders that it lies in. */
  table: string[];
  isPart: boolean;
  /** The same for one file by any path, until it is written to. */
  stamp: string;
}

export function stampOf(path: string): string {
  const { dev, ino, size, mtimeNs } = statSync(path, { bigint: true });
  return `${dev} ${ino} ${size} ${mtimeNs}`;
}

export const tooLong = (place: string): UserError =>
  new UserError(`the row is longer than ${LONGEST_ROW >> 20} MiB`, {
    place,
    detail: 'Look for a quote or a bracket that is not closed',
  });

function fileAt(folder: string, name: string): ExportFile[] {
  const [path, folders] = [join(folder, name), name.split(sep)];
  const [base, stats] = [folders.pop() as string, statSync(path)];
  if (stats.isDirectory() || LITTER.test(base)) return [];
  const [, stem, extension = ''] = EXPORT.exec(base) ?? [];
  if (stem === undefined || !stats.isFile())
    throw new UserError('this is not an export that equiv can read', {
      place: path,
      detail: 'A table is a .jsonl, .ndjson, .json, .csv or .tsv file, which may be gzipped. Move other files away',
    });
  const format = /json/i.test(extension) ? 'json' : (extension.toLowerCase() as 'csv' | 'tsv');
  const isPart = folders.length > 0 && PART.test(stem);
  return [{ path, format, table: isPart ? folders : [...folders, stem], isPart, stamp: stampOf(path) }];
}

/** The files of each table in a folder, by the table's name. */
export function filesIn(folder: string): Map<string, ExportFile[]> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const tables = groupBy(
    names.flatMap((name) => fileAt(folder, name)),
    (file) => file.table.join('.'),
  );
  if (tables.size === 0) throw new UserError('the folder holds no exports', { place: folder });
  for (const [name, files] of tables) {
    if (files.length > 1 && files.some((file) => !file.isPart || file.format !== files[0]?.format))
      throw new UserError(`the table ${name} is in more than one file: ${listed(files.map((file) => file.path))}`, {
        detail: `Keep one, or put parts of one format in a folder, as ${name}/part-1, ${name}/part-2`,
      });
  }
  return tables;
}

export function linesIn(text: string | Buffer): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** A file's UTF-8, a piece at a time, unpacked and without its byte order mark. */
export async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  const file = createReadStream(path, { highWaterMark: CHUNK });
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let line = 1;
  let chunk: Buffer = Buffer.alloc(0);
  try {
    for await (chunk of /\.gz$/i.test(path) ? pipeline(file, createGunzip({ chunkSize: CHUNK }), () => {}) : file) {
      const text = decoder.decode(chunk, { stream: true });
      line += linesIn(text);
      yield Buffer.from(text);
    }
    chunk = Buffer.alloc(0);
    decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError))
      throw new UserError(`the file cannot be read: ${messageOf(error)}`, { place: path });
    // A piece may start in the middle of a character.
    const [sound = ''] = `${chunk}`.replace(/^\ufffd+(?=.*\n.*\ufffd)/s, '').split('\ufffd', 1);
    throw new UserError('the file is not UTF-8 text', {
      place: `${path}:${line + linesIn(sound)}`,
      detail: 'Save it with the UTF-8 encoding, and export blobs as hex or base64',
    });
  }
}
