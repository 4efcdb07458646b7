import {
  asTemplate,
  entryOf,
  type HttpRequest,
  headerOf,
  type Observation,
  OwnOrigins,
  Redactor,
  type Secrets,
  type Vault,
} from '#core';

const MOST_HOSTS = 100;

/** Takes one side's own addresses and its secrets out of its exchanges. */
export class Censor {
  readonly origins: OwnOrigins;
  private readonly byHost = new Map<string, OwnOrigins>();

  constructor(
    readonly vault: Vault,
    readonly own: { urls: readonly string[]; secrets: Secrets },
  ) {
    this.origins = new OwnOrigins(own.urls);
  }

  /** The addresses that stand for this side, among them the one at which the client reached the proxy. */
  originsFor({ headers }: HttpRequest): OwnOrigins {
    const host = headerOf(headers, 'host') ?? '';
    if (this.byHost.size >= MOST_HOSTS && !this.byHost.has(host)) this.byHost.clear();
    return entryOf(this.byHost, host, () =>
      /^[\w-]+(?:\.[\w-]+)*(?::\d+)?$/.test(host) && URL.canParse(`http://${host}`)
        ? new OwnOrigins([...this.own.urls, `http://${host}`, `https://${host}`])
        : this.origins,
    );
  }

  /** Whether a text is a secret whatever exchange it stands in. */
  knows(text: string): boolean {
    return this.vault.echoes.markOf(text) !== undefined || Object.values(this.own.secrets).includes(text);
  }

  /** Redacts a request, and gives the function that redacts this side's observations of it. */
  redact(
    request: HttpRequest,
    secrets: Secrets = {},
  ): { request: HttpRequest; clean(observation: Observation): Observation } {
    const redactor = new Redactor(this.vault.inner(), secrets, this.own.secrets);
    const [redacted = request] = redactor.requests([asTemplate(request)]);
    return {
      request: redacted,
      clean: (observation) => {
        redactor.noticeHandedOut([{ request }], () => [observation]);
        const observations = redactor.observations([observation], this.originsFor(request));
        return redactor.hide(observations, [request])[0] as Observation;
      },
    };
  }
}
