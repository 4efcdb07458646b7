import { type ApiSpec, type JsonSchema, literal, type Operation, type Style } from '#core';
import { multipart, type Part } from '../body.js';
import { entriesIn, textIn } from '../loose.js';
import { type Flat, flatten } from './flatten.js';
import { FORM, MULTIPART } from './messages.js';
import { isRecord, writeJson, writePairs, writeText } from './write-value.js';

const FORM_STYLE: Style = { style: 'form', explode: true };

type Definitions = ApiSpec['definitions'];

export const isJsonType = (type: string): boolean => /[/+]json\s*(?:;|$)|^(?:\*|application)\/\*/i.test(type);

const escapeXml = (text: string): string => literal(text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`));

function writeXml(field: string, value: unknown, flat: Flat, definitions: Definitions): string {
  const { name = field, prefix, namespace, wrapped, nodeType } = entriesIn(flat.xml);
  const tag = `${prefix ? `${prefix}:` : ''}${name}`.replace(/[^\p{L}\d:._-]/gu, '_');
  const attributes = namespace ? [` xmlns${prefix ? `:${prefix}` : ''}="${escapeXml(`${namespace}`)}"`] : [];
  let inner = '';
  if (Array.isArray(value)) {
    const item = flatten(flat.items, definitions);
    const isWrapped = wrapped || nodeType === 'element';
    inner = value.map((each) => writeXml(isWrapped ? `${name}` : field, each, item, definitions)).join('');
    if (!isWrapped) return inner;
  } else if (isRecord(value)) {
    for (const [key, each] of Object.entries(value)) {
      const child = flatten(flat.fields.get(key) ?? [], definitions);
      const xml = entriesIn(child.xml);
      if (xml.attribute || xml.nodeType === 'attribute')
        attributes.push(` ${xml.name ?? key}="${writeText(each, escapeXml)}"`);
      else if (xml.nodeType === 'text' || xml.nodeType === 'cdata') inner += writeText(each, escapeXml);
      else inner += writeXml(key, each, child, definitions);
    }
  } else inner = writeText(value, escapeXml);
  return `<${tag}${attributes.join('')}>${inner}</${tag}>`;
}

function writePart(name: string, value: unknown, flat: Flat, mediaType: string | undefined): Part {
  const isFile = flat.format === 'binary' || flat.contentMediaType !== undefined;
  const usual = isFile ? (textIn(flat.contentMediaType) ?? 'application/octet-stream') : undefined;
  const type = mediaType?.includes('*')
    ? usual
    : (mediaType ?? usual ?? (isRecord(value) ? 'application/json' : undefined));
  const content = isRecord(value) ? writeJson(value) : writeText(value, literal);
  return { name, content, type, filename: isFile ? 'example.txt' : undefined };
}

/** A value as a body of one of an operation's media types, with the `Content-Type` that goes with it. */
export function writeBody(
  { body, encoding }: Operation,
  type: string,
  value: unknown,
  definitions: Definitions,
): { type: string; body: string } {
  const flat = flatten([body?.[type] ?? true], definitions);
  const styleOf = (name: string): Style | undefined => (Object.hasOwn(encoding, name) ? encoding[name] : undefined);
  if (isJsonType(type)) {
    // Teams often give a JSON example as its text.
    const isText = typeof value === 'string' && /^\s*[[{]/.test(value) && !flat.types?.includes('string');
    return { type: type.includes('*') ? 'application/json' : type, body: isText ? literal(value) : writeJson(value) };
  }
  if (/[/+]xml\b/i.test(type) && typeof value === 'object') {
    const root = Array.isArray(value) ? { ...flat, xml: { ...entriesIn(flat.xml), wrapped: true } } : flat;
    return { type, body: writeXml(flat.names[0] ?? 'root', value, root, definitions) };
  }
  if (type.toLowerCase().startsWith(FORM) && isRecord(value)) {
    const pairs = Object.entries(value).flatMap(([name, item]) =>
      writePairs(name, item, styleOf(name) ?? (isRecord(item) ? { ...FORM_STYLE, mediaType: 'json' } : FORM_STYLE)),
    );
    return { type, body: pairs.join('&') };
  }
  if (/^multipart\//i.test(type) && isRecord(value)) {
    const parts = Object.entries(value).flatMap(([name, item]) => {
      const field = flatten(flat.fields.get(name) ?? ([] as JsonSchema[]), definitions);
      const each = Array.isArray(item) ? flatten(field.items, definitions) : field;
      return [item].flat().map((one) => writePart(name, one, each, styleOf(name)?.mediaType));
    });
    const kind = type.includes('*') ? MULTIPART : type.split(';')[0];
    const { boundary, bytes } = multipart(parts, literal);
    return { type: `${kind}; boundary=${boundary}`, body: bytes };
  }
  const lines = /(?:ndjson|jsonl)\b/i.test(type) && typeof value === 'object';
  return {
    type: type.includes('*') ? (type.startsWith('text/') ? 'text/plain' : 'application/octet-stream') : type,
    body: lines
      ? [value]
          .flat()
          .map((item) => `${writeJson(item)}\n`)
          .join('')
      : writeText(value, literal),
  };
}
