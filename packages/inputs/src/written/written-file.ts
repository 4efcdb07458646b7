import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { distinct, type HttpRequest, pathOf, percentDecode, placeholdersIn, secretNameOf } from '#core';
import { TOKEN } from '../raw-request.js';
import type { ReadCase, ReadContext, ReadFile, Skipped } from '../reader.js';
import { basic, withDefault } from './headers.js';
import { splitWrittenUrl, withoutUnknownBase, withPlainHost } from './target.js';
import { attempt, refuse, Unsendable } from './unsendable.js';
import { type Dialect, Variables } from './variables.js';

/** What is known of a request before its variables are filled. */
export interface Heading {
  name?: string;
  line: number;
  method: string;
  /** Its URL as written. */
  target: string;
}

function check({ method, headers }: HttpRequest): void {
  if (!TOKEN.test(method)) refuse('its method is not an HTTP method');
  for (const [name, value] of headers) {
    if (!TOKEN.test(name)) refuse(`${JSON.stringify(name)} cannot be the name of a header`);
    if (/[\0\r\n]/.test(value)) refuse(`the header ${name} holds a line break`);
  }
}

/** Gathers the cases of a file that a person wrote: one with variables, in which any request may be incomplete. */
export class WrittenFile {
  readonly variables: Variables;
  private readonly cases: ReadCase[] = [];
  private readonly skipped: Skipped[] = [];
  /** The cases whose origin is a variable with no value, with that variable. */
  private readonly bases = new Map<ReadCase, string>();

  constructor(
    readonly context: ReadContext,
    dialect: Dialect,
  ) {
    this.variables = new Variables(context.variables, dialect);
  }

  skip(line: number, reason: string): void {
    this.skipped.push({ file: this.context.file, line, reason });
  }

  /** A filled path with its secrets in plain, if a file lies there. Any other text is no path, and stays secret. */
  pathOf(filled: string): string {
    const plain = this.variables.hidden.reveal(filled);
    return plain !== filled && existsSync(resolve(this.context.folder, plain)) ? plain : filled;
  }

  /** Adds a case. `build` gives its request from its filled path and query, or throws why it cannot be sent. */
  add({ name, line, method, target }: Heading, build: (url: string) => HttpRequest): ReadCase {
    const { variables } = this;
    const { base, text } = withoutUnknownBase(target.trim(), variables);
    const filled = attempt(() => variables.fill(text));
    const whole = withPlainHost(filled instanceof Unsendable ? variables.sketch(text) : filled, variables);
    const { origin, credentials, url } = splitWrittenUrl(whole);
    const read: ReadCase = { name, line, origin, request: { method, url, headers: [] } };
    if (!pathOf(text).includes('{{')) read.fixedUrl = true;
    this.cases.push(read);
    if (base) this.bases.set(read, base);
    const built = attempt(() => {
      if (filled instanceof Unsendable) throw filled;
      const request = build(url);
      if (whole.trim() === '') refuse('it has no URL');
      if (origin && !(/^https?:/.test(origin) && URL.canParse(origin))) refuse(`${origin} is not an HTTP origin`);
      if (!origin && secretNameOf(/^\{\{(.*?)\}\}/.exec(url)?.[1] ?? '') && !base)
        refuse('its URL starts with a secret that is not an origin');
      check(request);
      if (!credentials) return request;
      return {
        ...request,
        headers: withDefault(request.headers, 'Authorization', basic(percentDecode(credentials), variables)),
      };
    });
    if (built instanceof Unsendable) this.blame(read, built);
    else read.request = built;
    return read;
  }

  blame(read: ReadCase, { line = read.line, message, advice }: Unsendable): void {
    read.problem ??= `${this.context.file}:${line}: ${message}${advice && `\n${advice}`}`;
  }

  finish(): ReadFile {
    const { cases, skipped, bases, variables } = this;
    const used = new Set(cases.flatMap(({ request }) => placeholdersIn(request)));
    for (const name of used) {
      const { maker, source } = variables.captures.get(name) ?? {};
      if (maker && source) maker.makes = { ...maker.makes, [name]: source };
    }
    // One variable stands for the target. Several may be several hosts, which are not to get each other's credentials.
    const baseCount = distinct(bases.values()).length;
    if (baseCount > 1) for (const [read, base] of bases) read.origin ??= base;
    const generated = Object.fromEntries([...variables.generated].filter(([name]) => used.has(name)));
    skipped.sort((one, other) => one.line - other.line);
    return { cases, skipped, generated, namesTarget: baseCount === 1, secrets: variables.hidden.secrets(used) };
  }
}
