import { tryJsonTree } from '../../formats/json.js';
import { type Cursor, descend, itemsAt } from '../../places/place-tree.js';
import { findSecrets } from '../../redaction/find-secrets.js';
import { keyedDigest, MARK } from '../../redaction/marks.js';
import { personalKindOf } from '../../redaction/personal-data.js';
import { isSecretName } from '../../redaction/secret-names.js';
import { isValueColumn, settingName } from '../../redaction/settings.js';
import type { Vault } from '../../redaction/vault.js';
import { canonical } from '../../values/canonical.js';
import { childrenOf, eachText, type Fields, isFields, type Key, textOf, type Value } from '../../values/value.js';
import type { TablePair } from '../../vocabulary/data.js';
import { bytesOf, isTree } from './tags.js';

type Maybe = Value | undefined;

/** The output of bcrypt, Argon2, scrypt, PBKDF2 or crypt(3). */
export const PASSWORD_HASH = /^(?:\$(?:2[abxy]?|argon2\w*|scrypt|pbkdf2[\w-]*|[156y])\$|pbkdf2_\w+\$)\S{16}/;
/** Whole, or in the groups that a card shows. */
const LONG_NUMBER = /(?<![\d.])\d{4}(?:\d{9,15}|(?:[ -]\d{4}){3}|[ -]\d{6}[ -]\d{4,5})(?!\d)/g;
/** A message that shares this many characters in a row with a hidden value may be quoting it. */
const SHORTEST_QUOTE = 4;

const childOf = (value: Maybe, key: Key): Maybe => (isTree(value) ? (value as Fields)[key] : undefined);

export const isSecretSetting = (column: string, row: Fields): boolean =>
  isValueColumn(column) && Object.entries(row).some(([name, it]) => name !== column && settingName(it));

const holdsCard = (text: string): boolean =>
  text.match(LONG_NUMBER)?.some((digits) => personalKindOf(digits, '', false) === 'card number') === true;

/** Keeps a table's secrets and personal data out of all that is shown or stored. */
export class Discretion {
  private readonly root: Cursor<true>;
  private readonly personal: Set<Key | undefined>;

  constructor(
    { name, columns, settings }: TablePair,
    private readonly vault: Vault,
    /** What stands for a hidden text. */
    private readonly markOf = (key: string, text: string): string => `${MARK}text-${keyedDigest(key, text)}`,
  ) {
    this.root = vault.places.inTable(name);
    const declared = Object.entries(settings.columns ?? {}).filter(([, it]) => typeof it !== 'string' && it.personal);
    const paired = columns.filter(
      ({ settings, b }) => settings.personal || (b && this.isHidden(b.name, descend(this.root, b.name, undefined))),
    );
    this.personal = new Set([...declared.map(([column]) => column), ...paired.map((column) => column.name)]);
  }

  private isHidden(key: Key, at: Cursor<true>): boolean {
    return itemsAt(at).length > 0 || (typeof key === 'string' && isSecretName(key.replace(/_?digest$/i, '')));
  }

  private hidesColumn(column: Key | undefined): boolean {
    return this.personal.has(column) || itemsAt(this.root).length > 0;
  }

  private holdsSecret(value: Maybe, at: Cursor<true>): boolean {
    const text = textOf(value) ?? bytesOf(value)?.toString();
    if (text === undefined) return isFields(value) && !isTree(value) && this.holdsSecret(value.$json, at);
    if (PASSWORD_HASH.test(text) || holdsCard(text) || findSecrets(text).length > 0) return true;
    const tree = tryJsonTree(text);
    return tree !== undefined && this.within(tree, undefined, at) !== tree;
  }

  private mark(value: Maybe): Maybe {
    if (value === undefined || value === null || value === '') return value;
    return this.markOf(this.vault.key(), typeof value === 'string' ? value : canonical(value));
  }

  private within(value: Maybe, other: Maybe, at: Cursor<true>): Maybe {
    // What one side has left of a secret may no longer look like one.
    if (this.holdsSecret(other, at)) return this.mark(value);
    if (!isTree(value)) {
      const isSecret = this.holdsSecret(value, at) || (isTree(other) && this.within(other, undefined, at) !== other);
      return isSecret ? this.mark(value) : value;
    }
    let changed = false;
    const children = [...childrenOf(value)].map(([key, child]) => {
      const inner = descend(at, key, child);
      const name = this.holdsSecret(key, undefined) ? this.mark(key) : key;
      const shown = this.isHidden(key, inner) ? this.mark(child) : this.within(child, childOf(other, key), inner);
      changed ||= shown !== child || name !== key;
      return [name, shown];
    });
    if (!changed) return value;
    return Array.isArray(value) ? children.map(([, child]) => child as Value) : Object.fromEntries(children);
  }

  /** Whether all of a column's values are hidden, whatever they are. */
  hides(column: string): boolean {
    return this.hidesColumn(column) || this.isHidden(column, descend(this.root, column, undefined));
  }

  /** A column's value as it may be shown: itself, unless some of it is hidden. `other` is the other side's. */
  show(column: string, value: Maybe, other?: Maybe, row: Fields = {}): Maybe {
    if (isSecretSetting(column, row)) return this.mark(value);
    const at = descend(this.root, column, value);
    return this.hidesColumn(column) || this.isHidden(column, at) ? this.mark(value) : this.within(value, other, at);
  }

  /** A path from a column into its JSON, as far as it names nothing hidden. */
  pathOf(path: readonly Key[], values: readonly Maybe[]): Key[] {
    if (this.hidesColumn(path[0])) return path.slice(0, 1);
    let [at, here] = [this.root, values];
    for (const [depth, key] of path.entries()) {
      if (depth > 0 && this.holdsSecret(key, undefined)) return path.slice(0, depth);
      if (depth > 0) here = here.map((value) => childOf(value, key));
      const parent = at;
      at = here.flatMap((value) => descend(parent, key, value) ?? []);
      if (this.isHidden(key, at)) return path.slice(0, depth + 1);
    }
    return [...path];
  }

  /** What a user's function said of some rows, unless that may quote what is hidden in them. */
  message(message: string, rows: readonly Fields[]): string {
    const said = message.toLowerCase();
    const runs = Array.from(said.slice(SHORTEST_QUOTE - 1), (_, at) => said.slice(at, at + SHORTEST_QUOTE));
    let quotes = false;
    for (const [column, value, row] of rows.flatMap((row) => Object.entries(row).map((it) => [...it, row] as const))) {
      if (this.show(column, value, undefined, row) === value) continue;
      eachText([value, bytesOf(value)?.toString() ?? null], (written) => {
        const text = written.toLowerCase();
        quotes ||= text !== '' && (said.includes(text) || runs.some((run) => text.includes(run)));
      });
    }
    return quotes ? 'its message is left out, since it may quote a secret or personal value' : message;
  }
}
