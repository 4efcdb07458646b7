import { type IncomingMessage, type Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { type Connection, reasonOf, type WireRequest, withoutHeaders } from '#targets';
import { headOf, writeBadGateway, writeHead } from './respond.js';

/** Closes a socket once what was written to it has gone out. */
const hangUp = (socket: Duplex): void => (socket as Socket).destroySoon();

/** A tunnel to wherever the client says would make the proxy an open one. */
export function refuseConnect(_: IncomingMessage, socket: Duplex): void {
  socket
    .on('error', () => {})
    .write(headOf('HTTP/1.1 501 Not Implemented', ['Content-Length', '0', 'Connection', 'close']));
  hangUp(socket.resume());
}

/** Turns down an offer of HTTP/2, which some clients make on every request, by reading the request again without it. */
export function declineUpgrade(server: Server, request: IncomingMessage, socket: Duplex, rest: Buffer): void {
  const headers = withoutHeaders(request.rawHeaders, (name) => name === 'upgrade');
  socket.unshift(
    Buffer.concat([headOf(`${request.method} ${request.url} HTTP/${request.httpVersion}`, headers), rest]),
  );
  server.emit('encrypted' in socket ? 'secureConnection' : 'connection', socket);
}

/** Joins a client to A for a WebSocket or another protocol, or passes on A's refusal. */
export function tunnel(
  connection: Connection,
  outgoing: WireRequest,
  request: IncomingMessage,
  client: Duplex,
  early: Buffer,
): void {
  const response = new ServerResponse(request);
  response.shouldKeepAlive = false;
  const respond = (): ServerResponse => {
    if (!response.socket) response.on('finish', () => hangUp(client.resume())).assignSocket(client as Socket);
    return response;
  };
  const headers = [...outgoing.headers, 'Connection', 'Upgrade', 'Upgrade', request.headers.upgrade ?? ''];
  const call = connection.send(
    { ...outgoing, headers },
    {
      upgrade(answer, server, rest) {
        client.write(Buffer.concat([headOf('HTTP/1.1 101 Switching Protocols', answer), rest]));
        if (early.length > 0) server.write(early);
        client.on('close', () => hangUp(server)).pipe(server);
        server
          .on('error', () => client.destroy())
          .on('close', () => hangUp(client))
          .pipe(client);
      },
      head: (status, reason, answer) => writeHead(respond(), status, reason, answer),
      data: (chunk) => response.write(Buffer.from(chunk)),
      end: () => response.end(),
      error: (error) =>
        response.headersSent || client.destroyed ? client.destroy() : writeBadGateway(respond(), reasonOf(error)),
    },
  );
  client.on('drain', () => call.resume()).on('close', () => call.abort(new Error('the client left')));
}
