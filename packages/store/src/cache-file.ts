import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '#core';
import { writeText } from './disk/write.js';
import { localFolder, makeLocalFolder } from './files.js';

const FORMAT = 1;

/** A value in `.equiv/` that only saves time. A file that cannot be read counts as none, and one that cannot be written is done without. */
export class CacheFile<Value> {
  private readonly path: string;

  constructor(
    private readonly root: string,
    name: string,
  ) {
    this.path = join(localFolder(root), `${name}.json`);
  }

  /** `keyOf` gives a digest of all that the value depends on, as that now stands. */
  read(keyOf: (value: Value) => string): Value | undefined {
    try {
      const { format, key, sum, value } = JSON.parse(readFileSync(this.path, 'utf8'));
      return format === FORMAT && sum === digest(JSON.stringify(value)) && key === keyOf(value) ? value : undefined;
    } catch {
      return undefined;
    }
  }

  write(value: Value, key: string): void {
    try {
      makeLocalFolder(this.root);
      writeText(this.path, JSON.stringify({ format: FORMAT, key, sum: digest(JSON.stringify(value)), value }));
    } catch {
      // A read-only checkout works the value out each time.
    }
  }
}
