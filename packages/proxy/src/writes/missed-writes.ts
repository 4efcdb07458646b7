import { LRUCache } from 'lru-cache';
import { credentialOf, type Difference, digest, type HttpRequest, headerOf, type Observation, pathOf } from '#core';
import { isSerial } from '../differences.js';
import { ancestorsOf, partsOf, showing, subjectsOf } from './subjects.js';

const MOST_REMEMBERED = 20_000;
/** Paths that show the caller's own state, wherever it was written. */
const PERSONAL = /\/(?:me|my|self|whoami|account|profile|session|cart|basket|dashboard|user)(?:\/|$)/i;

export const keyOf = (kind: string, text: string): string => digest(`${kind} ${text}`, 16);

/** Knows what the writes that A got and B did not may have changed. */
export class MissedWrites {
  private readonly touched = new LRUCache<string, true>({ max: MOST_REMEMBERED });
  /** How many there have been. */
  count = 0;

  private touch(kind: string, text: string): void {
    this.touched.set(keyOf(kind, text), true);
  }

  private has(kind: string, text: string | undefined): boolean {
    return text !== undefined && this.touched.get(keyOf(kind, text)) !== undefined;
  }

  miss(request: HttpRequest, endpoint: string, a: Observation | undefined): void {
    this.count++;
    const credential = credentialOf(request);
    if (credential) this.touch('by', credential);
    const { path, operation } = partsOf(endpoint);
    for (const subject of subjectsOf(operation ? `${operation} ${request.body}` : path)) this.touch('about', subject);
    if (operation) return;
    const paths = ancestorsOf(pathOf(request.url));
    for (const above of paths) this.touch('at', above);
    const location = a?.kind === 'answer' ? headerOf(a.headers, 'location') : undefined;
    if (location) this.touch('below', pathOf(location.replace(/^https?:\/\/[^/]*/, '')));
    // A write that names an item leaves its siblings alone.
    const item = paths[path.split('/').lastIndexOf('{}') - 1];
    if (item) this.touch('below', item);
    else if (paths.length > 0) this.touch('made in', paths.at(-1) as string);
  }

  /** A test of whether a difference about data, in an answer to this request, may come from one of them. */
  reach(request: HttpRequest, endpoint: string, read: boolean): (difference: Difference) => boolean {
    if (this.count === 0) return () => false;
    const paths = ancestorsOf(pathOf(request.url));
    const personal = PERSONAL.test(pathOf(request.url)) && this.has('by', credentialOf(request));
    if (personal || paths.some((path) => this.has('below', path))) return () => true;
    const here = this.has('at', paths.at(-1));
    if (here && read) return () => true;
    const mayBeNew = paths.slice(0, -1).some((path) => this.has('made in', path));
    const shows = showing(endpoint, (subject) => this.has('about', subject));
    return (difference) =>
      difference.kind === 'status'
        ? here || (mayBeNew && difference.b === '404')
        : (here && (isSerial(difference) || difference.kind === 'items')) || shows(difference.at);
  }
}
