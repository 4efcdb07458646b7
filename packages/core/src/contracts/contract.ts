import type { Endpoints } from '../endpoints/endpoint.js';
import { entryOf } from '../support/collections.js';
import { digest } from '../support/digest.js';
import type { Content } from '../vocabulary/api-spec.js';
import type { Golden } from '../vocabulary/golden.js';
import { conclude } from './conclude.js';
import { learnFromKin } from './kin.js';
import { observeResponses } from './responses.js';

/** Schemas by status and media type. `true` stands for a body that is not JSON. */
export type Responses = Record<string, Content>;

/** By endpoint. */
export type Contract = ReadonlyMap<string, Responses>;

export const sumOf = (responses: Responses | undefined): string => digest(JSON.stringify(responses ?? {}), 8);

export function inferContract(goldens: readonly Golden[], endpoints: Endpoints): Contract {
  const observed = observeResponses(goldens, endpoints);
  learnFromKin(observed);
  const contract = new Map<string, Responses>();
  for (const { endpoint, status, mediaType, body } of observed) {
    const responses = entryOf(contract, endpoint, (): Responses => ({}));
    // A read's `{}` may be a map with nothing in it. That of a write or an error is all that it says.
    const bare = body?.types.has('object') && body.fields.size === 0 && !body.entries;
    const closed = bare && (status >= 400 || !endpoint.startsWith('GET ')) && { additionalProperties: false };
    responses[status] = {
      ...responses[status],
      [mediaType]: body ? { ...(conclude(body) as object), ...closed } : true,
    };
  }
  return contract;
}
