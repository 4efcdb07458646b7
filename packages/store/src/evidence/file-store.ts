import { existsSync, readdirSync } from 'node:fs';
import { appendFile, mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { replaceFile } from '../disk/write.js';
import { lineOf, readLine } from './line.js';
import { noteReach, reachIn, reachLine } from './reach.js';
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
  /** The runs whose files start with their reach. */
  private readonly reaching = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly prepare: () => void = () => {},
  ) {}

  async put(run: string, changed: readonly Entry[], all: () => Entry[]): Promise<void> {
    const path = join(this.folder, run + SUFFIX);
    const head = changed.find(({ record }) => record.type === 'run');
    const ended = head?.record.type === 'run' && head.record.ended;
    // Once the run has ended, its file starts with the final count of its records, which shows a cut as well.
    const reach = head && !ended ? reachLine(head.seq) : '';
    try {
      const appended = await this.append(run, path, changed);
      if (!appended) await this.rewrite(run, path, reach + linesOf(all()));
      else if (ended) await this.rewrite(run, path, linesOf(all())).catch(() => {});
    } finally {
      // After a write that failed too, so that a reader can tell that the run knows more than its file.
      if (head && this.reaching.has(run)) await noteReach(path, head.seq).catch(() => {});
    }
  }

  /** Says whether the entries could be added to the file as it is. */
  private async append(run: string, path: string, entries: readonly Entry[]): Promise<boolean> {
    const lines = linesOf(entries);
    const room = (this.room.get(run) ?? 0) - lines.length;
    // If this write fails it may leave half a line, which nothing must follow.
    this.room.delete(run);
    if (room <= 0 || !existsSync(path)) return false;
    await appendFile(path, lines);
    this.room.set(run, room);
    return true;
  }

  private async rewrite(run: string, path: string, text: string): Promise<void> {
    this.prepare();
    await mkdir(this.folder, { recursive: true });
    await replaceFile(path, text);
    this.room.set(run, text.length + SLACK);
    if (reachIn(text.slice(0, text.indexOf('\n'))) === undefined) this.reaching.delete(run);
    else this.reaching.add(run);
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
