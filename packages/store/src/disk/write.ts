import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, UserError } from '#core';
import { shown } from '../files.js';

/*
 * write-file-atomic is not used here: it ignores a short write, and so puts a cut file in place when the disk fills up.
 */

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it is larger than the system allows',
  EROFS: 'the file system is read-only',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
};

export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';

/** Why a write failed, without the name of any temporary file. */
export const whyUnwritten = (error: unknown): string => CAUSES[codeOf(error)] ?? messageOf(error);

export const writeError = (path: string, error: unknown, detail?: string): UserError =>
  new UserError(`the file cannot be written: ${whyUnwritten(error)}`, { place: shown(path), detail });

/** Throws the system's error if files cannot be made in a folder, which need not exist yet. */
export function checkAccess(folder: string): void {
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  accessSync(nearest, constants.W_OK);
}

export function needWritable(folder: string): void {
  try {
    checkAccess(folder);
  } catch (error) {
    throw new UserError(`the folder cannot be written: ${whyUnwritten(error)}`, { place: shown(folder) });
  }
}

/** The file that a write to a path is to replace. A link stays a link. */
export const behindLinks = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

const TEMPORARY = /\.equiv-[a-z\d]+\.tmp$/;
/** No write takes so long, so an older temporary file is that of a run which was killed. */
const ABANDONED_MS = 600_000;
const swept = new Set<string>();

function sweep(folder: string): void {
  swept.add(folder);
  try {
    for (const name of readdirSync(folder).filter((it) => TEMPORARY.test(it)))
      if (Date.now() - statSync(join(folder, name)).mtimeMs > ABANDONED_MS) rmSync(join(folder, name));
  } catch {
    // Another run may be sweeping too, and a folder that cannot be used fails the write itself.
  }
}

/** A name for a temporary file beside a path. */
function besides(path: string): string {
  if (!swept.has(dirname(path))) sweep(dirname(path));
  return `${path}.equiv-${Math.random().toString(36).slice(2)}.tmp`;
}

/** Writes at `path` the file that is to take the place of `old`, with its owner and, unless one is given, its mode. */
export function writeSuccessor(path: string, old: string, content: string | Buffer, mode?: number): void {
  writeFileSync(path, content, { mode, flush: true });
  const stats = statSync(old, { throwIfNoEntry: false });
  if (!stats) return;
  try {
    if (mode === undefined) chmodSync(path, stats.mode);
    chownSync(path, stats.uid, stats.gid);
  } catch {
    // Only root may give a file away, and some file systems have no modes.
  }
}

/** Replaces a file whole or not at all. */
export function writeText(path: string, content: string | Buffer, mode?: number): void {
  let temporary = '';
  try {
    mkdirSync(dirname(path), { recursive: true });
    const real = behindLinks(path);
    temporary = besides(real);
    writeSuccessor(temporary, real, content, mode);
    renameSync(temporary, real);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw writeError(path, error);
  }
}

/** Replaces a file of equiv's own whole or not at all, without blocking. */
export async function replaceFile(path: string, text: string): Promise<void> {
  const temporary = besides(path);
  try {
    await writeFile(temporary, text, { flush: true });
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw error;
  }
}
