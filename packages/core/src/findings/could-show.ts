import { View } from '../http/view.js';
import { select } from '../places/place-tree.js';
import type { Observation } from '../vocabulary/observation.js';
import type { Difference } from '../vocabulary/outcome.js';

/** Whether an answer of A could bring out these differences again: it has the same status, and still has their places. */
export function couldShow(
  a: Observation,
  url: string,
  { status, differences }: { status?: number; differences: readonly Difference[] },
): boolean {
  if (a.kind !== 'answer' || a.status !== status) return false;
  const { parts } = new View(a, url);
  return differences.every(({ kind, at }) => {
    if (kind === 'unrecorded-call') return true;
    const place = kind === 'added' && /^[$/]/.test(at) ? at.replace(/(?!^)(?:\.[^.[]+|\[".*"\]|\/[^/]+)$/, '') : at;
    try {
      return (kind === 'added' && !/^[$/]./.test(place)) || select(parts, place).length > 0;
    } catch {
      // A place that was cut short for its length cannot be looked up.
      return false;
    }
  });
}
