import { fromJson } from './escapes.js';
import type { FoundSecret } from './find-secrets.js';
import { matchedGroup, matchesAt, STRING } from './matches.js';
import { isSecretName, isSecretValue, SECRET_ENDING } from './secret-names.js';

/** What follows a word among a command's arguments: in a JSON list of them, or in a line for a shell. */
const NEXT_WORD = new RegExp(
  String.raw`(?<=^|["\s])(?<name>(?:[\w.-]{0,40}?(?:${SECRET_ENDING}))|-u|--(?:proxy-)?user)(?:"\s*,\s*"(?<listed>${STRING})"(?!\s*:)|[ =](?<typed>[^\s"'<[\\][^\s"'\\]*))`,
  'dyi',
);
export const LOGIN_LEADS = ['-u"', '-u ', '-u=', '--user', '--proxy-user'];
/** True of the input of a call, and of the line that names one. */
const CALL = /"args":\[|^[^\s(]{1,100}\(/;
const SWITCH = /^--?(?:no|ask|prompt|show|hide|skip|with|without|use|disable|enable)-/i;

/** Secrets that the word before them names: `--password x`, `-u bob:x`, or `"token", "x"` in a call's arguments. */
export function inArguments(text: string, starts: readonly number[]): FoundSecret[] {
  let known: boolean | undefined;
  const isCall = (): boolean => (known ??= CALL.test(text));
  const found: FoundSecret[] = [];
  for (const match of matchesAt(NEXT_WORD, text, starts)) {
    const [form, from, end] = matchedGroup(match);
    const word = match.groups?.name ?? '';
    const [isFlag, isLogin] = [word.startsWith('-'), /^-u$|-user$/i.test(word)];
    const start = isLogin ? from + text.slice(from, end).indexOf(':') + 1 : from;
    const name = isLogin ? 'password' : word.replace(/^-+/, '');
    const value = fromJson(text.slice(start, end));
    // A plain word may be the next field's name or a help text's, and a login may be a `user:group` or a URL.
    const isTelling = /\d/.test(value) && /[a-z]/i.test(value);
    const isNamed = isLogin
      ? start > from && isTelling && !value.startsWith('//')
      : !SWITCH.test(word) && (form === 'listed' ? isFlag || (isTelling && isCall()) : isFlag && isTelling);
    if (isNamed && /^[^-].{2}/s.test(value) && isSecretName(name) && isSecretValue(name, value))
      found.push({ start, end, name, value });
    else NEXT_WORD.lastIndex = match.index + word.length;
  }
  return found;
}
