import { decode } from '../http/decode.js';
import { pathOf } from '../http/route.js';
import { fillRequest, mapRequest, placeholdersIn } from '../http/template.js';
import { View } from '../http/view.js';
import { readSource } from '../made/link.js';
import { fieldName } from '../places/print.js';
import { eachText } from '../values/value.js';
import type { Case, HttpRequest } from '../vocabulary/flow.js';
import type { Observation } from '../vocabulary/observation.js';
import { isDistinctive } from './echoes.js';
import { SCHEME, secretsIn } from './in-headers.js';
import { formatOf, MARK } from './marks.js';
import { isSecretName } from './secret-names.js';

export type Asking = Pick<Case, 'request' | 'makes'>;

const ISSUING_PATH =
  /(?:^|[^a-z]|api|user|access|o(?=auth))(?:(?<login>log[-_]?in|sign[-_]?in|auth(?:enticate|orizations?)?|tokens?)|sessions?|keys?|credentials?)\/?$/i;
const ISSUED_FIELD = /^(?:key|value|ticket|access|refresh|bearer)$/i;
/** Some services call a token so. Of a key or a session it is a fingerprint, which follows from the data and must be compared. */
const ISSUED_AT_LOGIN = /^(?:sha1|hash)$/i;
const SHORTEST_ISSUED = 20;
/** A shorter value under a secret's name, as in `"auth": "password"`, is not the token. */
const SHORTEST_NAMED = 12;

/** Looks like a token to every pattern, and needs no escapes. */
const STAND_IN = 'Zq7Kd2Lm4Np6Rt8v';
const standIn = (index: number): string => `${STAND_IN}${index}Xw`;

/** The made values that a request sends where a value that was written out would be a secret. */
function sentAsSecrets({ request }: Asking): string[] {
  const names = placeholdersIn(request);
  if (names.every((name) => name.startsWith('$'))) return [];
  const filled = fillRequest({ ...request, packing: undefined }, (name) => standIn(names.indexOf(name))) as HttpRequest;
  const secrets = new Set<string>();
  mapRequest(filled, (text, _, header) => {
    if (!text.includes(STAND_IN)) return text;
    // What a path holds after `/confirm/`, say, is as often an id.
    for (const { name, value } of secretsIn(text, header)) if (name !== 'path-token') secrets.add(value);
    return text;
  });
  return names.filter((_, index) => secrets.has(standIn(index)));
}

const mayIssue = ({ method, url }: HttpRequest): boolean =>
  (method === 'POST' || method === 'PUT') && ISSUING_PATH.test(pathOf(url));

/** The token in a login's answer, where no field is named as one. */
function issuedIn(view: View, { url, body = '' }: HttpRequest): string[] {
  if (view.body.format !== 'json') return [];
  const isLogin = ISSUING_PATH.exec(pathOf(url))?.groups?.login !== undefined;
  const values: string[] = [];
  let isNamed = false;
  eachText(view.body.value, (text, path) => {
    const name = fieldName(path);
    isNamed ||= isSecretName(name) && !/[cx]srf/i.test(name) && text.length >= SHORTEST_NAMED;
    const isToken = text.length >= SHORTEST_ISSUED && formatOf(text) !== 'text' && !body.includes(text);
    // Deeper down, a hash is that of an avatar or the like.
    const isOwnHash = isLogin && path.length === 1 && ISSUED_AT_LOGIN.test(name);
    if (isToken && (ISSUED_FIELD.test(name) || isOwnHash)) values.push(text);
  });
  return isNamed ? [] : values;
}

/** The values in a flow's answers that are secrets for what they are used for, whatever the answers call them. */
export function handedOut(
  cases: readonly Asking[],
  observationsOf: (index: number) => readonly Observation[],
): string[] {
  const used = new Set(cases.some(({ makes }) => makes) ? cases.flatMap(sentAsSecrets) : []);
  return cases.flatMap(({ request, makes = {} }, index) => {
    const sources = Object.entries(makes).flatMap(([name, source]) => (used.has(name) ? [source] : []));
    const issues = mayIssue(request);
    if (sources.length === 0 && !issues) return [];
    return observationsOf(index).flatMap((observation) => {
      const answer = observation.kind === 'answer' ? decode(observation) : observation;
      if (answer.kind !== 'answer') return [];
      const view = new View(answer, request.url);
      return sources
        .map((source) => readSource(view, source)?.replace(SCHEME, '') ?? '')
        .concat(issues && answer.status < 400 ? issuedIn(view, request) : [])
        .filter((value) => isDistinctive(value) && !value.includes(MARK) && /^[\w+/=%.~|:$!*-]+$/.test(value));
    });
  });
}
