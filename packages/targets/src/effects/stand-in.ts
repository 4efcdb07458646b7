import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import {
  type DependencyConfig,
  type Header,
  LIMITS,
  type Outgoing,
  type OutgoingRequest,
  type Reply,
  routeFilter,
  type Side,
  UserError,
} from '#core';
import { Chunks } from '../http/chunks.js';
import { Connection, lowerCased } from '../http/connection.js';
import { listen } from '../http/listen.js';
import { HOP_BY_HOP, isSendable } from '../http/wire.js';
import type { Surroundings } from '../target.js';
import { neutralOrigin, originSwaps, type Swaps, swapped, swappedText, uncompressed } from './addresses.js';
import { ESCAPE_HEADER } from './intercept/escape.js';

/** A call that has come to a stand-in, with no address of the stand-in's in it. */
export interface Arrival extends Outgoing {
  /** Whether its route is one that the config calls background noise. */
  ignored: boolean;
  /** Why it cannot be kept or forwarded. */
  fault?: string;
  /** Sends it to the upstream. A text says why there is no reply to go by. */
  forward(): Promise<Reply | string>;
}

/** Gives a call's reply, or the reason why it has none. It does not throw. */
export type Answerer = (arrival: Arrival) => Promise<Reply | string>;

export interface StandIns extends Surroundings {
  /** Takes their addresses out of what the side says. */
  swaps: Swaps;
  close(): Promise<void>;
}

interface Options {
  side: Side;
  /** How long an upstream may take. */
  timeout?: string;
  /** Passes messages on as they are, with the addresses in them. */
  verbatim?: boolean;
}

/** Begins the path of a call outside the base path, so that it equals no call within. */
const OUTSIDE = '/(outside-base-path)';
const UNPASSED = new Set([...HOP_BY_HOP, 'host', 'content-length', 'transfer-encoding', 'upgrade', 'expect']);
const endToEnd = (headers: readonly Header[]): Header[] => headers.filter(([name]) => !UNPASSED.has(name));

function send(response: ServerResponse, { status, headers, body }: Reply): void {
  response.statusCode = status;
  for (const [name, value] of endToEnd(headers)) if (isSendable([name, value])) response.appendHeader(name, value);
  response.end(body);
}

const refusal = (reason: string): Reply => ({
  status: 502,
  headers: [['content-type', 'application/json']],
  body: Buffer.from(JSON.stringify({ error: `equiv: ${reason}` })),
});

async function bodyOf(incoming: IncomingMessage): Promise<Buffer | undefined> {
  const chunks = new Chunks();
  for await (const chunk of incoming) if (chunks.size <= LIMITS.body) chunks.add(chunk);
  return chunks.size > LIMITS.body ? undefined : chunks.bytes;
}

async function openOne(name: string, config: DependencyConfig, options: Options, answer: Answerer) {
  const upstream = new Connection({ url: config.url, timeout: options.timeout }, config.url);
  const base = upstream.url.pathname.replace(/\/$/, '');
  const isHeeded = routeFilter({ exclude: config.ignore });
  const server = createServer({ maxHeaderSize: LIMITS.headers, keepAliveTimeout: 0 });
  const origin = await listen(server, config.port?.[options.side] ?? 0);
  const neutral = neutralOrigin(name);
  const between = (from: string, to: string): Swaps => (options.verbatim ? [] : originSwaps(from, to));
  const [hiding, showing] = [between(origin, neutral), between(neutral, origin)];
  const [toUpstream, fromUpstream] = [between(origin, config.url), between(config.url, neutral)];
  const plain = options.verbatim ? <Own>(message: Own): Own => message : uncompressed;

  async function forward(request: OutgoingRequest): Promise<Reply | string> {
    const { method, url, headers, body } = swapped(request, toUpstream);
    const observation = await upstream.observe({
      method,
      url: swappedText(url, toUpstream),
      headers: headers.flat(),
      body: body.length > 0 ? body : undefined,
    });
    if (observation.kind !== 'answer') return `${name} did not answer: ${observation.reason}`;
    const reply = { status: observation.status, headers: endToEnd(observation.headers), body: observation.body };
    return swapped(plain(reply), fromUpstream);
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await bodyOf(incoming);
    // Whatever host the request line names, only its path counts.
    const target = (incoming.url ?? '').replace(/^https?:\/\/[^/?]*/i, '');
    const isWithin = (path: string): boolean => path.startsWith(base) && /^(?:$|[/?])/.test(path.slice(base.length));
    const within = isWithin(target) && isWithin(new URL(`http://host${target}`).pathname);
    const sent: OutgoingRequest = {
      method: incoming.method ?? 'GET',
      url: within ? target.slice(base.length) : OUTSIDE + target,
      headers: endToEnd(lowerCased(incoming.rawHeaders)),
      body: body ?? Buffer.alloc(0),
    };
    // A side in a container knows the stand-in by another name.
    const known = `http://${incoming.headers.host}`;
    const alias = known !== origin && config.port && URL.canParse(known) && new URL(known).port ? known : undefined;
    const hidden = alias ? [...between(alias, neutral), ...hiding] : hiding;
    let fault: string | undefined;
    if (incoming.headers[ESCAPE_HEADER])
      fault = `a thread or a child process could call ${name} in a way that equiv cannot intercept, and was refused`;
    else if (!body) fault = `a call to ${name} is larger than ${LIMITS.body >> 20} MiB`;
    else if (!within) fault = `a call to ${name} lies outside its base path, ${base}`;
    const reply = await answer({
      dependency: name,
      request: { ...swapped(plain(sent), hidden), url: swappedText(sent.url, hidden) },
      ignored: !isHeeded(sent.method, sent.url) || !isHeeded(sent.method, target),
      // A's answer would rest on the refusal. For B it is a call that A does not make.
      fault: body && !within && options.side === 'b' ? undefined : fault,
      forward: async () => fault ?? forward(sent),
    });
    send(
      response,
      typeof reply === 'string' ? refusal(reply) : swapped(reply, alias ? between(neutral, alias) : showing),
    );
  }

  server.on('request', (incoming, response) => serve(incoming, response).catch(() => response.destroy()));
  async function close(): Promise<void> {
    server.close();
    server.closeAllConnections();
    await upstream.close();
  }
  if (origin === upstream.url.origin.replace('//localhost:', '//127.0.0.1:')) {
    await close();
    throw new UserError(`the stand-in for ${name} would forward to itself`, { place: `dependencies.${name}.port` });
  }
  const { username, password } = upstream.url;
  const address = (username ? origin.replace('//', () => `//${username}:${password}@`) : origin) + base;
  return { name, url: config.url, address, variable: config.env, hiding, close };
}

/** Listens in place of each dependency. A call leaves only by `forward`, and only for the declared upstream. */
export async function openStandIns(
  dependencies: Readonly<Record<string, DependencyConfig>>,
  options: Options,
  answer: Answerer,
): Promise<StandIns> {
  const all: Awaited<ReturnType<typeof openOne>>[] = [];
  const close = async (): Promise<void> => void (await Promise.all(all.map((it) => it.close())));
  try {
    for (const [name, config] of Object.entries(dependencies)) all.push(await openOne(name, config, options, answer));
  } catch (error) {
    await close();
    throw error;
  }
  return {
    env: Object.fromEntries(all.flatMap(({ variable, address }) => (variable ? [[variable, address]] : []))),
    standIns: all.map(({ name, url, address, variable }) => ({ name, url, address, variable })),
    swaps: all.flatMap(({ hiding }) => hiding),
    close,
  };
}

/** Opens a side amid its stand-ins, which close again if it does not start. */
export function openAmid<Own>(standIns: StandIns, open: () => Promise<Own>): Promise<Own> {
  return open().catch(async (error) => {
    await standIns.close();
    throw error;
  });
}
