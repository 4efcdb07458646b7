import type { HttpRequest } from '../vocabulary/flow.js';
import { headerOf } from '../vocabulary/observation.js';

const SESSION_COOKIE = /(?:^|;\s*(?!\s))(?=[^=;]*=)([^=;]*(?:sess|sid|token|auth|jwt)[^=;]*=[^;]*)/i;
const CREDENTIAL_HEADER = /(?:token|session(?:-?id)?|api-?key|auth)$/i;

/** What a request shows to say who is asking. */
export function credentialOf({ headers }: HttpRequest): string | undefined {
  const cookie = headerOf(headers, 'cookie');
  return (
    headerOf(headers, 'authorization') ??
    headerOf(headers, 'x-api-key') ??
    (cookie && (SESSION_COOKIE.exec(cookie)?.[1] ?? cookie)) ??
    headers.find(([name]) => CREDENTIAL_HEADER.test(name))?.[1]
  );
}
