import {
  type Citation,
  type Endpoints,
  entryOf,
  type Golden,
  type HttpRequest,
  isProbing,
  mapRequest,
  placeholder,
  type Step,
  secretNameOf,
  sendsToLogin,
  View,
} from '#core';
import { type Ask, askOf } from './ask.js';
import { type Maker, makerOf } from './maker.js';
import type { Cited, Ended } from './model.js';
import { Session } from './session.js';

export interface LocatedGolden {
  golden: Golden;
  /** Where each of its cases is written. */
  places: readonly Omit<Cited, 'case'>[];
}

/** What a placeholder in a request stands for. */
export interface Placeholder {
  name: string;
  maker?: Maker;
  /** Its value, where the flow drew one for both sides. */
  generated?: string;
}

/** A step of a golden, as the inventory reads it. */
export interface Exchange {
  step: Step;
  citation: Citation;
  cited: Cited;
  /** A probe belongs to the endpoint that it was made from. */
  endpoint: string;
  read: boolean;
  /** It is a copy of a case, which only sets up for probes or cleans up after them. */
  scaffolding: boolean;
  /** With each placeholder as its index in `Recording.placeholders`, which is safe in any syntax. */
  request: HttpRequest;
  ask: Ask;
  /** Absent where A did not answer, or only limited the rate. */
  view?: View;
  /** The side effects that were looked for. */
  watched: readonly string[];
  /** How many writes A had taken in the flow by then, and the last of them. */
  written: { count: number; last?: Exchange };
}

export type Answered = Exchange & { view: View };

export const isAnswered = (exchange: Exchange): exchange is Answered => exchange.view !== undefined;
/** Whether it is one of the user's own cases. */
export const isPlain = ({ step, scaffolding }: Exchange): boolean => !step.probe && !scaffolding;
export const statusOf = ({ view }: Answered): number => view.answer.status;
export function endOf({ view: { answer } }: Answered): Ended {
  const { status, ending } = answer;
  return ending ? { status, ending: ending.at === 'exit' ? `exit ${ending.text}` : ending.text } : { status };
}
/** A probe of credentials that is sent to the login page was refused. */
export const succeeded = ({ view, step }: Exchange): boolean =>
  view !== undefined &&
  view.answer.status < 400 &&
  !(step.probe?.kind.endsWith('credentials') && sendsToLogin(view.answer));

/** All the steps of all the goldens. */
export class Recording {
  private readonly flows = new Map<string, Exchange[]>();
  /** A secret's name means the same in all flows. */
  private readonly secrets = new Map<string, number>();
  readonly placeholders: Placeholder[] = [];

  constructor(
    goldens: readonly LocatedGolden[],
    private readonly endpoints: Endpoints,
    /** The headers in which the config sends A credentials. */
    readonly ownCredentials: readonly string[],
  ) {
    for (const golden of goldens) this.flows.set(golden.golden.source, this.read(golden));
  }

  private read({ golden, places }: LocatedGolden): Exchange[] {
    const numbers = new Map<string, number>();
    const sessions = new Map<string | undefined, Session>();
    const numbered = (whole: string, name: string): string =>
      /^\$(?:braces|origin)$/.test(name)
        ? whole
        : placeholder(
            `${entryOf(secretNameOf(name) ? this.secrets : numbers, name, () => this.placeholders.push({ name, generated: golden.generated?.[name] }) - 1)}`,
          );
    const probing = isProbing(golden);
    let written: Exchange['written'] = { count: 0 };
    return golden.cases.map((step, index) => {
      const { observation, name, named, probe, client } = step;
      const { name: asked, read } = this.endpoints.of(step.request);
      const endpoint = probe?.of ?? asked;
      const session = entryOf(sessions, client, () => new Session());
      const request = mapRequest(step.request, (text) => text.replace(/\{\{([^{}]+)\}\}/g, numbered));
      const answered = observation.kind === 'answer' && observation.status !== 429;
      const exchange: Exchange = {
        step,
        citation: { source: golden.source, index, name },
        cited: { ...(places[index] as Cited), ...(probe ? { probe: true } : named && { case: name }) },
        endpoint,
        read,
        scaffolding: probing && !probe,
        request,
        ask: askOf({ step, endpoint, request }, session.cookiesFor(step), this),
        view: answered ? new View(observation, step.request.url) : undefined,
        watched: golden.watched ?? [],
        written,
      };
      session.take(exchange);
      if (!read && succeeded(exchange)) written = { count: written.count + 1, last: exchange };
      for (const [made, source] of Object.entries(step.makes ?? {}))
        numbers.set(made, this.placeholders.push({ name: made, maker: makerOf(exchange, source, this) }) - 1);
      return exchange;
    });
  }

  get exchanges(): Exchange[] {
    return [...this.flows.values()].flat();
  }

  at({ source, index }: Citation): Exchange {
    return this.flows.get(source)?.[index] as Exchange;
  }

  placeholdersIn(text: string): Placeholder[] {
    if (!text.includes('{{')) return [];
    return [...text.matchAll(/\{\{(\d+)\}\}/g)].flatMap(([, number]) => this.placeholders[Number(number)] ?? []);
  }
}
