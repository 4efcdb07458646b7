import { type Endpoints, entryOf, type HttpRequest, isCall, type Observation, unobserved } from '#core';
import type { Instance, Target } from '#targets';

/** How many time-outs in a row end the waiting for one endpoint of a service, and for a whole target. */
const MOST = { endpoint: 3, target: 5 };
/** How each kind of target words a time-out. */
const TIMED_OUT = / within \d|^it did not accept the connection/;

/** Time-outs with no answer between them. Calls that waited at the same time count as one. */
class Streak {
  length = 0;
  private until = 0;

  add(began: number): void {
    if (began < this.until) return;
    this.length++;
    this.until = Date.now();
  }
}

/** The same target, which is no longer called once it has hung for several time-outs, so that a run does not take hours. */
export function impatient(target: Target, endpoints: Endpoints): Target {
  const side = target.side.toUpperCase();
  const atEndpoints = new Map<string, Streak>();
  let overall: Streak | undefined;

  function whyNotSent(request: HttpRequest): string | undefined {
    if ((overall?.length ?? 0) >= MOST.target)
      return `it was not sent, after ${MOST.target} time-outs of ${side} in a row`;
    if (atEndpoints.size === 0) return undefined;
    const { name } = endpoints.of(request);
    return (atEndpoints.get(name)?.length ?? 0) >= MOST.endpoint
      ? `it was not sent, after ${MOST.endpoint} time-outs of ${side} in a row at ${name}`
      : undefined;
  }

  function note(request: HttpRequest, observation: Observation): Observation {
    if (observation.kind === 'answer') {
      overall = undefined;
      if (atEndpoints.size > 0) atEndpoints.delete(endpoints.of(request).name);
    } else if (observation.kind === 'failure' && TIMED_OUT.test(observation.reason)) {
      overall ??= new Streak();
      overall.add(observation.time);
      if (!isCall(request)) entryOf(atEndpoints, endpoints.of(request).name, () => new Streak()).add(observation.time);
    }
    return observation;
  }

  async function open(...given: Parameters<Target['open']>): Promise<Instance> {
    const instance = await target.open(...given);
    return {
      origins: instance.origins,
      urls: instance.urls,
      close: () => instance.close(),
      async call(request, options) {
        const reason = whyNotSent(request);
        return reason ? unobserved(reason) : note(request, await instance.call(request, options));
      },
    };
  }

  return { ...target, open };
}
