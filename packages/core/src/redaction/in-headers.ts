import { disjoint, percentDecode } from '../support/text.js';
import { looksRandom } from '../tokens/random.js';
import { type FoundSecret, findSecrets } from './find-secrets.js';
import { besidePlaceholders } from './placeholders.js';
import { isMessage, isOpenKey, isSecretName, isSecretValue } from './secret-names.js';
import { isWords } from './words.js';

/** What comes before the credential in a header, such as `Bearer `. */
export const SCHEME = /^[A-Za-z][\w-]{2,20} +(?=\S)/;

/** The pattern of the words that make a cookie a credential. `author` and `sidebar` only begin like them. */
export const SESSION_WORD = 'sess|sid(?!e)|token|auth(?!or(?!i[sz]))|jwt|login|remember';
const SECRET_COOKIE = new RegExp(`${SESSION_WORD}|[cx]srf|ident|key|secret|pass`, 'i');

/** Where to go after the login, say. As a secret, it would take that path out of every request and page. */
const isPlainAddress = (text: string): boolean =>
  /^"?(?:https?:\/)?\//.test(text) && isWords(text.replace(/\bv\d+\b/g, '')) && findSecrets(text).length === 0;

function inCookies(value: string, onlyFirst: boolean): FoundSecret[] {
  const pairs = [...value.matchAll(/(?:^|;)\s*([^=;\s]+)=\s*([^;]+)/dg)].slice(0, onlyFirst ? 1 : undefined);
  return pairs.flatMap(({ 1: name = '', 2: text = '', indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    const plain = percentDecode(text);
    if (isPlainAddress(plain)) return [];
    const telling =
      SECRET_COOKIE.test(name) ||
      // Escapes make words look jumbled.
      (looksRandom(text) && (plain === text || !isWords(plain))) ||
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

/** The secrets in a header's value. `name` is in lower case. */
export function findHeaderSecrets(name: string, value: string): FoundSecret[] {
  if (HARMLESS.has(name)) return [];
  if (name === 'cookie' || name === 'set-cookie') return inCookies(value, name === 'set-cookie');
  // A browser's WebSocket can set no other header, so tokens travel in this one.
  if (name === 'sec-websocket-protocol') return randomItems(value);
  const isKey = name.endsWith('-key') && !isOpenKey(name) && looksRandom(value);
  if (!isSecretName(name) && !isKey) return findSecrets(value);
  const start = SCHEME.exec(value)?.[0].length ?? 0;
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
