import type { Socket } from 'node:net';
import { LIMITS } from '#core';
import { droppedError, overflowError } from './errors.js';
import { type Head, ResponseParser } from './llhttp.js';
import { type Call, type Receiver, wireHeader } from './wire.js';
import { type Framed, writeRequest } from './write-request.js';

const SWITCHING = 101;

const isInterim = ({ status }: Head): boolean => status >= 100 && status < 200;

/** Opens a socket whose bytes go to `take`. Those of a `lent` one are overwritten once `take` has returned. */
export type Dial = (take: (bytes: Buffer) => void, lent: boolean) => Socket;

export interface Pool {
  idle(link: Link): void;
  gone(link: Link): void;
}

/** One HTTP/1.1 connection, which takes one request at a time. */
export class Link {
  readonly socket: Socket;
  /** When it last fell idle, by `performance.now`. */
  idleSince = 0;
  private readonly parser: ResponseParser;
  /** Set from the request until the last call of it. */
  private receiver: Receiver | undefined;
  private forHead = false;
  private sending = false;
  private reusable = true;
  private paused = false;
  /** The head at which the parser has stopped. */
  private stoppedAt: Head | undefined;
  /** The bytes to come of a body of stated length. They pass by the parser, which would copy them. */
  private remaining = 0;
  /** Set once the parser has read a body to its end. */
  private trailers: string[] | undefined;

  constructor(
    dial: Dial,
    private readonly pool: Pool,
    /** Whether its socket may be handed on after an upgrade, and so has to be read as a stream. */
    upgrades: boolean,
  ) {
    this.parser = new ResponseParser({
      head: (head) => this.onHead(head),
      body: (chunk) => this.deliver(chunk),
      end: (trailers) => {
        this.trailers = trailers;
      },
      surplus: () => {
        this.reusable = false;
      },
    });
    this.reusable = !upgrades;
    this.socket = dial(this.take, !upgrades).on('end', this.onEnd).on('error', this.fail);
    this.socket.once('close', () => {
      this.fail(droppedError());
      this.parser.close();
    });
  }

  send(request: Framed, receiver: Receiver): Call {
    this.receiver = receiver;
    this.forHead = request.head.startsWith('HEAD ');
    this.sending = true;
    this.parser.reset();
    writeRequest(this.socket, request, this.onSent);
    return {
      resume: () => this.receiver === receiver && this.resume(),
      abort: (reason) => this.receiver === receiver && this.fail(reason),
    };
  }

  private resume(): void {
    if (this.paused) this.socket.resume();
    this.paused = false;
  }

  private readonly fail = (error: Error): void => {
    const { receiver } = this;
    this.receiver = undefined;
    this.drop();
    receiver?.error(error);
  };

  drop(): void {
    this.socket.destroy();
    this.pool.gone(this);
  }

  private readonly onSent = (): void => {
    this.sending = false;
    if (!this.receiver) this.socket.destroySoon();
  };

  private readonly onEnd = (): void => {
    if (this.receiver && this.remaining === 0) this.parser.finish();
    this.reusable = false;
    if (this.trailers) this.finish();
    else this.fail(droppedError());
  };

  private deliver(chunk: Buffer): void {
    if (this.receiver?.data(chunk) !== false) return;
    this.paused = true;
    this.socket.pause();
  }

  private onHead(head: Head): boolean {
    const { status, reason, headers, keepAlive } = head;
    if (headers.length >= 2 * LIMITS.headerLines) this.fail(overflowError());
    if (isInterim(head)) {
      this.stoppedAt = head;
      return false;
    }
    const chunked = wireHeader(headers, 'transfer-encoding') !== undefined;
    const length = chunked ? undefined : wireHeader(headers, 'content-length');
    const bodiless = this.forHead || status === 204 || status === 304;
    // A server that announces a body where none may be could yet send it, which would pass for its next answer.
    this.reusable &&= keepAlive && !(bodiless && (chunked || this.forHead || Number(length) > 0));
    this.receiver?.head(status, reason, headers);
    if (!bodiless && length === undefined) return true;
    this.remaining = bodiless ? 0 : Number(length);
    this.stoppedAt = head;
    return false;
  }

  private readonly take = (all: Buffer): void => {
    // What comes unasked would pass for the next answer.
    if (!this.receiver) this.drop();
    let bytes: Buffer | undefined = all;
    while (bytes && this.receiver) bytes = this.remaining > 0 ? this.count(bytes) : this.parse(bytes);
  };

  /** Gives what is left for the next step, if there is one. */
  private parse(bytes: Buffer): Buffer | undefined {
    const taken = this.parser.take(bytes);
    const head = this.stoppedAt;
    this.stoppedAt = undefined;
    if (this.trailers) this.finish(taken !== bytes.length);
    else if (typeof taken !== 'number') this.fail(taken);
    else if (head?.status === SWITCHING) this.switchOver(head, bytes.subarray(taken));
    else if (head && isInterim(head)) {
      this.parser.reset();
      this.receiver?.interim?.(head.status, head.headers);
    } else if (head && this.remaining === 0) this.finish(taken < bytes.length);
    return head && typeof taken === 'number' && taken < bytes.length ? bytes.subarray(taken) : undefined;
  }

  private count(bytes: Buffer): undefined {
    const surplus = bytes.length > this.remaining;
    const own = surplus ? bytes.subarray(0, this.remaining) : bytes;
    this.remaining -= own.length;
    this.deliver(own);
    if (this.remaining === 0) this.finish(surplus);
  }

  private finish(surplus = false): void {
    const { receiver, trailers = [] } = this;
    if (!receiver) return;
    this.receiver = undefined;
    this.trailers = undefined;
    this.resume();
    if (this.sending) this.reusable = false;
    else if (this.reusable && !surplus) this.pool.idle(this);
    else this.socket.destroySoon();
    receiver.end(trailers);
  }

  private switchOver({ reason, headers }: Head, rest: Buffer): void {
    const { receiver, socket } = this;
    if (!receiver?.upgrade) {
      receiver?.head(SWITCHING, reason, headers);
      this.finish(true);
      return;
    }
    this.receiver = undefined;
    this.pool.gone(this);
    receiver.upgrade(headers, socket.pause().off('data', this.take).off('end', this.onEnd), rest);
  }
}
