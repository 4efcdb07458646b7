import { isUtf8 } from 'node:buffer';
import { extname } from 'node:path';
import { asBytes, digest, type HttpRequest, literal } from '#core';

/** Text in which each character stands for one byte, and which may hold placeholders. */
export type Bytes = string;

export const bytesOfFile = (content: Buffer): Bytes => literal(content.toString('latin1'));

export function bodyOf(bytes: Buffer | undefined): Pick<HttpRequest, 'body' | 'binary'> {
  if (!bytes?.length) return {};
  return isUtf8(bytes) ? { body: bytes.toString() } : { body: bytes.toString('latin1'), binary: true };
}

export const asBody = (bytes: Bytes): Pick<HttpRequest, 'body' | 'binary'> => bodyOf(Buffer.from(bytes, 'latin1'));

const MEDIA_TYPES: Partial<Record<string, string>> = {
  '.gif': 'image/gif',
  '.htm': 'text/html',
  '.html': 'text/html',
  '.jpeg': 'image/jpeg',
  '.jpg': 'image/jpeg',
  '.pdf': 'application/pdf',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain',
  '.xml': 'application/xml',
};

/** The media type that curl gives a file by its name. */
export const mediaTypeOf = (name: string): string | undefined => MEDIA_TYPES[extname(name).toLowerCase()];

export interface Part {
  name: string;
  content: Bytes;
  filename?: string;
  type?: string;
}

/**
 * A `multipart/form-data` body. Its boundary follows from its parts' names, so that a golden stays as it is. `encode` writes
 * their headers in the way that their content is written.
 */
export function multipart(parts: readonly Part[], encode = asBytes): { boundary: string; bytes: Bytes } {
  let boundary = `equiv-${digest(parts.map(({ name }) => name).join(), 8)}`;
  while (parts.some(({ content }) => content.includes(boundary))) boundary = `equiv-${digest(boundary, 16)}`;
  const quoted = (text: string): string => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const sections = parts.map(({ name, content, filename, type }) => {
    const disposition = `form-data; name=${quoted(name)}${filename === undefined ? '' : `; filename=${quoted(filename)}`}`;
    const head = `Content-Disposition: ${disposition}\r\n${type ? `Content-Type: ${type}\r\n` : ''}`;
    return `--${boundary}\r\n${encode(head)}\r\n${content}\r\n`;
  });
  return { boundary, bytes: `${sections.join('')}--${boundary}--\r\n` };
}
