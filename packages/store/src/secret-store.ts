import { randomBytes } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Secrets } from '#core';
import { checkFormat, localFolder, makeLocalFolder, parseJsonFile, readText, writeText } from './files.js';

const FORMAT = 1;

interface Stored {
  key?: string;
  flows: Record<string, Secrets>;
}

/** `.equiv/secrets.json`: the values behind the goldens' placeholders, and the key of their digests. */
export class SecretStore {
  private readonly path: string;
  private loaded: Stored | undefined;
  private changed = false;
  private readonly givenKey = process.env.EQUIV_KEY;

  constructor(private readonly root: string) {
    this.path = join(localFolder(root), 'secrets.json');
  }

  private get stored(): Stored {
    if (!this.loaded) {
      const document = existsSync(this.path) ? parseJsonFile(readText(this.path), this.path) : { format: FORMAT };
      checkFormat(document, FORMAT, this.path);
      this.loaded = { flows: {}, ...(document as object) };
    }
    return this.loaded;
  }

  private get keyPath(): string {
    return join(localFolder(this.root), 'key');
  }

  /** With no key anywhere, a new one. It lasts only if `save` or `keepKey` is called. */
  readonly key = (): string => {
    if (this.givenKey) return this.givenKey;
    this.changed ||= !this.stored.key;
    this.stored.key ||=
      (existsSync(this.keyPath) && readText(this.keyPath).trim()) || randomBytes(24).toString('base64url');
    return this.stored.key;
  };

  /** Where nothing was recorded, keeps the key for later runs, so that a finding about a secret can be accepted. */
  keepKey(): string {
    const key = this.key();
    try {
      if (this.changed && !existsSync(this.keyPath)) {
        makeLocalFolder(this.root);
        writeText(this.keyPath, `${key}\n`, 0o600);
      }
    } catch {
      // The run can do without. If nothing can be stored, its evidence says so.
    }
    return key;
  }

  /** When it was last written, in milliseconds since the epoch. */
  get written(): number {
    return statSync(this.path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  }

  /** The key, if there is one yet. */
  get existingKey(): string | undefined {
    return this.givenKey || this.stored.key || existsSync(this.keyPath) ? this.key() : undefined;
  }

  of(source: string): Secrets {
    return this.stored.flows[source] ?? {};
  }

  set(source: string, secrets: Secrets): void {
    this.changed ||= JSON.stringify(secrets) !== JSON.stringify(this.of(source));
    this.stored.flows[source] = secrets;
  }

  save(): void {
    if (!this.changed) return;
    makeLocalFolder(this.root);
    writeText(this.path, `${JSON.stringify({ format: FORMAT, ...this.stored }, undefined, 2)}\n`, 0o600);
  }
}
