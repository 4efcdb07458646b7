import {
  type Answer,
  type Header,
  type HttpRequest,
  headerOf,
  type Observation,
  unobserved,
  type Vault,
  withoutHeader,
} from '#core';
import type { HttpInstance, HttpTarget } from '#targets';
import { Censor } from '../bodies/censor.js';
import { type Hold, SHED, tooLarge } from '../budget.js';
import { SHADOW_HEADER, takesClientHost } from '../wire/headers.js';

const MARK: Header = [SHADOW_HEADER, '1'];

export interface AskOptions {
  /** A client gets this answer, so the request is not marked as a copy. */
  forClient?: boolean;
  /** Whether a body past the limit is the side's fault, since the other's was small. */
  oversizeFails?: boolean;
  /** The other side's body. */
  likely?: Buffer;
}

/** One side, as the proxy asks it. */
export class Party {
  readonly takesClientHost: boolean;
  readonly censor: Censor;

  constructor(
    target: HttpTarget,
    readonly instance: HttpInstance,
    vault: Vault,
    private readonly maxBody: number,
  ) {
    this.takesClientHost = takesClientHost(target.config);
    this.censor = new Censor(vault, { urls: instance.urls, secrets: target.secrets });
  }

  /** Whether the other side's body is so small that one past the limit is this side's fault. */
  isFarBelowLimit({ body, headers }: Answer): boolean {
    return body.length < this.maxBody / 32 && headerOf(headers, 'content-encoding') === undefined;
  }

  ask(request: HttpRequest, hold: Hold, { forClient, oversizeFails, likely }: AskOptions = {}): Promise<Observation> {
    const own = this.takesClientHost ? request.headers : withoutHeader(request.headers, 'host');
    const guard = (size: number, more: number): Error | Observation | undefined => {
      if (size > this.maxBody)
        return oversizeFails
          ? new Error(`it sent more than ${this.maxBody} bytes`)
          : unobserved(tooLarge(this.maxBody));
      return hold.take(more) ? undefined : unobserved(SHED);
    };
    return this.instance.call(
      { ...request, headers: forClient ? own : [...own, MARK] },
      { guard, likely, pacing: forClient ? 'none' : 'shed' },
    );
  }
}
