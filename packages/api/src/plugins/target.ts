import {
  type Answer,
  bodyBytes,
  decodeValue,
  digestOfSettings,
  type HttpRequest,
  isCall,
  listed,
  type Observation,
  type OpenTarget,
  OWN_ORIGIN,
  OwnOrigins,
  type PluginTargetConfig,
  parseDuration,
  type Side,
  type TargetKind,
  type Transcoder,
  UserError,
  unobserved,
  valueAnswer,
  within,
} from '#core';
import { NOT_TO_BOTH, whyHeldBack } from '#player';
import { DEFAULT_CALL_TIMEOUT, type Instance, LaunchError, secretsOfSettings, type Target } from '#targets';
import { answerOfResponse } from '../compare/responses.js';
import { faultOf, type Titled } from './fault.js';

/** `heldBack` says why the target gets no writes, if it does not. */
async function ask(
  open: OpenTarget,
  request: HttpRequest,
  signal: AbortSignal,
  heldBack?: string,
): Promise<Observation> {
  if ('call' in open) {
    if (!isCall(request)) return unobserved('it is an HTTP request, and the target takes calls');
    const { args = [], ...rest } = JSON.parse(request.body ?? '{}');
    const [other] = Object.keys(rest);
    if (other) return unobserved(`it has "${other}", and the target takes only "args"`);
    const values = decodeValue(args) as unknown[];
    if (heldBack && open.isRead?.(...values) !== true) return unobserved(heldBack);
    return valueAnswer({ returned: await open.call(...values) });
  }
  if (isCall(request)) return unobserved('it is a call, and the target takes HTTP requests');
  const { method, url } = request;
  const headers = request.headers.map((header) => [...header]);
  const response = await open.fetch(
    new Request(OWN_ORIGIN + url, { method, headers, body: bodyBytes(request), signal }),
  );
  return answerOfResponse(response);
}

function instanceOf(open: OpenTarget, kind: Titled<TargetKind>, timeout: number, heldBack?: string): Instance {
  async function call(request: HttpRequest): Promise<Observation> {
    const [time, began] = [Date.now(), performance.now()];
    const timed = (): Pick<Answer, 'time' | 'took'> => ({ time, took: performance.now() - began });
    try {
      const observation = await within(timeout, (late) => ask(open, request, late, heldBack));
      return observation.kind === 'answer' ? { ...observation, ...timed() } : observation;
    } catch (error) {
      return { kind: 'failure', reason: faultOf(kind, error), ...timed() };
    }
  }

  async function close(): Promise<void> {
    try {
      await open.close?.();
    } catch (error) {
      throw new UserError(faultOf(kind, error));
    }
  }

  return { urls: 'call' in open ? [] : [OWN_ORIGIN], origins: new OwnOrigins([]), call, close };
}

/** A side of one of the plugins' kinds. */
export function pluginTarget(
  side: Side,
  config: PluginTargetConfig,
  kinds: readonly Titled<TargetKind>[],
  { root, sharedState }: { root: string; sharedState: boolean },
): Target {
  const kind = kinds.find(({ part }) => part.name === config.kind);
  const known = kinds.map(({ part }) => part.name);
  if (!kind)
    throw new UserError(`no plugin has the target kind "${config.kind}"`, {
      place: `${side}.kind`,
      detail: known.length > 0 ? `The kinds are ${listed(known, 20)}` : 'Name its plugin in the config\'s "plugins"',
    });
  const timeout = parseDuration(config.timeout ?? DEFAULT_CALL_TIMEOUT);
  const target: Target = {
    side,
    config: { writes: config.writes },
    // Its options may hold a secret.
    identity: `${config.kind} ${digestOfSettings([config.options])}`,
    restartable: kind.part.fresh ?? false,
    secrets: secretsOfSettings([config.options]),
    async open() {
      try {
        const open = await kind.part.open(config.options, { side, root, writes: config.writes ?? false });
        if (!['call', 'fetch'].some((name) => typeof Object(open)[name] === 'function'))
          throw new TypeError('its "open" must give an object with "call" or "fetch"');
        // Only the target can tell a write, and it does not know whether A got this one.
        const guarded = side === 'b' && sharedState;
        return instanceOf(open, kind, timeout, guarded ? NOT_TO_BOTH : whyHeldBack([target], false));
      } catch (error) {
        throw new LaunchError(faultOf(kind, error));
      }
    },
  };
  return target;
}

/** A target whose answers carry the plugins' formats. An HTTP service's get them from its connection. */
export function withFormats(target: Target, formats: readonly Transcoder[]): Target {
  const open: Target['open'] = async (surroundings) => {
    const instance = await target.open(surroundings);
    const call: Instance['call'] = async (request, options) => {
      const observation = await instance.call(request, options);
      return observation.kind === 'answer' ? { ...observation, formats } : observation;
    };
    return { ...instance, call };
  };
  return { ...target, open };
}
