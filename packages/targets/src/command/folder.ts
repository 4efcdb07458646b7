import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { LIMITS, type Part, percentEncode, REMOVED } from '#core';
import { mediaTypeFor } from './media-types.js';

/** What stands in output for the folder around a case's own. */
const STAND_IN = '/equiv';
const MOST_FILES = 2000;

/** A fresh folder for one case. Its last name is always `case`, and the rest of its path is hidden in output. */
export class Folder {
  readonly path: string;
  private readonly outer: string;
  /** The permissions that the umask leaves. Only a mode that departs from them shows a choice. */
  private readonly usual: number;
  private readonly given = new Map<string, Buffer>();

  constructor(parent: string) {
    this.outer = mkdtempSync(parent + sep);
    this.path = join(this.outer, 'case');
    mkdirSync(this.path);
    this.usual = lstatSync(this.path).mode;
  }

  put(name: string, content: Buffer): void {
    const path = resolve(this.path, name);
    const inside = relative(this.path, path);
    if (inside === '' || isAbsolute(inside) || inside.split(sep)[0] === '..')
      throw new Error(`the file ${JSON.stringify(name)} would lie outside the case's folder`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    this.given.set(inside.split(sep).join('/'), content);
  }

  hide(output: Buffer): Buffer {
    let text = output.toString('latin1');
    for (const spell of [
      String,
      (path: string) => JSON.stringify(path).slice(1, -1).replaceAll('/', '\\/'),
      percentEncode,
    ])
      text = text.replaceAll(Buffer.from(spell(this.outer)).toString('latin1'), spell(STAND_IN));
    return Buffer.from(text, 'latin1');
  }

  /** Links are not followed. */
  private *entries(folder = ''): Generator<string> {
    const found = readdirSync(join(this.path, folder), { withFileTypes: true });
    if (folder && found.length === 0) yield folder;
    for (const entry of found.sort((one, other) => (one.name < other.name ? -1 : 1))) {
      if (entry.isDirectory()) yield* this.entries(`${folder}${entry.name}/`);
      else yield folder + entry.name;
    }
  }

  /** What a mode says on any machine. The group's permissions are left out, since umasks differ most in them. */
  private traitsOf(mode: number): string {
    const traits = {
      executable: mode & 0o100,
      private: this.usual & 0o044 && !(mode & 0o077),
      'read-only': !(mode & 0o200),
      'writable by all': mode & ~this.usual & 0o002,
      setuid: mode & 0o4000,
      setgid: mode & 0o2000,
    };
    return Object.entries(traits)
      .flatMap(([name, holds]) => (holds ? [name] : []))
      .join(', ');
  }

  /** A part for each file that the command made, changed or removed. */
  written(): Part[] {
    const parts: Part[] = [];
    const note = (name: string, words: string): unknown =>
      parts.push({ name: `file:${name}`, body: this.hide(Buffer.from(`(${words})`)) });
    const gone = new Set(this.given.keys());
    let size = 0;
    for (const name of this.entries()) {
      const path = join(this.path, name);
      const stats = lstatSync(path);
      gone.delete(name);
      size += stats.size;
      if (size > LIMITS.body || parts.length >= MOST_FILES)
        throw new Error(`it left more than ${MOST_FILES} files or ${LIMITS.body >> 20} MiB`);
      if (stats.isDirectory()) note(name, 'an empty folder');
      else if (stats.isSymbolicLink()) note(name, `a link to ${readlinkSync(path)}`);
      else if (!stats.isFile()) note(name, 'a pipe, a socket or a device');
      else {
        const body = readFileSync(path);
        if (!this.given.get(name)?.equals(body))
          parts.push({ name: `file:${name}`, type: mediaTypeFor(body, name), body: this.hide(body) });
        const traits = this.traitsOf(stats.mode);
        if (traits) note(`${name} (mode)`, traits);
      }
    }
    for (const name of gone) parts.push({ name: `file:${name}`, body: Buffer.from(REMOVED) });
    return parts;
  }

  remove(): void {
    rmSync(this.outer, { recursive: true, force: true });
  }
}
