import { extname } from 'node:path';
import { messageOf } from '../vocabulary/error.js';
import type { Header } from '../vocabulary/flow.js';
import { type Answer, headerOf, type Observation, type Part, type Transcoder } from '../vocabulary/observation.js';
import { mediaTypeOf } from './media-type.js';

/** Marks an answer whose body a plugin's format has turned into JSON, and names that format. */
export const TRANSCODED = 'equiv-format';

const JSON_TYPE = 'application/json';

/** The media type that a body is read by. */
export function bodyTypeOf(headers: readonly Header[]): string | undefined {
  return headerOf(headers, TRANSCODED) ? JSON_TYPE : headerOf(headers, 'content-type');
}

export function transcoderFor(formats: readonly Transcoder[], contentType = ''): Transcoder | undefined {
  const { essence } = mediaTypeOf(contentType);
  return formats.find(({ types }) => types.includes(essence));
}

function transcodePart(part: Part, formats: readonly Transcoder[]): Part {
  const extension = part.name.startsWith('file:') ? extname(part.name).toLowerCase() : '';
  const format = formats.find(({ extensions }) => extensions.includes(extension));
  if (!format || part.body.length === 0) return part;
  return { name: part.name, type: JSON_TYPE, body: Buffer.from(format.toJson(part.body, format.types[0] ?? '')) };
}

/**
 * A decompressed answer with JSON in place of each body that a plugin reads. Redaction, and all that follows it, then
 * needs to know nothing of the format. A body that the plugin cannot read is dropped, since it may hold a secret.
 */
export function transcode({ formats = [], ...answer }: Answer): Observation {
  const type = headerOf(answer.headers, 'content-type') ?? '';
  const format =
    answer.body.length > 0 && !headerOf(answer.headers, TRANSCODED) ? transcoderFor(formats, type) : undefined;
  try {
    if (answer.parts) answer.parts = answer.parts.map((part) => transcodePart(part, formats));
    if (!format) return answer;
    const body = Buffer.from(format.toJson(answer.body, type));
    return { ...answer, body, headers: [...answer.headers, [TRANSCODED, format.name]] };
  } catch (error) {
    return { kind: 'failure', reason: messageOf(error), time: answer.time, took: answer.took };
  }
}
