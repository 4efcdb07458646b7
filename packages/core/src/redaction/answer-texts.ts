import { isUtf8 } from 'node:buffer';
import { fromUtf16, packedAs, utf16Of } from '../http/packing.js';
import type { Header } from '../vocabulary/flow.js';
import type { Answer } from '../vocabulary/observation.js';

function bodyText(body: Buffer): [text: string, toBytes: (text: string) => Buffer] {
  const wide = utf16Of(body);
  const text = wide && fromUtf16(body, wide);
  if (wide && text) return [text, (changed) => packedAs(wide, Buffer.from(changed))];
  const encoding = isUtf8(body) ? 'utf8' : 'latin1';
  return [body.toString(encoding), (changed) => Buffer.from(changed, encoding)];
}

type Text = [text: string, header?: string, part?: string];

/** The value of each header with its name, then the body, and then each part with its name. */
export function textsOf({ headers, body, parts = [] }: Answer): Text[] {
  return [
    ...headers.map(([name, value]): Text => [value, name]),
    [bodyText(body)[0]],
    ...parts.map((part): Text => [bodyText(part.body)[0], undefined, part.name]),
  ];
}

/** Rewrites the texts of a decoded answer. `index` is each one's among `textsOf`. */
export function mapAnswer(
  answer: Answer,
  map: (text: string, header: string | undefined, index: number) => string,
): Answer {
  const headers = answer.headers.map(([name, value], index): Header => [name, map(value, name, index)]);
  const mapBody = (body: Buffer, index: number): Buffer => {
    const [text, toBytes] = bodyText(body);
    const changed = map(text, undefined, headers.length + index);
    return changed === text ? body : toBytes(changed);
  };
  const mapped = { ...answer, headers, body: mapBody(answer.body, 0) };
  if (answer.parts)
    mapped.parts = answer.parts.map((part, index) => ({ ...part, body: mapBody(part.body, index + 1) }));
  return mapped;
}
