import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { messageOf, UserError } from '#core';
import { shown } from '../files.js';
import { isSound, readLine } from './line.js';
import { reachIn } from './reach.js';
import { type Entry, type Evidence, type EvidenceRecord, gather, merged } from './records.js';

export const SUFFIX = '.ndjson';

/** The bulk of a file, of which a report needs little. Such a line is checked at once, and parsed on demand. */
const BULKY = /^\{"key":"((?:marks|latency) \w+)"/;
const FLOW = '{"key":"flow ';

function* linesIn(file: Buffer): Generator<[line: string, ended: boolean]> {
  for (let start = 0; start < file.length; ) {
    const end = file.indexOf(0x0a, start);
    yield [file.toString('utf8', start, end < 0 ? file.length : end), end >= 0];
    start = end < 0 ? file.length : end + 1;
  }
}

/** A run may be writing its file, whose reach can then be ahead of the size that it had when it was opened. */
function readSteadily(path: string): Buffer {
  const file = readFileSync(path);
  return statSync(path).size === file.length ? file : readFileSync(path);
}

/** The entries of a run's file. `read` is undefined for a damaged line, and null for one that it sets aside. */
export function entriesIn(
  path: string,
  damaged: string[],
  read: (line: string) => Entry | null | undefined = readLine,
): [run: string, entry: Entry][] {
  const entries: Entry[] = [];
  let [number, bad, reach] = [0, 0, 0];
  try {
    for (const [line, ended] of linesIn(readSteadily(path))) {
      const stated = ++number === 1 ? reachIn(line) : undefined;
      reach = stated ?? reach;
      const entry = stated === undefined ? read(line) : null;
      if (entry) entries.push(entry);
      // A write that was cut off does no harm, unless it told of a divergence.
      else if (entry === undefined && (ended ? line.trim() !== '' : line.startsWith('{"key":"divergence')))
        bad ||= number;
    }
  } catch (error) {
    damaged.push(`${shown(path)} cannot be read: ${messageOf(error)}`);
    return [];
  }
  const ids = new Set(entries.flatMap(({ record }) => (record.type === 'run' ? record.id : [])));
  if (bad > 0) damaged.push(`${shown(path)}:${bad} is damaged`);
  else if (entries.length === 0) damaged.push(`${shown(path)} holds no record`);
  else if (ids.size > 1) damaged.push(`${shown(path)} holds several runs, which need a file each`);
  else if (reach > 0 && !entries.some(({ record, seq }) => record.type === 'run' && seq >= reach))
    damaged.push(`${shown(path)} lacks its latest records: it was cut short, or its run could not store them`);
  const [id = basename(path, SUFFIX)] = ids;
  return entries.map((entry) => [id, entry]);
}

/** Reads the file again, for the newest version of each record whose key starts with a text. */
function recordsAt(path: string, prefix: string): [string, EvidenceRecord][] {
  let file: Buffer;
  try {
    file = readFileSync(path);
  } catch (error) {
    throw new UserError(`the evidence went away while it was being read: ${messageOf(error)}`, { place: shown(path) });
  }
  const found = new Map<string, Entry>();
  const lead = `{"key":"${prefix}`;
  for (let start = file.indexOf(lead); start >= 0; start = file.indexOf(lead, start + 1)) {
    const end = file.indexOf(0x0a, start);
    const entry = readLine(file.toString('utf8', start, end < 0 ? file.length : end));
    if (entry && (found.get(entry.key)?.seq ?? -1) <= entry.seq) found.set(entry.key, entry);
  }
  return [...found].map(([key, { record }]) => [key, record]);
}

/** The runs in some files. */
export function readRunFiles(paths: readonly string[]): Evidence {
  // Most runs of a flow come out just as the one before did, and share its record.
  const flows = new Map<string, Entry | undefined>();
  return merged(
    paths.map((path) => {
      const damaged: string[] = [];
      const aside = new Set<string>();
      const entries = entriesIn(path, damaged, (line) => {
        const [, key] = BULKY.exec(line) ?? [];
        if (key !== undefined) {
          if (!isSound(line)) return undefined;
          aside.add(key);
          return null;
        }
        if (!line.startsWith(FLOW)) return readLine(line);
        if (!flows.has(line)) flows.set(line, readLine(line));
        return flows.get(line);
      });
      const { runs } = gather(entries, damaged, aside.size);
      return { runs: runs.map((run) => ({ ...run, bulk: recordsAt.bind(undefined, path) })), damaged };
    }),
  );
}
