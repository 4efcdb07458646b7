import { clip } from '../support/text.js';
import { binary, bytesOf, dateOf, errorOf, isTagged, listOf, need, regExpOf, symbolOf, text } from './decode-leaves.js';
import {
  BYTE_KINDS,
  type Encoded,
  isTag,
  kindInWords,
  kindTagOf,
  NUMBER_ARRAYS,
  type Tagged,
  unescapeKey,
} from './tags.js';

type Path = (string | number)[];

/** The fields that an error has of itself, which are not enumerable. */
const OF_ERRORS = ['message', 'cause', 'errors'];
const MADE_DETAILS = ['$class', '$hidden', '$symbols', '$registered'];

function define(owner: object, key: PropertyKey, value: unknown, enumerable = true): void {
  if (key === 'lastIndex' && owner instanceof RegExp) owner.lastIndex = value as number;
  else Object.defineProperty(owner, key, { value, enumerable, writable: true, configurable: true });
}

/** An encoded value that no value can be made from. */
export class Undecodable extends Error {}

class Decoder {
  private readonly path: Path = [];
  /** The objects that are being filled, by the length of their paths. */
  private readonly open: object[] = [];
  private readonly made = new Map<Encoded, unknown>();

  constructor(private readonly root: Encoded) {}

  private under<Result>(key: string | number, work: () => Result): Result {
    this.path.push(key);
    const result = work();
    this.path.pop();
    return result;
  }

  private child(key: string | number, encoded: Encoded): unknown {
    return this.under(key, () => this.read(encoded));
  }

  private begin<Made extends object>(encoded: Encoded, value: Made): Made {
    this.open[this.path.length] = value;
    this.made.set(encoded, value);
    return value;
  }

  private fill(array: unknown[], items: readonly Encoded[]): unknown[] {
    for (const [index, item] of items.entries()) {
      if (isTagged(item) && Number.isInteger(item.$holes) && Number(item.$holes) > 0)
        array.length += Number(item.$holes);
      else array.push(this.child(index, item));
    }
    return array;
  }

  private pairs(tag: string, content: Encoded | undefined): [unknown, unknown][] {
    const read = (entry: Encoded): [unknown, unknown] => {
      const [field, ...more] = isTagged(entry) ? Object.entries(entry) : [];
      if (field && more.length === 0) return [unescapeKey(field[0]), this.child(...field)];
      need(Array.isArray(entry) && entry.length === 2, 'a list of entries, each [key, value] or { "key": value }');
      return this.read(entry) as [unknown, unknown];
    };
    return this.under(tag, () => listOf(content).map((entry, index) => this.under(index, () => read(entry))));
  }

  private same(path: readonly Encoded[]): unknown {
    const encoded = path.reduce((parent, key) => (parent as Tagged | undefined)?.[`${key}`] as Encoded, this.root);
    need(this.made.has(encoded), 'the keys that lead to an earlier object');
    return this.made.get(encoded);
  }

  /** A value of a kind, still without its fields. */
  private ofKind(tag: string, tagged: Tagged): unknown {
    const [kind, content] = [tag.slice(1), tagged[tag] as Encoded];
    if (BYTE_KINDS.includes(kind)) return binary(kind, bytesOf(content));
    if (NUMBER_ARRAYS.includes(kind)) {
      const item = (it: Encoded): unknown => (kind.startsWith('Big') ? BigInt(`${it}`) : this.read(it));
      return new (Reflect.get(globalThis, kind))(listOf(content).map(item));
    }
    switch (kind) {
      case 'undefined':
        return undefined;
      case 'number':
        return Number(text(content, /^(?:NaN|-?Infinity|-0)$/, '"NaN", "Infinity", "-Infinity" or "-0"'));
      case 'BigInt':
        return BigInt(text(content, /^-?\d+$/, 'digits in a text'));
      case 'Symbol':
        return symbolOf(tagged);
      case 'boxed':
        return Object(this.child(tag, content));
      case 'Date':
        return dateOf(content);
      case 'RegExp':
        return regExpOf(content);
      case 'Error':
        return errorOf(content);
      case 'URL':
        return new URL(`${content}`);
      case 'URLSearchParams':
        return new URLSearchParams(text(content, /^/, 'a text'));
      case 'Headers':
        return new Headers(this.pairs(tag, content) as [string, string][]);
      case 'cycle': {
        const ancestor = Number(content) > 0 ? this.open[this.path.length - Number(content)] : undefined;
        need(ancestor !== undefined, 'the number of steps up to an object');
        return ancestor;
      }
      case 'same':
        return this.same(listOf(content));
      case 'Array': {
        const array = this.begin(tagged, []);
        return this.under(tag, () => this.fill(array, listOf(content)));
      }
      case 'Set': {
        const set = this.begin(tagged, new Set());
        for (const item of this.child(tag, listOf(content)) as unknown[]) set.add(item);
        return set;
      }
      case 'Map': {
        const map = this.begin(tagged, new Map());
        for (const [key, value] of this.pairs(tag, content)) map.set(key, value);
        return map;
      }
      default:
        throw new Undecodable(`${kindInWords(tagged)} cannot be made from JSON`);
    }
  }

  private object(tagged: Tagged): unknown {
    const tag = kindTagOf(tagged);
    const keys = Object.keys(tagged).filter((key) => key !== tag);
    if (tagged.$class || keys.some((key) => isTag(key) && !MADE_DETAILS.includes(key)))
      throw new Undecodable(
        `${tagged.$class || tag ? kindInWords(tagged) : clip(JSON.stringify(tagged), 60)} cannot be made from JSON`,
      );
    let value: unknown;
    try {
      value = tag ? this.ofKind(tag, tagged) : tagged.$class === null ? Object.create(null) : {};
    } catch (error) {
      throw error instanceof Undecodable
        ? error
        : new Undecodable(`"${tag}" ${`${(error as Error).message}`.replace(/^(?!takes )/, 'is wrong: ')}`);
    }
    const fields = keys.filter((key) => !isTag(key));
    if (typeof value !== 'object' || value === null || tag === '$cycle' || tag === '$same') {
      if (fields.length > 0) throw new Undecodable(`${kindInWords(tagged)} has no field "${fields[0]}"`);
      return value;
    }
    this.begin(tagged, value);
    for (const key of fields)
      define(
        value,
        unescapeKey(key),
        this.child(key, tagged[key] as Encoded),
        !(tag === '$Error' && OF_ERRORS.includes(key)),
      );
    for (const [key, field] of Object.entries(tagged.$hidden ?? {}))
      define(
        value,
        unescapeKey(key),
        this.under('$hidden', () => this.child(key, field)),
        false,
      );
    for (const [key, field] of tagged.$symbols ? this.pairs('$symbols', tagged.$symbols) : [])
      define(value, key as symbol, field);
    return value;
  }

  read(encoded: Encoded): unknown {
    if (typeof encoded !== 'object' || encoded === null) return encoded;
    return Array.isArray(encoded) ? this.fill(this.begin(encoded, []), encoded) : this.object(encoded);
  }
}

/** A fresh value from what `encodeValue` or a user wrote. Throws `Undecodable` for functions and instances of users' classes. */
export const decodeValue = (encoded: Encoded): unknown => new Decoder(encoded).read(encoded);
