import {
  digestOfSettings,
  findSecrets,
  freeSecretName,
  type HttpRequest,
  headerOf,
  isCall,
  type Observation,
  OwnOrigins,
  type Secrets,
  type Side,
  sqlOf,
  unobserved,
} from '#core';
import type { Surroundings, Target } from './target.js';

export const DEFAULT_CALL_TIMEOUT = '30s';

/** A running target that takes each case's input as JSON. */
export interface Callee {
  call(json: string, env?: Record<string, string>, trace?: string): Promise<Observation>;
  close(): Promise<void>;
}

/** The credentials in a target's settings, which its answers may repeat. */
export function secretsOfSettings(settings: unknown): Secrets {
  const secrets: Record<string, string> = {};
  for (const { name, value } of findSecrets(JSON.stringify(settings)))
    secrets[freeSecretName(`target-${name}`, secrets)] = value;
  return secrets;
}

export const sortOf = (request: HttpRequest): string =>
  !isCall(request) ? 'an HTTP request' : sqlOf(request) === undefined ? 'a call' : 'a query';

/** A target that is not an HTTP service. It is always called, so it needs no `writes`. */
export function callTarget(
  side: Side,
  config: { env?: Record<string, string>; command?: readonly string[] },
  kind: string,
  open: (surroundings?: Surroundings) => Promise<Callee>,
): Target {
  return {
    side,
    config: { writes: true },
    // Its settings may hold a secret. Those that leave it the same target must not part it from its evidence.
    identity: `${kind} ${digestOfSettings({ ...config, timeout: undefined, build: undefined })}`,
    restartable: false,
    secrets: secretsOfSettings([config.env, config.command]),
    async open(surroundings) {
      const callee = await open(surroundings);
      return {
        urls: [],
        origins: new OwnOrigins([]),
        call: async (request, options) =>
          isCall(request) && (sqlOf(request) !== undefined) === (kind === 'database')
            ? callee.call(request.body ?? '{}', options?.env, headerOf(request.headers, 'traceparent'))
            : unobserved(`it is ${sortOf(request)}, and ${side.toUpperCase()} is a ${kind}`),
        close: () => callee.close(),
      };
    },
  };
}
