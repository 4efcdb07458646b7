import { stripVTControlCharacters } from 'node:util';
import { Help } from '../commander.js';

const NARROWEST = 20;
const boxes = Object.assign(new Help(), { minWidthToWrap: NARROWEST });

/** A command is pasted, and the spaces in a quoted value may be the difference, so neither is broken. */
const UNBROKEN = /\bequiv [a-z]+(?: (?!-)\S+)?(?: -\S+(?: \S+)*)?|"(?:[^"\\]|\\.)*"/g;
/** Stands for a space in those. Printable text has no control character of its own. */
const GLUE = '\x01';
/** What later lines hang under: a margin, a sign, and a short first column such as an id. */
const LEAD = /^ *(?:[✓✗?!-] )?(?:\S{1,8} {2,})?/;

/** A printable line, broken between words to fit some columns. */
export function wrap(line: string, columns: number): string {
  if (line.length <= columns || boxes.displayWidth(line) <= columns) return line;
  const hang = LEAD.exec(stripVTControlCharacters(line))?.[0].length ?? 0;
  const glued = line.replace(UNBROKEN, (text) => text.replaceAll(' ', GLUE));
  const [fitting = ''] = boxes.boxWrap(glued, columns).split('\n');
  // A label keeps its first word, however long.
  const first = boxes.displayWidth(fitting) > hang ? fitting : fitting + /\s*\S*/.exec(glued.slice(fitting.length));
  const margin = ' '.repeat(columns - hang < NARROWEST ? 0 : hang);
  const rest = glued.slice(first.length).trim();
  const later = rest ? boxes.boxWrap(rest, columns - margin.length).split('\n') : [];
  return [first, ...later.map((text) => margin + text)].join('\n').replaceAll(GLUE, ' ');
}
