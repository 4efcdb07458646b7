import { entryOf } from '../support/collections.js';
import type { RedactConfig } from '../vocabulary/config.js';
import type { Transcoder } from '../vocabulary/observation.js';
import { Echoes, isDistinctive } from './echoes.js';
import { layersOf } from './escapes.js';
import { Identities } from './identities.js';
import { inheritedMarks } from './inherited.js';
import { keyedDigest, MARK } from './marks.js';
import { RedactedPlaces } from './redacted-places.js';
import { freeSecretName } from './secret-names.js';

/** A secret under the mark of its name. Basic authentication holds a password, which may show alone. */
export function namedMarks(name: string, value: string): [value: string, mark: string][] {
  const password = /^[ -~][ -9;-~]*:([ -~]+)$/.exec(Buffer.from(value, 'base64').toString())?.[1];
  // A value that stands inside a URL or a document has the escapes of that.
  const own = layersOf(value).map(({ text }): [string, string] => [text, MARK + name]);
  return password ? [...own, [password, `${MARK}${name}-password`]] : own;
}

/** What a run knows of secrets across its flows, so that one has the same name and the same mark in all of them. */
export class Vault {
  readonly echoes = new Echoes();
  /** What answers held at the redacted places. It is kept apart, since the digest of such a place must not depend on it. */
  readonly personal = new Echoes();
  /** The secrets of the targets' environment. One that is known in any other way goes by that mark. */
  readonly inherited = new Echoes();
  /** By the name of their placeholder. A name that a golden uses is here even if its value is missing. */
  readonly values = new Map<string, string | undefined>();
  private readonly names = new Map<string, string>();
  /** The next number to try behind each name. */
  private readonly counts = new Map<string, number>();
  private readonly digests = new Map<string, string>();
  private readonly placeLists = new Map<string, RedactedPlaces>();
  private readonly lacking = new Set<string>();
  private loans: { value: string; name(): string }[] = [];

  constructor(
    /** The key of the digests. */
    readonly key: () => string = () => '',
    readonly places = new RedactedPlaces([]),
    readonly identities = new Identities(),
    /** The plugins' formats, by which it finds the secrets in requests. */
    readonly formats: readonly Transcoder[] = [],
    /** One whose secrets are known here too. It learns nothing from this one. */
    readonly outer?: Vault,
  ) {}

  /** For one exchange of live traffic, whose secrets must not pile up. */
  inner(): Vault {
    return new Vault(this.key, this.places, this.identities, this.formats, this);
  }

  /** Knows the secrets that a program has, if it is started here with some variables of its own. */
  inherit(own: NodeJS.ProcessEnv = {}): void {
    for (const env of [process.env, own])
      for (const [value, mark] of inheritedMarks(env)) this.inherited.add(value, mark);
  }

  /** The names that goldens use, and that have no value. */
  get missing(): string[] {
    return [...this.lacking];
  }

  placesOf(entries: readonly RedactConfig[]): RedactedPlaces {
    return entryOf(this.placeLists, JSON.stringify(entries), () => new RedactedPlaces(entries));
  }

  /** Says whether every flow now knows the value by that mark. */
  mark(value: string, mark: string, into = this.echoes): boolean {
    if (isDistinctive(value)) into.add(value, mark);
    return into.markOf(value) === mark;
  }

  /** The name of the secret that has a keyed digest. */
  nameOfDigest(digest: string): string | undefined {
    if (this.digests.size < this.names.size)
      for (const [value, name] of this.names) this.digests.set(keyedDigest(this.key(), value), name);
    return this.digests.get(digest);
  }

  /** The first value that a name is given stays, and so does the first name of a value. */
  know(name: string, value: string | undefined): void {
    if (this.values.get(name) === undefined) this.values.set(name, value);
    this.lacking[this.values.get(name) === undefined ? 'add' : 'delete'](name);
    if (value === undefined || this.names.has(value)) return;
    if (this.values.get(name) === value) this.names.set(value, name);
    for (const [text, mark] of namedMarks(name, value)) this.mark(text, mark);
  }

  nameOf(value: string): string | undefined {
    return this.names.get(value);
  }

  /** The name of a value. A new one is called after the place where it was found. */
  nameFor(value: string, place: string): string {
    const known = this.names.get(value);
    if (known) return known;
    const base = freeSecretName(place, {});
    const numbered = (count: number): string => (count === 1 ? base : `${base}-${count}`);
    let count = this.counts.get(base) ?? 1;
    while (this.values.has(numbered(count))) count++;
    this.counts.set(base, count);
    const name = numbered(count);
    this.know(name, value);
    return name;
  }

  /** Takes note of what the `auth` hook gave. It gets the mark of what it stands in for, which may have no name yet. */
  lend(value: string, name: () => string): void {
    this.loans.push({ value, name });
  }

  /** Marks what was lent. By now the requests have their placeholders. */
  settleLoans(): void {
    for (const { value, name } of this.loans)
      for (const [text, own] of namedMarks(name(), value)) this.echoes.add(text, own);
    this.loans = [];
  }
}
