import { tryJson } from '../formats/json.js';
import { isFields } from '../values/value.js';
import type { Answer, Observation } from '../vocabulary/observation.js';
import { decode } from './decode.js';
import { isAboutSession, sendsToLogin } from './login-page.js';

/**
 * An answer that turns a request away before the code under test has had its say: for its login, for a rate limit, or
 * at a gateway. Two systems that have nothing else in common may well give the same one.
 */
export type Rebuff = (typeof STATUSES)[number] | 'a redirect to a login page' | 'GraphQL errors and no data';

const STATUSES = [401, 403, 429, 502, 503, 504] as const;
/** A longer body holds data. */
const LONGEST_ERRORS = 16 * 1024;

function hasOnlyErrors(answer: Answer): boolean {
  const decoded = answer.body.length <= LONGEST_ERRORS ? decode(answer, LONGEST_ERRORS) : undefined;
  if (decoded?.kind !== 'answer' || !decoded.body.includes('"errors"')) return false;
  return [tryJson(decoded.body.toString())].flat().every((result) => {
    if (!isFields(result) || !Array.isArray(result.errors) || result.errors.length === 0) return false;
    return !isFields(result.data) || Object.values(result.data).every((field) => field === null);
  });
}

/** `endpoint` is the name of the request's, whose third word is a GraphQL operation. */
export function rebuffOf(observation: Observation, endpoint: string): Rebuff | undefined {
  if (observation.kind !== 'answer' || observation.ending) return undefined;
  const { status } = observation;
  if (status >= 400) return STATUSES.find((it) => it === status);
  if (status >= 300)
    return sendsToLogin(observation) && !isAboutSession(endpoint) ? 'a redirect to a login page' : undefined;
  const isOperation = endpoint.indexOf(' ') !== endpoint.lastIndexOf(' ');
  return isOperation && hasOnlyErrors(observation) ? 'GraphQL errors and no data' : undefined;
}

/** Whether it is about the service, whoever asks. */
export const isOutage = (rebuff: Rebuff): boolean => typeof rebuff === 'number' && rebuff > 403;
