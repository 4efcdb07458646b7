import { isUtf8 } from 'node:buffer';
import zlib from 'node:zlib';
import type { HttpRequest } from '../vocabulary/flow.js';
import { LIMITS } from '../vocabulary/limits.js';
import { headerOf } from '../vocabulary/observation.js';
import { DECOMPRESS } from './decode.js';

const PACKERS: Partial<Record<string, (bytes: Buffer) => Buffer>> = {
  gzip: zlib.gzipSync,
  'x-gzip': zlib.gzipSync,
  deflate: zlib.deflateSync,
  br: zlib.brotliCompressSync,
  zstd: (zlib as { zstdCompressSync?: (bytes: Buffer) => Buffer }).zstdCompressSync,
  latin1: (bytes) => Buffer.from(bytes.toString(), 'latin1'),
  'utf-16le': (bytes) => Buffer.from(bytes.toString(), 'utf16le'),
  'utf-16be': (bytes) => Buffer.from(bytes.toString(), 'utf16le').swap16(),
};

export const isPacking = (name: string): boolean => Object.hasOwn(PACKERS, name);

function withBody({ binary: _, packing: __, ...request }: HttpRequest, bytes: Buffer): HttpRequest {
  return isUtf8(bytes)
    ? { ...request, body: bytes.toString() }
    : { ...request, body: bytes.toString('latin1'), binary: true };
}

export const bytesOf = ({ body = '', binary }: HttpRequest): Buffer => Buffer.from(body, binary ? 'latin1' : 'utf8');

/** Which UTF-16 some bytes are in, by their mark or by the zero in the first sign. */
export function utf16Of(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes.length < 4 || bytes.length % 2 === 1) return undefined;
  const [first, second, third, fourth] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && third && fourth === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second && third === 0 && fourth)
    ? 'utf-16be'
    : undefined;
}

/** The text of UTF-16 bytes, if they come back from it exactly. */
export function fromUtf16(bytes: Buffer, packing: string): string | undefined {
  const text = (packing === 'utf-16be' ? Buffer.from(bytes).swap16() : bytes).toString('utf16le');
  return /\p{Cs}/u.test(text) ? undefined : text;
}

export const packedAs = (packing: string, bytes: Buffer): Buffer => PACKERS[packing]?.(bytes) ?? bytes;

/** The request with a compressed or UTF-16 body as plain text, and with what it takes to pack that again. */
export function unpacked(request: HttpRequest): HttpRequest {
  const coding = headerOf(request.headers, 'content-encoding')?.trim().toLowerCase() ?? '';
  if (!request.body || request.packing || !(request.binary || coding || request.body.includes('\0'))) return request;
  let bytes = bytesOf(request);
  const packing: string[] = [];
  try {
    if (isPacking(coding) && DECOMPRESS[coding]) {
      bytes = DECOMPRESS[coding](bytes, { maxOutputLength: LIMITS.body });
      packing.push(coding);
    }
  } catch {
    // It is not what its header says, and is searched as it is.
  }
  const wide = utf16Of(bytes);
  const text = wide && fromUtf16(bytes, wide);
  if (wide && text) packing.unshift(wide);
  return packing.length > 0 ? { ...withBody(request, text ? Buffer.from(text) : bytes), packing } : request;
}

/** The request as it is sent. */
export function packed(request: HttpRequest): HttpRequest {
  const bytes = request.packing?.reduce((inner: Buffer, packing) => packedAs(packing, inner), bytesOf(request));
  return bytes ? withBody(request, bytes) : request;
}
