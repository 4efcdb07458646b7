import { disjoint, percentDecode, type Span } from '../support/text.js';
import { isKind, JWT } from '../tokens/kinds.js';
import { looksRandom } from '../tokens/random.js';
import { layersOf, unescapeJson, withoutEntities } from './escapes.js';
import { isMessage, isSecretName, isSecretValue, SECRET_ENDING } from './secret-names.js';
import { inStatement } from './statements.js';

export interface FoundSecret extends Span {
  name: string;
  /** Without the escapes of the text around it. */
  value: string;
  /** It stands in JSON as a number. */
  bare?: true;
}

/** The inside of a JSON string. */
const STRING = String.raw`[^"\\]*(?:\\.[^"\\]*)*`;

const VALUE_FORMS = [
  // A column may be named by a function of the secret, and hold it as bytes.
  String.raw`\)*"\s*:\s*(?:\{"\$bytes":)?"(?<json>${STRING})"`,
  // JSON or GraphQL inside a JSON string.
  String.raw`(?:\\")?\s*:\s*\\"(?<nested>(?:[^"\\]|\\\\(?:\\.|[^"\\])){1,4000})\\"`,
  String.raw`"\s*(?:,|:\s*\{)\s*"value"\s*:\s*"(?<pair>${STRING})"`,
  String.raw`"\s*:\s*(?<bare>\d{3,})(?![\d.eE])`,
  String.raw`"(?:\r?\n[\w-]+:.*)*\r?\n\r?\n(?<part>[^\r\n]+)`,
  String.raw`'?\s*[:=]\s*(?<quote>["'])(?<quoted>[^"'\r\n\\]*)\k<quote>`,
  String.raw`(?:(?:\]|%5D)?(?:\[|%5B)(?:first|second))?(?:\]|%5D)?=(?<form>[^&\s"'<>;\\]+(?:'[\w%!*+-][^&\s"'<>;\\]*)*)`,
  String.raw`(?:\s[^<>]{0,300})?>(?:<!\[CDATA\[)?(?<element>[^<>]+?)(?=</|\]\]>)`,
  String.raw`: (?!Bearer |Basic )(?<prose>[\w+/=.~-]*\d[\w+/=.~-]*)`,
];
const NAMED = new RegExp(`(?<ending>${SECRET_ENDING})(?:${VALUE_FORMS.join('|')})`, 'dgi');
/** What comes before a path segment that lets its holder in. */
const PATH_WORD =
  '[\\w-]{0,20}(?:token|secret|api-?key)|reset(?:[-_]password)?|password[-_/]reset|verify(?:-email)?|confirm|activate|magic(?:-link)?|invite|unsubscribe';
const SHAPED = new RegExp(
  [
    `(?<jwt>${JWT})`,
    String.raw`(?:Bearer|Basic) (?<authorization>(?=[\w+/=.~-]{0,60}[\d=])[\w+/=.~-]{8,})`,
    String.raw`://[^\s/:@"'<>]{1,100}:(?<password>[^\s/@"'<>]{1,200})@`,
    String.raw`://(?<userinfo>[\w.~%-]{16,200}):?@`,
    String.raw`/(?:${PATH_WORD})/(?<segment>[\w.~=%-]{16,})`,
    String.raw`(?:/bot(?=\d+:)|hooks\.slack\.com/services/\w+/\w+/|/api/webhooks/\d+/)(?<webhook>[\w:-]{20,})`,
    String.raw`(?<key>(?:[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|xox[abps]-|AKIA|AIza)[\w-]{16,})`,
    'PRIVATE KEY-----(?<privateKey>[^-]+)-----END',
    String.raw`[?&](?:key|app[-_]?key|appid|APPID)=(?<apiKey>[\w-]{16,})`,
    String.raw`(?:[Cc]ard\w{0,8}|pan|[Cc]ard"\s*:\s*\{[^{}]{0,200}"number)(?:"\s*:\s*"|=)(?<card>[3-6]\d{3}(?:[ -]?\d){9,15})`,
    String.raw`[?&]code=(?<code>[\w-]{16,})`,
  ].join('|'),
  'dg',
);
const LIST = /"([\w-]{3,40})s"\s*:\s*\[(\s*"[^[\]{}]{0,8000})\]/dg;
const FEED = new RegExp(String.raw`\b(${SECRET_ENDING})\s*:\s*\$(\w+)`, 'gi');
/** What follows a word among a command's arguments: in a JSON list of them, or in a line for a shell. */
const NEXT_WORD = new RegExp(
  String.raw`(?<=^|["\s])(?<name>(?:[\w.-]{0,40}?(?:${SECRET_ENDING}))|-u|--(?:proxy-)?user)(?:"\s*,\s*"(?<listed>${STRING})"(?!\s*:)|[ =](?<typed>[^\s"'<[\\][^\s"'\\]*))`,
  'dgi',
);
/** True of the input of a call, and of the line that names one. */
const CALL = /"args":\[|^[^\s(]{1,100}\(/;
const FLAG = new RegExp(String.raw`-(?<![\w.]-)(?:[\w.-]{0,40}?(?:${SECRET_ENDING})|u|(?:proxy-)?user)[" =]`, 'i');
const SWITCH = /^--?(?:no|ask|prompt|show|hide|skip|with|without|use|disable|enable)-/i;
const TYPED_FORM = /^[\w.[\]-]{1,60}=[^\r\n;]*$/;
const TAG = /<(?:input|meta)\s[^<>]{1,4000}>/gi;
/** Cheap to test, and true of every text in which the patterns above find something. */
const SUSPECT = new RegExp(
  `${SECRET_ENDING}|eyJ|Bearer |Basic |://[^\\s/:@"]+:[^\\s/@"]+@|k_(?:live|test)_|gh[pousr]_|github_pat_|xox[abps]-|AKIA|AIza|KEY-----|key=|appid=|code=|card|pan["=]|://[\\w.~%-]{16,}:?@|reset|verify|confirm|activate|magic|invite|unsubscribe|/bot\\d|hooks|identified|-u(?:ser)?[" =]`,
  'i',
);

const NESTED = /%(?:25)?(?:3[AD]|22)|&(?:quot|#0?34|#x22);|\\u00(?:22|3d)/i;

const DECODERS: Partial<Record<string, (written: string) => string | undefined>> = {
  element: withoutEntities,
  json: unescapeJson,
  pair: unescapeJson,
  nested: unescapeJson,
  form: (written) => percentDecode(written.replaceAll('+', ' ')),
};

function matchedGroup(match: RegExpExecArray): [form: string, start: number, end: number] {
  const groups = Object.entries(match.indices?.groups ?? {}) as [string, [number, number] | undefined][];
  const [form, span] = groups.findLast(([, found]) => found) as [string, [number, number]];
  return [form, ...span];
}

/** What is written out in a secret's value beside its placeholders, as in `s3cret-{{year}}`. */
function besidePlaceholders(name: string, written: string, offset: number): FoundSecret[] {
  if (!written.includes('{{')) return [];
  return [...written.matchAll(/\{\{[^{}]+\}\}|([^\s{}\\]{6,})/g)].flatMap(({ 1: value, index }) =>
    value && isSecretValue(name, value)
      ? [{ start: offset + index, end: offset + index + value.length, name, value }]
      : [],
  );
}

function named(text: string): FoundSecret[] {
  const found: FoundSecret[] = [];
  NAMED.lastIndex = 0;
  for (let match = NAMED.exec(text); match; match = NAMED.exec(text)) {
    const [form, start, end] = matchedGroup(match);
    const name =
      (/[\w-]*$/.exec(text.slice(Math.max(0, match.index - 40), match.index))?.[0] ?? '').replace(/^(?:5B|u0026)/, '') +
      match.groups?.ending;
    const written = text.slice(start, end);
    const value = DECODERS[form]?.(written) ?? written;
    // The word in a class or a link is no element's name.
    const misplaced =
      form === 'element' && !/<(?:[\w.-]+:)?[\w-]*$/.test(text.slice(Math.max(0, match.index - 60), match.index));
    const isNamed = !misplaced && isSecretName(name);
    if (isNamed && isSecretValue(name, value))
      found.push({ start, end, name, value, ...(form === 'bare' ? { bare: true } : {}) });
    else {
      // In a form, a placeholder's own space ends the value before its braces close.
      if (isNamed) found.push(...besidePlaceholders(name, written.replace(/\{\{[^{}]*$/, '{{.}}'), start));
      // A value that is no secret may hold one, as a URL does.
      NAMED.lastIndex = start;
    }
  }
  return found;
}

function shaped(text: string): FoundSecret[] {
  return [...text.matchAll(SHAPED)].flatMap((match) => {
    const [name, start, end] = matchedGroup(match);
    const value = text.slice(start, end);
    const plain = (name === 'segment' || name === 'userinfo') && !looksRandom(value) && !isKind('uuid', value);
    return plain || value.includes('{{') || value.includes('REDACTED-')
      ? []
      : [{ start, end, name: name === 'segment' ? 'path-token' : name, value }];
  });
}

function inTags(text: string): FoundSecret[] {
  return [...text.matchAll(TAG)].flatMap(({ 0: tag, index }) => {
    const name = /\btype=["']?password/i.test(tag) ? 'password' : (/\bname=["']?([^"'\s>]+)/i.exec(tag)?.[1] ?? '');
    const [start, end] = /\b(?:value|content)=["']?((?<=")[^"]*|(?<=')[^']*|[^\s"'>]+)/di.exec(tag)?.indices?.[1] ?? [
      0, 0,
    ];
    const value = tag.slice(start, end);
    return isSecretName(name) && isSecretValue(name, value)
      ? [{ start: index + start, end: index + end, name, value }]
      : [];
  });
}

/** The JSON strings, in a stretch of a text, that hold secrets of one name. */
function stringsIn(text: string, name: string, pattern: RegExp, offset = 0): FoundSecret[] {
  return [...text.matchAll(pattern)].flatMap(({ 1: written = '', indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    const value = unescapeJson(written) ?? written;
    return isSecretValue(name, value) ? [{ start: offset + start, end: offset + end, name, value }] : [];
  });
}

/** Lists such as `"recovery_codes": ["…"]`. */
function inLists(text: string): FoundSecret[] {
  return [...text.matchAll(LIST)].flatMap(({ 1: name = '', 2: list = '', indices }) =>
    isSecretName(name) ? stringsIn(list, name, new RegExp(`"(${STRING})"`, 'dg'), indices?.[2]?.[0]) : [],
  );
}

/** GraphQL variables that feed an argument such as `password: $p`. */
function inVariables(text: string): FoundSecret[] {
  const feeds = new Map([...text.matchAll(FEED)].slice(0, 20).map(({ 1: name = '', 2: variable }) => [variable, name]));
  return [...feeds].flatMap(([variable, name]) =>
    stringsIn(text, name, new RegExp(`"${variable}"\\s*:\\s*"(${STRING})"`, 'dg')),
  );
}

/** A form that was typed, as for `curl -d`, may hold a passphrase with its spaces unescaped. */
function inTypedForm(text: string): FoundSecret[] {
  if (!TYPED_FORM.test(text)) return [];
  return [...text.matchAll(/(?<=^|&)([\w.[\]-]{1,60})=([^&\s]+ [^&]*)/g)].flatMap(
    ({ 0: pair, 1: name = '', 2: value = '', index }) =>
      /pass|pw/i.test(name) && isSecretName(name) && isSecretValue(name, value)
        ? [{ start: index + name.length + 1, end: index + pair.length, name, value }]
        : [],
  );
}

/** Secrets that the word before them names: `--password x`, `-u bob:x`, or `"token", "x"` in a call's arguments. */
function inArguments(text: string): FoundSecret[] {
  const isCall = CALL.test(text);
  if (!isCall && !FLAG.test(text)) return [];
  const found: FoundSecret[] = [];
  NEXT_WORD.lastIndex = 0;
  for (let match = NEXT_WORD.exec(text); match; match = NEXT_WORD.exec(text)) {
    const [form, from, end] = matchedGroup(match);
    const word = match.groups?.name ?? '';
    const [isFlag, isLogin] = [word.startsWith('-'), /^-u$|-user$/i.test(word)];
    const start = isLogin ? from + text.slice(from, end).indexOf(':') + 1 : from;
    const name = isLogin ? 'password' : word.replace(/^-+/, '');
    const value = unescapeJson(text.slice(start, end)) ?? text.slice(start, end);
    // A plain word may be the next field's name or a help text's, and a login may be a `user:group` or a URL.
    const isTelling = /\d/.test(value) && /[a-z]/i.test(value);
    const isNamed = isLogin
      ? start > from && isTelling && !value.startsWith('//')
      : !SWITCH.test(word) && (form === 'listed' ? isFlag || (isCall && isTelling) : isFlag && isTelling);
    if (isNamed && /^[^-].{2}/s.test(value) && isSecretName(name) && isSecretValue(name, value))
      found.push({ start, end, name, value });
    else NEXT_WORD.lastIndex = match.index + word.length;
  }
  return found;
}

function inPlain(text: string): FoundSecret[] {
  return [
    ...inStatement(text),
    ...named(text),
    ...inTypedForm(text),
    ...inTags(text),
    ...shaped(text),
    ...inLists(text),
    ...inVariables(text),
    ...inArguments(text),
  ];
}

/** The secrets in a URL or a body of any format, known by their names or their shapes. */
export function findSecrets(text: string): FoundSecret[] {
  if (!SUSPECT.test(text) && !text.includes('%3')) return [];
  // A URL or a document may lie escaped inside another.
  const inner = NESTED.test(text) ? layersOf(text).slice(1) : [];
  const nested = inner.flatMap((layer) =>
    inPlain(layer.text).map(({ bare: _, ...found }) => ({ ...found, ...layer.origin(found) })),
  );
  const plain = disjoint(inPlain(text));
  return nested.length === 0 ? plain : disjoint([...plain, ...nested]);
}

function inCookies(value: string, onlyFirst: boolean): FoundSecret[] {
  const pairs = [...value.matchAll(/(?:^|;)\s*([^=;\s]+)=\s*([^;]+)/dg)].slice(0, onlyFirst ? 1 : undefined);
  return pairs.flatMap(({ 1: name = '', 2: text = '', indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    const telling =
      /sess|sid|token|auth|jwt|[cx]srf|remember|login|ident|key|secret|pass/i.test(name) ||
      looksRandom(text) ||
      text.length >= 32;
    return telling && text !== 'deleted' && isSecretValue(name, text) ? [{ start, end, name, value: text }] : [];
  });
}

function randomItems(list: string): FoundSecret[] {
  return [...list.matchAll(/[^\s,]{16,}/g)].flatMap(({ 0: value, index }) =>
    looksRandom(value) ? [{ start: index, end: index + value.length, name: 'token', value }] : [],
  );
}

/** Nearly every message has these, and they hold no secret. */
const HARMLESS = new Set(['date', 'content-length', 'content-type', 'connection', 'keep-alive', 'accept', 'host']);

const PLAIN_KEY = /idempoten|websocket|cache|surrogate|partition|routing|shard|public|request|dedup|object|row|sort/;

/** The secrets in a header's value. `name` is in lower case. */
export function findHeaderSecrets(name: string, value: string): FoundSecret[] {
  if (HARMLESS.has(name)) return [];
  if (name === 'cookie' || name === 'set-cookie') return inCookies(value, name === 'set-cookie');
  // A browser's WebSocket can set no other header, so tokens travel in this one.
  if (name === 'sec-websocket-protocol') return randomItems(value);
  const isKey = name.endsWith('-key') && !PLAIN_KEY.test(name) && looksRandom(value);
  if (!isSecretName(name) && !isKey) return findSecrets(value);
  const start = /^[A-Za-z][\w-]{2,20} +(?=\S)/.exec(value)?.[0].length ?? 0;
  const secret = value.slice(start);
  const always = name.endsWith('authorization') ? 'password' : name;
  if (isSecretValue(always, secret)) return [{ start, end: value.length, name, value: secret }];
  return disjoint([...findSecrets(value), ...besidePlaceholders(name, secret, start)]);
}

/** The secrets in a request's URL or body or, given its name, in a header. */
export const secretsIn = (text: string, header?: string): FoundSecret[] =>
  header ? findHeaderSecrets(header, text) : findSecrets(text);

/** The same for an answer, which may say "is required" where a request has the secret. */
export const secretsInAnswer = (text: string, header?: string): FoundSecret[] =>
  secretsIn(text, header).filter(({ value }) => !isMessage(value));
