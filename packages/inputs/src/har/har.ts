import { asBytes, type Header, headerOf, type Observation, queryOf, UserError, unobserved, withoutHeader } from '#core';
import { bodyOf } from '../body.js';
import { asRead, type Exchange, linkedCases } from '../captures/exchanges.js';
import type { InputText } from '../input-text.js';
import { type Entries, entriesIn, itemsIn, scalarIn } from '../loose.js';
import {
  type NoRequest,
  opensWebSocket,
  replayedHeaders,
  splitTarget,
  WEBSOCKET,
  whyNotReplayed,
} from '../raw-request.js';
import type { ReadContext, Reader, Skipped } from '../reader.js';
import { bytesOf, headersOf } from './fields.js';
import { postDataOf } from './post-data.js';

const cookiesOf = (message: Entries): string[] =>
  itemsIn(message.cookies).map(({ name, value }) => asBytes(`${scalarIn(name)}=${scalarIn(value)}`));

/** HTTP/2 sends each cookie as a header of its own, and some tools list cookies only apart from the headers. */
function withOneCookieHeader(headers: readonly Header[], request: Entries): Header[] {
  const sent = headers.flatMap(([name, value]) => (name.toLowerCase() === 'cookie' ? [value] : []));
  const cookie = (sent.length > 0 ? sent : cookiesOf(request)).join('; ');
  return [...withoutHeader(headers, 'cookie'), ...(cookie ? [['Cookie', cookie] as const] : [])];
}

/** A capture's URL holds its query. A HAR that was written as a script may have it in `queryString` instead. */
function withQuery(url: string, { request, response }: Entries): string {
  if (url.includes('?') && response) return url;
  const present = new URLSearchParams(queryOf(url));
  const absent = itemsIn(entriesIn(request).queryString)
    .map(({ name, value }): [string, string] => [scalarIn(name), scalarIn(value)])
    .filter(([name]) => name !== '' && !present.has(name));
  return absent.length === 0 ? url : `${url}${url.includes('?') ? '&' : '?'}${new URLSearchParams(absent)}`;
}

function answerOf(response: Entries, folder: string): Observation {
  const status = Number(response.status);
  if (!(status >= 200)) return unobserved('the capture has no answer');
  const content = entriesIn(response.content);
  // A HAR holds a body decoded, whatever its headers say.
  const headers = withoutHeader(headersOf(response), 'content-encoding').map(
    ([name, value]): Header => [name.toLowerCase(), value],
  );
  const type = (headerOf(headers, 'content-type') ?? scalarIn(content.mimeType)).replace(/;\s*charset=[^;]*/i, '');
  const cookies = headerOf(headers, 'set-cookie') === undefined ? cookiesOf(response) : [];
  return {
    kind: 'answer',
    status,
    headers: [
      ...withoutHeader(headers, 'content-type'),
      ['content-type', type],
      ...cookies.map((cookie): Header => ['set-cookie', `${cookie}; Path=/`]),
    ],
    body: bytesOf(content, folder) ?? Buffer.alloc(0),
    time: 0,
    took: 0,
  };
}

function readEntry(entry: Entries, line: number, { file, folder }: ReadContext): Exchange | NoRequest {
  const [request, response] = [entriesIn(entry.request), entriesIn(entry.response)];
  const [method, written] = [scalarIn(request.method).toUpperCase(), scalarIn(request.url).trim()];
  const captured = headersOf(request);
  const scheme = /^([a-z][a-z\d+.-]{1,30}):/i.exec(written)?.[1]?.toLowerCase();
  if (scheme === 'ws' || scheme === 'wss' || response.status === 101 || opensWebSocket(captured)) return WEBSOCKET;
  if (method !== 'CONNECT' && scheme && !/^https?$/.test(scheme)) return `a ${scheme}: URL is not an HTTP request`;
  const target = splitTarget(asBytes(written));
  const refusal = whyNotReplayed(method);
  if (refusal || !target) return refusal ?? 'it has no HTTP URL';
  const { bytes, type, lack } = postDataOf(request, captured, folder);
  const body = bodyOf(bytes);
  let headers = replayedHeaders(withOneCookieHeader(captured, request));
  if (type && type !== headerOf(headers, 'content-type'))
    headers = [...withoutHeader(headers, 'content-type'), ...replayedHeaders([['Content-Type', asBytes(type)]])];
  if (!body.binary) headers = withoutHeader(headers, 'content-encoding');
  return {
    request: { method, url: withQuery(target.url, entry), headers, ...body },
    observation: answerOf(response, folder),
    origin: target.origin,
    line,
    problem: lack && `${file}:${line}: ${lack}\nAdd it to the entry's postData, or capture the request with a proxy`,
  };
}

function entriesOf(input: InputText): { entry: Entries; line: number }[] {
  const top = entriesIn(input.json);
  const { entries } = entriesIn(top.log);
  if (Array.isArray(entries))
    return itemsIn(entries).map((entry, index) => ({ entry, line: input.lineOf(['log', 'entries', index]) }));
  if (top.method && top.url) return [{ entry: { request: top }, line: input.lineOf([]) }];
  throw new UserError('this is not a HAR: it has no log.entries', { place: input.place });
}

/** Tools write entries as they end, or the newest first. Where one has no time, the file's order is all there is. */
function inOrderOfTime<Item extends { entry: Entries }>(items: readonly Item[]): readonly Item[] {
  const timed = items.map((item) => ({ item, time: Date.parse(scalarIn(item.entry.startedDateTime)) }));
  if (timed.some(({ time }) => Number.isNaN(time))) return items;
  return timed.sort((one, other) => one.time - other.time).map(({ item }) => item);
}

export const harReader: Reader = {
  title: 'HAR files',
  extensions: ['.har', '.json'],
  recognises: (input) =>
    input.extension === '.har' ||
    /^\{\s*"log"\s*:\s*\{.*"(?:entries|creator)"\s*:\s*[[{]/s.test(input.jsonHead) ||
    (/^\{\s*"(?:method|url)"\s*:/.test(input.jsonHead) && /"httpVersion"\s*:/.test(input.jsonHead)),
  read(input, context) {
    const [exchanges, skipped]: [Exchange[], Skipped[]] = [[], []];
    for (const { entry, line } of inOrderOfTime(entriesOf(input))) {
      const read = readEntry(entry, line, context);
      if (typeof read === 'string') skipped.push({ file: context.file, line, reason: read });
      else exchanges.push(read);
    }
    // Browsers strip credentials from what they export. Nothing then tells clients apart, and one jar serves them all.
    const stripped = !exchanges.some(({ request }) =>
      request.headers.some(([name]) => /^(?:cookie|authorization)$/i.test(name)),
    );
    const cases = linkedCases(exchanges, context.endpoints).map(({ client, ownCookies, ...item }) =>
      stripped ? item : { ...item, client, ownCookies },
    );
    return { cases, asRead: exchanges.map(asRead), skipped, generated: {}, secrets: {} };
  },
};
