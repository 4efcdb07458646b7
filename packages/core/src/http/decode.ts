import zlib from 'node:zlib';
import { declaredCharset, inUtf8 } from '../formats/charset.js';
import { transcode } from '../formats/plugged.js';
import { LIMITS } from '../vocabulary/limits.js';
import { type Answer, headerOf, type Observation, unobserved } from '../vocabulary/observation.js';

type Decompress = (bytes: Buffer, options: { maxOutputLength: number }) => Buffer;

export const DECOMPRESS: Partial<Record<string, Decompress>> = {
  identity: (bytes) => bytes,
  gzip: zlib.gunzipSync,
  'x-gzip': zlib.gunzipSync,
  // Some servers send `deflate` without its zlib wrapper, and browsers accept that.
  deflate: (bytes, options) =>
    (((bytes[0] ?? 0) & 0x0f) === 8 ? zlib.inflateSync : zlib.inflateRawSync)(bytes, options),
  br: zlib.brotliDecompressSync,
  zstd: (zlib as { zstdDecompressSync?: Decompress }).zstdDecompressSync,
};

/** Marks an answer whose body is still in its content coding. It is compared like any other header. */
export const UNDECODED = 'equiv-undecoded';

/** Whether the body is still compressed only because this version of Node cannot read it. */
export function lacksDecoder({ headers }: Answer): boolean {
  return headerOf(headers, UNDECODED) === 'zstd' && !DECOMPRESS.zstd;
}

function unpack(answer: Answer, limit: number): Observation {
  let { body } = answer;
  if (body.length === 0 || answer.undone === 'charset') return answer;
  const coded = answer.undone ? undefined : headerOf(answer.headers, 'content-encoding');
  const codings = coded?.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (codings.length > LIMITS.codings) return unobserved(`the body is packed more than ${LIMITS.codings} times`);
  let step = codings.join(', ');
  try {
    for (const coding of codings.reverse()) {
      const decompress = Object.hasOwn(DECOMPRESS, coding) ? DECOMPRESS[coding] : undefined;
      if (!decompress) throw new TypeError('unknown coding');
      body = decompress(body, { maxOutputLength: limit });
    }
    const contentType = headerOf(answer.headers, 'content-type');
    step = `${declaredCharset(body, contentType)}`;
    body = inUtf8(body, contentType);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') {
      return unobserved(
        limit === answer.mostUnpacked
          ? `a body decompresses to more than shadow.maxBody (${limit} bytes)`
          : `the body decompresses to more than ${limit >> 20} MiB`,
      );
    }
    return { ...answer, body, headers: [...answer.headers, [UNDECODED, step]] };
  }
  return body === answer.body ? answer : { ...answer, body };
}

/** The answer with its body decompressed, in UTF-8 where it declares another charset, and as JSON where a plugin reads it. */
export function decode(answer: Answer, limit: number = answer.mostUnpacked ?? LIMITS.body): Observation {
  const plain = unpack(answer, limit);
  return plain.kind === 'answer' && plain.formats?.length ? transcode(plain) : plain;
}
