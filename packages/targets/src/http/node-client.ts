import http, { ClientRequest } from 'node:http';
import { isIP } from 'node:net';
import { LIMITS, lazy } from '#core';
import { overflowError } from './errors.js';
import type { TlsFiles } from './tls.js';
import {
  type Call,
  type Client,
  IDLE_MS,
  isSendable,
  pairsOf,
  type Receiver,
  type Upload,
  type WireRequest,
  wireHeader,
  withLength,
  withoutHeaders,
} from './wire.js';

const https = lazy<typeof import('node:https')>('node:https');
const MOST_HEADERS = 4096;

function framed({ method, headers, body }: WireRequest, host: string): string[] {
  const all = wireHeader(headers, 'host') === undefined ? ['Host', host, ...headers] : headers;
  if (wireHeader(headers, 'transfer-encoding') !== undefined) return all;
  const stated = wireHeader(headers, 'content-length');
  if (stated === undefined && body && !Buffer.isBuffer(body)) return [...all, 'Transfer-Encoding', 'chunked'];
  const implied = /^(?:GET|HEAD|OPTIONS|DELETE|TRACE)$/.test(method) ? undefined : '0';
  // Node refuses to announce trailers that it cannot send.
  return withLength(
    withoutHeaders(all, (name) => name === 'trailer'),
    stated ?? (Buffer.isBuffer(body) ? `${body.length}` : implied),
  );
}

function upload(body: Upload, outgoing: http.ClientRequest): void {
  // Not a pipe: a request emits no `drain` once its response is over, though the target may still be reading.
  body.on('data', (chunk: Buffer) => outgoing.destroyed || outgoing.write(chunk, () => body.resume()) || body.pause());
  outgoing.once('close', () => body.resume());
  body.once('close', () => body.readableEnded || outgoing.destroy());
  body.once('end', () => {
    if (body.rawTrailers?.length) outgoing.addTrailers(pairsOf(body.rawTrailers).filter(isSendable));
    outgoing.end();
  });
  // A client may wait for the answer to begin before it sends its body. Headers that go alone take this encoding.
  outgoing.once('socket', (socket) => socket.setDefaultEncoding('latin1'));
  setImmediate(() => body.readableDidRead || outgoing.destroyed || outgoing.flushHeaders());
}

/** The tolerant client: it sends and reads all that is legal in HTTP/1.1, and what old servers get wrong. */
export function nodeClient(url: URL, tls: TlsFiles): Client {
  const secure = url.protocol === 'https:';
  const hostname = url.hostname.replace(/^\[|\]$/g, '');
  const library = secure ? https() : http;
  // The agent's timeout closes only connections that no request is using.
  const agent = new library.Agent({ keepAlive: true, timeout: IDLE_MS, ...tls });
  const fixed = {
    agent,
    protocol: url.protocol,
    hostname,
    port: url.port,
    servername: isIP(hostname) ? '' : hostname,
    insecureHTTPParser: true,
    maxHeaderSize: LIMITS.headers,
  };

  function send(request: WireRequest, receiver: Receiver): Call {
    let over = false;
    let response: http.IncomingMessage | undefined;
    const last = (finish: () => void): void => {
      if (!over) {
        over = true;
        finish();
      }
    };
    const fail = (error: Error): void => last(() => receiver.error(error));
    const headers = framed(request, url.host) as unknown as http.OutgoingHttpHeaders;
    // A user's msw server replaces `request`, and would answer in the target's place.
    const outgoing = new ClientRequest({ ...fixed, method: request.method, path: request.url, headers });
    outgoing.maxHeadersCount = MOST_HEADERS;
    outgoing.on('error', fail);
    outgoing.on('information', ({ statusCode, rawHeaders }) => receiver.interim?.(statusCode, rawHeaders));
    outgoing.on('upgrade', ({ rawHeaders }, socket, rest) => {
      if (receiver.upgrade) return last(() => receiver.upgrade?.(rawHeaders, socket.setTimeout(0), rest));
      socket.destroy();
      last(() => {
        receiver.head(101, '', rawHeaders);
        receiver.end([]);
      });
    });
    outgoing.on('response', (incoming) => {
      // Node would leave out the rest without a word.
      if (incoming.rawHeaders.length >= 2 * MOST_HEADERS) return void outgoing.destroy(overflowError());
      response = incoming;
      receiver.head(incoming.statusCode ?? 0, incoming.statusMessage ?? '', incoming.rawHeaders);
      incoming.on('data', (chunk: Buffer) => over || receiver.data(chunk) || incoming.pause());
      incoming.on('end', () => last(() => receiver.end(incoming.rawTrailers)));
      incoming.on('error', fail);
    });
    if (request.body === undefined || Buffer.isBuffer(request.body)) outgoing.end(request.body);
    else upload(request.body, outgoing);
    return {
      resume: () => response?.resume(),
      abort(reason) {
        if (over) return;
        fail(reason);
        outgoing.destroy();
      },
    };
  }

  return { send, close: async () => agent.destroy() };
}
