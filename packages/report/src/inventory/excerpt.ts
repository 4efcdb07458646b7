import { canonical, childrenOf, clip, eachText, figure, isFields, plural, textOf, type Value, type View } from '#core';
import type { Respell } from './display.js';

const LONGEST_TEXT = 100;
const LONGEST_PLAIN = 600;
const WIDTH = 100;
const MOST_LINES = 24;
const MOST_FIELDS = 20;
const DEEPEST = 5;

function leaf(value: Value, name: string, respell: Respell): string {
  const text = textOf(value);
  if (text === undefined) return canonical(value);
  const shown = clip(respell(text.slice(0, 20 * LONGEST_TEXT), name), LONGEST_TEXT);
  return typeof value === 'string' && !value.startsWith('REDACTED-number-') ? JSON.stringify(shown) : shown;
}

function written(value: Value, respell: Respell, name: string, depth: number, width: number): string {
  const isList = Array.isArray(value);
  if (!isList && !isFields(value)) return leaf(value, name, respell);
  const [open, close] = isList ? '[]' : '{}';
  const size = isList ? value.length : Object.keys(value).length;
  const most = depth >= DEEPEST ? 0 : !isList ? MOST_FIELDS : typeof value[0] === 'object' ? 1 : 4;
  const members: string[] = [];
  for (const [key, child] of childrenOf(value)) {
    if (members.length >= most) break;
    const inner = written(child, respell, isList ? name : `${key}`, depth + 1, width);
    members.push(isList ? inner : `${JSON.stringify(clip(respell(`${key}`), LONGEST_TEXT))}: ${inner}`);
    // What follows would be cut anyway.
    if (inner.length > MOST_LINES * WIDTH) break;
  }
  if (size > members.length) members.push(`… ${figure(size - members.length)} more`);
  const line = open + members.join(', ') + close;
  if (line.length + 2 * depth <= width && !line.includes('\n')) return line;
  return `${open}\n  ${members.join(',\n').replaceAll('\n', '\n  ')}\n${close}`;
}

function cut(text: string): string {
  const lines = text.trim().split('\n');
  const shown = lines.slice(0, MOST_LINES).map((line) => clip(line.trimEnd(), 2 * WIDTH));
  return [...shown, ...(lines.length > MOST_LINES ? ['…'] : [])].join('\n');
}

/** JSON of bounded size, with the first of each list. */
export const jsonExcerpt = (value: Value, respell: Respell): string => cut(written(value, respell, '', 0, WIDTH));

export const jsonLine = (value: Value, respell: Respell, name = ''): string =>
  clip(written(value, respell, name, 0, Infinity), 1.6 * WIDTH);

export const textExcerpt = (text: string, respell: Respell): string =>
  cut(clip(respell(text.slice(0, 2 * LONGEST_PLAIN)), LONGEST_PLAIN));

export function bodyExcerpt({ answer, body }: View, respell: Respell): string {
  if (body.format === 'json') return jsonExcerpt(body.value, respell);
  if (body.format === 'bytes') return `(${plural(answer.body.length, 'byte')})`;
  return textExcerpt(answer.body.toString('utf8', 0, 8 * LONGEST_PLAIN), respell);
}

function wordsOnPage(page: Value): string {
  const words: string[] = [];
  eachText(page, (text, path) => {
    const isShown = !path.some((key) => /^(?:@|(?:title|script|style)$)/.test(`${key}`));
    if (isShown && words.length < 20 && path.includes('text()')) words.push(text);
  });
  return words.join(' ');
}

/** What an answer says, on one line, short of any stack trace. */
export function gistOf(view: View, respell: Respell): string {
  const { format, value } = view.body;
  if (format === 'json') return jsonLine(value, respell);
  const text = format === 'html' ? textExcerpt(wordsOnPage(value), respell) : bodyExcerpt(view, respell);
  const [message = ''] = text.replace(/\s+/g, ' ').split(/ at (?:\S+ ){0,3}\(?(?:\/|file:|node:|[A-Z]:\\)/);
  return clip(message.trim(), 1.6 * WIDTH) || (view.answer.body.length > 0 ? `(${format} with no text)` : '');
}

/** A frame as Node, the JVM, .NET, Python, Ruby, PHP or Go prints one. */
const FRAME =
  /\bat [^\n]{0,200}?\.(?:[cm]?[jt]sx?:\d+:\d+|(?:java|kt|scala):\d+\)|cs:line \d+)|Traceback \(most recent call last\)|\.rb:\d+:in |\.php\(\d+\): |goroutine \d+ \[running\]/;

export const showsTrace = ({ answer }: View): boolean => FRAME.test(answer.body.toString('utf8', 0, 16_384));
