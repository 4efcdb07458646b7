import { randomBytes } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Secrets, UserError } from '#core';
import { change, type Draft } from './disk/change.js';
import { localFolder, readDocument, readText } from './files.js';

const FORMAT = 1;
const PRIVATE = 0o600;

interface Stored {
  key?: string;
  flows: Record<string, Secrets>;
}

/** `.equiv/secrets.json`: the values behind the goldens' placeholders, and the key of their digests. */
export class SecretStore {
  private readonly path: string;
  private loaded: Stored | undefined;
  /** The flows that were set since it was saved. */
  private readonly changed = new Map<string, Secrets>();
  private readonly givenKey = process.env.EQUIV_KEY;
  private ownKey: string | undefined;

  constructor(private readonly root: string) {
    this.path = join(localFolder(root), 'secrets.json');
  }

  private read(): Stored {
    return { flows: {}, ...readDocument<Partial<Stored>>(this.path, FORMAT) };
  }

  private get stored(): Stored {
    this.loaded ??= this.read();
    return this.loaded;
  }

  private get keyPath(): string {
    return join(localFolder(this.root), 'key');
  }

  private keptKey(): string | undefined {
    return (existsSync(this.keyPath) && readText(this.keyPath).trim()) || undefined;
  }

  /** The key is kept at once, so that runs which start together agree on it. */
  private makeKey(): string {
    const fresh = randomBytes(24).toString('base64url');
    try {
      return change(this.root, (draft) => {
        const kept = this.keptKey();
        if (!kept) draft.write(this.keyPath, `${fresh}\n`, PRIVATE);
        return kept ?? fresh;
      });
    } catch (error) {
      // The run can do without. If it has something to store, that says what is wrong.
      if (error instanceof UserError) return fresh;
      throw error;
    }
  }

  /** With no key anywhere, a new one. */
  readonly key = (): string => {
    if (this.givenKey) return this.givenKey;
    this.ownKey ??= this.stored.key || (this.keptKey() ?? this.makeKey());
    return this.ownKey;
  };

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
    if (JSON.stringify(secrets) !== JSON.stringify(this.of(source))) this.changed.set(source, secrets);
    this.stored.flows[source] = secrets;
  }

  /** Adds what was set to the file as it now is, which another run may have written meanwhile. */
  save(draft: Draft): void {
    if (this.changed.size === 0 && (this.ownKey ?? this.stored.key) === this.stored.key) return;
    const { key = this.ownKey, flows } = this.read();
    this.loaded = { key, flows: { ...flows, ...Object.fromEntries(this.changed) } };
    draft.write(this.path, `${JSON.stringify({ format: FORMAT, ...this.loaded }, undefined, 2)}\n`, PRIVATE);
    this.changed.clear();
  }
}
