import { existsSync, readdirSync } from 'node:fs';
import { appendFile, mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { replaceFile } from '../disk/write.js';
import { lineOf, readLine } from './line.js';
import { type Entry, type Evidence, type EvidenceStore, gather, type Run, WRITES_KEY } from './records.js';
import { entriesIn, readRunFiles, SUFFIX } from './run-file.js';

/** A file is written anew once it has grown to twice its live size and this much more. */
const SLACK = 256 * 1024;

const linesOf = (entries: readonly Entry[]): string => entries.map((entry) => `${lineOf(entry)}\n`).join('');

/** The last whole line that holds a key, found without reading the others. */
function lastEntry(file: Buffer, key: string): Entry | undefined {
  const whole = file.subarray(0, file.lastIndexOf('\n') + 1);
  const start = whole.lastIndexOf(`{"key":"${key}","seq":`);
  return start < 0 ? undefined : readLine(whole.toString('utf8', start, whole.indexOf('\n', start)));
}

/** A folder with a file of JSON lines for each run. Only its own run writes to a file, so replicas can share the folder. */
export class FileStore implements EvidenceStore {
  /** How much more may be appended to each run's file. A run that is absent has to be written whole. */
  private readonly room = new Map<string, number>();

  constructor(
    private readonly folder: string,
    private readonly prepare: () => void = () => {},
  ) {}

  async put(run: string, changed: readonly Entry[], all: () => Entry[]): Promise<void> {
    const path = join(this.folder, run + SUFFIX);
    const lines = linesOf(changed);
    const room = (this.room.get(run) ?? 0) - lines.length;
    // If this write fails it may leave half a line, which nothing must follow.
    this.room.delete(run);
    if (room > 0 && existsSync(path)) {
      await appendFile(path, lines);
      this.room.set(run, room);
      // Written whole, the file starts with the final count of its records, so a copy that is cut short shows.
      if (changed.some(({ record }) => record.type === 'run' && record.ended))
        await replaceFile(path, linesOf(all())).catch(() => {});
      return;
    }
    const whole = linesOf(all());
    this.prepare();
    await mkdir(this.folder, { recursive: true });
    await replaceFile(path, whole);
    this.room.set(run, whole.length + SLACK);
  }

  private get files(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.filter((it) => it.endsWith(SUFFIX)).map((name) => join(this.folder, name));
  }

  entries(damaged: string[]): [string, Entry][] {
    return this.files.flatMap((path) => entriesIn(path, damaged));
  }

  async readWrites(since: number, except: string): Promise<Run[]> {
    const entries: [string, Entry][] = [];
    for (const name of await readdir(this.folder).catch(() => [])) {
      const [path, run] = [join(this.folder, name), basename(name, SUFFIX)];
      if (run === name || run === except || !run.includes('-shadow-') || (await stat(path)).mtimeMs < since) continue;
      const file = await readFile(path);
      for (const entry of [lastEntry(file, 'run'), lastEntry(file, WRITES_KEY)]) if (entry) entries.push([run, entry]);
    }
    return gather(entries).runs;
  }

  async read(): Promise<Evidence> {
    return readRunFiles(this.files);
  }

  async remove(run: string): Promise<void> {
    this.room.delete(run);
    await rm(join(this.folder, run + SUFFIX), { force: true });
  }

  async close(): Promise<void> {}
}
