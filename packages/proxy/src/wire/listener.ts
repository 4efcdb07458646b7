import http, { type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LIMITS, lazy, UserError } from '#core';
import type { TlsFiles } from '#targets';

const https = lazy<typeof import('node:https')>('node:https');

/** A server that sets no limit of its own that A might not have. It outlasts the idle time of usual load balancers. */
export function createServer(tls: TlsFiles | undefined): Server {
  const options = {
    maxHeaderSize: LIMITS.headers,
    highWaterMark: 64 * 1024,
    requestTimeout: 0,
    headersTimeout: 120_000,
    keepAliveTimeout: 620_000,
    requireHostHeader: false,
    // So that a client that vanished does not hold a stream or a tunnel for ever.
    keepAlive: true,
    keepAliveInitialDelay: 60_000,
    allowHalfOpen: true,
  };
  const server = tls ? https().createServer({ ...options, ...tls }) : http.createServer(options);
  // Without `httpAllowHalfOpen`, Node drops the answer to a client that has closed its sending side.
  return Object.assign(server, { maxHeadersCount: 0, httpAllowHalfOpen: true });
}

/** Whether a URL plainly leads to a listener of this process. */
function leadsTo({ hostname, port, protocol }: URL, server: Server): boolean {
  const own = server.address() as AddressInfo;
  const host = hostname.replace(/^\[|\]$/g, '').replace(/^(?:localhost|0\.0\.0\.0)$/, '127.0.0.1');
  const local = host === own.address || (['0.0.0.0', '::'].includes(own.address) && /^127\.[\d.]+$|^::1$/.test(host));
  return local && Number(port || (protocol === 'https:' ? 443 : 80)) === own.port;
}

/** Closes a listener that would be its own target. */
export function checkNoLoop(server: Server, targets: readonly URL[]): void {
  if (!targets.some((url) => leadsTo(url, server))) return;
  server.close();
  throw new UserError('the proxy would forward to itself', {
    detail: 'Give --listen another port than those of A and B',
  });
}
