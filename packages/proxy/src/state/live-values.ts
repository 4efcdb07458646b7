import {
  type Answer,
  asTemplate,
  type Candidate,
  candidatesIn,
  decode,
  fillRequest,
  type HttpRequest,
  headerOf,
  isSecretName,
  Links,
  type Observation,
  pathOf,
  readSource,
  type Secrets,
  type Side,
  setsCookies,
  View,
} from '#core';
import { fieldAt } from '../differences.js';
import { copyOf } from './lasting-pairs.js';
import { Unsearched } from './unsearched.js';

/** A value that A made, and B's counterpart once B has answered. */
interface Made {
  a: string;
  b: Promise<string | undefined> | string | undefined;
  /** B was never sent the read that handed it out, so A's value stands in for B's. */
  standIn?: true;
  secret: boolean;
}

/** How many values are remembered: those of writes and cookies, and apart from them those that reads hand out. */
const MOST = { lasting: 20_000, fleeting: 5000 };
export const HANDS_OUT = /token|cursor|csrf|nonce|"next/i;
/** A read's body is searched for tokens only up to this size. */
const LONGEST_SEARCHED = 256 * 1024;

const isSecret = ({ source: { at } }: Candidate): boolean => at.startsWith('cookie:') || isSecretName(fieldAt(at));

function viewOf(observation: Observation | undefined, url: string): View | undefined {
  const answer = observation?.kind === 'answer' ? decode(observation) : undefined;
  return answer?.kind === 'answer' ? new View(answer, url) : undefined;
}

/** Takes B's observation, or none if B is not asked. `alike` says that its body hands out just what A's does. */
export type Settle = (b?: Observation, alike?: boolean) => void;

export interface Translated {
  request: HttpRequest;
  /** It holds a value of A's that B has no counterpart of. */
  orphan: boolean;
  /** It holds a value that both sides made. */
  linked: boolean;
  /** Its path names something that both sides made. */
  namesOwn: boolean;
  /** The secrets in its URL and body, where they may have no name to be known by. */
  secrets: Record<Side, Secrets>;
  /** It holds a value from a read that B was never sent. */
  standIn: boolean;
  /** The values that were replaced. */
  pairs: { a: string; b: string }[];
}

/** Maps the ids, tokens and cookies in clients' requests, which are A's, to B's own. */
export class LiveValues {
  private readonly lasting = new Links<Made>();
  private readonly fleeting = new Links<Made>();
  private readonly unsearched = new Unsearched();

  private candidates(a: Answer, request: HttpRequest, wrote: boolean, tagOnly: boolean): Candidate[] {
    const tag = headerOf(a.headers, 'etag');
    const etag = tag === undefined ? [] : [{ value: tag, source: { at: 'header:etag' } }];
    const lasting = wrote || setsCookies(a);
    if (!lasting && (tagOnly || a.body.length > LONGEST_SEARCHED)) return etag;
    const view = viewOf(a, request.url);
    if (!view || !(lasting || HANDS_OUT.test(`${a.headers} ${view.answer.body.toString('latin1')}`))) return etag;
    const asked = `${request.url} ${request.headers.join(' ')} ${request.body ?? ''}`;
    const isEcho = ({ value, noun }: Candidate): boolean =>
      noun === undefined ? asked.includes(value) : request.url.split(/[/?]/).includes(value);
    return candidatesIn(view, request, wrote).filter((candidate) => !isEcho(candidate));
  }

  /** Notes A's made values, which its client may use before B has answered. */
  note(request: HttpRequest, a: Observation, wrote: boolean): Settle | undefined {
    if (wrote || a.kind !== 'answer' || setsCookies(a)) return this.search(request, a, wrote);
    let settle: Settle | undefined;
    const search = (tagOnly = false): void => {
      settle = this.search(request, a, false, tagOnly);
    };
    this.unsearched.add(search);
    return (b, alike = false) => {
      const isSame = alike && b?.kind === 'answer' && headerOf(a.headers, 'etag') === headerOf(b.headers, 'etag');
      if (this.unsearched.withdraw(search) && !isSame) search(alike);
      settle?.(b);
    };
  }

  private search(request: HttpRequest, a: Observation, wrote: boolean, tagOnly = false): Settle | undefined {
    const candidates =
      a.kind === 'answer' && a.status < 500 ? this.candidates(a, request, wrote && a.status < 400, tagOnly) : [];
    if (candidates.length === 0) return undefined;
    const lasting = wrote || setsCookies(a);
    const links = lasting ? this.lasting : this.fleeting;
    const settlers = candidates.map((candidate) => {
      let resolve = (_: string | undefined): void => {};
      const made: Made = {
        a: copyOf(candidate.value),
        b: new Promise((it) => (resolve = it)),
        secret: isSecret(candidate),
      };
      links.add({ ...candidate, value: made.a }, made);
      return (view: View | undefined): void => {
        const value = view && readSource(view, candidate.source);
        if (!view && !lasting) made.standIn = true;
        made.b = value === undefined ? (lasting ? undefined : made.a) : copyOf(value);
        resolve(made.b);
      };
    });
    links.keepNewest(lasting ? MOST.lasting : MOST.fleeting);
    return (b) => {
      const onlyTag = candidates.length === 1 && candidates[0]?.source.at === 'header:etag';
      const view = viewOf(onlyTag && b?.kind === 'answer' ? { ...b, body: Buffer.alloc(0) } : b, request.url);
      for (const settle of settlers.splice(0)) settle(view);
    };
  }

  /** The request as B's own client would send it. Undefined if it holds none of A's made values. */
  translate(request: HttpRequest): Promise<Translated> | undefined {
    this.unsearched.catchUpFor(request);
    if (this.lasting.size + this.fleeting.size === 0) return undefined;
    const used: Made[] = [];
    const nameOf = (made: Made): string => `${used.push(made) - 1}`;
    const template = this.fleeting.apply(this.lasting.apply(asTemplate(request), nameOf), nameOf);
    if (used.length === 0) return undefined;
    return Promise.all(used.map(({ b }) => b)).then((values) => {
      const same = values.every((value, index) => value === undefined || value === used[index]?.a);
      const filled = same
        ? request
        : (fillRequest(template, (name) => values[Number(name)] ?? used[Number(name)]?.a) as HttpRequest);
      const segments = pathOf(request.url).split(/[/.]/);
      const secrets = (of: (made: Made, index: number) => string): Secrets =>
        Object.fromEntries(
          used.flatMap((made, index) =>
            made.secret && `${request.url} ${request.body}`.includes(made.a)
              ? [[`token-${index + 1}`, of(made, index)]]
              : [],
          ),
        );
      return {
        request: filled,
        namesOwn: used.some(({ a }, index) => values[index] !== undefined && segments.includes(a)),
        secrets: { a: secrets(({ a }) => a), b: secrets(({ a }, index) => values[index] ?? a) },
        orphan: values.includes(undefined),
        linked: values.some((value) => value !== undefined),
        standIn: used.some(({ standIn }) => standIn),
        pairs: used.flatMap(({ a }, index) => {
          const b = values[index];
          return b === undefined || b === a ? [] : [{ a, b }];
        }),
      };
    });
  }
}
