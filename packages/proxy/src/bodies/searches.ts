import {
  type Answer,
  type Candidate,
  candidatesIn,
  type HttpRequest,
  type Observation,
  readSource,
  type Source,
  View,
} from '#core';
import { whyNotRead } from './excess.js';

export const HANDS_OUT = /token|cursor|csrf|nonce|"next/i;

/** The values that an answer may have made. One that is not `lasting` is searched only if it names a token. */
function handedOut(answer: Answer, request: HttpRequest, wrote: boolean, lasting: boolean): Candidate[] | undefined {
  if (!lasting && !HANDS_OUT.test(`${answer.headers} ${answer.body.toString('latin1')}`)) return undefined;
  const asked = `${request.url} ${request.headers.join(' ')} ${request.body ?? ''}`;
  const isEcho = ({ value, noun }: Candidate): boolean =>
    noun === undefined ? asked.includes(value) : request.url.split(/[/?]/).includes(value);
  return candidatesIn(new View(answer, request.url), request, wrote).filter((candidate) => !isEcho(candidate));
}

function counterparts(answer: Answer, url: string, sources: readonly Source[]): (string | undefined)[] {
  const view = new View(answer, url);
  return sources.map((source) => readSource(view, source));
}

/** The searches for made values. Each takes and gives plain data, so that it can be done on any thread. */
const SEARCHES = { handedOut, counterparts };

export type Search = keyof typeof SEARCHES;
export type SearchInput<Name extends Search> =
  Parameters<(typeof SEARCHES)[Name]> extends [Answer, ...infer Input] ? Input : never;
export type Found<Name extends Search> = ReturnType<(typeof SEARCHES)[Name]> | undefined;

/** Finds nothing in an answer that could not be decoded, and searches only the head of one whose body is too much to read. */
export function searchIn<Name extends Search>(decoded: Observation, name: Name, input: SearchInput<Name>): Found<Name> {
  const search = SEARCHES[name] as (answer: Answer, ...input: unknown[]) => Found<Name>;
  if (decoded.kind !== 'answer') return undefined;
  return search(whyNotRead(decoded) ? { ...decoded, body: Buffer.alloc(0) } : decoded, ...input);
}
