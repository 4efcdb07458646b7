import { isUtf8 } from 'node:buffer';
import { UserError } from '../vocabulary/error.js';

/** A whole number as "1,200". The first `toLocaleString` of a process costs it time and megabytes. */
export const figure = (count: number): string => `${count}`.replace(/\B(?=(\d{3})+$)/g, ',');

/** "1 case", "1,200 cases". */
export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${figure(count)} ${count === 1 ? noun : many}`;
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** "a, b, c and 2 more". `total` is how many there are, where `items` are only the first of them. */
export function listed(items: readonly string[], most = 3, total = items.length, joint = ', '): string {
  const shown = items.slice(0, most);
  return shown.join(joint) + (total > shown.length ? ` and ${figure(total - shown.length)} more` : '');
}

/** `name`, or else the first of `name-2`, `name-3` and so on that is not taken. */
export function freeName(name: string, isTaken: (name: string) => unknown, joint = '-'): string {
  let free = name;
  for (let count = 2; isTaken(free); count++) free = name + joint + count;
  return free;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

/** Percent-decodes `text`, or gives it back if it is not validly encoded. */
export function percentDecode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function percentEncode(text: string): string {
  return encodeURIComponent(Buffer.from(text).toString());
}

export interface Span {
  start: number;
  end: number;
}

/** Replaces spans of `text`. They are in order and do not overlap. */
export function splice<Item extends Span>(text: string, spans: readonly Item[], by: (span: Item) => string): string {
  let result = '';
  let from = 0;
  for (const span of spans) {
    result += text.slice(from, span.start) + by(span);
    from = span.end;
  }
  return result + text.slice(from);
}

/** Sorts spans and drops each that overlaps an earlier or longer one. */
export function disjoint<Item extends Span>(spans: Item[]): Item[] {
  let reached = 0;
  return spans
    .sort((one, other) => one.start - other.start || other.end - one.end)
    .filter((span) => {
      if (span.start < reached) return false;
      reached = span.end;
      return true;
    });
}

/** A text's UTF-8 with one character for each byte, as header values are held. */
export const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

/** One word of a POSIX shell command, whatever the text holds. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A character as `\u001b`, for output that must not hold it as it is. */
export const unicodeEscape = (sign: string): string => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it finds
const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/;
/** The second sign of what a CI runner takes for an order: `::error::`, `##[error]`, `##vso[…]` or `##teamcity[…]`. */
const CI_COMMAND = /#(?<=##)(?=(?:vso|teamcity)?\[)|:(?<=^[^\S\n]*::)(?=[\w-]+(?: .*)?::)/;
const UNSAFE = new RegExp(`${CONTROL.source}|${CI_COMMAND.source}`, 'gm');

/** Text from anywhere, with nothing in it that a terminal or a CI log would act on. JSON keeps its meaning. */
export const harmless = (text: string): string => text.replace(UNSAFE, unicodeEscape);

const UTF8 = new TextDecoder();

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

export const notUtf8 = (place: string): UserError =>
  new UserError('the file is not UTF-8 text', {
    place,
    detail:
      'Save it with the UTF-8 encoding. In Windows PowerShell, > and >> write UTF-16: use Out-File -Encoding utf8',
  });

/** The text of a user's file, without its byte order mark. A zero byte is valid UTF-8, but only UTF-16 and binary files have one. */
export function textOfFile(bytes: Buffer, nameOf: () => string): string {
  const text = UTF8.decode(bytes);
  if (isUtf8(bytes) && !bytes.includes(0)) return text;
  throw notUtf8(`${nameOf()}:${lineAt(text, text.search(/[\0\ufffd]/))}`);
}
