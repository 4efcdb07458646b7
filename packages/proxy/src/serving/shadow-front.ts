import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { unobserved } from '#core';
import { wireHeader } from '#targets';
import { type Exchange, requestOf } from '../exchange.js';
import type { Shadow } from '../judging/shadow.js';
import { lull } from '../support/lull.js';
import { CLIENT_LEFT } from '../wire/forward.js';
import { forwardedHeaders, restoreMirroredHost, SHADOW_HEADER } from '../wire/headers.js';
import { writeAnswer } from '../wire/respond.js';
import type { Arrival } from './arrival.js';
import type { Canary } from './canary.js';
import { Front, UPGRADE } from './front.js';

export interface FrontOptions {
  maxBody: number;
  mirror: boolean;
  canary: Canary | undefined;
}

/** Has each request served, by A or the canary, and hands it over for comparison. */
export class ShadowFront extends Front {
  private readonly canary: Canary | undefined;

  constructor(
    server: Server,
    private readonly shadow: Shadow,
    { maxBody, mirror, canary }: FrontOptions,
  ) {
    const { a, b } = shadow.court;
    const { connection } = a.instance;
    super(server, {
      connection,
      takesClientHost: a.takesClientHost,
      maxBody,
      longest: b.instance.connection.timeout,
      mirror,
      isRepeatable: (request) => shadow.endpoints.isRepeatable(request),
    });
    this.canary = canary;
  }

  protected headersOf(request: IncomingMessage): string[] {
    return forwardedHeaders(request);
  }

  protected take(exchange: Exchange): void {
    this.shadow.take(exchange);
  }

  protected serve(request: IncomingMessage, response: ServerResponse): void {
    const { canary } = this;
    const { mirror } = this.upstream;
    // The proxy's own requests may pass the mirror that feeds it.
    if (mirror && wireHeader(request.rawHeaders, SHADOW_HEADER) !== undefined)
      return void response.writeHead(202).end();
    const arrival = this.admit(request, response);
    if (mirror) void this.takeCopy(arrival, response);
    else if (canary?.chooses(arrival) && this.shadow.wants(arrival.method, arrival.url))
      void this.serveFromB(arrival, response, canary);
    else
      void lull().then(() =>
        this.serveFromA(arrival, response, arrival.upload(), (a) => this.handOver(arrival.exchange(a))),
      );
  }

  private async takeCopy(arrival: Arrival, response: ServerResponse): Promise<void> {
    await arrival.readBody();
    response.writeHead(202, { 'content-length': 0 }).end();
    restoreMirroredHost(arrival.headers);
    const exchange = arrival.exchange();
    if (arrival.wantsEvents) exchange.lost = 'an event stream is not asked for again';
    if (wireHeader(arrival.headers, 'sec-websocket-key') !== undefined) exchange.lost = UPGRADE;
    this.handOver(exchange);
  }

  /** B's answer is held until it is whole, so that A can still serve the client if B fails at any point. */
  private async serveFromB(arrival: Arrival, response: ServerResponse, canary: Canary): Promise<void> {
    // The body is kept apart from the budget, since A must get it even when the comparison is shed.
    const chunks: Buffer[] = [];
    if (arrival.body) arrival.request.on('data', (chunk: Buffer) => chunks.push(chunk));
    if (!(await arrival.readBody())) return this.handOver(arrival.exchange(unobserved(CLIENT_LEFT)));
    const body = arrival.body && Buffer.concat(chunks);
    const request = requestOf(arrival.method, arrival.url, arrival.headers, body);
    if (!this.upstream.isRepeatable(request))
      return this.serveFromA(arrival, response, body, (a) => this.handOver(arrival.exchange(a)));

    const attempt = await canary.ask(request, arrival.hold);
    if ('answer' in attempt) {
      writeAnswer(response, attempt.answer);
      return this.handOver(arrival.exchange(undefined, attempt.answer));
    }
    this.serveFromA(arrival, response, body, async (a) => this.handOver(arrival.exchange(a, await attempt.weigh(a))));
  }
}
