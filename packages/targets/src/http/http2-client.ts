import type { ClientHttp2Session, ClientHttp2Stream, OutgoingHttpHeaders } from 'node:http2';
import { isIP } from 'node:net';
import { LIMITS, lazy } from '#core';
import { droppedError } from './errors.js';
import { watchOver } from './http2-watchdog.js';
import type { TlsFiles } from './tls.js';
import {
  type Call,
  type Client,
  IDLE_MS,
  pairsOf,
  type Receiver,
  type Upload,
  type WireRequest,
  wireHeader,
  withoutHeaders,
} from './wire.js';

const http2 = lazy<typeof import('node:http2')>('node:http2');

const MOST_STREAMS = 100;
/** How often a request is sent that the server turns away unread, as it does while it retires a connection. */
const MOST_TRIES = 4;
/** How much of an upload is kept for that. A new stream may send 64 KiB before the server has a say. */
const MOST_KEPT = 256 * 1024;
const NOT_IN_HTTP2 = /^(?:host|connection|keep-alive|proxy-connection|transfer-encoding|upgrade|http2-settings)$/;

function fieldsOf(headers: readonly string[]): Record<string, string[]> {
  const fields: Record<string, string[]> = Object.create(null);
  for (const [given, value] of pairsOf(headers)) {
    const name = given.toLowerCase();
    if (name === 'te') {
      if (/\btrailers\b/i.test(value)) fields.te = ['trailers'];
    } else if (!NOT_IN_HTTP2.test(name)) fields[name] = [...(fields[name] ?? []), value];
  }
  return fields;
}

/** Sends repeated headers apart, or as lists where Node refuses to repeat one of them. */
function withFields<Result>(headers: readonly string[], send: (fields: OutgoingHttpHeaders) => Result): Result {
  const fields = fieldsOf(headers);
  try {
    return send(fields);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_HTTP2_HEADER_SINGLE_VALUE') throw error;
    const lists = Object.entries(fields).map(([name, values]) => [name, values.join(name === 'cookie' ? '; ' : ', ')]);
    return send(Object.fromEntries(lists));
  }
}

const withoutPseudo = (raw: readonly string[]): string[] => withoutHeaders(raw, (name) => name[0] === ':');

/** The connections to one origin. Another opens when all are full, so that long streams hold nothing up. */
class Sessions {
  /** With the number of open streams on each. */
  private readonly all = new Map<ClientHttp2Session, number>();

  constructor(
    private readonly url: URL,
    private readonly tls: TlsFiles,
  ) {}

  private connect(): ClientHttp2Session {
    const hostname = this.url.hostname.replace(/^\[|\]$/g, '');
    const session = http2().connect(this.url.origin, {
      ...this.tls,
      servername: isIP(hostname) ? '' : hostname,
      maxSessionMemory: 256,
      maxHeaderListPairs: LIMITS.headerLines,
      maxSendHeaderBlockLength: LIMITS.headers,
      settings: { enablePush: false, maxHeaderListSize: LIMITS.headers },
    });
    // Its streams report its errors.
    session.on('error', () => {}).on('close', () => this.all.delete(session));
    session.on('timeout', () => this.all.get(session) || session.destroy());
    watchOver(session);
    return session;
  }

  private count(session: ClientHttp2Session, change: number): void {
    if (session.destroyed) return;
    const open = (this.all.get(session) ?? 0) + change;
    this.all.set(session, open);
    session.setTimeout(open === 0 ? IDLE_MS : 0);
  }

  private withRoom(): ClientHttp2Session {
    for (const [session, open] of this.all) {
      if (session.closed || session.destroyed) continue;
      if (open < Math.min(MOST_STREAMS, session.remoteSettings.maxConcurrentStreams ?? MOST_STREAMS)) return session;
    }
    const session = this.connect();
    this.count(session, 0);
    return session;
  }

  open({ method, url, headers, body }: WireRequest): ClientHttp2Stream {
    const session = this.withRoom();
    const own = {
      ':method': method,
      ':path': url,
      ':authority': wireHeader(headers, 'host') || this.url.host,
      ...(Buffer.isBuffer(body) && { 'content-length': body.length }),
    };
    const options = { endStream: body === undefined, waitForTrailers: body !== undefined && !Buffer.isBuffer(body) };
    const stream = withFields(headers, (fields) => session.request({ ...own, ...fields }, options));
    this.count(session, 1);
    return stream.on('close', () => this.count(session, -1));
  }

  close(): void {
    for (const session of this.all.keys()) session.destroy();
  }
}

class Exchange implements Call {
  private stream: ClientHttp2Stream;
  private readonly upload: Upload | undefined;
  /** What has been sent of the body, while the request could still be sent again. */
  private kept: Buffer[] | undefined = [];
  private tries = 0;
  private over = false;

  constructor(
    private readonly sessions: Sessions,
    private readonly request: WireRequest,
    private readonly receiver: Receiver,
  ) {
    if (Buffer.isBuffer(request.body)) this.kept = [request.body];
    else this.upload = request.body;
    this.stream = this.attempt();
    if (this.upload) this.follow(this.upload);
  }

  private follow(upload: Upload): void {
    let size = 0;
    upload.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MOST_KEPT) this.kept = undefined;
      this.kept?.push(chunk);
      if (this.stream.writable && !this.stream.write(chunk)) upload.pause();
    });
    upload.on('end', () => this.stream.end());
    upload.on('close', () => upload.readableEnded || this.abort(droppedError()));
  }

  private attempt(): ClientHttp2Stream {
    const { receiver, request, upload } = this;
    const stream = this.sessions.open(request);
    let failure: Error | undefined;
    let trailers: string[] = [];
    /** The bytes that the response has promised and not yet sent: NaN where it promised none. */
    let owed: number | undefined;
    this.tries++;
    stream.on('headers', (fields, _, raw: string[] = []) => {
      if (!this.over) receiver.interim?.(Number(fields[':status']), withoutPseudo(raw));
    });
    stream.on('response', (fields, _, raw: string[] = []) => {
      const status = Number(fields[':status']);
      this.kept = undefined;
      owed = request.method === 'HEAD' || status === 204 || status === 304 ? 0 : Number(fields['content-length']);
      if (!this.over) receiver.head(status, '', withoutPseudo(raw));
    });
    stream.on('data', (chunk: Buffer) => {
      owed = Number(owed) - chunk.length;
      if (!this.over && !receiver.data(chunk)) stream.pause();
    });
    stream.on('trailers', (_fields, _flags, raw: string[] = []) => {
      trailers = raw;
    });
    // Node also ends a stream that was reset, or whose connection was lost.
    stream.on('end', () => {
      if (owed === 0 || (Number.isNaN(owed) && !stream.rstCode)) this.finish(() => receiver.end(trailers));
    });
    stream.on('error', (error) => {
      failure = error.cause instanceof Error ? error.cause : error;
    });
    stream.on('close', () => {
      const refused = stream.rstCode === http2().constants.NGHTTP2_REFUSED_STREAM;
      if (refused && this.kept && !this.over && this.tries < MOST_TRIES) this.stream = this.attempt();
      else this.finish(() => receiver.error(failure ?? droppedError()));
      upload?.resume();
    });
    stream.on('drain', () => upload?.resume());
    stream.on('wantTrailers', () => withFields(upload?.rawTrailers ?? [], (fields) => stream.sendTrailers(fields)));
    for (const chunk of this.kept ?? []) stream.write(chunk);
    if (!upload || upload.readableEnded) stream.end();
    return stream;
  }

  private finish(tell: () => void): void {
    if (this.over) return;
    this.over = true;
    tell();
  }

  resume(): void {
    this.stream.resume();
  }

  abort(reason: Error): void {
    this.finish(() => this.receiver.error(reason));
    // `close` would first end the upload, and so make a part of it look whole.
    this.stream.destroy(reason);
  }
}

/** HTTP/2: over TLS where the URL says so, else in clear text with prior knowledge. */
export function http2Client(url: URL, tls: TlsFiles): Client {
  const sessions = new Sessions(url, tls);
  return {
    send: (request, receiver) => new Exchange(sessions, request, receiver),
    close: async () => sessions.close(),
  };
}
