import {
  type Answer,
  formatDuration,
  type Header,
  LIMITS,
  type Observation,
  parseDuration,
  type TargetConfig,
  unobserved,
} from '#core';
import { Chunks } from './chunks.js';
import { isOverflow, isUnsendable, reasonOf } from './errors.js';
import { http1Client } from './http1-client.js';
import { http2Client } from './http2-client.js';
import { Ration } from './ration.js';
import { readPemFiles, type TlsFiles } from './tls.js';
import { type Call, type Client, type Receiver, statedLength, type WireRequest, wireHeader } from './wire.js';

const DEFAULT_TIMEOUT = '30s';
/** No server sends so many 1xx responses before one answer. */
const MOST_INTERIM = 1000;
/** How much of a rationed target's answer is read before it waits for its next turn. */
const PIECES_IN_A_TURN = 10_000;

export function lowerCased(headers: readonly string[]): Header[] {
  const pairs: Header[] = [];
  for (let at = 0; at < headers.length; at += 2)
    pairs.push([(headers[at] as string).toLowerCase(), headers[at + 1] as string]);
  return pairs;
}

/** Decides whether a body that has reached `size` bytes may take `more` memory. If not, it gives the outcome. */
export type BodyGuard = (size: number, more: number) => Error | Observation | undefined;

export interface ObserveOptions {
  guard?: BodyGuard;
  timeout?: number;
  /** What the body is expected to be. If it is, it takes no memory of its own. */
  likely?: Buffer;
}

const withinLimit: BodyGuard = (size) =>
  size > LIMITS.body ? unobserved(`the body is larger than ${LIMITS.body >> 20} MiB`) : undefined;

/** Reports a request that a client refuses to send as it reports any other error. */
function sendBy(client: Client, request: WireRequest, receiver: Receiver): Call {
  try {
    return client.send(request, receiver);
  } catch (error) {
    if (!Buffer.isBuffer(request.body)) request.body?.resume();
    queueMicrotask(() => receiver.error(error as Error));
    return { resume() {}, abort() {} };
  }
}

/** The connections to one running HTTP target. Nothing in a request can make it contact another host. */
export class Connection {
  readonly url: URL;
  readonly timeout: number;
  private readonly basePath: string;
  private readonly tls: TlsFiles;
  private readonly http2: Client | undefined;
  private http1: Client | undefined;
  private ration: Ration | undefined;

  /** The plugins' formats, which its answers carry until they are decoded. */
  formats: Answer['formats'];
  /** What its answers may decompress to, where that is less than any body may. */
  mostUnpacked: number | undefined;

  constructor(config: TargetConfig, url: string) {
    this.url = new URL(url);
    this.basePath = this.url.pathname.replace(/\/$/, '');
    this.timeout = parseDuration(config.timeout ?? DEFAULT_TIMEOUT);
    this.tls = readPemFiles(config.tls);
    this.http2 = config.http2 ? http2Client(this.url, this.tls) : undefined;
  }

  /** From now on, `observe` sheds calls while the target floods it. */
  shedFloods(): void {
    this.ration = new Ration();
  }

  /** Sends a request and streams its response, with no time limit. */
  send(sent: WireRequest, receiver: Receiver): Call {
    const request = this.basePath && sent.url !== '*' ? { ...sent, url: this.basePath + sent.url } : sent;
    if (this.http2 && wireHeader(request.headers, 'upgrade') === undefined)
      return sendBy(this.http2, request, receiver);
    this.http1 ??= http1Client(this.url, this.tls);
    return sendBy(this.http1, request, receiver);
  }

  /** Sends a request and waits for all of its response, within the target's time limit. */
  observe(
    request: WireRequest,
    { guard = withinLimit, timeout = this.timeout, likely }: ObserveOptions = {},
  ): Promise<Observation> {
    const { ration } = this;
    if (ration?.admit() === false) return Promise.resolve(unobserved('it was shed, since B was flooding the proxy'));
    return new Promise((resolve) => {
      const time = Date.now();
      const began = performance.now();
      const chunks = new Chunks(likely);
      let interims = 0;
      let status = 0;
      let headers: Header[] = [];
      const timer = setTimeout(
        () => call.abort(new Error(`no whole answer came within ${formatDuration(timeout)}`)),
        timeout,
      );
      let flooded = false;
      const stopFlood = (reason: Error): void => {
        flooded = true;
        call.abort(reason);
      };
      const receiver: Receiver = {
        interim() {
          if (++interims > MOST_INTERIM) stopFlood(new Error('it sent one interim response after another'));
        },
        head(code, _, raw) {
          status = code;
          headers = lowerCased(raw);
          chunks.stated = statedLength(raw);
        },
        data(chunk) {
          const { held } = chunks;
          chunks.add(chunk);
          const refusal = guard(chunks.size, chunks.held - held);
          if (refusal instanceof Error) stopFlood(refusal);
          else if (refusal) {
            resolve(refusal);
            call.abort(new Error('refused'));
          }
          if (refusal || !ration || chunks.count % PIECES_IN_A_TURN !== 0) return true;
          ration.inTurn(() => call.resume());
          return false;
        },
        end: (trailers) => {
          clearTimeout(timer);
          ration?.finish(false);
          if (trailers.length > 0) headers.push(...lowerCased(trailers));
          resolve({
            kind: 'answer',
            status,
            headers,
            body: chunks.bytes,
            formats: this.formats,
            mostUnpacked: this.mostUnpacked,
            time,
            took: performance.now() - began,
          });
        },
        error(error) {
          clearTimeout(timer);
          ration?.finish(flooded || isOverflow(error));
          if (isUnsendable(error)) resolve(unobserved(`the request cannot be sent: ${error.message}`));
          else resolve({ kind: 'failure', reason: reasonOf(error), time, took: performance.now() - began });
        },
      };
      const call = this.send(request, receiver);
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.http1?.close(), this.http2?.close()]);
  }
}
