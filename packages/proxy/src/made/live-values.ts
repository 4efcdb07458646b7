import {
  type Answer,
  asTemplate,
  type Candidate,
  fillRequest,
  type HttpRequest,
  headerOf,
  isSecretName,
  Links,
  type Observation,
  pathOf,
  type Secrets,
  type Side,
  setsCookies,
} from '#core';
import type { Found } from '../bodies/searches.js';
import { fieldAt } from '../differences.js';
import type { Annex } from '../large/annex.js';
import { Backlog } from '../support/backlog.js';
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
/** A read's body is searched for tokens only up to this size. */
const LONGEST_SEARCHED = 256 * 1024;

const isSecret = ({ source: { at } }: Candidate): boolean => at.startsWith('cookie:') || isSecretName(fieldAt(at));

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
  /** While a large answer is searched, what follows it waits, since it may carry back what is found there. */
  private readonly backlog = new Backlog();

  constructor(private readonly annex: Annex) {}

  private candidates(
    a: Answer,
    request: HttpRequest,
    wrote: boolean,
    tagOnly: boolean,
  ): Candidate[] | Promise<Candidate[]> {
    const tag = headerOf(a.headers, 'etag');
    const etag = tag === undefined ? [] : [{ value: tag, source: { at: 'header:etag' } }];
    const lasting = wrote || setsCookies(a);
    if (!lasting && (tagOnly || a.body.length > LONGEST_SEARCHED)) return etag;
    const found = this.annex.search(a, 'handedOut', request, wrote, lasting);
    return found instanceof Promise ? found.then((it) => it ?? etag) : (found ?? etag);
  }

  /** Notes A's made values, which its client may use before B has answered. */
  note(request: HttpRequest, a: Observation, wrote: boolean): Settle | undefined {
    if (wrote || a.kind !== 'answer' || setsCookies(a)) return this.search(request, a, wrote);
    let settle: Settle | undefined;
    const search = (tagOnly = false): void => {
      settle = this.search(request, a, false, tagOnly);
    };
    const withdraw = this.unsearched.add(search);
    return (b, alike = false) => {
      const isSame = alike && b?.kind === 'answer' && headerOf(a.headers, 'etag') === headerOf(b.headers, 'etag');
      if (withdraw() && !isSame) search(alike);
      settle?.(b);
    };
  }

  private search(request: HttpRequest, a: Observation, wrote: boolean, tagOnly = false): Settle | undefined {
    const candidates =
      a.kind === 'answer' && a.status < 500 ? this.candidates(a, request, wrote && a.status < 400, tagOnly) : [];
    const isFound = Array.isArray(candidates);
    if (isFound && candidates.length === 0) return undefined;
    const lasting = wrote || setsCookies(a);
    if (isFound && this.backlog.isEmpty) return this.link(candidates, request.url, lasting);
    const linked = this.backlog.add(async () => this.link(await candidates, request.url, lasting));
    // A failure here has no exchange left to be reported for, and must not end the process.
    return (b) => void linked.then((settle) => settle?.(b)).catch(() => {});
  }

  private link(candidates: readonly Candidate[], url: string, lasting: boolean): Settle | undefined {
    if (candidates.length === 0) return undefined;
    const links = lasting ? this.lasting : this.fleeting;
    const settlers = candidates.map((candidate) => {
      let resolve = (_: string | undefined): void => {};
      const made: Made = {
        a: copyOf(candidate.value),
        b: new Promise((it) => (resolve = it)),
        secret: isSecret(candidate),
      };
      links.add({ ...candidate, value: made.a }, made);
      return (answered: boolean, value: string | undefined): void => {
        if (!answered && !lasting) made.standIn = true;
        made.b = value === undefined ? (lasting ? undefined : made.a) : copyOf(value);
        resolve(made.b);
      };
    });
    links.keepNewest(lasting ? MOST.lasting : MOST.fleeting);
    const settle = (values: Found<'counterparts'>): void => {
      for (const [index, one] of settlers.splice(0).entries()) one(values !== undefined, values?.[index]);
    };
    return (b) => {
      if (b?.kind !== 'answer') return settle(undefined);
      const sources = candidates.map(({ source }) => source);
      const onlyHead = sources.every(({ at }) => /^(?:header|cookie):/.test(at));
      const values = this.annex.search(onlyHead ? { ...b, body: Buffer.alloc(0) } : b, 'counterparts', url, sources);
      return values instanceof Promise ? void values.then(settle) : settle(values);
    };
  }

  /** The request as B's own client would send it. Undefined if it holds none of A's made values. */
  translate(request: HttpRequest): Promise<Translated | undefined> | undefined {
    this.unsearched.catchUpFor(request);
    if (this.backlog.isEmpty) return this.fill(request);
    // The backlog must not wait for B, whose answers may in turn wait for the backlog.
    return this.backlog.add(() => ({ filling: this.fill(request) })).then(({ filling }) => filling);
  }

  private fill(request: HttpRequest): Promise<Translated> | undefined {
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
