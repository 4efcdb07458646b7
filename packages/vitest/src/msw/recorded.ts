import {
  type Answer,
  fillRequest,
  type HttpRequest,
  headerOf,
  isCall,
  isProbing,
  MARK,
  OWN_ORIGIN,
  OWN_ORIGIN_NAME,
  readSource,
  secretNameOf,
  TRANSCODED,
  UserError,
  View,
} from '#core';
import type { ReplayFlow } from '#suite';
import { type Blank, blankAt } from './fit.js';

/** A case that can answer a client. */
export interface Recorded {
  /** With the made values that A gave, and a `Blank` for each other placeholder. */
  request: HttpRequest;
  blanks: Blank[];
  answer: Answer;
  /** The source of its flow, and its place there. */
  flow: string;
  index: number;
  write: boolean;
  /** The place of the last write before it, or -1. */
  after: number;
  /** It is an error probe, or sets the scene for one. */
  probing: boolean;
  /** It was spoilt on purpose, perhaps in its headers alone. */
  spoilt: boolean;
}

/** A base URL as requests spell it, with no slash at its end. */
export function baseOf(url: string | undefined): string {
  if (!url || !/^https?:\/\/[^?#{}\s]+$/i.test(url) || !URL.canParse(url))
    throw new UserError(
      '"baseUrl" must be the http:// or https:// URL at which the client looks for A, with no query',
      {
        detail: "For example: handlers({ baseUrl: 'https://api.example' })",
      },
    );
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/+$/, '');
}

export function recordedIn({ golden, secrets, selected, writes }: ReplayFlow, base: string): Recorded[] {
  const made = new Map<string, string | undefined>([[OWN_ORIGIN_NAME, new URL(base).origin]]);
  const probing = isProbing(golden);
  let after = -1;
  return golden.cases.flatMap((step, index) => {
    const { observation: answer, identity, makes = {}, probe } = step;
    const blanks: Blank[] = [];
    const request = fillRequest(step.request, (name) => {
      const value = made.get(name);
      const isWholeUrl = step.request.url === `{{${name}}}`;
      if (value !== undefined && !value.startsWith(MARK))
        return isWholeUrl ? value : value.replaceAll(OWN_ORIGIN, base);
      const secret = secretNameOf(name);
      const known = secret ? [secrets[secret], MARK + secret, identity] : [value ?? golden.generated?.[name]];
      return blankAt(blanks.push({ known: known.flatMap((it) => it ?? []), secret: Boolean(secret) }) - 1);
    }) as HttpRequest;
    const write = writes[index] as boolean;
    const place = { flow: golden.source, index, write, after };
    if (write) after = index;
    if (answer.kind !== 'answer' || isCall(request)) return [];
    const view = new View(answer, request.url);
    for (const [name, source] of Object.entries(makes)) made.set(name, readSource(view, source));
    // What a plugin's format has read is stored as JSON, which is not what A sent.
    if (selected?.[index] === false || headerOf(answer.headers, TRANSCODED)) return [];
    return [{ ...place, request, blanks, answer, probing, spoilt: probe !== undefined }];
  });
}
