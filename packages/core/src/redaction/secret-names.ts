import { freeName } from '../support/text.js';

const KEY_KINDS = ['api', 'access', 'private', 'secret', 'auth', 'subscription', 'license', 'signing'];

/** Each begins with two letters or more that every match of it has. */
const ENDINGS = [
  'pass(?:word|wd|phrase|code)?(?:[-_]?(?:confirm(?:ation)?|hash|digest|new|old|current|repeat|again|\\d))?',
  'pwd?',
  ...['secret', 'token', ...KEY_KINDS.map((kind) => `${kind}[-_]?key`)].map((it) => `${it}(?:[-_]?(?:value|base))?`),
  ...['authorization', 'authentication', 'auth', 'credentials?', 'sess(?:ion)?(?:[-_]?(?:id|key))?', 'sid', 'csrf'],
  ...['xsrf', 'jwt', 'signature(?:-\\d{3})?', 'sig', 'otp', 'pin', 'cvv', 'cvc', 'cookie', 'salt', 'derived[-_]?key'],
  ...['recovery', 'backup', 'auth(?:orization)?'].map((kind) => `${kind}[-_]?code`),
  ...['psk', 'shared[-_]?key', 'encryption[-_]?key', 'master[-_]?key', 'snmp[-_]?community'],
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
const PAGING = /(?:page|paging|next|prev|previous|continuation|cursor|sync|skip|delta)[-_]?token$|^access-control-/i;
const ALWAYS_SECRET = /pass|pw|secret|otp|cv[vc]|key$/i;
const FLAG_OR_MASK = /^(?:[\s*•●·….#?-]*|true|false|null|none|undefined|required|invalid|string)$/i;
const MESSAGE = /(?:^| )(?:is|must|should|cannot|can't|too|not|required|invalid)(?: |$)/i;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !INSIDE_A_WORD.test(name) && !PAGING.test(name);
}

/** Whether a value under a secret's name is one, rather than a flag or a mask. */
export function isSecretValue(name: string, value: string): boolean {
  if (FLAG_OR_MASK.test(value) || value.includes('{{') || value.includes('REDACTED-')) return false;
  if (/pin$/i.test(name)) return /^\d{4,12}$/.test(value);
  return (
    ALWAYS_SECRET.test(name) ||
    (value.length >= 6 && !/^[A-Za-z]?[a-z]{0,7}$/.test(value) && !/^https?:\/\//.test(value))
  );
}

/** Whether an answer's text under a secret's name only speaks of it. In a request, the same words are a passphrase. */
export const isMessage = (value: string): boolean => MESSAGE.test(value);

/** A placeholder's name for a secret that was found under `place`, apart from those that are taken. */
export function freeSecretName(place: string, taken: object): string {
  const base =
    place
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '-')
      .replace(/^-|-$/g, '') || 'secret';
  return freeName(base, (name) => Object.hasOwn(taken, name));
}
