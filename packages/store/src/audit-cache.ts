import { digest } from '#core';
import { CacheFile } from './cache-file.js';

/** The latest audit of the suite or of one group. */
export class AuditCache<Audit> {
  private readonly file: CacheFile<Audit>;

  /** `key` is a digest of all that the audit depends on. */
  constructor(
    root: string,
    group: string | undefined,
    private readonly key: string,
  ) {
    this.file = new CacheFile(root, `audit/${group === undefined ? 'suite' : digest(group)}`);
  }

  read(): Audit | undefined {
    return this.file.read(() => this.key);
  }

  write(audit: Audit): void {
    this.file.write(audit, this.key);
  }
}
