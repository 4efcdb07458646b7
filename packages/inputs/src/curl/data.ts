import { basename } from 'node:path';
import { type Bytes, mediaTypeOf, type Part } from '../body.js';
import { refuse } from '../written/unsendable.js';
import { encodeAround } from '../written/variables.js';
import { bytesOf } from './bash.js';
import type { Option } from './options.js';

/** The content of a file, or for `-` what the command is given to read. */
export type Read = (path: string) => Bytes;

export const escapeByte = (byte: Bytes): string => `%${Buffer.from(byte, 'latin1').toString('hex').toUpperCase()}`;

const formEncode = (bytes: Bytes): string =>
  encodeAround(bytes, (plain) => plain.replace(/[^\w.~-]/g, (sign) => (sign === ' ' ? '+' : escapeByte(sign))));

/** `content`, `=content`, `name=content`, `@file` or `name@file`. */
export function urlEncoded(value: string, read: Read): Bytes {
  const at = value.includes('=') ? value.indexOf('=') : value.indexOf('@');
  const content = value[at] === '@' ? read(value.slice(at + 1)) : bytesOf(value.slice(at + 1));
  return (at > 0 ? `${bytesOf(value.slice(0, at))}=` : '') + formEncode(content);
}

/** What `-d` and its kin add up to. */
export function dataOf(options: readonly Option[], read: Read): Bytes {
  return options.reduce((data, [name, value]) => {
    const file = name !== 'data-raw' && value.startsWith('@') ? value.slice(1) : undefined;
    const keepsLines = name === 'data-binary' || name === 'json';
    const plain = (): Bytes =>
      file === undefined ? bytesOf(value) : keepsLines ? read(file) : read(file).replace(/[\r\n\0]/g, '');
    return (
      data +
      (data === '' || name === 'json' ? '' : '&') +
      (name === 'data-urlencode' ? urlEncoded(value, read) : plain())
    );
  }, '');
}

const unquoted = (text: string): string => /^"(.*)"$/s.exec(text)?.[1]?.replace(/\\(["\\])/g, '$1') ?? text.trim();

/** One `-F` or `--form-string`. */
export function partOf([option, value]: Option, read: Read): Part {
  const [, name, written] = /^([^=]*)=(.*)$/s.exec(value) ?? [];
  if (name === undefined || written === undefined) return refuse('-F takes name=content');
  if (option === 'form-string') return { name, content: bytesOf(written) };
  const [first = '', ...attributes] = written.split(/;\s*(?=(?:type|filename|headers|encoder)=)/);
  if (attributes.some((it) => /^(?:headers|encoder)=/.test(it)))
    refuse('equiv does not read headers= or encoder= in -F');
  const attribute = (wanted: string): string | undefined =>
    attributes.filter((it) => it.startsWith(`${wanted}=`)).map((it) => unquoted(it.slice(wanted.length + 1)))[0];
  const [type, filename] = [attribute('type'), attribute('filename')];
  if (!/^[@<]/.test(first)) return { name, content: bytesOf(unquoted(first)), type, filename };
  const path = unquoted(first.slice(1));
  if (first.startsWith('<')) return { name, content: read(path), type };
  const shown = filename ?? basename(path);
  return {
    name,
    content: read(path),
    filename: shown,
    type: type ?? mediaTypeOf(shown) ?? mediaTypeOf(path) ?? 'application/octet-stream',
  };
}
