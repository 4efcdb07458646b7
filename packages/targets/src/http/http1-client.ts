import { connect, isIP, type Socket } from 'node:net';
import { lazy } from '#core';
import { connectTimeoutError } from './errors.js';
import { type Dial, Link, type Pool } from './link.js';
import type { TlsFiles } from './tls.js';
import { type Client, IDLE_MS } from './wire.js';
import { frame } from './write-request.js';

const tlsLibrary = lazy<typeof import('node:tls')>('node:tls');
const CONNECT_MS = 10_000;
/** Every socket reads into this, so that bytes which nobody keeps cost no memory. */
const SCRATCH = Buffer.allocUnsafeSlow(256 * 1024);

function dialler(url: URL, files: TlsFiles): Dial {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const secure = url.protocol === 'https:';
  const place = { host, port: Number(url.port) || (secure ? 443 : 80) };
  let secureContext: ReturnType<typeof import('node:tls').createSecureContext> | undefined;
  let session: Buffer | undefined;

  function connectSecurely(options: typeof place): Socket {
    secureContext ??= tlsLibrary().createSecureContext(files);
    const servername = isIP(host) ? '' : host;
    return tlsLibrary()
      .connect({ ...options, secureContext, servername, session, ALPNProtocols: ['http/1.1'] })
      .on('session', (ticket) => {
        session = ticket;
      });
  }

  return (take, lent) => {
    const callback = (length: number): boolean => {
      take(SCRATCH.subarray(0, length));
      return true;
    };
    const options = { ...place, ...(lent && { onread: { buffer: SCRATCH, callback } }) };
    const socket = (secure ? connectSecurely(options) : connect(options)).setNoDelay();
    const timer = setTimeout(() => socket.destroy(connectTimeoutError()), CONNECT_MS).unref();
    for (const event of [secure ? 'secureConnect' : 'connect', 'close']) socket.once(event, () => clearTimeout(timer));
    return lent ? socket : socket.on('data', take);
  };
}

/**
 * Speaks HTTP/1.1 over sockets of its own, with llhttp as the parser. The clients of `node:http` and undici take several
 * times the CPU, and undici refuses some legal responses.
 */
export function http1Client(url: URL, tls: TlsFiles): Client {
  const dial = dialler(url, tls);
  const { host } = url;
  const all = new Set<Link>();
  /** The one that has waited longest is first. */
  const idle: Link[] = [];

  function dropStale(): void {
    const oldest = performance.now() - IDLE_MS;
    while (idle[0] && idle[0].idleSince < oldest) idle[0].drop();
  }

  const sweeper = setInterval(dropStale, IDLE_MS).unref();
  const pool: Pool = {
    idle(link) {
      link.idleSince = performance.now();
      idle.push(link);
    },
    gone(link) {
      const index = all.delete(link) ? idle.indexOf(link) : -1;
      if (index >= 0) idle.splice(index, 1);
    },
  };

  return {
    send(request, receiver) {
      const framed = frame(request, host);
      const upgrades = receiver.upgrade !== undefined;
      dropStale();
      let link = upgrades ? undefined : idle.pop();
      if (!link) {
        link = new Link(dial, pool, upgrades);
        all.add(link);
      }
      return link.send(framed, receiver);
    },
    async close() {
      clearInterval(sweeper);
      for (const link of all) link.drop();
    },
  };
}
