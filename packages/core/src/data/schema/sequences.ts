import type { SharedColumn } from './columns.js';
import type { Change } from './sides.js';

/** Whether B makes ids where A does, and none that is used. A sequence that is merely ahead is no difference. */
export function compareSequences({ name: column, a, b, settings }: SharedColumn): Change | undefined {
  const ours = settings.transform ? undefined : a.sequence;
  if (!b.sequence) {
    if (!a.sequence || (settings.transform && b.default)) return undefined;
    const words = 'generates ids on A, but not on B';
    return { kind: 'lost', column, words, shared: words, a: 'generates ids', b: 'does not' };
  }
  const { next, highest, step = 1n } = b.sequence;
  if (next === undefined) return undefined;
  const isPast = (limit: bigint | undefined, value = next): boolean =>
    limit === undefined || (step < 0n ? value < limit : value > limit);
  const change = (words: string, shared: string): Change => ({
    kind: 'made-value',
    column,
    words: `would get the id ${next} next on B, ${words}`,
    shared,
    a: ours?.next === undefined ? 'no next id' : `next id ${ours.next}`,
    b: `next id ${next}`,
  });
  const last = ours?.next === undefined ? undefined : ours.next - (ours.step ?? 1n);
  const isFaithful = last !== undefined && isPast(last) && !isPast(ours?.highest, ours?.next);
  if (!isPast(highest) && !isFaithful)
    return change(`whose rows already reach ${highest}`, "has a sequence that is behind B's rows");
  if (isPast(last)) return undefined;
  return change(`but A's sequence has already reached ${last}`, "has a sequence that is behind A's");
}
