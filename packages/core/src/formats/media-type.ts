import { MIMEType } from 'node:util';
import { type Answer, headerOf } from '../vocabulary/observation.js';
import type { MediaType } from './format.js';

const known = new Map<string, MediaType>();

function parse(text: string): MediaType {
  try {
    const type = new MIMEType(text);
    return { essence: type.essence, parameters: new Map(type.params) };
  } catch {
    return { essence: text.trim(), parameters: new Map() };
  }
}

export function mediaTypeOf(contentType = ''): MediaType {
  let type = known.get(contentType);
  if (!type) {
    if (known.size >= 1000) known.clear();
    type = parse(contentType);
    known.set(contentType, type);
  }
  return type;
}

/** An answer's media type, without its parameters. */
export const essenceOf = ({ headers }: Answer): string => mediaTypeOf(headerOf(headers, 'content-type')).essence;
