import { fromJson } from './escapes.js';
import type { FoundSecret } from './find-secrets.js';
import { matchesAt } from './matches.js';
import { isSecretName, isSecretValue, SECRET_ENDING } from './secret-names.js';

/* Files of settings: YAML, TOML, INI, .env and properties. One may stand inside a JSON string, as a command's input does. */

const BREAK = String.raw`(?:\r?\n|(?:\\r)?\\n)[ \t]{1,80}`;
/** A line may also begin a JSON string. */
const LINE_START = String.raw`(?<=(?<start>^|\n|\\n|[:,[]\s{0,40}")\ufeff?[ \t]{0,80}(?:- |export )?(?<entry>name: )?)`;
/** In YAML the value may be a block on the next line, or the `value` of an entry that has a `name`. */
const SIGN = String.raw`(?<sign>[ \t]{0,40}=(?![=>])|:(?=[ \t])(?: [|>][-+]?${BREAK})?|${BREAK}value:)[ \t]{0,40}`;
const SETTING = new RegExp(String.raw`${LINE_START}(?<name>[\w.-]{0,40}?(?:${SECRET_ENDING}))${SIGN}`, 'yi');

/** A test's result, and a header that holds several values. */
const NO_SETTING = /^(?:PASS|(?:[Ss]et-)?[Cc]ookie):/;

const REST = { plain: /[^\r\n]{1,4000}/y, inJson: /(?:[^"\\\r\n]|\\[^rn]){1,4000}/y };
const QUOTED = /^((?:\\?"){3}|'''|\\?"|')(.+?)\1[,;]?(?:\s+[#;].*|\s*)$/d;
/** A reference, a YAML tag or collection, a hint in a manual, or a piece of a program. */
const NO_LITERAL =
  /^(?:[<[{|>"']|\\"|[!*&][A-Za-z_]+(?: |$)|\$[({]|[A-Za-z_][\w.]*[([]|[a-z_]+(?:\.[A-Za-z_]+)+$)|[,;{(]$| = /;

/** The value that the rest of a line begins with, where it has no quotes. */
function unquoted(rest: string, name: string, sign: string, isFirst: boolean): string {
  if (sign === '=') {
    // A form begins this way too, unless the name is in upper case or the rest has no other field.
    if (isFirst && /[a-z]/.test(name) && rest.includes('&')) return '';
    return rest.split(/\s|[&;](?:[\w.[\]%-]+=|$)/, 1)[0] as string;
  }
  const value = (rest.split(/\s[#;]/, 1)[0] as string).trimEnd();
  // What follows "Password:" or "token:" may be a sentence.
  const mayHaveSpaces = /pass(?:word|wd|phrase)$|PASS(?:WORD|WD|PHRASE)$/.test(name);
  return NO_LITERAL.test(value) || isSecretName(value) || (/\s/.test(value) && !mayHaveSpaces) ? '' : value;
}

/** The secrets that fill the rest of a line which begins with their name. `starts` are those of names. */
export function inLines(text: string, starts: readonly number[]): FoundSecret[] {
  const found: FoundSecret[] = [];
  for (const { 0: head, index, groups = {} } of matchesAt(SETTING, text, starts)) {
    const { start: before = '', entry, name = '', sign = '' } = groups;
    if (!isSecretName(name) || NO_SETTING.test(head) || (entry !== undefined) !== sign.endsWith('value:')) continue;
    const isInJson = before.length > 1;
    const pattern = isInJson ? REST.inJson : REST.plain;
    const from = index + head.length;
    pattern.lastIndex = from;
    const rest = pattern.exec(text)?.[0] ?? '';
    const isFirst = !before.endsWith('\n') && !before.endsWith('\\n');
    const [start, end] = QUOTED.exec(rest)?.indices?.[2] ?? [
      0,
      /^\\?["']/.test(rest) ? 0 : unquoted(rest, name, sign, isFirst).length,
    ];
    const value = isInJson ? fromJson(rest.slice(start, end)) : rest.slice(start, end);
    if (isSecretValue(name, value)) found.push({ start: from + start, end: from + end, name, value });
  }
  return found;
}
