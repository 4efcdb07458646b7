import { isUtf8 } from 'node:buffer';
import { digest } from '../support/digest.js';
import { figure, plural } from '../support/text.js';
import { Opaque, type Value } from '../values/value.js';
import { LIMITS, PastLimit } from '../vocabulary/limits.js';
import type { Body, Format } from './format.js';
import { parseHtml } from './html.js';
import { parseJson, startsAsJsonTree } from './json.js';
import { mediaTypeOf } from './media-type.js';
import { parseMultipart } from './multipart.js';
import { parseCsv, parseEventStream, parseForm, parseJsonLines, parseJsonStream, parseTsv } from './records.js';
import { parseXml } from './xml.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });
const fromText =
  (parse: (text: string) => Value) =>
  (body: Buffer): Value =>
    parse(utf8.decode(body));

const BOM = Buffer.from('\uFEFF');

export function hasBom(body: Buffer): boolean {
  return body[0] === BOM[0] && body[1] === BOM[1] && body[2] === BOM[2];
}

const IN_JSON = ',[{';

const FORMATS: readonly Format[] = [
  {
    name: 'json',
    title: 'JSON',
    types: /[/+]json$/,
    separators: IN_JSON,
    parse: (body) => parseJson(hasBom(body) ? body.subarray(BOM.length) : body),
  },
  {
    name: 'json-lines',
    title: 'JSON Lines',
    types: /\/(?:x-)?(?:ndjson|jsonl|json-?lines)$/,
    separators: IN_JSON,
    parse: fromText(parseJsonLines),
  },
  {
    name: 'json-stream',
    title: 'JSON',
    types: /\/x-json-stream$/,
    separators: IN_JSON,
    parse: fromText(parseJsonStream),
  },
  { name: 'html', title: 'HTML', types: /^text\/html$/, markup: true, separators: '<', parse: fromText(parseHtml) },
  { name: 'xml', title: 'XML', types: /[/+]xml$/, markup: true, separators: '<', parse: fromText(parseXml) },
  { name: 'form', title: 'form data', types: /\/x-www-form-urlencoded$/, separators: '&', parse: fromText(parseForm) },
  { name: 'multipart', title: 'multipart', types: /^multipart\//, separators: '', parse: parseMultipart },
  { name: 'csv', title: 'CSV', types: /\/csv$/, separators: ',\n', parse: fromText(parseCsv) },
  { name: 'tsv', title: 'TSV', types: /\/tab-separated-values$/, separators: '\t\n', parse: fromText(parseTsv) },
  {
    name: 'event-stream',
    title: 'as an event stream',
    types: /^text\/event-stream$/,
    separators: `${IN_JSON}\n`,
    parse: fromText(parseEventStream),
  },
];

export function formatOf(contentType: string | undefined): Format | undefined {
  const { essence } = mediaTypeOf(contentType);
  return FORMATS.find(({ types }) => types.test(essence));
}

export function plainBody(body: Buffer): Body {
  if (isUtf8(body)) return { format: 'text', markup: false, value: body.toString() };
  const value = new Opaque('bytes', `${plural(body.length, 'byte')}, sha256 ${digest(body, 32)}`);
  return { format: 'bytes', markup: false, value };
}

/** What a body has too many of to be read in its format, in words that follow "its body". Undefined if nothing. */
export function excessOf(
  body: Buffer,
  contentType: string | undefined,
  limits: Record<'tags' | 'values', number> = LIMITS,
): string | undefined {
  if (body.length <= Math.min(limits.tags, limits.values)) return undefined;
  const declared = formatOf(contentType);
  const json = declared?.name === 'html' && startsAsJsonTree(body) && excessOf(body, 'application/json', limits);
  if (json || !declared) return json || undefined;
  const unit = declared.markup ? 'tags' : 'values';
  let count = 0;
  for (const sign of Buffer.from(declared.separators))
    for (let at = body.indexOf(sign); at >= 0; at = body.indexOf(sign, at + 1))
      if (++count > limits[unit]) return `has more than ${figure(limits[unit])} ${unit}`;
  return undefined;
}

/** Reads a body by its media type. One that does not parse is read as text or bytes. `level` counts the multiparts around it. */
export function readBody(body: Buffer, contentType: string | undefined, level = 0): Body {
  const format = formatOf(contentType);
  if (!format || body.length === 0) return plainBody(body);
  // PHP and Express call whatever they send HTML unless told otherwise. Read as HTML, JSON would lose its spaces.
  const json = format.name === 'html' && startsAsJsonTree(body) ? readBody(body, 'application/json') : undefined;
  if (json && (json.format === 'json' || json.pastLimit)) return json;
  try {
    if (format.name === 'multipart' && level >= LIMITS.partDepth)
      throw new PastLimit(`nests deeper than ${LIMITS.partDepth} levels of parts`);
    const excess = excessOf(body, contentType);
    if (excess) throw new PastLimit(excess);
    const value = format.parse(body, mediaTypeOf(contentType), (part, type) => readBody(part, type, level + 1));
    return { format: format.name, markup: format.markup ?? false, value };
  } catch (error) {
    return { ...plainBody(body), ...(error instanceof PastLimit && { pastLimit: error.message }) };
  }
}
