import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { digest, type Golden, groupBy, type NoiseRule, type Step, splitSource, UserError } from '#core';
import { betweenChanges, change, type Draft, editionOf } from '../disk/change.js';
import { needWritable } from '../disk/write.js';
import { isDeviceName, localFolder, readText, shown } from '../files.js';
import { type GoldenFile, parseGolden, printGolden } from './codec.js';

const SUFFIX = '.golden.json';

export interface StoredGolden {
  golden: Golden;
  /** Its file, or the folder of its clients' files. */
  path: string;
  /** Each of its files, with the positions in the flow of the cases that it holds. */
  files: { path: string; indexes: number[] }[];
  /** Changes whenever the golden does. */
  digest: string;
}

/** Three of these make a path, which git on Windows wants under 260 characters with the checkout's own. */
const LONGEST_SLUG = 48;

interface Part {
  path: string;
  text: string;
  file: GoldenFile;
}

/** A name that is safe on every file system, whatever the source is called. */
export function slugOf(name: string): string {
  const slug = name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .replace(/[^a-z\d]+/g, '-')
    .slice(0, LONGEST_SLUG)
    .replace(/^-|-$/g, '');
  return slug === '' || isDeviceName(slug) ? `flow-${slug || digest(name, 6)}` : slug;
}

/** The flows of one input share a folder. */
function stemOf(source: string): string {
  const { input, part } = splitSource(source);
  const name = slugOf(posix.parse(input).name);
  return part === undefined ? name : join(name, slugOf(part));
}

/** One flow out of its files. */
function joined(parts: readonly Part[]): StoredGolden {
  const [first] = parts as [Part];
  const { turns, ...golden } = first.file;
  const clients = groupBy(parts, ({ file }) => file.cases[0]?.client);
  const [one, twin] = clients.has(undefined) ? parts : ([...clients.values()].find(({ length }) => length > 1) ?? []);
  if (one && twin)
    throw new UserError(`this golden and ${shown(one.path)} are both of ${golden.source}`, {
      place: shown(twin.path),
      detail: 'Delete one',
    });
  const files = parts.map(({ path }) => ({ path, indexes: [] as number[] }));
  const cases = parts
    .flatMap(({ file }, part) => file.cases.map((step, at) => ({ step, part, turn: file.turns?.[at] ?? at })))
    .sort((earlier, later) => earlier.turn - later.turn)
    .map(({ step, part }, index) => {
      files[part]?.indexes.push(index);
      return step;
    });
  return {
    golden: { ...golden, cases },
    path: turns ? dirname(first.path) : first.path,
    files,
    digest: digest(parts.map(({ text }) => text.replaceAll('\r\n', '\n')).join('')),
  };
}

/** The folder of goldens: one file for each flow, or for each of its clients. */
export class GoldenStore {
  private loaded: Map<string, StoredGolden> | undefined;
  private listed: StoredGolden[] | undefined;
  /** The editions of the project's files for which `loaded` holds. */
  private editions: string[] = [];
  /** The sources whose goldens another run has changed since they were first read. */
  private readonly overtaken = new Set<string>();

  constructor(
    private readonly root: string,
    readonly folder: string,
  ) {}

  get all(): StoredGolden[] {
    this.listed ??= [...this.bySource.values()];
    return this.listed;
  }

  private get bySource(): Map<string, StoredGolden> {
    this.loaded ??= betweenChanges(this.root, () => this.read());
    return this.loaded;
  }

  private read(): Map<string, StoredGolden> {
    this.editions = [editionOf(this.root)];
    const names = existsSync(this.folder) ? readdirSync(this.folder, { recursive: true, encoding: 'utf8' }) : [];
    const noise = new Map<string, NoiseRule[]>();
    const parts = names
      .filter((name) => name.endsWith(SUFFIX))
      .sort()
      .map((name): Part => {
        const path = join(this.folder, name);
        const text = readText(path);
        return { path, text, file: parseGolden(text, path, noise) };
      });
    return new Map([...groupBy(parts, ({ file }) => file.source)].map(([source, own]) => [source, joined(own)]));
  }

  private catchUp(): void {
    const before = this.loaded;
    if (before && this.editions.includes(editionOf(this.root))) return;
    [this.loaded, this.listed] = [this.read(), undefined];
    for (const [source, { digest }] of before ? this.loaded : [])
      if (before?.get(source)?.digest !== digest) this.overtaken.add(source);
  }

  /** A change to the project's files, in which the goldens are as the latest run left them. */
  change<Result>(work: (draft: Draft) => Result): Result {
    try {
      return change(this.root, (draft) => {
        this.catchUp();
        this.editions.push(draft.edition);
        return work(draft);
      });
    } catch (error) {
      [this.loaded, this.listed] = [undefined, undefined];
      throw error;
    }
  }

  /** Throws if no golden could be written, for a run whose work could not be done again. */
  needWritable(): void {
    for (const folder of [this.folder, localFolder(this.root)]) needWritable(folder);
  }

  of(source: string): StoredGolden | undefined {
    return this.bySource.get(source);
  }

  /** Names that differ only in what a slug drops get files of their own. */
  private freePath(stem: string, name: string, exists: (path: string) => boolean = existsSync): string {
    let path = stem + SUFFIX;
    for (let tag = digest(name, 6); exists(path); tag = digest(name + tag, 6)) path = `${stem}-${tag}${SUFFIX}`;
    return path;
  }

  pathOf(source: string): string {
    return this.of(source)?.path ?? this.freePath(join(this.folder, stemOf(source)), source);
  }

  remove(draft: Draft, source: string): void {
    for (const { path } of this.of(source)?.files ?? []) draft.remove(path);
    this.bySource.delete(source);
    this.listed = undefined;
  }

  write(draft: Draft, golden: Golden): string {
    const { source } = golden;
    const old = this.of(source);
    if (old && this.overtaken.has(source))
      throw new UserError('another run has written this golden meanwhile', {
        place: shown(old.path),
        detail: 'This one has changed nothing. Run it again',
      });
    const spare = old?.files.map(({ path }) => path) ?? [];
    const before = new Map(old?.files.map(({ path, indexes }) => [old.golden.cases[indexes[0] ?? 0]?.client, path]));
    const clients = groupBy([...golden.cases.entries()], ([, { client }]) => client);
    const parts = [...clients].map(([client, members]): Part => {
      const stem = join(this.folder, stemOf(source), client === undefined ? '' : slugOf(client));
      const path = before.get(client) ?? this.freePath(stem, source + (client ?? ''), draft.exists);
      const turns = client === undefined ? undefined : members.map(([index]) => index + 1);
      const file = { ...golden, cases: members.map(([, step]): Step => step), turns };
      const text = printGolden(file);
      draft.write(path, text);
      return { path, text, file };
    });
    for (const path of spare) if (!parts.some((part) => part.path === path)) draft.remove(path);
    const stored = joined(parts.sort((one, other) => (one.path < other.path ? -1 : 1)));
    this.bySource.set(source, stored);
    this.listed = undefined;
    return stored.path;
  }
}
