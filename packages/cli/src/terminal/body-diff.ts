import { clip, pairChildren, stringifyJson, tryJson, type Value } from '#core';
import { paint } from './print.js';

const MOST_LINES = 60;
const MOST_TEXT_LINES = 8;
const WIDTH = 160;

/** A line for each side of each place that changed. */
function linesOf(a: Value | undefined, b: Value | undefined, place: string): string[] {
  const children = pairChildren(a, b);
  if (!children) {
    const [ours, theirs] = [a, b].map((value) => (value === undefined ? undefined : stringifyJson(value)));
    if (ours === theirs) return [];
    return [
      ...(ours ? [paint('red', `- ${place}  ${clip(ours, WIDTH)}`)] : []),
      ...(theirs ? [paint('green', `+ ${place}  ${clip(theirs, WIDTH)}`)] : []),
    ];
  }
  const arrivals = new Map(children.flatMap((it) => (it.a === undefined ? [[it.key, it.b] as const] : [])));
  const moves = new Set<unknown>(children.map(({ movedTo }) => movedTo));
  return children.flatMap(({ key, a, b, movedTo }) => {
    const at = place + (typeof key === 'number' ? `[${key}]` : `.${key}`);
    if (movedTo !== undefined && arrivals.has(movedTo))
      return [paint('yellow', `~ ${at}  moved to [${movedTo}]`), ...linesOf(a, arrivals.get(movedTo), at)];
    return a === undefined && moves.has(key) ? [] : linesOf(a, b, at);
  });
}

/** A few lines of each text from the first in which they differ, and of a long line the part where it does. */
function textChanges(a: string, b: string): string[] {
  const [ours, theirs] = [a.split('\n'), b.split('\n')];
  const first = ours.findIndex((line, at) => line !== theirs[at]);
  const start = first < 0 ? ours.length : first;
  let shared = 0;
  while (start + shared < Math.min(ours.length, theirs.length) && ours.at(-1 - shared) === theirs.at(-1 - shared))
    shared++;
  const [one = '', other = ''] = [ours[start], theirs[start]];
  let column = 0;
  while (column < one.length && one[column] === other[column]) column++;
  const from = column > WIDTH / 2 ? column - WIDTH / 4 : 0;
  const side = (lines: string[], sign: string, colour: 'red' | 'green'): string[] => {
    const changed = lines.slice(start, lines.length - shared);
    const written = changed.slice(0, MOST_TEXT_LINES).map((line, at) => {
      const part = at === 0 && from > 0 ? `…${line.slice(from)}` : line;
      return paint(colour, `${sign} line ${start + at + 1}  ${clip(part, WIDTH)}`);
    });
    return changed.length > MOST_TEXT_LINES ? [...written, '…'] : written;
  };
  return [...side(ours, '-', 'red'), ...side(theirs, '+', 'green')];
}

/** The changes from one value to another, for the eye only, each with its place below `root`. */
export function valueChanges(a: Value | undefined, b: Value | undefined, root: string): string[] {
  const lines = linesOf(a, b, root);
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), '…'] : lines;
}

/** The same for two bodies: by place where both are JSON, and else by line. */
export function bodyChanges(a: string, b: string): string[] {
  const [ours, theirs] = [tryJson(a), tryJson(b)];
  return ours === undefined || theirs === undefined ? textChanges(a, b) : valueChanges(ours, theirs, '$');
}
