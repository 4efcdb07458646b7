import { contains } from '../support/contains.js';
import { escapeRegExp, percentEncode } from '../support/text.js';
import type { Answer } from '../vocabulary/observation.js';
import { OWN_HOST, OWN_ORIGIN } from '../vocabulary/observation.js';
import { mapAnswer } from './answer-texts.js';

const slashesEscaped = (text: string): string => text.replaceAll('/', '\\/');
const SPELLINGS: ((text: string) => string)[] = [String, slashesEscaped, percentEncode];
/** A document that a page has inline, such as its manifest. */
const INLINE_TEXT =
  /(data:(?:text\/[\w.+-]{1,40}|[\w/.+-]{1,60}(?:json|xml))(?:;charset=[\w-]{1,20})?;base64,)([A-Za-z\d+/]+={0,2})/g;

/**
 * A's origin if B may take it over at the cutover, so that B may name it already: a domain name on its usual port.
 * A link to any other address of A would lead to a system that has been switched off.
 */
export function inheritableOrigin(url: string | undefined): string | undefined {
  const { origin, hostname, port } =
    url && URL.canParse(url) ? new URL(url) : { origin: undefined, hostname: '', port: '' };
  return port === '' && /\.[a-z][a-z\d-]*$/i.test(hostname) ? origin : undefined;
}

/** Replaces the base URLs of targets, however a body or header spells them, with `OWN_ORIGIN`. */
export class OwnOrigins {
  private readonly spellings = new Map<string, string>();
  private readonly pattern: RegExp;
  /** A text with none of these holds no origin. */
  private readonly hostnames: string[];
  private readonly bases: string[];

  constructor(urls: readonly string[]) {
    const parsed = urls.map((url) => new URL(url));
    this.hostnames = [...new Set(parsed.map(({ hostname }) => hostname))];
    this.bases = parsed.map(({ pathname }) => pathname.replace(/\/$/, ''));
    for (const [index, { origin, host, port }] of parsed.entries()) {
      for (const spell of SPELLINGS) {
        this.spellings.set(spell(origin + this.bases[index]), spell(OWN_ORIGIN));
        this.spellings.set(spell(origin), spell(OWN_ORIGIN));
        if (port) this.spellings.set(spell(host), OWN_HOST);
      }
    }
    const longestFirst = [...this.spellings.keys()].sort((one, other) => other.length - one.length);
    this.pattern = new RegExp(`(?:${longestFirst.map(escapeRegExp).join('|')})(?![\\w-]|[.:]\\w|%3A\\d)`, 'g');
  }

  /** False if a decoded answer is sure to hold none of the origins. */
  mayOccurIn({ headers, body }: Answer): boolean {
    return this.hostnames.some((name) => contains(body, name) || headers.some(([, value]) => value.includes(name)));
  }

  /** A decoded answer with each of the origins replaced. */
  replaceIn(answer: Answer): Answer {
    if (!this.bases[0] && !this.mayOccurIn(answer)) return answer;
    return mapAnswer(answer, (text, header) => (header ? this.replaceInHeader(header, text) : this.replace(text)));
  }

  replace(text: string): string {
    const plain = this.inPlain(text);
    if (!plain.includes(';base64,')) return plain;
    return plain.replace(INLINE_TEXT, (whole, lead: string, coded: string) => {
      const inner = Buffer.from(coded, 'base64').toString('latin1');
      const replaced = this.inPlain(inner);
      return replaced === inner ? whole : lead + Buffer.from(replaced, 'latin1').toString('base64');
    });
  }

  private inPlain(text: string): string {
    if (!this.hostnames.some((hostname) => text.includes(hostname))) return text;
    return text.replace(this.pattern, (found) => this.spellings.get(found) ?? found);
  }

  /** As `replace`, and also for a header's own ways to name the target: a base path, a cookie's domain. */
  replaceInHeader(name: string, value: string): string {
    const base = this.bases[0];
    if (base && name === 'location' && value.startsWith(`${base}/`)) return value.slice(base.length);
    if (name !== 'set-cookie') return this.replace(value);
    return this.replace(value).replace(/(;\s*domain=)\.?([^;\s]+)/i, (whole, lead: string, domain: string) =>
      this.hostnames.includes(domain.toLowerCase()) ? lead + OWN_HOST : whole,
    );
  }
}

/** A target's URL in a form that parses before its `{port}` is known. */
export const withAnyPort = (url: string): string => url.replaceAll('{port}', '1');

/** Undoes `OwnOrigins.replace`, for a target at a base URL. */
export function withOrigin(text: string, base: string): string {
  if (!text.includes(OWN_HOST)) return text;
  return SPELLINGS.reduce((own, spell) => own.replaceAll(spell(OWN_ORIGIN), () => spell(base)), text).replaceAll(
    OWN_HOST,
    new URL(base).host,
  );
}
