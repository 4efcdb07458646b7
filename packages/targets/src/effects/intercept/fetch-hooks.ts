import { Agent, type Dispatcher, getGlobalDispatcher, fetch as undiciFetch } from 'undici';
import { standInFor } from './route.js';
import { current } from './scope.js';

const toStandIns = new Agent({ pipelining: 0 });
const hooked = new WeakSet<Dispatcher>();

function withTrace(headers: Dispatcher.DispatchOptions['headers'], traceparent: string | undefined): typeof headers {
  const given = headers ?? {};
  if (!traceparent || Symbol.iterator in given) return headers;
  return Object.keys(given).some((name) => /^traceparent$/i.test(name)) ? headers : { ...given, traceparent };
}

function hook(dispatcher: Dispatcher): Dispatcher {
  if (hooked.has(dispatcher)) return dispatcher;
  hooked.add(dispatcher);
  const { dispatch } = dispatcher;
  dispatcher.dispatch = function (options, handler) {
    const context = current();
    const url = context && `${options.origin}`.replace(/\/$/, '') + options.path;
    const standIn = url && URL.canParse(url) && context.scope.divert(new URL(url));
    if (!standIn) return dispatch.call(this, options, handler);
    const headers = withTrace(options.headers, context.trace);
    return toStandIns.dispatch({ ...options, origin: standIn.origin, headers }, handler);
  };
  return dispatcher;
}

const ownDispatcher = hook(new Agent());

async function fetchPastMocks(request: Request): Promise<Response> {
  const { url, method, redirect, signal } = request;
  const body = request.body && (await request.arrayBuffer());
  const init = { method, redirect, signal, body, headers: [...request.headers], dispatcher: ownDispatcher };
  const given = await undiciFetch(url, init);
  const { status, statusText } = given;
  return Object.defineProperties(new Response(given.body, { status, statusText, headers: [...given.headers] }), {
    url: { value: given.url },
    redirected: { value: given.redirected },
  });
}

let users = 0;
let restore: () => void;

function wrapFetch(): () => void {
  const original = globalThis.fetch;
  const wrapper: typeof fetch = (input, init) => {
    const routes = current()?.scope.routes;
    const url = routes && (input instanceof Request ? input.url : `${input}`);
    const isDependency = url && URL.canParse(url) && standInFor(routes, new URL(url));
    return isDependency ? (async () => fetchPastMocks(new Request(input, init)))() : original(input, init);
  };
  globalThis.fetch = wrapper;
  return () => {
    if (globalThis.fetch === wrapper) globalThis.fetch = original;
  };
}

/**
 * Node's `fetch` and undici's `request` end at the global dispatcher. The global `fetch` is wrapped as well until the
 * returned function is called, since a mock of it, or a call's own dispatcher, would come first.
 */
export function hookFetch(): () => void {
  hook(getGlobalDispatcher());
  if (users++ === 0) restore = wrapFetch();
  return () => {
    if (--users === 0) restore();
  };
}
