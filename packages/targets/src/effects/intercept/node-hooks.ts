import { AsyncResource } from 'node:async_hooks';
import { subscribe } from 'node:diagnostics_channel';
import { Agent, type ClientRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { connect, isIPv6, Socket } from 'node:net';
import { hookOffspring } from './offspring.js';
import { contexts, current } from './scope.js';

interface Address {
  host?: string;
  port?: number | string;
}

function urlAt({ host = 'localhost', port }: Address, path = '/', protocol = 'http:'): URL | undefined {
  // A request to a proxy names its whole URL.
  const url = /^https?:/i.test(path) ? path : `${protocol}//${isIPv6(host) ? `[${host}]` : host}:${port}${path}`;
  return URL.canParse(url) ? new URL(url) : undefined;
}

/** Every request of node:http and node:https comes to its agent, however it was imported and whatever wraps it, msw included. */
function hookAgents(): void {
  const agents = Agent.prototype as Agent & {
    addRequest(request: ClientRequest, to: Address, ...rest: unknown[]): void;
  };
  const { addRequest } = agents;
  agents.addRequest = function (request, to, ...rest) {
    const context = current();
    const url = context && urlAt(to, request.path, request.protocol);
    const standIn = url && context.scope.divert(url);
    if (!standIn) return addRequest.call(this, request, to, ...rest);
    if (context.trace && !request.headersSent && !request.hasHeader('traceparent'))
      request.setHeader('traceparent', context.trace);
    const socket = connect({ host: standIn.hostname, port: Number(standIn.port), noDelay: true });
    socket.on('free', () => socket.destroy());
    // Some clients write nothing until the handshake is over.
    if (request.protocol === 'https:') socket.once('connect', () => socket.emit('secureConnect'));
    request.onSocket(socket);
  };
}

/** Whatever escapes the other hooks still has to connect. */
function hookSockets(): void {
  const open = Socket.prototype.connect;
  Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
    const scope = current()?.scope;
    if (scope) {
      // `net.connect` passes its arguments as one array.
      const [first, second] = args.flat();
      const host = typeof second === 'string' ? second : undefined;
      const url = urlAt(typeof first === 'object' ? (first as Address) : { host, port: first as number });
      const refusal = url && scope.refusal(url);
      if (refusal) {
        // Until the error comes, what is written waits for the connection.
        Object.assign(this, { connecting: true });
        setImmediate(() => this.destroy(new Error(`equiv: ${refusal}`)));
        return this;
      }
    }
    return Reflect.apply(open, this, args);
  };
}

/** The calls that an app makes for a request carry that request's trace. */
function followRequests(): void {
  subscribe('http.server.request.start', (message) => {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    const scope = current()?.scope;
    if (!scope) return;
    const context = { scope, trace: request.headers.traceparent as string | undefined };
    contexts.enterWith(context);
    request.emit = AsyncResource.bind(request.emit, undefined, request);
    // A worker that this request started may go on to serve others.
    response.once('close', () => Object.assign(context, { trace: undefined }));
  });
}

export function hookNode(): void {
  hookAgents();
  hookSockets();
  followRequests();
  hookOffspring();
}
