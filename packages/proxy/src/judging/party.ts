import {
  asTemplate,
  entryOf,
  type Header,
  type HttpRequest,
  headerOf,
  type Observation,
  OwnOrigins,
  Redactor,
  type Secrets,
  unobserved,
  type Vault,
  withoutHeader,
} from '#core';
import type { HttpInstance, HttpTarget } from '#targets';
import { type Hold, SHED, tooLarge } from '../budget.js';
import { SHADOW_HEADER, takesClientHost } from '../wire/headers.js';

const MARK: Header = [SHADOW_HEADER, '1'];
const MOST_HOSTS = 100;

export interface AskOptions {
  /** A client gets this answer, so the request is not marked as a copy. */
  forClient?: boolean;
  timeout?: number;
  /** Whether a body past the limit is the side's fault, since the other's was small. */
  oversizeFails?: boolean;
  /** The other side's body. */
  likely?: Buffer;
}

/** One side, as the proxy asks it and reads its answers. */
export class Party {
  readonly takesClientHost: boolean;
  private readonly origins = new Map<string, OwnOrigins>();

  constructor(
    private readonly target: HttpTarget,
    readonly instance: HttpInstance,
    readonly vault: Vault,
    private readonly maxBody: number,
  ) {
    this.takesClientHost = takesClientHost(target.config);
  }

  ask(
    request: HttpRequest,
    hold: Hold,
    { forClient, timeout, oversizeFails, likely }: AskOptions = {},
  ): Promise<Observation> {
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
      { guard, timeout, likely, pacing: forClient ? 'none' : 'shed' },
    );
  }

  /** The addresses that stand for this side, among them the one at which the client reached the proxy. */
  originsFor({ headers }: HttpRequest): OwnOrigins {
    const host = headerOf(headers, 'host') ?? '';
    if (this.origins.size >= MOST_HOSTS && !this.origins.has(host)) this.origins.clear();
    return entryOf(this.origins, host, () =>
      /^[\w-]+(?:\.[\w-]+)*(?::\d+)?$/.test(host) && URL.canParse(`http://${host}`)
        ? new OwnOrigins([...this.instance.urls, `http://${host}`, `https://${host}`])
        : this.instance.origins,
    );
  }

  /** Redacts a request, and gives the function that redacts this side's observations of it. */
  redact(
    request: HttpRequest,
    secrets: Secrets = {},
  ): { request: HttpRequest; clean(observation: Observation): Observation } {
    const redactor = new Redactor(this.vault.inner(), secrets, this.target.secrets);
    const [redacted = request] = redactor.requests([asTemplate(request)]);
    return {
      request: redacted,
      clean: (observation) =>
        redactor.hide(redactor.observations([observation], this.originsFor(request)), [request])[0] as Observation,
    };
  }
}
