import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { Server as NetServer, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { type Observation, unobserved } from '#core';
import { type Connection, type WireRequest, withoutHeaders } from '#targets';
import { Budget, Capture } from '../budget.js';
import type { Exchange } from '../exchange.js';
import { lull } from '../support/lull.js';
import { Roster } from '../support/roster.js';
import { until } from '../support/until.js';
import { CLIENT_LEFT, Forwarding, type ForwardOptions } from '../wire/forward.js';
import { hasBody } from '../wire/headers.js';
import { Line } from '../wire/line.js';
import { declineUpgrade, refuseConnect, tunnel } from '../wire/upgrade.js';
import { Arrival } from './arrival.js';

export interface Upstream {
  connection: Connection;
  takesClientHost: boolean;
  /** The largest body to keep, in bytes. */
  maxBody: number;
  /** A stream that lasts longer than this many milliseconds is not kept. */
  longest: number;
  /** It takes copies from another proxy, and serves no client. */
  mirror?: boolean;
  isRepeatable: ForwardOptions['isRepeatable'];
}

const BUDGET = 64 * 1024 * 1024;
/** How long a stop waits for clients' requests, and for a lull in them. */
const DRAIN_MS = { clients: 20_000, quiet: 250 };

export const UPGRADE = 'a WebSocket or other upgrade goes to A alone';

/** The side of a listener that clients see. */
export abstract class Front {
  requests = 0;
  /** The requests that have not yet been handed over. */
  open = 0;
  draining = false;
  /** The responses that are under way, event streams aside. */
  readonly serving = new Roster<ServerResponse>();
  /** When the latest request came, by `performance.now`. */
  private latest = Number.NEGATIVE_INFINITY;
  private readonly tunnels = new Set<Duplex>();
  private readonly budget: Budget;

  constructor(
    private readonly server: Server,
    protected readonly upstream: Upstream,
  ) {
    this.budget = new Budget(Math.max(BUDGET, 4 * upstream.maxBody));
    const serve = (request: IncomingMessage, response: ServerResponse): void =>
      Line.of(request.socket).take(response, () => {
        if (this.draining) response.shouldKeepAlive = false;
        this.serve(request, response);
      });
    server.on('request', serve).on('checkExpectation', serve).on('connect', refuseConnect);
    if (!upstream.mirror) server.on('checkContinue', serve);
    server.on('upgrade', (request, socket: Socket, early) =>
      Line.of(socket.on('error', ignore)).take(undefined, () => this.upgrade(request, socket, early)),
    );
  }

  protected abstract serve(request: IncomingMessage, response: ServerResponse): void;
  /** The headers that A is to get. */
  protected abstract headersOf(request: IncomingMessage): string[];
  protected abstract take(exchange: Exchange): void;

  /** Tells each client to connect anew, lets its requests finish, and then hangs up on all. */
  async drain(hurried: () => boolean): Promise<void> {
    this.draining = true;
    for (const response of this.serving.all) if (!response.headersSent) response.shouldKeepAlive = false;
    // The HTTP server's own `close` would also drop idle connections, on which a request may already be on its way.
    NetServer.prototype.close.call(this.server);
    await until(
      () => hurried() || (this.serving.size === 0 && performance.now() - this.latest > DRAIN_MS.quiet),
      DRAIN_MS.clients,
    );
    for (const socket of this.tunnels) socket.destroy();
    this.server.close().closeAllConnections();
  }

  protected admit(request: IncomingMessage, response?: ServerResponse): Arrival {
    this.requests++;
    this.open++;
    this.latest = performance.now();
    const arrival = new Arrival(request, this.headersOf(request), this.budget, this.upstream.maxBody);
    if (response) {
      arrival.served = this.serving.add(response);
      response.on('close', arrival.served);
    }
    return arrival;
  }

  protected handOver(exchange: Exchange): void {
    void lull().then(() => {
      this.open--;
      this.take(exchange);
    });
  }

  private forA({ method, url, headers }: Arrival, body?: WireRequest['body']): WireRequest {
    return {
      method,
      url,
      body,
      headers: this.upstream.takesClientHost ? headers : withoutHeaders(headers, (name) => name === 'host'),
    };
  }

  protected serveFromA(
    arrival: Arrival,
    response: ServerResponse,
    body: WireRequest['body'],
    done: (a: Observation) => void,
  ): void {
    const { connection, maxBody, longest, isRepeatable } = this.upstream;
    if (response.destroyed) done(unobserved(CLIENT_LEFT));
    else
      new Forwarding(this.forA(arrival, body), response, {
        connection,
        capture: new Capture(arrival.hold, maxBody),
        longest,
        isRepeatable,
        streaming: arrival.served,
        done,
      });
  }

  private upgrade(request: IncomingMessage, socket: Duplex, early: Buffer): void {
    if (this.upstream.mirror || hasBody(request) || /^h2c?$/i.test(request.headers.upgrade ?? '')) {
      declineUpgrade(this.server, request, socket.off('error', ignore), early);
      return;
    }
    const arrival = this.admit(request);
    this.tunnels.add(socket.on('close', () => this.tunnels.delete(socket)));
    tunnel(this.upstream.connection, this.forA(arrival), request, socket, early);
    this.handOver({ ...arrival.exchange(), lost: UPGRADE });
  }
}

/** A socket that fails also closes, and that is what is followed. */
function ignore(): void {}
