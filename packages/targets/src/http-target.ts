import {
  bodyBytes,
  digestOfSettings,
  findHeaderSecrets,
  type Header,
  type HttpRequest,
  isCall,
  isCredential,
  type MapConfig,
  type Observation,
  OwnOrigins,
  type Secrets,
  type Side,
  type TargetConfig,
  type Transcoder,
  UNFILLED,
  unobserved,
  whyMissing,
  withAnyPort,
} from '#core';
import { isApp, launchApp } from './app/launch-app.js';
import { type AuthSettings, Sessions, type Wire } from './auth/sessions.js';
import { sortOf } from './call-target.js';
import { versionOf } from './host/version.js';
import type { Connection } from './http/connection.js';
import { Mapping } from './mapping.js';
import { Pace } from './pace.js';
import { launch } from './process/launch.js';
import { Mourner } from './process/mourner.js';
import type { CallOptions, Instance, Surroundings, Target } from './target.js';

export interface HttpInstance extends Instance {
  connection: Connection;
}

export interface HttpTarget extends Target {
  config: TargetConfig;
  open(surroundings?: Surroundings): Promise<HttpInstance>;
}

export interface TargetOptions {
  /** The folder that its commands run in. */
  root: string;
  map?: MapConfig;
  /** Another address that stands for the service in its answers: A's, in those of B. */
  alias?: string;
  auth?: AuthSettings;
  formats?: readonly Transcoder[];
  /** Tells the user something during a run. The text may hold the run's secrets, and the target's own. */
  tell?(text: string, secrets: Secrets): void;
}

/** The client sets these from the body that it really sends. */
const FRAMING = new Set(['content-length', 'transfer-encoding', 'connection', 'keep-alive', 'expect']);

/** The longest that live traffic waits for its turn, in milliseconds. Data moves on, so a later copy would show less. */
const PATIENCE = 1000;

/** The name of a secret that a request still lacks. */
function unfilledIn({ url, headers, body = '' }: HttpRequest): string | undefined {
  return new RegExp(`${UNFILLED}([\\w-]+)\\.`).exec(`${url} ${headers} ${body}`)?.[1];
}

/** The target's own headers, with a user and password in its URL as basic authentication. */
function ownHeaders({ url, headers = {} }: TargetConfig): [string, string][] {
  const { username, password } = new URL(withAnyPort(url));
  const basic = Buffer.from(`${decodeURIComponent(username)}:${decodeURIComponent(password)}`).toString('base64');
  return Object.entries(username ? { authorization: `Basic ${basic}`, ...headers } : headers);
}

/** The headers that are added to a request, and the names of those that it loses. */
function outfit(added: readonly Header[]): { added: readonly Header[]; replaced: Set<string> } {
  return { added, replaced: new Set([...FRAMING, ...added.map(([name]) => name.toLowerCase())]) };
}

/** The address of a target that equiv starts says nothing, and its settings may hold a secret. */
function identityOf(side: Side, config: TargetConfig): string {
  if (isApp(config))
    return typeof config.app === 'string'
      ? `app ${digestOfSettings([config.app, config.export, config.env])}`
      : `app given as ${side.toUpperCase()}`;
  const address = config.url.replace(/(?<=\/\/)[^/]*@/, '').replace(/\/$/, '');
  return config.start ? `${address} (started by command ${digestOfSettings([config.start, config.env])})` : address;
}

export function httpTarget(
  side: Side,
  config: TargetConfig,
  { root, map, alias, auth, formats, tell }: TargetOptions,
): HttpTarget {
  const mapping = map && new Mapping(map);
  const own = ownHeaders(config);
  const dressed = outfit(own);
  const undressed = outfit(own.filter((header) => !isCredential(header)));
  const secrets = own.flatMap(([name, text]) =>
    findHeaderSecrets(name.toLowerCase(), text).map(({ value }) => [`target-${name.toLowerCase()}`, value]),
  );
  const pace = config.rateLimit === undefined ? undefined : new Pace(config.rateLimit);
  const module = isApp(config) && typeof config.app === 'string' ? config.app : undefined;
  const restartable = Boolean(module ?? config.start ?? config.reset);
  let lasting: Sessions | undefined;

  async function open(surroundings?: Surroundings): Promise<HttpInstance> {
    const launched = await (isApp(config)
      ? launchApp(config, root, surroundings)
      : launch({ ...config, env: { ...config.env, ...surroundings?.env } }, root));
    const { connection } = launched;
    const mourner = new Mourner(launched, (words, output) =>
      tell?.(
        `${side.toUpperCase()} ended while it was in use: ${words}\n${output}`.trim(),
        Object.fromEntries(secrets),
      ),
    );
    connection.formats = formats;
    // Asking whether it is ready was a call too.
    if (config.ready?.path) await pace?.turn();

    async function send(
      request: HttpRequest,
      kept: readonly string[],
      options: CallOptions = {},
    ): Promise<Observation> {
      if (isCall(request)) return unobserved(`it is ${sortOf(request)}, and ${side.toUpperCase()} is an HTTP service`);
      const unfilled = request.caller && unfilledIn(request);
      if (unfilled) return unobserved(whyMissing(unfilled));
      const usual = request.bare ? undressed : dressed;
      const { added, replaced } =
        kept.length > 0 ? outfit(own.filter(([name]) => !kept.includes(name.toLowerCase()))) : usual;
      const sent = mapping ? mapping.request(request) : request;
      const headers: string[] = [];
      for (const [name, value] of sent.headers) if (!replaced.has(name.toLowerCase())) headers.push(name, value);
      for (const [name, value] of added) headers.push(name, value);
      const observation = await connection.observe(
        { method: sent.method, url: sent.url, headers, body: bodyBytes(sent) },
        options,
      );
      if (observation.kind === 'failure') mourner.alarmed = true;
      return mapping && observation.kind === 'answer' ? mapping.answer(observation, request) : observation;
    }

    const url = connection.url.origin + connection.url.pathname.replace(/\/$/, '');
    const wire: Wire = { side, url, timeout: connection.timeout, turn: () => pace?.turn(), send };
    const sessions = auth && (lasting?.over(wire) ?? new Sessions(auth, wire));
    if (!restartable) lasting = sessions;

    async function call(request: HttpRequest, options: CallOptions = {}): Promise<Observation> {
      if (sessions && request.caller) return sessions.call(request, request.caller);
      if (pace && options.pacing === 'shed' && pace.delay > PATIENCE)
        return unobserved(`it was shed, to keep to the rate limit of ${side.toUpperCase()}`);
      if (pace && options.pacing !== 'none') await pace.turn();
      return send(request, [], options);
    }

    const urls = [connection.url.href, ...(alias ? [alias] : [])];
    return { connection, urls, origins: new OwnOrigins(urls), call, close: mourner.stop };
  }

  return {
    side,
    config,
    identity: identityOf(side, config),
    version: module === undefined ? undefined : () => versionOf(module, root),
    restartable,
    secrets: Object.fromEntries(secrets),
    open,
  };
}
