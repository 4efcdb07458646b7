import { stringifyJson, tryJson } from '../formats/json.js';
import { mapRequest, placeholder } from '../http/template.js';
import type { View } from '../http/view.js';
import { select } from '../places/place-tree.js';
import { fieldName, printPlace } from '../places/print.js';
import { percentEncode, type Span } from '../support/text.js';
import { Dictionary } from '../tokens/dictionary.js';
import { freshLooking } from '../tokens/fresh.js';
import { locate, locatorFor } from '../tokens/locate.js';
import { eachText, type Key, textOf } from '../values/value.js';
import type { HttpRequest, Source } from '../vocabulary/flow.js';
import { isEffect } from '../vocabulary/part-names.js';
import { listedId } from './listed-ids.js';
import { DISTINCTIVE_LENGTH } from './made-values.js';
import { collectionOf, isIdName, nounOf } from './names.js';

/** A value in an answer that a later request could carry back. */
export interface Candidate {
  value: string;
  source: Source;
  /** For a short id: what it is the id of. Without this it is distinctive enough to be known anywhere. */
  noun?: string;
}

const HANDED_OUT = /cursor|token|next|after|nonce|csrf|etag|last-modified|version|rev$|code$/i;

/** The values in an answer that the target may have made. A read's lists hold stored data, and are left out. */
export function candidatesIn(view: View, request: HttpRequest, wrote: boolean): Candidate[] {
  const found: Candidate[] = [];
  const { markup } = view.body;
  const add = (text: string, path: readonly Key[], span?: Span, noun?: string): void => {
    const whole = !span || span.end - span.start === text.length;
    const locator = whole ? {} : locatorFor(text, span, 'token');
    const source = { at: printPlace(path, markup), ...(whole ? {} : { after: '', ...locator }) };
    if (locator) found.push({ value: whole ? text : text.slice(span.start, span.end), source, noun });
  };
  eachText(view.parts, (text, path) => {
    if (isEffect(`${path[0]}`)) return;
    const inList = !markup && path.some((key) => typeof key === 'number');
    const name = fieldName(path);
    if ((inList && !wrote) || `${path[0]}`.startsWith('cookie:') !== (name === 'value' && path[0] !== 'body')) return;
    const long = text.length >= DISTINCTIVE_LENGTH && text.length <= 4096;
    if (
      long &&
      (isIdName(name) || HANDED_OUT.test(name) || name === 'value') &&
      /\d|[a-z][A-Z]/.test(text) &&
      !/^https?:|^\//.test(text)
    )
      add(text, path);
    else if (wrote && !inList && isIdName(name) && /^[\w-]+$/.test(text)) {
      add(
        text,
        path,
        undefined,
        nounOf(name) ||
          nounOf(path.length > 2 && path[1] !== 'data' ? `${path.at(-2)}` : '') ||
          collectionOf(request.url),
      );
    } else {
      const [, lead, id] = (wrote && name === 'header:location' && /^(.*\/)(\d{1,7})$/.exec(text)) || [];
      if (lead && id) add(text, path, { start: lead.length, end: text.length }, collectionOf(lead));
      for (const token of freshLooking(text)) if (token.kind !== 'clock') add(text, path, token);
      for (const { index, 0: pair, 1: key = '', 2: value = '' } of text.matchAll(/[?&]([\w-]+)=([\w%=.~-]{8,})/g)) {
        if (HANDED_OUT.test(key))
          add(text, path, { start: index + pair.length - value.length, end: index + pair.length });
      }
    }
  });
  return found;
}

/** The made value that an answer holds at a source. */
export function readSource(view: View, source: Source): string | undefined {
  const stored = source.prefer && listedId(view, source.prefer);
  if (stored) return stored;
  const header = source.at.startsWith('header:') ? source.at.slice('header:'.length).toLowerCase() : undefined;
  if (source.at === 'body') return within(view.answer.body.toString(), source);
  const raw = source.after === undefined ? view.answer.headers.find(([name]) => name === header)?.[1] : undefined;
  // A JSONPath says that the body is JSON, whatever its media type says.
  const json = source.at.startsWith('$') && view.body.format !== 'json' ? tryJson(view.answer.body) : undefined;
  const [value] = raw === undefined ? select(json === undefined ? view.parts : { body: json }, source.at) : [raw];
  if (value === undefined || value === null) return undefined;
  const [inner] = view.body.markup && typeof value === 'object' ? select({ body: value }, '/text()') : [];
  return within(textOf(inner ?? value) ?? stringifyJson(value), source);
}

function within(text: string, source: Source): string | undefined {
  if (source.after === undefined) return text;
  const span = locate(text, source, 'token');
  return span && text.slice(span.start, span.end);
}

/** Finds the values that earlier answers handed out in later requests. */
export class Links<Maker> {
  private readonly long = new Dictionary<Maker>();
  private readonly short = new Map<string, Maker>();
  private readonly order: string[] = [];

  get size(): number {
    return this.long.size + this.short.size;
  }

  has(value: string): boolean {
    return this.long.get(value) !== undefined;
  }

  /** The first answer to show a distinctive value made it. A short id belongs to the latest. */
  add({ value, noun }: Candidate, maker: Maker): void {
    if (noun !== undefined) this.short.set(`${noun} ${value}`, maker);
    else if (this.long.get(value) !== undefined) return;
    else for (const text of [value, percentEncode(value)]) this.long.set(text, maker);
    this.order.push(noun === undefined ? value : `${noun} ${value}`);
  }

  /** Forgets all but the newest values, for a flow that never ends. */
  keepNewest(count: number): void {
    if (this.order.length < count * 1.1) return;
    for (const key of this.order.splice(0, this.order.length - count)) {
      this.short.delete(key);
      for (const text of [key, percentEncode(key)]) this.long.delete(text);
    }
  }

  /** The request with a placeholder for each such value. A short id counts only where it is named as one. */
  apply(request: HttpRequest, nameOf: (maker: Maker) => string): HttpRequest {
    if (this.size === 0) return request;
    const shortId = (noun: string, value: string): string | undefined => {
      const maker = this.short.get(`${noun} ${value}`);
      return maker === undefined ? undefined : placeholder(nameOf(maker));
    };
    // A bare `id` is the collection's only at the top of a request.
    const isOwnId = (lead: string): boolean =>
      !/[[{].*[[{]/s.test(lead.replace(/\{\{[^{}]*\}\}|\{[^{}]*\}|\[[^[\]]*\]/g, ''));
    const inField = (whole: string, name: string, gap: string, value: string, offset: number, text: string): string => {
      const noun =
        isIdName(name) &&
        (nounOf(name) || (offset < 2000 && isOwnId(text.slice(0, offset)) && collectionOf(request.url)));
      const linked = noun && shortId(noun, value);
      return linked ? name + gap + linked : whole;
    };
    const inPath = (path: string): string =>
      path.replace(
        /(?<=\/([A-Za-z_-]+)\/)[\w-]+(?=[/.]|$)/g,
        (value, parent: string) => shortId(nounOf(parent), value) ?? value,
      );
    return mapRequest(request, (text, context) => {
      const linked = this.long.replace(text, (maker) => placeholder(nameOf(maker)));
      if (this.short.size === 0 || context === 'header') return linked;
      const named = linked.replace(/(?<![\w-])([\w-]{1,64})(=|"\s*:\s*"?)([\w-]+)(?![\w.-])/g, inField);
      return context === 'url' ? named.replace(/^[^?]*/, inPath) : named;
    });
  }
}
