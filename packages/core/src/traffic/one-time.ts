import type { HttpRequest } from '../vocabulary/flow.js';
import { type Answer, headerOf } from '../vocabulary/observation.js';

/** Whether a text names the kind of token that each read replaces. */
export const namesRotatingToken = (text: string): boolean => /csrf|xsrf|authenticity|nonce|captcha/i.test(text);

/** Whether an answer sets a cookie to another value than the request had. */
export function renewsCookie(request: HttpRequest, { headers }: Answer): boolean {
  const sent = headerOf(request.headers, 'cookie') ?? '';
  return headers.some(([name, value]) => name === 'set-cookie' && !sent.includes(value.split(';')[0] as string));
}
