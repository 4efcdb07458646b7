import {
  type Answer,
  bodyTypeOf,
  canonical,
  type Fields,
  type Header,
  isFields,
  isPlaybackPart,
  type Key,
  readBody,
  type Value,
  View,
  withoutHeader,
} from '#core';
import { WRITERS } from './write-body.js';

/** The lists in a larger body are cut behind the last item that is mutated. */
const LARGEST_WHOLE = 16_384;
const FEWEST_ITEMS = 3;

export const bodiesOf = (view: View): Map<string, View> => new Map([['body', view], ...view.others]);

/** A copy in which the place holds `next`, or is gone. All that is not on the way there is shared. */
function replaced(
  value: Value | undefined,
  [key, ...rest]: readonly Key[],
  next: Value | undefined,
): Value | undefined {
  if (key === undefined) return next;
  const child = replaced((value as Fields)[key], rest, next);
  if (Array.isArray(value)) return child === undefined ? value.toSpliced(+key, 1) : value.with(+key, child);
  const { [key]: _, ...others } = value as Fields;
  return child === undefined ? others : { ...(value as Fields), [key]: child };
}

function cut(value: Value, kept: readonly (readonly Key[])[], depth: number): Value {
  const inner = (key: Key, child: Value): Value =>
    cut(
      child,
      kept.filter((path) => path[depth] === key),
      depth + 1,
    );
  if (isFields(value)) return Object.fromEntries(Object.entries(value).map(([name, it]) => [name, inner(name, it)]));
  if (!Array.isArray(value)) return value;
  const length = Math.max(FEWEST_ITEMS, ...kept.map((path) => Number(path[depth] ?? 0) + 2));
  // The columns of a table are a list too.
  if (value.length < 200 && !value.some((item) => typeof item === 'object')) return value;
  return value.slice(0, length).map((item, index) => inner(index, item));
}

function cookieLine([part, cookie]: [string, Value]): Header {
  const { value, ...attributes } = cookie as Fields;
  const written = Object.entries(attributes).map(([name, own]) =>
    own === true
      ? name
      : `${name}=${own === 'long ago' ? new Date(0).toUTCString() : `${own}`.replace('invalid: ', '')}`,
  );
  return ['set-cookie', [`${part.slice('cookie:'.length).split(' ')[0]}=${value ?? ''}`, ...written].join('; ')];
}

/** A recorded answer, ready to be changed at any place. */
export class Specimen {
  /** With its bodies written as its mutants' are, so that a mutant differs from it in nothing else. */
  answer: Answer;
  readonly parts: Fields;
  /** Whether a body is so large that its lists are cut. */
  shortened = false;
  /** Whether a body in some format could not be written again. */
  flattened = false;
  /** The bodies that can only be changed as the text or bytes that they are. */
  readonly raw = new Set<string>();
  /** Those of them that are held with one character for each byte. */
  private readonly bytes = new Set<string>();
  private meaning: string | undefined;
  private readonly writers = new Map<string, (value: Value) => string>();

  /** `paths` are the places that will be changed. */
  constructor(
    answer: Answer,
    private readonly url: string,
    paths: readonly (readonly Key[])[],
  ) {
    const view = new View(answer, url);
    // A mutant stands for an answer of B, which holds no replies.
    this.answer = { ...answer, parts: answer.parts?.filter(({ name }) => !isPlaybackPart(name)) };
    this.parts = view.parts;
    for (const [name, own] of bodiesOf(view)) {
      const { format, value } = own.body;
      const type = bodyTypeOf(own.answer.headers);
      const writer = WRITERS[format];
      const write = writer && ((it: Value) => writer(it, type));
      const isLarge = own.answer.body.length > LARGEST_WHOLE;
      const inside = paths.filter(([part]) => part === name);
      const kept = write && isLarge ? cut(value, inside, 1) : value;
      const body = write && Buffer.from(write(kept));
      if (body && (format === 'json' || readBody(body, type).format === format)) {
        this.writers.set(name, write);
        this.parts[name] = kept;
        this.answer = this.withBody(name, body);
        this.shortened ||= isLarge;
      } else {
        this.raw.add(name);
        if (format === 'text') continue;
        this.parts[name] = own.answer.body.toString('latin1');
        this.bytes.add(name);
        this.flattened ||= format !== 'bytes';
      }
    }
  }

  private withBody(name: string, body: Buffer | undefined): Answer {
    const { answer } = this;
    if (name === 'body') return { ...answer, body: body ?? Buffer.alloc(0) };
    const others = answer.parts?.filter((part) => part.name !== name) ?? [];
    const parts = body ? [...others, { ...answer.parts?.find((part) => part.name === name), name, body }] : others;
    return { ...answer, parts: parts.length > 0 ? parts : undefined };
  }

  valueAt(path: readonly Key[]): Value | undefined {
    return path.reduce((value: Value | undefined, key) => (value as Fields | undefined)?.[key], this.parts);
  }

  /** The answer with `next` at a place, or with nothing there. */
  with(path: readonly Key[], next: Value | undefined): Answer {
    const { answer } = this;
    const part = `${path[0]}`;
    const parts = replaced(this.parts, path, next) as Fields;
    const value = parts[part];
    if (part === 'status')
      return answer.ending
        ? { ...answer, ending: { ...answer.ending, text: `${value}` } }
        : { ...answer, status: Number(value) };
    if (part.startsWith('header:')) {
      const name = part.slice('header:'.length);
      const own: Header[] = value === undefined ? [] : [[name, `${value}`]];
      return { ...answer, headers: [...withoutHeader(answer.headers, name), ...own] };
    }
    if (part.startsWith('cookie:')) {
      const cookies = Object.entries(parts).filter(([name]) => name.startsWith('cookie:'));
      return { ...answer, headers: [...withoutHeader(answer.headers, 'set-cookie'), ...cookies.map(cookieLine)] };
    }
    const text = value === undefined ? undefined : (this.writers.get(part) ?? String)(value);
    return this.withBody(part, text === undefined ? text : Buffer.from(text, this.bytes.has(part) ? 'latin1' : 'utf8'));
  }

  /** Whether a mutant only spells the same answer otherwise, as HTML with no `<body>` tag does. */
  isRespelledBy(mutant: Answer): boolean {
    this.meaning ??= canonical(new View(this.answer, this.url).parts);
    return canonical(new View(mutant, this.url).parts) === this.meaning;
  }
}
