import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '#core';
import { writeText } from './disk/write.js';
import { localFolder, makeLocalFolder } from './files.js';

const FORMAT = 1;

/** The latest audit of the suite or of one group. It only saves time, so a file that cannot be used counts as none. */
export class AuditCache<Audit> {
  private readonly path: string;

  /** `key` is a digest of all that the audit depends on. */
  constructor(
    private readonly root: string,
    group: string | undefined,
    private readonly key: string,
  ) {
    this.path = join(localFolder(root), 'audit', `${group === undefined ? 'suite' : digest(group)}.json`);
  }

  read(): Audit | undefined {
    try {
      const { format, key, sum, audit } = JSON.parse(readFileSync(this.path, 'utf8'));
      return format === FORMAT && key === this.key && sum === digest(JSON.stringify(audit)) ? audit : undefined;
    } catch {
      return undefined;
    }
  }

  write(audit: Audit): void {
    try {
      makeLocalFolder(this.root);
      writeText(
        this.path,
        JSON.stringify({ format: FORMAT, key: this.key, sum: digest(JSON.stringify(audit)), audit }),
      );
    } catch {
      // A read-only checkout is audited each time.
    }
  }
}
