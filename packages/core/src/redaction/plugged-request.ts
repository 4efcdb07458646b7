import { transcoderFor } from '../formats/plugged.js';
import { unpacked } from '../http/packing.js';
import { bodyBytes, fillRequest, secretNameOf } from '../http/template.js';
import type { HttpRequest, Secrets } from '../vocabulary/flow.js';
import { headerOf, type Transcoder } from '../vocabulary/observation.js';

/**
 * What a request's body holds, where it is in a plugin's format. Undefined where it is not, or where it is text that
 * the plugin cannot read, which can be searched as it stands.
 */
export function pluggedBody(
  request: HttpRequest,
  formats: readonly Transcoder[],
  secrets: Secrets,
): { json?: string } | undefined {
  const type = formats.length > 0 && request.body ? headerOf(request.headers, 'content-type') : undefined;
  const format = type && transcoderFor(formats, type);
  if (!format) return undefined;
  const filled = fillRequest({ ...request, url: '/' }, (name) => secrets[secretNameOf(name) ?? ''] ?? '');
  const plain = unpacked(filled as HttpRequest);
  try {
    return { json: format.toJson(bodyBytes(plain) as Buffer, type) };
  } catch {
    return plain.binary ? {} : undefined;
  }
}
