import type { ServerResponse } from 'node:http';
import { type HttpRequest, type Observation, SAFE_METHODS, unobserved } from '#core';
import {
  type Call,
  type Connection,
  isDropped,
  isSendable,
  lowerCased,
  pairsOf,
  type Receiver,
  reasonOf,
  statedLength,
  type WireRequest,
  wireHeader,
} from '#targets';
import type { Capture } from '../budget.js';
import { requestOf } from '../exchange.js';
import { lull } from '../support/lull.js';
import { cutShort, writeBadGateway, writeHead, writeInterim } from './respond.js';

const NOTHING = Buffer.alloc(0);

export const CLIENT_LEFT = 'the client left before A had answered';
const TOO_LONG = 'A streamed for longer than B may take';

export interface ForwardOptions {
  connection: Connection;
  capture: Capture;
  /** A stream that lasts longer than this many milliseconds is not kept. */
  longest: number;
  /** Whether a request may be sent again if its connection drops. */
  isRepeatable(request: HttpRequest): boolean;
  /** Called if the response is an event stream. */
  streaming?(): void;
  /** Called once, when the response is over. */
  done(observation: Observation): void;
}

/** Streams a target's response to a client, at the client's pace, and keeps a copy. */
export class Forwarding implements Receiver {
  private call: Call;
  private readonly time = Date.now();
  private readonly began = performance.now();
  private status = 0;
  private headers: string[] = [];
  private retried = false;
  private flowing = false;
  private abandoned = false;
  /** The client's socket, until the next lull. What has come by then goes out at once. */
  private held: ServerResponse['socket'] = null;
  private whole = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly request: WireRequest,
    private readonly response: ServerResponse,
    private readonly options: ForwardOptions,
  ) {
    this.call = options.connection.send(request, this);
    response.on('close', () => {
      this.abandoned = true;
      clearTimeout(this.timer);
      if (!response.writableEnded) this.call.abort(new Error('the client left'));
    });
  }

  interim(status: number, headers: string[]): void {
    writeInterim(this.response, status, headers);
  }

  head(status: number, reason: string, headers: string[]): void {
    const { response } = this;
    this.status = status;
    this.headers = headers;
    if (this.request.method !== 'HEAD' && status !== 304) this.options.capture.expect(statedLength(headers));
    writeHead(response, status, reason, headers);
    if (wireHeader(headers, 'content-type')?.startsWith('text/event-stream')) this.options.streaming?.();
    this.held = response.socket;
    this.held?.cork();
    void lull().then(() => this.release());
  }

  private release(): void {
    const { response, held } = this;
    this.held = null;
    if (this.whole) response.end();
    // A stream's first event may be long in coming. `flushHeaders` would re-encode the headers, and an empty write does not.
    else if (!this.flowing && !response.writableEnded && !response.destroyed) response.write(NOTHING);
    held?.uncork();
  }

  data(chunk: Buffer): boolean {
    const { capture, longest } = this.options;
    // A stream with no end, or a client that has stopped reading, must not hold on to the budget.
    if (this.flowing) this.timer ??= setTimeout(() => capture.giveUp(TOO_LONG), longest).unref();
    this.flowing = true;
    if (this.response.write(capture.add(chunk) ?? Buffer.from(chunk))) return true;
    if (this.response.listenerCount('drain') === 0) this.response.on('drain', () => this.call.resume());
    return false;
  }

  end(trailers: string[]): void {
    const { capture, done } = this.options;
    clearTimeout(this.timer);
    if (trailers.length > 0) this.response.addTrailers(pairsOf(trailers).filter(isSendable));
    this.whole = true;
    if (!this.held) this.response.end();
    const headers = lowerCased(trailers.length > 0 ? [...this.headers, ...trailers] : this.headers);
    done(
      capture.lost
        ? unobserved(capture.lost)
        : {
            kind: 'answer',
            status: this.status,
            headers,
            body: capture.bytes,
            formats: this.options.connection.formats,
            mostUnpacked: this.options.connection.mostUnpacked,
            time: this.time,
            took: performance.now() - this.began,
          },
    );
  }

  error(error: Error): void {
    const { request, response, options } = this;
    // A kept-alive connection may close just as a request goes out on it. A client would try a read again, unnoticed.
    if (
      !this.abandoned &&
      !this.retried &&
      this.status === 0 &&
      isDropped(error) &&
      request.body === undefined &&
      SAFE_METHODS.has(request.method) &&
      options.isRepeatable(requestOf(request.method, request.url, request.headers))
    ) {
      this.retried = true;
      this.call = options.connection.send(request, this);
      return;
    }
    if (this.abandoned) {
      options.done(unobserved(CLIENT_LEFT));
      return;
    }
    if (this.status === 0) writeBadGateway(response, reasonOf(error));
    else cutShort(response);
    options.done({ kind: 'failure', reason: reasonOf(error), time: this.time, took: performance.now() - this.began });
  }
}
