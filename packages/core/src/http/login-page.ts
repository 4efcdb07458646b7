import { type Answer, headerOf } from '../vocabulary/observation.js';

const SIGN_IN = /log[-_]?[io]n|sign[-_]?in|\bo?auth\b|authori[sz]e|\bsso\b|\bsessions?\/new/i;

/** Whether an answer redirects to a login page, which is how a site refuses a stranger. */
export const sendsToLogin = ({ status, headers }: Answer): boolean =>
  status >= 300 && status < 400 && SIGN_IN.test(headerOf(headers, 'location') ?? '');

const SIGN_OUT = /log[-_]?(?:out|off)|sign[-_]?out|revoke|^DELETE .*(?:session|token)/i;
const ACCOUNT = /sign[-_]?up|regist(?:er|ration)|password/i;

export const endsSession = (endpoint: string): boolean => SIGN_OUT.test(endpoint);

/** Whether an endpoint is one whose ordinary job includes refusing a login, or leading to one. */
export const isAboutSession = (endpoint: string): boolean =>
  SIGN_IN.test(endpoint) || SIGN_OUT.test(endpoint) || ACCOUNT.test(endpoint);
