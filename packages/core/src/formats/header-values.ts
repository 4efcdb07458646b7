import { distinct } from '../support/collections.js';
import { lazy } from '../support/lazy.js';
import { OWN_ORIGIN } from '../vocabulary/observation.js';
import { mediaTypeOf } from './media-type.js';

const linkHeader = lazy<typeof import('http-link-header')>('http-link-header');

/** Splits at a separator that is not inside quotes. */
function split(value: string, separator: ',' | ';'): string[] {
  const pattern = separator === ',' ? /(?:"(?:[^"\\]|\\.)*"?|[^,])+/g : /(?:"(?:[^"\\]|\\.)*"?|[^;])+/g;
  return (value.match(pattern) ?? []).map((item) => item.trim()).filter(Boolean);
}

const asSet = (items: readonly string[], joint = ', '): string => distinct(items).sort().join(joint);

/** `Name = "value"` as `name=value`. */
function directive(item: string): string {
  const equals = item.indexOf('=');
  if (equals < 0) return item.toLowerCase();
  const value = item.slice(equals + 1).trim();
  return `${item.slice(0, equals).trim().toLowerCase()}=${value.replace(/^"([\w.+-]*)"$/, '$1')}`;
}

/** Which of a repeated directive counts depends on the header, so repeats keep their order. */
function directives(items: readonly string[], joint: string): string {
  const nameOf = (item: string): string => item.split(/[= ]/, 1)[0] as string;
  return items
    .toSorted((one, other) => Number(nameOf(one) > nameOf(other)) - Number(nameOf(one) < nameOf(other)))
    .filter((item, at, sorted) => item !== sorted[at - 1])
    .join(joint);
}

function contentType(value: string): string {
  const { essence, parameters } = mediaTypeOf(value);
  // The body is compared after its charset and boundary have done their work.
  const kept = [...parameters].filter(([name]) => name !== 'charset' && name !== 'boundary');
  return [essence, ...kept.map(([name, text]) => `${name}=${text}`).sort()].join('; ');
}

function securityPolicy(value: string): string {
  const policy = (text: string): string => {
    const rules = split(text, ';').map((rule) => rule.split(/\s+/));
    const written = rules.map(([name = '', ...sources]) => [name.toLowerCase(), ...distinct(sources).sort()].join(' '));
    return directives(written, '; ');
  };
  return asSet(split(value, ',').map(policy));
}

/** A reference as the client would resolve it, with the target's own origin left out. */
function reference(value: string, requestUrl: string): string {
  if (!URL.canParse(value, OWN_ORIGIN + requestUrl)) return value;
  const { href } = new URL(value, OWN_ORIGIN + requestUrl);
  const plain = href.replace(/%[0-9a-f]{2}/gi, (code) => {
    const sign = String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return /[\w.~-]/.test(sign) ? sign : code.toUpperCase();
  });
  return plain.startsWith(`${OWN_ORIGIN}/`) ? plain.slice(OWN_ORIGIN.length) : plain;
}

function links(value: string, requestUrl: string): string {
  // The parser's time grows with the square of a run of white space.
  if (/\s{100}/.test(value)) return value;
  try {
    const written = linkHeader()
      .parse(value)
      .refs.map(({ uri, ...parameters }) => {
        const named = Object.entries(parameters).map(([name, text]) => `${name}=${JSON.stringify(text)}`);
        return { uri: `<${reference(uri, requestUrl)}>`, rest: named.sort().join('; ') };
      });
    // By relation rather than by URL, which may hold noise.
    written.sort((one, other) => (one.rest + one.uri < other.rest + other.uri ? -1 : 1));
    return written.map(({ uri, rest }) => `${uri}; ${rest}`).join(', ') || value;
  } catch {
    return value;
  }
}

type Meaning = (value: string, requestUrl: string) => string;

const caselessSet: Meaning = (value) => asSet(split(value.toLowerCase(), ','));
const methodSet: Meaning = (value) => asSet(split(value, ','));
const commaDirectives: Meaning = (value) => directives(split(value, ',').map(directive), ', ');
const semicolonDirectives: Meaning = (value) => directives(split(value, ';').map(directive), '; ');
const caselessList: Meaning = (value) => split(value.toLowerCase(), ',').join(', ');
/** A crawler's name applies to the directives that follow it. */
const robots: Meaning = (value, url) => (value.includes(':') ? caselessList : caselessSet)(value, url);

/** A word that has to come first, and then its parameters. */
const withParameters: Meaning = (value) => {
  const [first = '', ...parameters] = split(value, ';').map(directive);
  return parameters.length > 0 ? `${first}; ${directives(parameters, '; ')}` : first;
};

/** Each scheme in its place, with its parameters in any order. */
const challenges: Meaning = (value) => {
  const read: [scheme: string, parameters: string[]][] = [];
  for (const item of split(value, ',')) {
    const [, scheme, parameter = item] = /^([\w-]+)(?:$|\s+(?![\s=])(.*))/s.exec(item) ?? [];
    if (scheme || read.length === 0) read.push([scheme?.toLowerCase() ?? '', []]);
    if (parameter !== scheme) read.at(-1)?.[1].push(/=[^=]/.test(parameter) ? directive(parameter) : parameter);
  }
  return read.map(([scheme, parameters]) => `${scheme} ${directives(parameters, ', ')}`.trim()).join(', ');
};

const LISTS: [Meaning, string][] = [
  [methodSet, 'allow access-control-allow-methods timing-allow-origin clear-site-data'],
  [caselessSet, 'vary access-control-allow-headers access-control-expose-headers accept-ranges accept-ch accept-patch'],
  [caselessSet, 'accept-post accept-encoding content-language pragma'],
  [robots, 'x-robots-tag'],
  [commaDirectives, 'cache-control cdn-cache-control surrogate-control permissions-policy preference-applied'],
  [semicolonDirectives, 'strict-transport-security'],
  [securityPolicy, 'content-security-policy content-security-policy-report-only'],
];
const SINGLES: [Meaning, string][] = [
  [contentType, 'content-type'],
  [reference, 'location content-location'],
  [links, 'link'],
  [withParameters, 'content-disposition x-xss-protection'],
  [challenges, 'www-authenticate proxy-authenticate'],
  [caselessList, 'x-frame-options x-content-type-options referrer-policy'],
];

const byHeader = (table: [Meaning, string][]): [string, Meaning][] =>
  table.flatMap(([meaning, names]) => names.split(' ').map((name): [string, Meaning] => [name, meaning]));
const MEANINGS = new Map(byHeader([...LISTS, ...SINGLES]));
const LIST_HEADERS = new Set(byHeader(LISTS).map(([name]) => name));

/** One spelling for each meaning of a header's value. */
export function headerMeaning(name: string, value: string, requestUrl: string): string {
  return MEANINGS.get(name)?.(value, requestUrl) ?? value.trim();
}

/** The members of a header that is a set, given its meaning. Undefined for other headers. */
export function headerMembers(name: string, meaning: string): string[] | undefined {
  return LIST_HEADERS.has(name) ? meaning.split(/[,;] /) : undefined;
}

/** Whether a header tells clients what they may do, so that its value matters as much as its being there. */
export function isPolicy(name: string): boolean {
  return LIST_HEADERS.has(name) || /^(?:access-control-|cross-origin-|x-frame-options$|referrer-policy$)/.test(name);
}
