import { existsSync, readFileSync, statSync } from 'node:fs';
import { digest, totalOf } from '#core';
import { CacheFile } from './cache-file.js';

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
    const cache = new CacheFile<SpecOutline>(this.root, `openapi/${digest(`${file} ${basePath}`)}`);
    const kept = cache.read(({ files }) => stampOf(files));
    if (kept) return kept;
    const outline = read();
    const size = totalOf(outline.files, (name) => statSync(name).size);
    if (size >= WORTH_KEEPING) cache.write(outline, stampOf(outline.files));
    return outline;
  }
}
