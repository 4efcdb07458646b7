import {
  EFFECTS_UNKNOWN,
  type Observation,
  type Part,
  partsOfCalls,
  type Side,
  unobserved,
  unreadRows,
  whyUnread,
} from '#core';
import { type Swaps, swapped, swappedBytes, uncompressed } from './addresses.js';
import type { Visit } from './visit.js';
import type { EffectSettings } from './with-effects.js';

const swappedParts = (parts: readonly Part[], swaps: Swaps): Part[] =>
  parts.map((part) => ({ ...part, body: swappedBytes(part.body, swaps) }));

/** An observation without the addresses and trace ids that are equiv's doing. */
export function without(swaps: Swaps, observation: Observation): Observation {
  if (observation.kind !== 'answer' || swaps.length === 0) return observation;
  const plain = observation.undone ? observation : uncompressed(observation);
  const { headers, body } = swapped(observation, swaps);
  const text = plain === observation ? body : swappedBytes(plain.body, swaps);
  const parts = observation.parts && { parts: swappedParts(observation.parts, swaps) };
  return {
    ...observation,
    headers,
    ...(text !== plain.body && { body: text, undone: observation.undone ?? 'coding' }),
    ...parts,
  };
}

/** What the side answered, with its side effects so far as parts. */
export function observationOf(visit: Visit, side: Side, { purpose, memory }: EffectSettings): Observation {
  const { calls, options } = visit;
  const rows = visit.unread ? [unreadRows(`${EFFECTS_UNKNOWN}: ${visit.unread}`)] : visit.rows;
  const observation = visit.observation as Observation;
  const isA = side === 'a';
  // An answer that rests on equiv's refusal is not A's own, and on other data the refusal is not B's fault.
  const refused = isA || purpose === 'shapes' ? calls.find((it) => it.refused)?.refused : undefined;
  // Where the first sample has rows, one without them would teach that they come and go.
  const unlearnable = isA && visit.recorded?.some((it) => !whyUnread(it)) ? visit.unread : undefined;
  const fault = visit.fault ?? unlearnable ?? calls.find((it) => it.fault)?.fault ?? refused;
  if (fault && (isA || observation.kind === 'answer')) return unobserved(`${EFFECTS_UNKNOWN}: ${fault}`);
  if (observation.kind !== 'answer' || purpose === 'shapes') return observation;
  const startup = isA && options.effects?.first && memory.background?.length ? memory.background : undefined;
  if (calls.length === 0 && rows.length === 0 && !startup) return observation;
  const effects = [...partsOfCalls(calls, { replies: isA, startup }), ...rows];
  return {
    ...observation,
    parts: [...(observation.parts ?? []), ...swappedParts(effects, visit.swaps)],
  };
}
