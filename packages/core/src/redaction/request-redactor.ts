import { isUtf8 } from 'node:buffer';
import { unpacked } from '../http/packing.js';
import { type Context, mapRequest, secretNamesIn, secretPlaceholder } from '../http/template.js';
import { disjoint, type Span, splice } from '../support/text.js';
import type { HttpRequest, Secrets } from '../vocabulary/flow.js';
import { whyTooMuch } from '../vocabulary/limits.js';
import { headerOf } from '../vocabulary/observation.js';
import { type Echo, Echoes } from './echoes.js';
import { layersOf } from './escapes.js';
import { type FoundSecret, findSecrets } from './find-secrets.js';
import { secretsIn } from './in-headers.js';
import { MARK, secretMark } from './marks.js';
import { aroundPlaceholders } from './placeholders.js';
import { pluggedBody } from './plugged-request.js';
import type { Scope } from './redacted-places.js';
import { freeSecretName } from './secret-names.js';
import { namedMarks, Vault } from './vault.js';
import { readIn } from './written.js';

/** What has been dealt with already. */
const DONE = /\{\{[^{}]+\}\}|REDACTED-[\w-]+/g;

/** A text that is too much to search may hold a secret anywhere, so all of it is taken for one. */
function foundIn(text: string, find: (text: string) => FoundSecret[] = findSecrets): FoundSecret[] {
  try {
    return find(text);
  } catch (error) {
    whyTooMuch(error);
    return aroundPlaceholders('body', text);
  }
}

/** The half of a `Redactor` that takes the secrets out of a flow's requests, and knows them from then on. */
export class RequestRedactor {
  /** The values behind the placeholders of its requests, by their names. */
  readonly secrets: Record<string, string> = {};
  private readonly names = new Map<string, string>();
  protected readonly marks = new Map<string, string>();
  private readonly echoes = new Echoes();
  protected readonly personal = new Echoes();
  /** The names that the input has for values that have no placeholder yet. */
  protected readonly hints = new Map<string, string>();

  constructor(
    readonly vault = new Vault(),
    /** Values that are known to be secret. */
    private readonly given: Secrets = {},
    /** The target's own credentials. They are marked in its answers, and never become placeholders. */
    credentials: Secrets = {},
  ) {
    for (const [name, value] of Object.entries(credentials))
      for (const [text, mark] of namedMarks(name, value)) {
        this.marks.set(text, mark);
        this.echoes.add(text, mark);
      }
    for (const [name, value] of Object.entries(given)) if (!this.hints.has(value)) this.hints.set(value, name);
  }

  private mark(value: string, mark: string): void {
    if (this.marks.has(value)) return;
    this.marks.set(value, mark);
    if (!this.vault.mark(value, mark)) this.echoes.add(value, mark);
  }

  /** Knows a secret from now on: by the mark that it has anywhere in the run, else by its digest. */
  protected learn(value: string, bare?: boolean): void {
    if (this.marks.has(value)) return;
    const { echoes, outer, key } = this.vault;
    const known = this.echoes.markOf(value) ?? echoes.markOf(value) ?? outer?.echoes.markOf(value);
    this.mark(value, known ?? secretMark(key(), value, bare));
  }

  private use(name: string, value: string): string {
    this.secrets[name] = value;
    if (!this.names.has(value)) this.names.set(value, name);
    this.vault.know(name, value);
    for (const [text, mark] of namedMarks(name, value)) this.mark(text, mark);
    return name;
  }

  /** Takes in the values of the placeholders that the requests have already. */
  adopt(requests: readonly HttpRequest[]): this {
    for (const name of new Set(requests.flatMap(secretNamesIn))) {
      if (Object.hasOwn(this.secrets, name)) continue;
      const value = Object.hasOwn(this.given, name) ? this.given[name] : undefined;
      if (value === undefined) this.vault.know(name, value);
      else this.use(name, value);
    }
    if (this.vault.formats.length > 0) for (const request of requests) this.noticeInPlugged(request);
    return this;
  }

  /** Learns the secrets that a body in a plugin's format holds, since an answer may repeat them. */
  private noticeInPlugged(request: HttpRequest): void {
    const { json = '' } = pluggedBody(request, this.vault.formats, this.secrets) ?? {};
    for (const { value, bare } of foundIn(json)) this.learn(value, bare);
  }

  /** A format has no way back from a value to bytes, so a body in one is a secret as a whole if it holds any, or cannot be read. */
  private withoutPlugged(request: HttpRequest, holdsSecret: (json: string) => boolean): HttpRequest {
    const read = pluggedBody(request, this.vault.formats, this.secrets);
    // Text can be searched as it stands, and a placeholder there says that it has been.
    if (!read || (!request.binary && request.body?.includes('{{$secret '))) return request;
    if (read.json !== undefined && !holdsSecret(read.json)) return request;
    return this.rewrite(request, (text, header, isUrl) => (header || isUrl ? [] : aroundPlaceholders('body', text)));
  }

  /** An input's requests, whose placeholders go by its variables, with the names that the project has for those values. */
  renamed(requests: readonly HttpRequest[]): HttpRequest[] {
    const rename = (name: string): string =>
      Object.hasOwn(this.given, name)
        ? this.use(this.vault.nameFor(this.given[name] as string, name), this.given[name] as string)
        : name;
    return requests.map((request) => mapRequest(request, (text) => text.replace(/(?<=\{\{\$secret )[^{} ]+/g, rename)));
  }

  /** Its own come first, and so win. */
  protected sources(personal: boolean): Echoes[] {
    const { vault } = this;
    const all = [this.echoes, vault.echoes, vault.outer?.echoes, ...(personal ? [this.personal, vault.personal] : [])];
    all.push(vault.inherited);
    return all.filter((it): it is Echoes => it !== undefined && it.size > 0);
  }

  protected echoesIn(text: string, known: readonly Echoes[]): Echo[] {
    if (known.length === 0) return [];
    const layers = layersOf(text);
    const echoes = known.flatMap((source) => source.find(layers));
    if (echoes.length === 0) return echoes;
    // A secret may happen to be part of a name or a digest.
    const done = [...text.matchAll(DONE)].map(({ 0: it, index }) => ({ start: index, end: index + it.length }));
    const whole = (echo: Echo): number => Number(echo.form === 'whole');
    return disjoint<Echo | Span>([...done, ...echoes.sort((one, other) => whole(other) - whole(one))]).filter(
      (it) => 'form' in it,
    );
  }

  /** A placeholder that is filled with just what the request had there. */
  private placeholderFor(found: FoundSecret, text: string, context: Context, binary: boolean): string {
    const bytes = text.slice(found.start, found.end);
    const written = binary ? Buffer.from(bytes, 'latin1').toString() : bytes;
    const read = readIn(context, written);
    const value = read ?? written;
    const other = value === found.value ? undefined : this.names.get(found.value);
    const place = this.hints.get(value) ?? (other ? `${other}-encoded` : found.name);
    const name = this.names.get(value) ?? this.use(this.vault.nameFor(value, place), value);
    return secretPlaceholder(name, read === undefined);
  }

  private rewrite(
    request: HttpRequest,
    find: (text: string, header?: string, isUrl?: boolean) => FoundSecret[],
  ): HttpRequest {
    let plain = unpacked(request);
    const inBody = plain.body === undefined ? [] : foundIn(plain.body, find);
    const { body = '' } = plain;
    if (inBody.length === 0) plain = request;
    else if (plain.binary && inBody.some(({ start, end }) => !isUtf8(Buffer.from(body.slice(start, end), 'latin1'))))
      plain = { ...plain, binary: undefined, packing: ['latin1', ...(plain.packing ?? [])] };
    return mapRequest(plain, (text, context, header) => {
      const isBody = context !== 'url' && context !== 'header';
      return splice(text, isBody ? inBody : find(text, header, !header), (found) =>
        this.placeholderFor(found, text, context, isBody && plain.binary === true),
      );
    });
  }

  private atPlaces(request: HttpRequest, scope: Scope | undefined, text: string, header?: string, isUrl?: boolean) {
    if (!scope) return [];
    const type = headerOf(request.headers, 'content-type');
    const found = isUrl ? scope.inUrl(text) : header ? scope.inHeader(header, text) : scope.inBody(text, type);
    // What stands around a placeholder is taken out piece by piece.
    return found.flatMap((leaf): FoundSecret[] => {
      const written = text.slice(leaf.start, leaf.end);
      if (!written.includes('{{')) return [leaf];
      return aroundPlaceholders(leaf.name, written, leaf.start).filter(({ value }) => value.trim());
    });
  }

  /** The requests with a named placeholder for each secret that shows by its name, its shape or its place. */
  name(requests: readonly HttpRequest[], places = this.vault.places): HttpRequest[] {
    this.adopt(requests);
    const hinted = new Echoes();
    for (const value of this.hints.keys()) if (!this.names.has(value)) hinted.add(value, '');
    return requests.map((request) => {
      const scope = places.for(request);
      const holdsSecret = (json: string): boolean =>
        [
          foundIn(json),
          scope?.inBody(json, 'application/json'),
          this.echoesIn(json, [...this.sources(true), hinted]),
        ].some((found) => found?.length);
      const named = this.rewrite(this.withoutPlugged(request, holdsSecret), secretsIn);
      const placed = scope ? this.rewrite(named, (...at) => this.atPlaces(request, scope, ...at)) : named;
      return hinted.size > 0 ? this.withoutEchoes(placed, [hinted]) : placed;
    });
  }

  private withoutEchoes(request: HttpRequest, sources: Echoes[]): HttpRequest {
    const nameOf = (value: string) => this.names.get(value) ?? this.vault.nameOf(value) ?? this.hints.get(value);
    return this.rewrite(request, (text) =>
      this.echoesIn(text, sources).map(({ start, end, value, form, text: spelled }) => {
        const name = nameOf(value) ?? 'secret';
        return {
          start,
          end,
          value: spelled,
          name: spelled === value ? name : `${name}-${form === 'part' ? form : 'encoded'}`,
        };
      }),
    );
  }

  /** Requests that `name` gave, with placeholders also where they repeat a secret from elsewhere. */
  repeat(requests: readonly HttpRequest[]): HttpRequest[] {
    const sources = this.sources(true);
    return sources.length > 0 ? requests.map((it) => this.withoutEchoes(it, sources)) : [...requests];
  }

  /** The requests with a named placeholder for each secret. */
  requests(requests: readonly HttpRequest[]): HttpRequest[] {
    return this.repeat(this.name(requests));
  }

  /** A name or a message, which is never filled in again, without the secrets that it holds. */
  label(text: string): string {
    const hinted = new Echoes();
    for (const [value, name] of this.hints) if (text.includes(value)) hinted.add(value, MARK + name);
    const [, method = '', url = ''] = /^([A-Z]+) (\/.*)$/s.exec(text) ?? [];
    const request = { method, url, headers: [] };
    const placed = this.atPlaces(request, this.vault.places.for(request), url, undefined, true);
    const shift = method.length + 1;
    const found = [
      ...this.echoesIn(text, [...this.sources(true), hinted]).map((it) => ({
        ...it,
        name: it.mark.slice(MARK.length),
      })),
      ...placed.map((it) => ({ ...it, start: it.start + shift, end: it.end + shift })),
      ...foundIn(text),
    ];
    return splice(text, disjoint<Omit<FoundSecret, 'bare'>>(found), ({ name, value }) =>
      secretPlaceholder(this.names.get(value) ?? freeSecretName(name.replace(/-[\da-f]{16}.*/, ''), {})),
    );
  }

  labelled<Item extends { name?: string; problem?: string }>(item: Item): Item {
    const { name, problem } = item;
    return { ...item, ...(name && { name: this.label(name) }), ...(problem && { problem: this.label(problem) }) };
  }
}
