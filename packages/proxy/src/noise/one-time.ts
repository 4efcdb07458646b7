import { LRUCache } from 'lru-cache';
import {
  type Answer,
  credentialOf,
  decode,
  digest,
  namesRotatingToken,
  type Observation,
  renewsCookie,
  takesSomething,
} from '#core';
import type { Dossier } from '../bodies/dossier.js';
import type { Trial } from '../judging/trial.js';

const MARK = /(?<!(?:key|secret|password)\W{1,4})REDACTED-(?:uuid|jwt|hex|token|text)-[\da-f]+/gi;
const NONCE = /(?<=(?:nonce|captcha|challenge|ticket)[\w-]{0,12}\W{1,4})[\w+/=-]{8,}/gi;

const textOf = (answer: Observation): string => (answer.kind === 'answer' ? `${answer.headers}\n${answer.body}` : '');

/** The one-time values that an answer names as such, and that redaction does not hide. */
export const noncesIn = (answer: Observation): string[] => textOf(answer).match(NONCE) ?? [];

/** Digests of the tokens that A's answer has and B's lacks. They matter if they rotate, or the client is `known`. */
export function ownTokens(dossier: Dossier, known: boolean): { own: string[]; rotates: boolean } {
  const { a, request } = dossier.papers;
  const rotates = namesRotatingToken(textOf(decode(a as Answer))) || namesRotatingToken(request.url);
  if (!known && !rotates) return { own: [], rotates };
  const [text, theirs] = [textOf(dossier.clean('a')), textOf(dossier.clean('b'))];
  const tokens = [...(text.match(MARK) ?? []), ...(text.match(NONCE) ?? [])].slice(0, 20);
  return { own: tokens.filter((token) => !theirs.includes(token)).map((token) => digest(token, 16)), rotates };
}

/** Knows the requests that must not be sent to A again, since that could spoil what their client is about to use. */
export class OneTime {
  /** The tokens that A has shown. One that comes again is stored, not handed out. */
  private readonly shown = new LRUCache<string, true>({ max: 10_000 });

  /** The trial has an answer from each side. */
  async is(trial: Trial): Promise<boolean> {
    const { request } = trial.exchange;
    if (!trial.read || takesSomething(request)) return true;
    const known = credentialOf(request) !== undefined;
    // With no credential, asking again starts a session of its own.
    if (renewsCookie(request, trial.a as Answer)) return known;
    const { own, rotates } = await trial.step('ownTokens', known);
    const fresh = own.some((token) => rotates || !this.shown.has(token));
    for (const token of own) this.shown.set(token, true);
    return fresh;
  }
}
