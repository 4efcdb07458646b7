import { LRUCache } from 'lru-cache';
import { type Answer, contains, findSecrets, type HttpRequest, type Judgement } from '#core';
import type { Censor } from './censor.js';

/** Past so many made values in one exchange, looking at each would take as long as redacting it. */
const MOST_TOKENS = 20;

const signatureOf = ({ differences, masked }: Judgement): string =>
  JSON.stringify([
    differences.map(({ finding, at, a, b, values, behind }) => [finding, at, a, b, values, behind]),
    masked,
  ]);

/**
 * Whether redaction could replace a token that one side was taken to have made: for its shape, or as the echo of a secret
 * in the request, in what both answers share, or known already.
 */
export function mayBeSecret(tokens: readonly string[], request: HttpRequest, other: Answer, censor: Censor): boolean {
  const { url, headers, body = '' } = request;
  const isEcho = (token: string): boolean =>
    url.includes(token) ||
    body.includes(token) ||
    contains(other.body, token) ||
    [headers, other.headers].some((all) => all.some(([, value]) => value.includes(token))) ||
    censor.knows(token);
  return tokens.length > MOST_TOKENS || tokens.some((it) => findSecrets(it).length > 0 || isEcho(it));
}

/**
 * What one endpoint's answers show before they are redacted, which takes longer than comparing them. A match needs no
 * redaction. Differences do, but the very same ones again come out of it as they did before.
 */
export class Glances {
  private readonly redacted = new LRUCache<string, Judgement>({ max: 16 });

  /** The judgement of the redacted answers, where it follows from that of the plain ones. */
  recall(plain: Judgement): Judgement | undefined {
    if (plain.unverified !== undefined) return undefined;
    return plain.differences.length === 0 ? plain : this.redacted.get(signatureOf(plain));
  }

  remember(plain: Judgement, redacted: Judgement): void {
    const signature = signatureOf(plain);
    // Nothing is kept that redaction had a hand in, and so no secret is.
    if (
      plain.differences.length > 0 &&
      plain.unverified === undefined &&
      signature.length < 4096 &&
      signature === signatureOf(redacted)
    )
      this.redacted.set(signature, structuredClone(redacted));
  }
}
