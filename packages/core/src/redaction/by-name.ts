import { looksRandom } from '../tokens/random.js';
import { fromForm, fromJson, withoutEntities } from './escapes.js';
import type { FoundSecret } from './find-secrets.js';
import { matchedGroup, matchesAt, STRING } from './matches.js';
import { besidePlaceholders } from './placeholders.js';
import { isSecretName, isSecretValue, SECRET_ENDING } from './secret-names.js';
import { isWords } from './words.js';

const GAP = String.raw`(?:\s|\\[nrt]){0,100}`;
const VALUE_FORMS = [
  // A column may be named by a function of the secret, and hold it as bytes.
  String.raw`\)*"\s*:\s*(?:\{"\$bytes":)?"(?<json>${STRING})"`,
  // JSON, GraphQL or a file of settings inside a JSON string.
  String.raw`(?:\\")?\s*(?:=>|[:=])\s*\\"(?<nested>(?:[^"\\]|\\\\(?:\\.|[^"\\])){1,4000})\\"`,
  String.raw`"\s*(?:,|:\s*\{)\s*"value"\s*:\s*"(?<pair>${STRING})"`,
  String.raw`"\s*:\s*(?<bare>\d{3,})(?![\d.eE])`,
  String.raw`"(?:\r?\n[\w-]+:.*){0,100}\r?\n\r?\n(?<part>[^\r\n]+)`,
  // What programs print and are written in. A quote before JSON's own signs only ends the string that holds the name.
  String.raw`['"]?\]?\s*(?:=>|[:=])\s*b?(?<quote>["'])(?![\s\d,:{}[\]]*[,:{}[\]]\s*")(?<quoted>[^"'\r\n\\]*)\k<quote>`,
  String.raw`\\?"\s+value=\\?"(?<attribute>[^"<>\\]*)\\?"`,
  // ODBC puts braces around a password with a semicolon in it.
  String.raw`=\{(?<braced>[^{}\s";]*;[^{}\s"]*)\}`,
  String.raw`(?:(?:\]|%5D)?(?:\[|%5B)(?:first|second))?(?:\]|%5D)?=(?<form>[^&\s"'<>;\\]+(?:'[\w%!*+-][^&\s"'<>;\\]*)*)`,
  String.raw`(?:\s[^<>]{0,300})?>(?:<!\[CDATA\[)?(?<element>[^<>]+?)(?=</|\]\]>)`,
  // Inside a line of a log or a message, only a value with a digit is told from the next word.
  String.raw`(?::|\] =>) (?:(?:Bearer|Basic|Token) )?(?<prose>[\w+/=.~@!#$%^*-]*\d[\w+/=.~@!#$%^*-]*)`,
  // What has a dot after its first word is a name in code or SQL.
  String.raw` = (?!\w+\.)(?<assigned>[\w+/=.~-]*\d[\w+/=.~-]*)(?=\\[rn]|[\r\n])`,
  // In a sentence, with no sign after the name.
  String.raw`(?<=pass|password|secret|token|key)(?: is)? (?:\\?["'])?(?<spoken>[\w+/=~-]{8,}(?:\.[\w+/=~-]+){0,4})`,
  // In XML, an attribute or an element may name what the next text or `value` holds.
  String.raw`(?:\\?["'](?<=<(?!a |button )[\w:.-]{1,40} [^<>]{0,200}?\b(?:name|key)=\\?["'][\w.:-]{1,80}\\?["'])(?: [^<>]{0,200})?(?<!/)>(?:${GAP}<value>)?|</(?:[\w-]{1,20}[:-])?(?:name|key)>${GAP}<(?:[\w-]{1,20}[:-])?(?:value|string)>)(?:<!\[CDATA\[)?(?<sibling>[^<>\s]{1,4000}?)(?=</|\]\]>)`,
  // Go prints a struct's fields with no quotes.
  String.raw`:(?<=(?:\{|:[^\n"]{0,200} )\w{1,60}:)(?!0xc0|[&[])(?<field>[^\s{}"\\,]{1,4000})(?=\}| \w{1,60}:)`,
];
const NAMED = new RegExp(`(?<ending>${SECRET_ENDING})(?:${VALUE_FORMS.join('|')})`, 'dyi');
const LIST = /"([\w-]{3,40})s"\s*:\s*\[(\s*"[^[\]{}]{0,8000})\]/dy;
const FEED = new RegExp(String.raw`\b(${SECRET_ENDING})\s*:\s*\$(\w+)`, 'yi');
const TYPED_FORM = /^[\w.[\]-]{1,60}=[^\r\n;]*$/;
const TAG = /<(?:input|meta)\s[^<>]{1,4000}>/iy;
export const TAG_LEADS = ['<input', '<meta'];

const DECODERS: Partial<Record<string, (written: string) => string>> = {
  element: withoutEntities,
  attribute: withoutEntities,
  sibling: withoutEntities,
  json: fromJson,
  pair: fromJson,
  nested: fromJson,
  form: fromForm,
};

/** Whether what follows a name in a sentence cannot be its next word, nor a name such as `sha256`. */
const isJumbled = (name: string, value: string): boolean =>
  looksRandom(value) ||
  (/pass/i.test(name) && /^[a-z]+\d+[a-z][a-z\d]*$/i.test(value) && !/^(?:argon|pbkdf|base|sha|md)\d/i.test(value));

/** What else it takes, in the forms that plain data shares. */
const CONDITIONS: Partial<Record<string, (name: string, value: string) => boolean>> = {
  spoken: isJumbled,
  // A label repeats the name.
  sibling: (_, value) => !(isSecretName(value) && isWords(value)),
  // Minified scripts have such fields too, in lower case.
  field: (name) => /^[A-Z]/.test(name),
};

/** The secrets that follow their names. */
export function named(text: string, starts: readonly number[]): FoundSecret[] {
  const found: FoundSecret[] = [];
  // Values that lie one inside the other thousands deep would take too long to read, so the rest of them is hidden.
  let patience = 500_000 + 8 * text.length;
  for (const match of matchesAt(NAMED, text, starts)) {
    const [form, start, end] = matchedGroup(match);
    // The rest of an escape, such as that of a line end inside JSON, is no part of the name.
    const before = text.slice(Math.max(0, match.index - 40), match.index).replace(/\\[nrt]/g, ' ');
    const name = (/[\w-]*$/.exec(before)?.[0] ?? '').replace(/^(?:5B|u0026)/, '') + match.groups?.ending;
    const written = text.slice(start, end);
    const value = DECODERS[form]?.(written) ?? written;
    // The word in a class or a link is no element's name.
    const misplaced =
      form === 'element' && !/<(?:[\w.-]+:)?[\w-]*$/.test(text.slice(Math.max(0, match.index - 60), match.index));
    const isNamed = !misplaced && isSecretName(name) && (CONDITIONS[form]?.(name, value) ?? true);
    patience -= written.length;
    if ((isNamed && isSecretValue(name, value)) || (form === 'form' && patience < 0 && written.length > 1000))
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

export function inTags(text: string, starts: readonly number[]): FoundSecret[] {
  return [...matchesAt(TAG, text, starts)].flatMap(({ 0: tag, index }) => {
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
    const value = fromJson(written);
    return isSecretValue(name, value) ? [{ start: offset + start, end: offset + end, name, value }] : [];
  });
}

/** Lists such as `"recovery_codes": ["…"]`. */
export function inLists(text: string, starts: readonly number[]): FoundSecret[] {
  return [...matchesAt(LIST, text, starts)].flatMap(({ 1: name = '', 2: list = '', indices }) =>
    isSecretName(name) ? stringsIn(list, name, new RegExp(`"(${STRING})"`, 'dg'), indices?.[2]?.[0]) : [],
  );
}

/** GraphQL variables that feed an argument such as `password: $p`. */
export function inVariables(text: string, starts: readonly number[]): FoundSecret[] {
  const feeds = new Map(
    [...matchesAt(FEED, text, starts)].slice(0, 20).map(({ 1: name = '', 2: variable }) => [variable, name]),
  );
  return [...feeds].flatMap(([variable, name]) =>
    stringsIn(text, name, new RegExp(`"${variable}"\\s*:\\s*"(${STRING})"`, 'dg')),
  );
}

/** A form that was typed, as for `curl -d`, may hold a passphrase with its spaces unescaped. */
export function inTypedForm(text: string): FoundSecret[] {
  if (!TYPED_FORM.test(text)) return [];
  return [...text.matchAll(/(?<=^|&)([\w.[\]-]{1,60})=([^&\s]+ [^&]*)/g)].flatMap(
    ({ 0: pair, 1: name = '', 2: value = '', index }) =>
      /pass|pw/i.test(name) && /[a-z]/.test(name) && isSecretName(name) && isSecretValue(name, value)
        ? [{ start: index + name.length + 1, end: index + pair.length, name, value }]
        : [],
  );
}
