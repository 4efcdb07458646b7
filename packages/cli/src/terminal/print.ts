import { styleText } from 'node:util';
import { harmless } from '#core';
import { coloured, columnsOf } from './capabilities.js';
import { wrap } from './wrap.js';

type Style = 'red' | 'green' | 'yellow' | 'dim' | 'bold';

/** Marks equiv's own styles until printing, so that they can be told from control sequences in a response. */
const MARK = `\0${Math.random().toString(36).slice(2)}`;
/** Likewise starts a line that is not to be wrapped. */
const WHOLE = `\0${Math.random().toString(36).slice(2)}`;

/** Text that is to be copied or read to the letter, such as a body. */
export const whole = (text: string): string => WHOLE + text.replaceAll('\n', `\n${WHOLE}`);

export function paint(style: Style, text: string): string {
  if (!coloured) return text;
  const [open = '', close = ''] = styleText(style, '|', { validateStream: false } as never)
    .replaceAll('\x1b', MARK)
    .split('|');
  return open + text + close;
}

/** Text from anywhere, with nothing in it that a terminal would act on but equiv's own styles. */
const printable = (text: string): string => text.split(MARK).map(harmless).join('\x1b');

function write(stream: NodeJS.WriteStream, text: string): void {
  const columns = columnsOf(stream);
  const fitted = (line: string): string =>
    line.includes(WHOLE) ? printable(line.replaceAll(WHOLE, '')) : wrap(printable(line), columns);
  stream.write(`${text.split('\n').map(fitted).join('\n')}\n`);
}

export const print = (lines: readonly string[]): void => write(process.stdout, lines.join('\n'));

export const printError = (message: string): void => write(process.stderr, message);

export function printJson(value: unknown, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(printable(`${JSON.stringify(value)}\n`));
}

export const indent = (text: string, margin: string): string => text.replaceAll('\n', `\n${margin}`);

export const width = (): number => process.stdout.columns || 110;
