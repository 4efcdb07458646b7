import { isUtf8 } from 'node:buffer';
import type { Header } from '../vocabulary/flow.js';
import type { Answer } from '../vocabulary/observation.js';
import { fromUtf16, packedAs, utf16Of } from './packing.js';

const encodingOf = (body: Buffer): BufferEncoding => (isUtf8(body) ? 'utf8' : 'latin1');

function wideText(body: Buffer): string | undefined {
  const wide = utf16Of(body);
  return wide && fromUtf16(body, wide);
}

const bodyText = (body: Buffer): string => wideText(body) || body.toString(encodingOf(body));

/** A text in the encoding of the body that it came from. */
function bytesLike(body: Buffer, text: string): Buffer {
  const wide = utf16Of(body);
  return wide && wideText(body) ? packedAs(wide, Buffer.from(text)) : Buffer.from(text, encodingOf(body));
}

export type Text = [text: string, header?: string, part?: string];

/** The value of each header with its name, then the body, and then each part with its name. */
export function textsOf({ headers, body, parts = [] }: Answer): Text[] {
  return [
    ...headers.map(([name, value]): Text => [value, name]),
    [bodyText(body)],
    ...parts.map((part): Text => [bodyText(part.body), undefined, part.name]),
  ];
}

/** Rewrites the texts of a decoded answer. `index` is each one's among `textsOf`, which a caller that has them passes on. */
export function mapAnswer(
  answer: Answer,
  map: (text: string, header: string | undefined, index: number) => string,
  texts?: readonly Text[],
): Answer {
  const headers = answer.headers.map(([name, value], index): Header => [name, map(value, name, index)]);
  const mapBody = (body: Buffer, index: number): Buffer => {
    const text = texts?.[headers.length + index]?.[0] ?? bodyText(body);
    const changed = map(text, undefined, headers.length + index);
    return changed === text ? body : bytesLike(body, changed);
  };
  const mapped = { ...answer, headers, body: mapBody(answer.body, 0) };
  if (answer.parts)
    mapped.parts = answer.parts.map((part, index) => ({ ...part, body: mapBody(part.body, index + 1) }));
  return mapped;
}
