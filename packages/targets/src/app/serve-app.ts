import { once } from 'node:events';
import { createServer, type RequestListener, Server, type ServerResponse } from 'node:http';
import { type AddressInfo, createServer as createListener, type Socket } from 'node:net';
import { messageOf } from '#core/js';
import { type Member, offersOf, withDefaults } from '../host/exports.js';

/** Marks a response that is not the app's: it says why the app gave none. */
export const FAULT_HEADER = 'x-equiv-fault';

type Code = (...args: unknown[]) => unknown;

export interface Served {
  port: number;
  stop(): Promise<void>;
}

const faultHeaders = (reason: string): Record<string, string> => ({
  [FAULT_HEADER]: encodeURIComponent(reason.slice(0, 300)),
});

function fail(response: ServerResponse, error: unknown): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(500, faultHeaders(`it left an error that nothing catches: ${messageOf(error)}`)).end();
}

/** An error that leaves a listener would end a real server. Here it fails just its request. */
function ofListener(listener: RequestListener): Server {
  return createServer(async (request, response) => {
    try {
      await listener(request, response);
    } catch (error) {
      fail(response, error);
    }
  });
}

/** A handler that throws is answered with 500, as the runtimes that take such handlers do. */
async function ofHandler(handler: (request: Request) => unknown): Promise<Server> {
  const { createRequestListener } = await import('@remix-run/node-fetch-server');
  const checked = async (request: Request): Promise<Response> => {
    const response = (await handler(request)) as Response | undefined;
    if (typeof response?.status === 'number' && response.headers) return response;
    return new Response(null, {
      status: 500,
      headers: faultHeaders('it was called as a fetch handler, and gave no Response'),
    });
  };
  return createServer(createRequestListener(checked, { onError() {} }));
}

async function serverOf(app: unknown, owner: unknown): Promise<Server | undefined> {
  if (app instanceof Server) return app;
  const { fetch, callback, ready, server, use } = Object(app) as Record<string, Code | undefined>;
  // Fastify
  if (typeof ready === 'function' && (server as unknown) instanceof Server) {
    await ready.call(app);
    return server as unknown as Server;
  }
  if (typeof fetch === 'function') return ofHandler((request) => fetch.call(app, request));
  // Koa
  if (typeof callback === 'function' && typeof use === 'function')
    return ofListener(callback.call(app) as RequestListener);
  if (typeof app !== 'function') return undefined;
  // Express has a `bind` of its own, for the HTTP method of that name.
  const bound = (...args: unknown[]): unknown => Reflect.apply(app, owner, args);
  return app.length < 2 || app.name === 'fetch' ? ofHandler(bound) : ofListener(bound);
}

/** Serves an app on a free port of the loopback address. A server is handed the connections, so it may listen elsewhere too. */
export async function serveApp({ value, owner }: Member): Promise<Served> {
  let found: Server | undefined;
  for (const layer of withDefaults(value).reverse()) found ??= await serverOf(await layer, owner);
  const server = found;
  if (!server)
    throw new Error(`it is no request listener, server or fetch handler${offersOf(value, '. Choose an "export":')}`);
  const sockets = new Set<Socket>();
  const listener = createListener({ noDelay: true, allowHalfOpen: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    server.emit('connection', socket);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (listener.address() as AddressInfo).port,
    async stop() {
      const closed = once(listener.close(), 'close');
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
