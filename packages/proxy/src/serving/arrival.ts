import type { IncomingMessage } from 'node:http';
import { Transform } from 'node:stream';
import type { Observation } from '#core';
import { type Upload, wireHeader } from '#targets';
import { type Budget, Capture, Hold } from '../budget.js';
import { type Exchange, requestOf } from '../exchange.js';
import { hasBody, pathAndQuery } from '../wire/headers.js';

/** One request, from its arrival to the moment that it is handed over for comparison. */
export class Arrival {
  readonly method: string;
  readonly url: string;
  readonly hold: Hold;
  readonly body: Capture | undefined;
  /** Says that a stop need not wait for its response any more. */
  served: (() => void) | undefined;

  constructor(
    readonly request: IncomingMessage,
    readonly headers: string[],
    budget: Budget,
    maxBody: number,
  ) {
    this.method = request.method ?? 'GET';
    this.url = pathAndQuery(request.url ?? '/');
    this.hold = new Hold(budget);
    this.body = hasBody(request) ? new Capture(this.hold, maxBody) : undefined;
  }

  get wantsEvents(): boolean {
    return wireHeader(this.headers, 'accept')?.startsWith('text/event-stream') ?? false;
  }

  /** The body as a stream, of which a copy is kept. It is destroyed if the client leaves before the end. */
  upload(): Upload | undefined {
    const { request, body } = this;
    if (!body) return undefined;
    const tap: Transform & Upload = new Transform({
      transform(chunk: Buffer, _, next) {
        body.add(chunk);
        next(null, chunk);
      },
      flush(next) {
        tap.rawTrailers = request.rawTrailers;
        next();
      },
    });
    // Once it has been answered, a request is not told that its connection has closed.
    const { socket } = request;
    const left = (): unknown => tap.writableEnded || tap.destroy();
    socket.once('close', left);
    request.once('end', () => socket.off('close', left));
    return request.pipe(tap);
  }

  /** Says whether all of the body came. */
  async readBody(): Promise<boolean> {
    try {
      if (this.body) for await (const chunk of this.request) this.body.add(chunk);
      return true;
    } catch {
      this.body?.giveUp('the client left before it had sent its request');
      return false;
    }
  }

  exchange(a?: Observation, b?: Observation): Exchange {
    const { request, body, hold } = this;
    if (!request.readableEnded)
      body?.giveUp(
        a?.kind === 'answer' ? 'A answered before it had the whole request' : 'the request did not arrive whole',
      );
    else if (body && request.rawTrailers.length > 0) body.giveUp("a request's trailers go to A alone");
    return { request: requestOf(this.method, this.url, this.headers, body?.bytes), a, b, lost: body?.lost, hold };
  }
}
