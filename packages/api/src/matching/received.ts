import { types } from 'node:util';
import {
  type Answer,
  bodyTypeOf,
  jsonOfValue,
  type Observation,
  RETURNED,
  TRANSCODED,
  UserError,
  valueAnswer,
  withoutHeader,
} from '#core';
import { answerOfResponse, bytesIn, isFetched, isResponse } from '../compare/responses.js';

/** A recorded observation, less what a test's value cannot show: a bare value stands for the body alone. */
export function shownBy(received: unknown, recorded: Observation): Observation {
  if (recorded.kind !== 'answer') return recorded;
  if (!recorded.ending && isResponse(received)) return { ...recorded, parts: undefined };
  const headers = recorded.headers.filter(([name]) => name === 'content-type' || name === TRANSCODED);
  const parts = recorded.parts?.filter(({ name }) => name === 'error');
  return { ...recorded, headers, parts: parts?.length ? parts : undefined };
}

function withBody(recorded: Answer, received: unknown): Answer {
  const timing = { time: Date.now(), took: 0 };
  const bytes = bytesIn(received);
  if (bytes)
    return {
      ...recorded,
      ...timing,
      headers: withoutHeader(recorded.headers, TRANSCODED),
      body: bytes,
      undone: 'coding',
    };
  // Where the body is a JSON string, so is a text.
  const isString =
    /json/.test(bodyTypeOf(recorded.headers) ?? '') && /^\s*"/.test(recorded.body.toString('latin1', 0, 64));
  const body = Buffer.from(typeof received === 'string' && !isString ? received : jsonOfValue(received));
  return { ...recorded, ...timing, body, undone: 'charset' };
}

/** What a test received, as an observation of the same kind as a recorded one. */
export async function observationFor(received: unknown, whole: Observation): Promise<Observation> {
  const recorded = shownBy(received, whole);
  if (recorded.kind !== 'answer') return recorded;
  if (!recorded.ending && isResponse(received)) return answerOfResponse(received);
  if (recorded.ending?.at === 'outcome') {
    const threw = recorded.ending.text !== RETURNED && types.isNativeError(received);
    return valueAnswer(threw ? { thrown: received } : { returned: received });
  }
  if (isFetched(received)) throw new UserError('the case is one of a command, which gives no response');
  return withBody(recorded, received);
}
