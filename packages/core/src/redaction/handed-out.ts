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
  /(?:log[-_]?in|sign[-_]?in|auth(?:enticate|orizations?)?|sessions?|tokens?|keys?|credentials?)\/?$/i;
const ISSUED_FIELD = /^(?:key|value|sha\d*|hash|ticket|access|refresh|bearer)$/i;
const SHORTEST_ISSUED = 20;

/** Looks like a token to every pattern, and needs no escapes. */
const standIn = (index: number): string => `Zq7Kd2Lm4Np6Rt8v${index}Xw`;

/** The made values that a request sends where a value that was written out would be a secret. */
function sentAsSecrets({ request }: Asking): string[] {
  const names = placeholdersIn(request);
  if (names.every((name) => name.startsWith('$'))) return [];
  const filled = fillRequest({ ...request, packing: undefined }, (name) => standIn(names.indexOf(name))) as HttpRequest;
  const secrets = new Set<string>();
  mapRequest(filled, (text, _, header) => {
    // What a path holds after `/confirm/`, say, is as often an id.
    for (const { name, value } of secretsIn(text, header)) if (name !== 'path-token') secrets.add(value);
    return text;
  });
  return names.filter((_, index) => secrets.has(standIn(index)));
}

const mayIssue = ({ method, url }: HttpRequest): boolean =>
  (method === 'POST' || method === 'PUT') && ISSUING_PATH.test(pathOf(url));

/** The token in a login's answer, where no field is named as one. */
function issuedIn(view: View, { body = '' }: HttpRequest): string[] {
  if (view.body.format !== 'json') return [];
  const values: string[] = [];
  let isNamed = false;
  eachText(view.body.value, (text, path) => {
    isNamed ||= text !== '' && isSecretName(fieldName(path));
    const isToken = text.length >= SHORTEST_ISSUED && formatOf(text) !== 'text' && !body.includes(text);
    if (isToken && ISSUED_FIELD.test(fieldName(path))) values.push(text);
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
