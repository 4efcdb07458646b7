import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { UserError } from '#core';
import { localFolder, makeLocalFolder, shown } from '../files.js';
import { lock, renew } from './lock.js';
import { behindLinks, checkAccess, codeOf, whyUnwritten, writeError, writeSuccessor, writeText } from './write.js';

/*
 * A change to a project's stored files happens whole or not at all, and one at a time. Its new files are first written
 * in the folder that is its lock. Moving them to `decided` is the point of no return: from then on, whichever
 * run comes next moves into place what is still there.
 */

const workFolder = (root: string, name: 'locks' | 'decided' | 'edition'): string =>
  join(localFolder(root), 'changes', name);
const STAGE = 'draft';
const PLAN = 'plan.json';
const NOTHING_CHANGED = 'Nothing was changed';

/** A path from the root, and the name of the file that replaces it. With none it is removed. */
type Move = [path: string, staged: string | null];

/** The files that a change is to write and remove. */
export interface Draft {
  /** What `editionOf` gives once it has been carried out. */
  edition: string;
  write(path: string, text: string, mode?: number): void;
  remove(path: string): void;
  /** Whether there would be a file at a path. */
  exists(path: string): boolean;
}

function move(staged: string, path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    renameSync(staged, path);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw writeError(path, error);
    writeText(path, readFileSync(staged), statSync(staged).mode);
    rmSync(staged);
  }
}

/** Carries out the change that was decided, if there is one. */
function finish(root: string, resumed: boolean): void {
  const folder = workFolder(root, 'decided');
  const plan = join(folder, PLAN);
  const decided = statSync(plan, { throwIfNoEntry: false })?.mtimeMs;
  const moves: Move[] = decided === undefined ? [] : JSON.parse(readFileSync(plan, 'utf8'));
  for (const [name, staged] of moves) {
    const path = resolve(root, name);
    // A person or git has written it since the run was killed.
    if (resumed && (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > (decided ?? 0)) continue;
    if (staged === null) rmSync(path, { force: true });
    else if (existsSync(join(folder, staged))) move(join(folder, staged), path);
  }
  rmSync(folder, { recursive: true, force: true });
}

/** `folder` is the lock, or the error that kept it from being taken. */
function draftIn(folder: string | Error, moves: Map<string, string | null>): Draft {
  let count = 0;

  function prepare(path: string, stage: (folder: string) => void): void {
    try {
      if (folder instanceof Error) throw folder;
      checkAccess(dirname(path));
      renew(folder);
      mkdirSync(join(folder, STAGE), { recursive: true });
      stage(folder);
    } catch (error) {
      throw writeError(path, error, NOTHING_CHANGED);
    }
  }

  return {
    edition: folder instanceof Error ? '' : basename(folder),
    write: (path, text, mode) =>
      prepare(path, (own) => {
        const [real, staged] = [behindLinks(path), `${++count}`];
        writeSuccessor(join(own, STAGE, staged), real, text, mode);
        moves.set(real, staged);
      }),
    remove: (path) => prepare(path, () => moves.set(path, null)),
    exists: (path) => moves.has(path) || existsSync(path),
  };
}

/** A folder that cannot be written is an error only for a change that has something to write. */
function tryLock(root: string): string | Error {
  try {
    makeLocalFolder(root);
    return lock(workFolder(root, 'locks'));
  } catch (error) {
    return error as Error;
  }
}

function decide(root: string, folder: string, draft: Draft, moves: Map<string, string | null>): void {
  // The edition goes last, so that a reader sees a change either under way or done.
  draft.write(workFolder(root, 'edition'), draft.edition);
  const plan = [...moves].map(([path, staged]): Move => [relative(root, path), staged]);
  try {
    writeFileSync(join(folder, STAGE, PLAN), JSON.stringify(plan), { flush: true });
    renameSync(join(folder, STAGE), workFolder(root, 'decided'));
  } catch (error) {
    throw writeError(workFolder(root, 'decided'), error, NOTHING_CHANGED);
  }
}

/** The draft of each root whose lock this thread holds. */
const drafts = new Map<string, Draft>();

/** Runs `work` while no other run changes the project's files, and then carries out all that it drafted. A change within another is part of it. */
export function change<Result>(root: string, work: (draft: Draft) => Result): Result {
  const outer = drafts.get(root);
  if (outer) return work(outer);
  const folder = tryLock(root);
  try {
    if (existsSync(workFolder(root, 'decided'))) {
      if (folder instanceof Error)
        throw new UserError(`the changes of an interrupted run cannot be finished: ${whyUnwritten(folder)}`, {
          place: shown(localFolder(root)),
        });
      finish(root, true);
    }
    const moves = new Map<string, string | null>();
    const draft = draftIn(folder, moves);
    drafts.set(root, draft);
    const result = work(draft);
    if (moves.size === 0 || folder instanceof Error) return result;
    decide(root, folder, draft, moves);
    finish(root, false);
    return result;
  } finally {
    drafts.delete(root);
    if (!(folder instanceof Error)) rmSync(folder, { recursive: true, force: true });
  }
}

/** Names the latest change. */
export function editionOf(root: string): string {
  const path = workFolder(root, 'edition');
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}

/** Reads files as they are between two changes. It takes the lock only if it meets one. */
export function betweenChanges<Result>(root: string, read: () => Result): Result {
  const edition = editionOf(root);
  const isCalm = (): boolean => !existsSync(workFolder(root, 'decided')) && editionOf(root) === edition;
  try {
    const result = isCalm() ? { value: read() } : undefined;
    if (result && isCalm()) return result.value;
  } catch (error) {
    if (isCalm()) throw error;
  }
  return change(root, read);
}
