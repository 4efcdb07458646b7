import { lazy } from '../support/lazy.js';
import { escapeRegExp, figure } from '../support/text.js';
import { LIMITS, PastLimit } from '../vocabulary/limits.js';
import { inUtf8 } from './charset.js';
import type { Format } from './format.js';
import { headerMeaning } from './header-values.js';
import { byName } from './records.js';

const library = lazy<typeof import('@remix-run/multipart-parser')>('@remix-run/multipart-parser');
const LIBRARY_LIMITS = { maxFileSize: LIMITS.body, maxTotalSize: LIMITS.body, maxParts: LIMITS.parts };

/** A part's header block as the library needs it: it would drop a folded line, and take a bare body for headers. */
function unfolded(block: string): string {
  const lines = block.replace(/\r\n[ \t]+/g, ' ');
  if (!/^(?:\r\n[\w-]+:[^\r\n]*)*$/.test(lines)) throw new SyntaxError('a part has a header that cannot be read');
  return lines || '\r\ncontent-type: text/plain';
}

/** The parts, without the preamble and the epilogue, which clients pass over. */
function partsOf(body: Buffer, boundary: string) {
  const [, ...pieces] = `\r\n${body.toString('latin1')}`.split(new RegExp(`\r\n--${escapeRegExp(boundary)}[ \t]*`));
  if (pieces.length < 2 || !pieces.pop()?.startsWith('--')) throw new SyntaxError('the multipart body has no end');
  if (pieces.length > LIMITS.parts) throw new PastLimit(`has more than ${figure(LIMITS.parts)} parts`);
  const parts = pieces.map((piece) => {
    const end = piece.indexOf('\r\n\r\n');
    if (end < 0) throw new SyntaxError('a part has no end to its headers');
    return `--${boundary}${unfolded(piece.slice(0, end))}${piece.slice(end)}\r\n`;
  });
  const plain = Buffer.from(`${parts.join('')}--${boundary}--`, 'latin1');
  return [...library().parseMultipart(plain, { boundary, ...LIBRARY_LIMITS })];
}

/** Each part's headers by their meaning, and its body by its own media type and charset. */
export const parseMultipart: Format['parse'] = (body, type, readPart) => {
  const boundary = type.parameters.get('boundary');
  if (!boundary) throw new SyntaxError('the multipart body has no boundary');
  return partsOf(body, boundary).map((part) => {
    const headers = Object.entries(part.headers)
      .filter(([name]) => name !== 'content-length')
      .map(([name, value = '']) => [name, headerMeaning(name, value, '/')] as const);
    if (headers.some(([, value]) => value.includes('\uFFFD'))) throw new SyntaxError('a header is not UTF-8');
    const contentType = part.headers['content-type'];
    const { format, value, pastLimit } = readPart(inUtf8(Buffer.from(part.bytes), contentType), contentType);
    if (pastLimit) throw new PastLimit(pastLimit);
    // Under one name, the JSON "a" would equal a part that holds just the letter.
    return { headers: byName(headers), [format === 'text' || format === 'bytes' ? format : 'body']: value };
  });
};
