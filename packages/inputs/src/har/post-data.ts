import { type Header, headerOf, plural } from '#core';
import { multipart, type Part } from '../body.js';
import { type Entries, entriesIn, itemsIn, scalarIn } from '../loose.js';
import { bytesOf } from './fields.js';

export interface PostData {
  bytes?: Buffer;
  /** Its media type, with the boundary that it really has. */
  type?: string;
  /** Why the HAR does not give the whole body. */
  lack?: string;
}

/** Browsers cut the bodies that they keep at about this size. */
const CUT_OFF = 1_000_000;

function asMultipart(params: readonly Entries[], declared: string): PostData {
  const lost = params.find(({ value, fileName }) => value === '(binary)' || (fileName && !value));
  if (lost)
    return { lack: `the HAR does not hold the file that was uploaded as ${JSON.stringify(scalarIn(lost.name))}` };
  const parts = params.map(({ name, value, fileName, contentType }): Part => {
    const inline = fileName ? /^data:[^,]*;base64,(.*)/s.exec(scalarIn(value))?.[1] : undefined;
    return {
      name: scalarIn(name),
      content: Buffer.from(inline ?? scalarIn(value), inline === undefined ? 'utf8' : 'base64').toString('latin1'),
      filename: scalarIn(fileName) || undefined,
      type: scalarIn(contentType).replace(/[\r\n]/g, ''),
    };
  });
  const { boundary, bytes } = multipart(parts);
  return { bytes: Buffer.from(bytes, 'latin1'), type: `${declared.split(';')[0]}; boundary=${boundary}` };
}

/** The body of a HAR's request, from its text or else from its parameters. */
export function postDataOf(request: Entries, headers: readonly Header[], folder: string): PostData {
  const postData = entriesIn(request.postData);
  const declared = headerOf(headers, 'content-type');
  const type = declared ?? (scalarIn(postData.mimeType) || undefined);
  const isMultipart = /^multipart\//i.test(type ?? '');
  const [bytes, params] = [bytesOf(postData, folder), itemsIn(postData.params)];
  const length = Number(headerOf(headers, 'content-length') ?? request.bodySize);
  if (bytes) {
    // Browsers leave the content of uploaded files out of the text, and spoil bytes that are not UTF-8.
    const short = length > bytes.length && (isMultipart || bytes.length >= CUT_OFF);
    if (short) return { lack: `the HAR holds only ${bytes.length} of this body's ${plural(length, 'byte')}` };
    if (length > 0 && length !== bytes.length && scalarIn(postData.text).includes('\ufffd'))
      return { lack: 'the HAR holds this binary body as text, which spoilt it' };
    return { bytes, type };
  }
  if (params.length > 0 && isMultipart) return asMultipart(params, type as string);
  if (params.length > 0) {
    const form = new URLSearchParams(
      params.map(({ name, value }): [string, string] => [scalarIn(name), scalarIn(value)]),
    );
    return { bytes: Buffer.from(`${form}`), type: type ?? 'application/x-www-form-urlencoded' };
  }
  const untold = !(length >= 0) && declared !== undefined && /^P/i.test(scalarIn(request.method));
  const had = length > 0 || untold || headerOf(headers, 'transfer-encoding') !== undefined;
  return had && !/^(?:GET|HEAD)$/i.test(scalarIn(request.method))
    ? { lack: 'the HAR does not hold the body of this request' }
    : {};
}
