import type { Endpoints } from '../endpoints/endpoint.js';
import { essenceOf, mediaTypeOf } from '../formats/media-type.js';
import { bodyTypeOf } from '../formats/plugged.js';
import { View } from '../http/view.js';
import { entryOf } from '../support/collections.js';
import type { Value } from '../values/value.js';
import type { Golden, Step } from '../vocabulary/golden.js';
import type { Answer } from '../vocabulary/observation.js';
import { type Citation, observe, type Shape, type ValueSample } from './observe.js';

/** One kind of answer that A gave. */
export interface ObservedResponse {
  endpoint: string;
  status: number;
  /** Empty where the answer names none. */
  mediaType: string;
  steps: Citation[];
  /** Absent where none of the steps has a body of JSON. */
  body?: Shape;
}

/** The value of a body that a JSON Schema can describe. */
export function jsonOf(answer: Answer): Value | undefined {
  if (!/json|html/.test(mediaTypeOf(bodyTypeOf(answer.headers)).essence)) return undefined;
  const { format, value } = new View(answer, '').body;
  return format === 'json' || format === 'json-lines' ? value : undefined;
}

/** An A that takes a probe's faulty body may give it back, which says nothing of its usual answers. */
export const mayEchoProbe = ({ probe, request, observation: a }: Step): boolean =>
  probe !== undefined && request.body !== undefined && a.kind === 'answer' && a.status < 300;

/** What the goldens show of each endpoint, status and media type, in that order. */
export function observeResponses(goldens: readonly Golden[], endpoints: Endpoints): ObservedResponse[] {
  const kinds = new Map<string, ObservedResponse & { samples: ValueSample[] }>();
  for (const { source, cases } of goldens) {
    for (const [index, step] of cases.entries()) {
      const { name, request, observation } = step;
      if (observation.kind !== 'answer' || observation.status === 429) continue;
      const head = {
        endpoint: endpoints.of(request).name,
        status: observation.status,
        mediaType: essenceOf(observation),
      };
      const kind = entryOf(kinds, Object.values(head).join('\0'), () => ({ ...head, steps: [], samples: [] }));
      const shownBy = { source, index, name };
      const value = mayEchoProbe(step) ? undefined : jsonOf(observation);
      kind.steps.push(shownBy);
      if (value !== undefined) kind.samples.push({ value, shownBy });
    }
  }
  return [...kinds]
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([, { samples, ...kind }]) => (samples.length > 0 ? { ...kind, body: observe(samples) } : kind));
}
