import { LRUCache } from 'lru-cache';
import type { HttpRequest } from '#core';
import { Roster } from '../support/roster.js';
import { copyOf } from './lasting-pairs.js';

/** Headers in which no client sends back what an answer handed out. */
const PLAIN_HEADER =
  /^(?:host|accept(?:-\w+)?|user-agent|x-forwarded-\w+|x-real-ip|sec-[\w-]+|origin|cache-control|pragma|priority|trace(?:parent|state)|x-request-id)$/i;
const LONG_TOKEN = /[\w%=.~+-]{8}/;
const LIKE_A_TOKEN = /\d|[a-z][A-Z]/;
const LONGEST_REMEMBERED = 4096;

/**
 * The searches for made values in reads that B has yet to answer. Most are never needed, since B then answers alike. One
 * must be done early only for a request that may carry back what such a read handed out.
 */
export class Unsearched {
  private readonly searches = new Roster<() => void>();
  /** A value that came before the answers that wait here was not handed out by them. */
  private readonly seen = new LRUCache<string, true>({ max: 2000 });

  /** Gives the function that withdraws it, and that says whether it was still waiting. */
  add(search: () => void): () => boolean {
    return this.searches.add(search);
  }

  private isNew(value: string): boolean {
    if (this.seen.get(value)) return false;
    if (value.length <= LONGEST_REMEMBERED) this.seen.set(copyOf(value), true);
    return true;
  }

  private mayCarry({ url, headers, body }: HttpRequest): boolean {
    if (body !== undefined) return true;
    if (LONG_TOKEN.test(url) && url.split(/[/?&=]/).some((it) => it.length >= 8 && LIKE_A_TOKEN.test(it))) return true;
    return headers.some(([name, value]) => value.length >= 8 && !PLAIN_HEADER.test(name) && this.isNew(value));
  }

  /** Does all the searches, if the request may need one. */
  catchUpFor(request: HttpRequest): void {
    if (this.searches.size === 0 || !this.mayCarry(request)) return;
    for (const search of this.searches.takeAll()) search();
  }
}
