import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { type Captured, type HttpRequest, LIMITS, type TargetConfig, unobserved } from '#core';
import { type HttpInstance, listen, readPemFiles, type TlsFiles, wireHeader, withoutHeaders } from '#targets';
import type { Hold } from '../budget.js';
import type { Exchange } from '../exchange.js';
import { until } from '../support/until.js';
import { endToEnd, takesClientHost } from '../wire/headers.js';
import { checkNoLoop, createServer } from '../wire/listener.js';
import { Front, type Upstream } from './front.js';

/** What passed through, and the origin at which its client reached the listener. */
export interface Tapped extends Captured {
  origin?: string;
  /** Why the request was not kept whole. */
  lost?: string;
}

export interface TapListener {
  /** Resolves when a request may go on to A, with the function that is to be told what came of it. */
  admit(method: string, url: string): Promise<(tapped: Tapped) => void>;
  /** Whether an ETag or a date that a client holds came from an answer that the listener was told of. */
  knows(validator: string): boolean;
  isRepeatable(request: HttpRequest): boolean;
  /** Told of what cannot be recorded at all. */
  leaveOut(reason: string): void;
}

export interface TapOptions {
  a: HttpInstance;
  config: TargetConfig;
  listen: string | number;
  /** Paths of the PEM files for a TLS listener. */
  tls?: Partial<Record<keyof TlsFiles, string>>;
  listener: TapListener;
}

export interface RunningTap {
  url: string;
  /** Lets the requests that are under way finish, unless it is `hurried`, and stops. */
  close(hurried: () => boolean): Promise<void>;
}

const CONDITIONS = ['if-none-match', 'if-modified-since'];
const OTHER_HOST = 'the recorder was asked to be a proxy for a host other than A, and refused';
const CUT_OFF_MS = 1000;

/** Passes clients' requests to A with no header of its own, so that a replay can send just the same. */
class Tap extends Front {
  private readonly waiting = new Map<Hold, (exchange: Exchange) => void>();

  constructor(
    server: Server,
    upstream: Upstream,
    private readonly listener: TapListener,
  ) {
    super(server, upstream);
  }

  protected headersOf({ rawHeaders, method }: IncomingMessage): string[] {
    const headers = endToEnd(rawHeaders).map((text, at, all) =>
      // Not every Node that replays this can read zstd.
      at % 2 === 1 && all[at - 1]?.toLowerCase() === 'accept-encoding' ? text.replace(/,\s*zstd\b[^,]*/, '') : text,
    );
    // A browser that asks about its cache from an earlier day would get an empty answer, which shows nothing of A.
    const isStale = (name: string): boolean => !this.listener.knows(wireHeader(headers, name) ?? '');
    const cached = method === 'GET' && wireHeader(headers, 'user-agent')?.startsWith('Mozilla/');
    return withoutHeaders(headers, (name) =>
      name === 'host' ? !this.upstream.takesClientHost : cached === true && CONDITIONS.includes(name) && isStale(name),
    );
  }

  /** A client that takes the listener for its HTTP proxy sends it the requests and credentials of every host. */
  private isForAnotherHost({ url = '', socket }: IncomingMessage): boolean {
    if (url.startsWith('/') || !URL.canParse(url)) return false;
    const { host, port } = new URL(url);
    return host !== new URL(this.upstream.connection.url).host && port !== `${socket.localPort}`;
  }

  protected async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (this.isForAnotherHost(request)) {
      this.listener.leaveOut(OTHER_HOST);
      response.writeHead(421, { 'content-type': 'text/plain', connection: 'close' }).end(`equiv: ${OTHER_HOST}\n`);
      return;
    }
    const arrival = this.admit(request, response);
    const { remoteAddress: address } = request.socket;
    const written = `${'encrypted' in request.socket ? 'https' : 'http'}://${request.headers.host}`;
    const origin = request.headers.host && URL.canParse(written) ? new URL(written).origin : undefined;
    const tell = await this.listener.admit(arrival.method, arrival.url);
    this.waiting.set(arrival.hold, ({ request: sent, a, lost }) =>
      tell({ request: sent, observation: a ?? unobserved('it was not asked'), lost, address, origin }),
    );
    this.serveFromA(arrival, response, arrival.upload(), (a) => this.handOver(arrival.exchange(a)));
  }

  protected take(exchange: Exchange): void {
    const { hold, lost = '' } = exchange;
    const tell = this.waiting.get(hold);
    this.waiting.delete(hold);
    hold.release();
    if (tell) tell(exchange);
    else this.listener.leaveOut(lost);
  }
}

/** Serves A to clients, and tells a listener of each exchange. */
export async function startTap({ a, config, listener, tls, listen: address }: TapOptions): Promise<RunningTap> {
  const server = createServer(tls && readPemFiles(tls));
  const { connection } = a;
  const upstream = {
    connection,
    takesClientHost: takesClientHost(config),
    maxBody: LIMITS.body,
    longest: connection.timeout,
    isRepeatable: (request: HttpRequest) => listener.isRepeatable(request),
  };
  const tap = new Tap(server, upstream, listener);
  const url = await listen(server, address);
  checkNoLoop(server, [connection.url]);
  return {
    url,
    async close(hurried) {
      await tap.drain(hurried);
      await until(() => tap.open === 0, CUT_OFF_MS);
    },
  };
}
