import type { CaseEvent } from '#core';
import type { Observed } from '#player';
import type { Input } from './generator.js';

/** What the engine made of one input. */
export interface Trial {
  input: Input;
  /** One for each of its cases. */
  events: CaseEvent[];
  /** The flow that it was played in, with A's answers. */
  played: Observed;
}

export const findingsIn = ({ events }: Pick<Trial, 'events'>): Set<string> =>
  new Set(events.flatMap(({ open }) => open.map(({ finding }) => finding)));

/** The event of a case that could not be judged after all. */
export function unverified(event: CaseEvent, reason: string): CaseEvent {
  const judgement = { ...event.judgement, differences: [], unverified: reason };
  return { ...event, open: [], outcome: 'unverified', reason, judgement };
}
