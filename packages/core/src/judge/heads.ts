import { endingOf } from '../calls/call.js';
import { essenceOf, mediaTypeOf } from '../formats/media-type.js';
import { TRANSCODED } from '../formats/plugged.js';
import { lacksDecoder, UNDECODED } from '../http/decode.js';
import { DERIVED_HEADERS, MAPPED } from '../http/headers.js';
import type { View } from '../http/view.js';
import { type Fields, noFields, type Value } from '../values/value.js';
import { type Answer, headerOf, OWN_HOST } from '../vocabulary/observation.js';
import { hasUnseen } from './unseen.js';

/** The representation headers whose differing is worth counting. The rest differ in nearly every pair of answers. */
const COUNTED = ['server', 'x-powered-by', 'content-encoding', 'content-type', 'etag'];

const sameHeader = (a: Answer, b: Answer, name: string): boolean =>
  headerOf(a.headers, name) === headerOf(b.headers, name);

const charsetOf = ({ headers }: Answer): string =>
  mediaTypeOf(headerOf(headers, 'content-type')).parameters.get('charset')?.toLowerCase() ?? 'utf-8';

const sameCoding = (a: Answer, b: Answer): boolean => sameHeader(a, b, 'content-encoding') && sameHeader(a, b, MAPPED);

/** Whether the same content was compressed to other bytes, as it is by another level or library. */
function isPackedOtherwise(a: Answer, b: Answer): boolean {
  const [ours, theirs] = [a, b].map(({ headers }) => headerOf(headers, 'content-length'));
  return headerOf(a.headers, 'content-encoding') !== undefined && !!ours && !!theirs && ours !== theirs;
}

/** Whether each side's validators were worked out from the same bytes. */
function sameBytesSent(a: Answer, b: Answer): boolean {
  if (a.body.length === 0 || !a.body.equals(b.body) || !sameCoding(a, b) || charsetOf(a) !== charsetOf(b)) return false;
  if (isPackedOtherwise(a, b) || headerOf(a.headers, TRANSCODED)) return false;
  return !a.body.includes(OWN_HOST) && !a.body.includes('REDACTED-');
}

/** The size of a file that an answer to HEAD speaks of. That of a text may change with its spelling, and says nothing. */
function sizeOfFile(answer: Answer): string | undefined {
  const { status, headers, body } = answer;
  if (status !== 200 || body.length > 0 || headerOf(headers, 'content-encoding')) return undefined;
  const essence = essenceOf(answer);
  const isFile = /^(?:image|audio|video|font)\/(?!svg)|\/(?:pdf|zip|gzip|x-tar|wasm|octet-stream)$/.test(essence);
  return isFile ? headerOf(headers, 'content-length') : undefined;
}

/** Whether a validator has a value at all, as a template with nothing to fill it has not. */
const isFilled = (value: Value | undefined): boolean =>
  value !== undefined && !/^(?:W\/)?"?(?:undefined|null|None)?"?$/.test(`${value}`);

function dropVaryingByCoding(head: Fields): void {
  const varies = `${head['header:vary'] ?? ''}`.split(', ').filter((name) => name && name !== 'accept-encoding');
  if (varies.length > 0) head['header:vary'] = varies.join(', ');
  else delete head['header:vary'];
}

/** Each side's headers and cookies, without what follows from the body or from compression. */
export function headsOf(a: View, b: View, buildHeader: string | undefined): [Fields, Fields] {
  const heads = [a, b].map(({ head, answer }) => {
    const copy = Object.assign(noFields(), head, { status: 0 });
    if (buildHeader) delete copy[`header:${buildHeader}`];
    if (lacksDecoder(answer)) delete copy[`header:${UNDECODED}`];
    return copy as Fields;
  }) as [Fields, Fields];
  const [ours, theirs] = heads;
  const [sizeA, sizeB] = [sizeOfFile(a.answer), sizeOfFile(b.answer)];
  if (sizeA && sizeB) [ours['header:content-length'], theirs['header:content-length']] = [sizeA, sizeB];
  for (const name of DERIVED_HEADERS) {
    const part = `header:${name}`;
    if (ours[part] === theirs[part] || !isFilled(ours[part]) || !isFilled(theirs[part])) continue;
    if (!sameBytesSent(a.answer, b.answer)) theirs[part] = ours[part] as string;
  }
  if (ours['header:vary'] !== theirs['header:vary'] && !sameCoding(a.answer, b.answer))
    for (const head of heads) dropVaryingByCoding(head);
  return heads;
}

export function isRespelled(a: Answer, b: Answer): boolean {
  return COUNTED.some((name) => !sameHeader(a, b, name));
}

/** Whether two answers have the same status and headers to the byte, their dates, lengths and builds aside. */
export function haveIdenticalHeads(a: Answer, b: Answer, buildHeader: string | undefined): boolean {
  if (a.ending && hasUnseen(a)) return false;
  if (a.parts || b.parts || endingOf(a) !== endingOf(b) || a.headers.length !== b.headers.length) return false;
  return a.headers.every(([name, value], index) => {
    const other = b.headers[index];
    return (
      other?.[0] === name &&
      (other[1] === value ||
        name === 'date' ||
        (name === 'content-length' && a.body.length > 0) ||
        name === buildHeader)
    );
  });
}

/** Whether their bodies are the same to the byte too. Then nothing has to be decoded or parsed. */
export function isIdentical(a: Answer, b: Answer, buildHeader: string | undefined): boolean {
  return haveIdenticalHeads(a, b, buildHeader) && (a.body === b.body || a.body.equals(b.body));
}
