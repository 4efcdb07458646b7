import { isUtf8 } from 'node:buffer';
import { formatOf } from '../formats/body.js';
import { parseJson, stringifyJson, tryJsonTree } from '../formats/json.js';
import { byName } from '../formats/records.js';
import { REPRESENTATION_HEADERS } from '../http/headers.js';
import { type Fields, textOf } from '../values/value.js';
import type { Reply } from '../vocabulary/effects.js';
import type { Header } from '../vocabulary/flow.js';
import { type Answer, headerOf, withoutHeader } from '../vocabulary/observation.js';
import { dependencyOf, isPlaybackPart } from '../vocabulary/part-names.js';
import { decodedBody } from './write-call.js';

const LONGEST_REPLY = 8 << 20;

/** They would not fit a body that has been redacted, or given B's ids. */
const CHECKSUM = /^(?:content-md5|(?:content-|repr-)?digest|x-amz-(?:crc32|checksum-.*))$/;

const withoutSpace = (text: string): string => text.replace(/\s+/g, '');

function bodyFields(bytes: Buffer, type: string | undefined): Fields {
  if (bytes.length === 0) return {};
  if (bytes.length > LONGEST_REPLY) return { tooLong: true };
  if (!isUtf8(bytes))
    return formatOf(type) || type?.startsWith('text/')
      ? { latin1: bytes.toString('latin1') }
      : { base64: bytes.toString('base64') };
  const text = bytes.toString();
  const body = tryJsonTree(bytes) && parseJson(bytes, true);
  // Parsing puts keys that are numbers in order, and renames those that repeat.
  const isKept = body && (!/"\d+"\s*:/.test(text) || withoutSpace(stringifyJson(body)) === withoutSpace(text));
  return isKept && !stringifyJson(body).includes('\\u0000(repeat') ? { body } : { text };
}

/** A reply as it is kept: readable, so that its secrets can be found, and with all that it takes to give it again. */
export function writeReply({ status, headers, body }: Reply): Fields {
  const decoded = decodedBody(withoutHeader(headers, 'content-type'), body);
  const kept = headers.filter(
    ([name]) =>
      (!REPRESENTATION_HEADERS.has(name) && !CHECKSUM.test(name)) || (name === 'content-encoding' && !decoded),
  );
  return { status, headers: byName(kept), ...bodyFields(decoded ?? body, headerOf(headers, 'content-type')) };
}

/** Why B cannot be given what A's dependencies gave A, if it cannot. */
export function whyUnplayable({ parts }: Answer): string | undefined {
  const part = parts?.find(({ name, body }) => isPlaybackPart(name) && body.includes('},"tooLong":true}'));
  return part && `a reply of ${dependencyOf(part.name)} is over ${LONGEST_REPLY >> 20} MiB, and was not recorded`;
}

function bytesOf({ body, text, latin1, base64 }: Fields): Buffer {
  if (typeof base64 === 'string') return Buffer.from(base64, 'base64');
  if (typeof latin1 === 'string') return Buffer.from(latin1, 'latin1');
  return Buffer.from(body === undefined ? `${text ?? ''}` : stringifyJson(body));
}

export function readReply(written: Fields): Reply {
  const headers = Object.entries(written.headers as Fields).flatMap(([name, values]) =>
    [values].flat().map((value): Header => [name, `${value}`]),
  );
  return { status: Number(textOf(written.status)), headers, body: bytesOf(written) };
}
