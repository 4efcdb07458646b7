import { freeName } from '../support/text.js';
import { isWords } from './words.js';

const KEY_KINDS = ['api', 'access', 'private', 'secret', 'auth', 'subscription', 'license', 'signing'];

/** Each begins with two letters or more that every match of it has. */
const ENDINGS = [
  'pass(?:word|wd|phrase|code)?(?:[-_]?(?:confirm(?:ation)?|hash|digest|new|old|current|repeat|again|plain|\\d))?',
  'pwd?',
  ...['secret', 'token', ...KEY_KINDS.map((kind) => `${kind}[-_]?key`)].map((it) => `${it}(?:[-_]?(?:value|base))?`),
  ...['authorization', 'authentication', 'auth', 'credentials?', 'sess(?:ion)?(?:[-_]?(?:id|key))?', 'sid', 'csrf'],
  ...['xsrf', 'jwt', 'signature(?:-\\d{3})?', 'sig', 'otp', 'pin', 'cvv', 'cvc', 'cookie', 'salt', 'derived[-_]?key'],
  ...['recovery', 'backup', 'device', 'auth(?:orization)?'].map((kind) => `${kind}[-_]?code`),
  ...['psk', 'api key', 'shared[-_]?key', 'encryption[-_]?key', 'master[-_]?key', 'snmp[-_]?community'],
  ...['client[-_]?assertion', 'code[-_]?verifier', 'saml[-_]?response'],
];

/** How the name of a field, parameter or header that holds a secret ends. */
export const SECRET_ENDING = ENDINGS.join('|');
/** Every such ending begins with one of these. */
export const ENDING_LEADS = ENDINGS.map((ending) => ending.replace(/[a-z]\?.*|[^a-z].*/, ''));

const SECRET_NAME = new RegExp(`(?:${SECRET_ENDING})$`, 'i');
/** Short endings count only as whole words: `bypass` and `compass` are no secrets. */
const INSIDE_A_WORD =
  /[a-z](?:pass|pw|sig|otp|auth|pin|salt)$|[A-Z](?:PASS|PW|SIG|OTP|AUTH|PIN|SALT)$|(?<!sess)[a-z]sid$/;
/** These are run together with `pass` in the names of settings. */
const WHOSE_PASS = /(?:db|admin|root|user|smtp|store|key|require)pass$/i;
const PAGING = /(?:page|paging|next|prev|previous|continuation|cursor|sync|skip|delta)[-_]?token$|^access-control-/i;
const ALWAYS_SECRET = /pass|pw|secret|otp|cv[vc]|key$/i;
const FLAG_OR_MASK =
  /^(?:[\s*•●·….#?-]*|true|false|null|none|undefined|required|invalid|string|yes|no|on|off|ok|same-origin|[[<](?:filtered|redacted|hidden|masked)[\]>])$/i;
/** A variable that holds the secret, or a manual's `<your key>`. */
const REFERENCE = /^(?:\$\{\w+\}|\$[A-Z]+(?:_[A-Z]+)+|<[a-z -]+>)$/;
/** Names that have a plain sense too, each with what a value looks like in that sense. */
const PLAIN_SENSES: [name: RegExp, value: RegExp][] = [
  [/^pass$/i, /^\d{1,3}$/],
  [/^(?:old)?pwd$/i, /^(?:\/|[A-Z]:\\)/],
  [/session$/i, /^(?:19|20)\d\d[-/]\d\d(?:\d\d$|$|-\d\d)/],
  [/(?:session|signature|salt|cookie)$/i, /^[^=\s]{1,20}(?: [^=\s]{1,20})+$/],
];
const MESSAGE = /(?:^| )(?:is|must|should|cannot|can't|too|not|required|invalid)(?: |$)| password\b|^\/[a-z]/i;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && (!INSIDE_A_WORD.test(name) || WHOSE_PASS.test(name)) && !PAGING.test(name);
}

/** Whether the name of a key says that it opens nothing. */
export const isOpenKey = (name: string): boolean =>
  /idempoten|websocket|cache|surrogate|partition|routing|shard|public|publishable|request|dedup|object|row|sort/i.test(
    name,
  );

/** Whether a value holds a placeholder or a mark. */
export const isReplaced = (value: string): boolean => value.includes('{{') || value.includes('REDACTED-');

/** Whether a value under a secret's name is one, rather than a flag, a mask or plain data. */
export function isSecretValue(name: string, value: string): boolean {
  if (FLAG_OR_MASK.test(value) || REFERENCE.test(value) || isReplaced(value)) return false;
  if (PLAIN_SENSES.some(([names, values]) => names.test(name) && values.test(value))) return false;
  if (/pin$/i.test(name)) return /^\d{4,12}$/.test(value);
  return (
    ALWAYS_SECRET.test(name) ||
    (value.length >= 6 && !/^[A-Za-z]?[a-z]{0,7}$/.test(value) && !/^https?:\/\//.test(value))
  );
}

/** Whether an answer's text under a secret's name only speaks of it, as an error, a label or a link does. In a request, the same words are a passphrase. */
export const isMessage = (value: string): boolean => MESSAGE.test(value) && isWords(value);

/** A placeholder's name for a secret that was found under `place`, apart from those that are taken. */
export function freeSecretName(place: string, taken: object): string {
  const base =
    place
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '-')
      .replace(/^-|-$/g, '') || 'secret';
  return freeName(base, (name) => Object.hasOwn(taken, name));
}
