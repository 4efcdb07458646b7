import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digest, UserError } from '#core';
import { writeText } from './disk/write.js';
import { localFolder, makeLocalFolder } from './files.js';

const FORMAT = 1;
/** Below this many bytes, an OpenAPI file is parsed about as quickly as its outline. */
const WORTH_KEEPING = 256 * 1024;

/** As much of an OpenAPI file as it takes to name endpoints. */
export interface SpecOutline {
  base: string;
  endpoints: string[];
  /** The paths of the files that it was read from. */
  files: string[];
}

const stampOf = (files: readonly string[]): string =>
  digest(files.map((file) => existsSync(file) && digest(readFileSync(file))).join());

/** Keeps the outlines of large OpenAPI files in `.equiv/`, so that not every command has to parse them. */
export class SpecOutlines {
  constructor(private readonly root: string) {}

  of(file: string, basePath: string | undefined, read: () => SpecOutline): SpecOutline {
    const path = join(localFolder(this.root), 'openapi', `${digest(`${file} ${basePath}`)}.json`);
    try {
      const { format, stamp, outline } = JSON.parse(readFileSync(path, 'utf8'));
      if (format === FORMAT && stamp === stampOf(outline.files)) return outline;
    } catch {
      // One that is absent or damaged is made anew.
    }
    const outline = read();
    if (outline.files.reduce((bytes, name) => bytes + statSync(name).size, 0) < WORTH_KEEPING) return outline;
    try {
      makeLocalFolder(this.root);
      writeText(path, JSON.stringify({ format: FORMAT, stamp: stampOf(outline.files), outline }));
    } catch (error) {
      // A folder that cannot be written costs only time.
      if (!(error instanceof UserError || 'code' in (error as Error))) throw error;
    }
    return outline;
  }
}
