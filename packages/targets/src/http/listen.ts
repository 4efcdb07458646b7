import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { messageOf, UserError } from '#core';

/** Listens on `PORT` or `HOST:PORT`, and gives the URL. With no host, only this machine can connect. */
export async function listen(server: Server, address: string | number): Promise<string> {
  const [, host = '127.0.0.1', port] = /^(?:\[?(.+?)\]?:)?(\d{1,5})$/.exec(`${address}`) ?? [];
  if (port === undefined || Number(port) > 65_535)
    throw new UserError(`"${address}" is not a port, or a host and a port`);
  try {
    await once(server.listen({ port: Number(port), host, backlog: 4096 }), 'listening');
  } catch (error) {
    const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new UserError(`equiv cannot listen on ${host}:${port}: ${taken ? 'the port is in use' : messageOf(error)}`);
  }
  // Running out of file descriptors for a moment must not end the process.
  server.on('error', () => {});
  const scheme = 'setSecureContext' in server ? 'https' : 'http';
  return `${scheme}://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}
