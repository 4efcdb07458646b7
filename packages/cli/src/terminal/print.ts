import { styleText } from 'node:util';
import { harmless } from '#core';

type Style = 'red' | 'green' | 'yellow' | 'dim' | 'bold';

const { NO_COLOR, FORCE_COLOR = '0', TERM } = process.env;
const coloured = !NO_COLOR && (FORCE_COLOR !== '0' || (process.stdout.isTTY && TERM !== 'dumb'));
/** Marks equiv's own styles until printing, so that they can be told from control sequences in a response. */
const MARK = `\0${Math.random().toString(36).slice(2)}`;

export function paint(style: Style, text: string): string {
  if (!coloured) return text;
  const [open = '', close = ''] = styleText(style, '|', { validateStream: false } as never)
    .replaceAll('\x1b', MARK)
    .split('|');
  return open + text + close;
}

/** Text from anywhere, with nothing in it that a terminal would act on but equiv's own styles. */
const printable = (text: string): string => text.split(MARK).map(harmless).join('\x1b');

export function print(lines: readonly string[]): void {
  process.stdout.write(printable(`${lines.join('\n')}\n`));
}

export function printError(message: string): void {
  process.stderr.write(printable(`${message}\n`));
}

export function printJson(value: unknown, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(printable(`${JSON.stringify(value)}\n`));
}

export const indent = (text: string, margin: string): string => text.replaceAll('\n', `\n${margin}`);

export const width = (): number => process.stdout.columns || 110;
