import { percentDecode } from '../support/text.js';
import { isKind, JWT } from '../tokens/kinds.js';
import { looksRandom } from '../tokens/random.js';
import type { FoundSecret } from './find-secrets.js';
import { matchesAt } from './matches.js';
import { isOpenKey, isReplaced } from './secret-names.js';
import { isPhrase, isWords } from './words.js';

interface Shape {
  /** What its secrets are called. */
  name: string;
  /** All that a match may begin with. One may also begin at the slash before a secret's name. */
  leads: string[];
  /** Its one capturing group is the secret. */
  pattern: string;
  /** Whether a match is a secret. Default: each is. `before` is the text that leads up to the value. */
  counts?(value: string, before: string): boolean;
}

export const CARD_DIGITS = String.raw`[3-6]\d{3}(?:[ -]?\d){9,15}`;

/** What comes before a path segment that lets its holder in. */
const PATH_WORD =
  '[\\w-]{0,20}(?:token|secret|api-?key)|reset(?:[-_]password)?|password[-_/]reset|verify(?:-email)?|confirm|activate|magic(?:-link)?|invite|unsubscribe';
const VENDORS = [
  ...['sk_live_', 'sk_test_', 'rk_live_', 'rk_test_', 'whsec_', 'sk-proj-', 'sk-ant-', 'glpat-', 'github_pat_'],
  ...['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'xoxa-', 'xoxb-', 'xoxp-', 'xoxs-', 'AKIA', 'AIza'],
];
/** Some JSON escapes each slash. */
const AFTER_SCHEME = { leads: ['://', ':\\/\\/', ':\\\\/'], pattern: String.raw`:(?:\\{0,2}/){2}` };
const OAUTH_CODE = String.raw`[\w.~%/-]{16,2000}`;
const CODE_FIELD = String.raw`"code\\?"\s{0,9}:\s{0,9}\\?"(${OAUTH_CODE})\\?"`;

const isRandom = (value: string): boolean => looksRandom(value) || isKind('uuid', value);
/** A coupon's code, say, or a name that happens to hold a vendor's prefix. */
const isReadable = (value: string): boolean => isWords(value) && isPhrase(value.toLowerCase());

const SHAPES: Shape[] = [
  { name: 'jwt', leads: ['eyJ'], pattern: `(${JWT})` },
  {
    name: 'authorization',
    leads: ['Bearer ', 'Basic '],
    pattern: String.raw`(?:Bearer|Basic) ((?=[\w+/=.~-]{0,60}[\d=])[\w+/=.~-]{8,})`,
    // "Basic" is also a plain word.
    counts: (value, before) =>
      before.endsWith('Bearer ') || looksRandom(value) || /^[ -~]*:/.test(`${Buffer.from(value, 'base64')}`),
  },
  {
    name: 'password',
    leads: AFTER_SCHEME.leads,
    // Digits before a query are a port.
    pattern: String.raw`${AFTER_SCHEME.pattern}[^\s/:"'<>?,]{0,100}:(?!\d+[?#,;])([^\s/"'<>]{1,200})@`,
  },
  {
    name: 'userinfo',
    leads: AFTER_SCHEME.leads,
    pattern: String.raw`${AFTER_SCHEME.pattern}([\w.~%-]{16,200}):?@`,
    counts: isRandom,
  },
  // The connection strings of Go's MySQL driver and of Oracle's JDBC one.
  { name: 'password', leads: ['@tcp('], pattern: String.raw`(?<=\w:([^\s:"']{1,100}))@tcp\(` },
  { name: 'password', leads: [':thin:'], pattern: String.raw`:thin:\w{1,100}/([^\s@"']{1,100})@` },
  // MySQL's clients take it right behind `-p`, where Docker takes ports and `find` has options of its own.
  {
    name: 'password',
    leads: ['mysql', 'mariadb'],
    pattern: String.raw`(?:mysql|mariadb)[\w.-]{0,12}(?=[ "]|\\")(?=(?:[^\n|;&\\\]]|\\"){0,300}?(?: |\\?")-p(?:'|\\?")?([^\s"'\\,][^\s"'\\]{2,200}))`,
    counts: (value) => !/^(?:\$|<|[\d.]+:\d|(?:ath|rint[0f]?|erm|rune|assword)$)/.test(value),
  },
  {
    name: 'path-token',
    leads: ['/reset', '/password', '/verify', '/confirm', '/activate', '/magic', '/invite', '/unsubscribe'],
    pattern: String.raw`/(?:${PATH_WORD})/([\w.~=%-]{16,})`,
    counts: isRandom,
  },
  {
    name: 'webhook',
    leads: ['/bot', 'hooks.slack', '/api/webhooks'],
    pattern: String.raw`(?:/bot(?=\d+:)|hooks\.slack\.com/services/\w+/\w+/|/api/webhooks/\d+/)([\w:-]{20,})`,
  },
  {
    name: 'key',
    leads: VENDORS,
    pattern: String.raw`((?:${VENDORS.join('|')})[\w-]{16,})`,
    counts: (value) => !isReadable(value),
  },
  {
    name: 'key',
    leads: ['_KEY=', '_KEY:', 'AccountKey='],
    pattern: String.raw`(?:_KEY[=:] ?|AccountKey=)(?:\\?["'])?(?:base64:)?([\w+/=.-]{16,})`,
    counts: (value, before) => isRandom(value) && !isOpenKey(/\w*(?=_KEY[^_]*$)/.exec(before)?.[0] ?? ''),
  },
  // An encrypted one has headers, with dashes in them.
  { name: 'privateKey', leads: ['PRIVATE KEY'], pattern: 'PRIVATE KEY-----([^-]+(?:-[^-]+){0,8})-----END' },
  {
    name: 'password-hash',
    leads: ['$2a$', '$2b$', '$2y$', '$argon2'],
    pattern: String.raw`(\$2[aby]\$\d\d\$[\w./]{53}|\$argon2\w{1,2}\$[\w$=,+/]{30,300})`,
  },
  {
    name: 'apiKey',
    leads: ['?key=', '&key=', '?app', '&app'],
    pattern: String.raw`[?&](?:key|app[-_]?key|appid|APPID)=([\w-]{16,})`,
  },
  {
    name: 'card',
    leads: ['card', 'pan"', 'pan='],
    pattern: String.raw`(?:[Cc]ard\w{0,8}|pan|[Cc]ard"\s*:\s*\{[^{}]{0,200}"number)(?:"\s*:\s*"|=)(${CARD_DIGITS})`,
  },
  // OAuth's code, in a redirect or a form, and then in JSON on either side of its grant type. CAS has a ticket in its place.
  {
    name: 'code',
    leads: ['code='],
    pattern: String.raw`(?<=^|["?&#]|&amp;|\\u0026)code=(${OAUTH_CODE})`,
    counts: (value) => !isReadable(percentDecode(value)),
  },
  {
    name: 'code',
    leads: ['authorization_code'],
    pattern: String.raw`authorization_code\\?"(?=[^{}]{0,1000}?${CODE_FIELD})`,
  },
  {
    name: 'code',
    leads: ['authorization_code'],
    pattern: String.raw`authorization_code\\?"(?<=${CODE_FIELD}[^{}]{0,1000})`,
  },
  { name: 'ticket', leads: ['ticket=ST-'], pattern: String.raw`ticket=(ST-[\w.-]{16,})` },
];
const SHAPED = new RegExp(SHAPES.map(({ pattern }) => pattern).join('|'), 'dy');
export const SHAPE_LEADS = SHAPES.flatMap(({ leads }) => leads);

/** The secrets that show by how they are written, or by what stands around them. */
export function shaped(text: string, starts: readonly number[]): FoundSecret[] {
  return [...matchesAt(SHAPED, text, starts)].flatMap((match) => {
    const group = match.findLastIndex((it) => it !== undefined);
    const { name, counts } = SHAPES[group - 1] as Shape;
    const [start = 0, end = 0] = match.indices?.[group] ?? [];
    const value = text.slice(start, end);
    const isSecret = !isReplaced(value) && (counts?.(value, text.slice(Math.max(0, start - 60), start)) ?? true);
    return isSecret ? [{ start, end, name, value }] : [];
  });
}
