import type { Difference } from '../../vocabulary/outcome.js';

/** For what a type loses, the causes in rows that follow from it. */
const FOLLOWS: Partial<Record<string, RegExp>> = {
  'keeps fewer decimal places on B': / is (?:rounded|cut) to \d+ places? on B$/,
  'keeps a fixed number of decimal places on B': / is (?:rounded|cut) to \d+ places? on B$/,
  'keeps fewer places of a second on B': / is (?:rounded|cut) to .*seconds? on B$/,
  'holds a smaller range of numbers on B': / is (?:clamped to \S+|wrapped around at 32 bits) on B$/,
  'holds no negative numbers on B': / is clamped to 0 on B$/,
  'is a less precise float on B': / is rounded to a 32-bit float on B$/,
  'is no longer an exact number on B': / is rounded to a \d+-bit float on B$/,
  'has a shorter maximum length on B': / is cut short to \d+ \w+ on B$/,
  'loses its time zone on B': / is (?:stripped of its offset|in UTC, without its offset,) on B$/,
};

const GAINS_ZONE = 'gains a time zone on B';
/** Instants are read in UTC, so every time that gains a zone shows this. A shift is a difference of its own. */
const IN_UTC = ' is given the zone +00:00 on B';

/**
 * A table's differences, with one for each cause. Where a column's rows show what its new type does to them, theirs
 * stands for both, so that accepting a type for many columns never accepts a loss of data.
 */
export function withoutRestated(ofSchema: readonly Difference[], ofRows: readonly Difference[]): Difference[] {
  const all = new Set([...ofSchema, ...ofRows]);
  const keep = (kept: Difference, dropped: Difference, remark: string): void => {
    all.delete(dropped);
    all.delete(kept);
    all.add({ ...kept, summary: kept.summary + remark });
  };
  for (const type of ofSchema.filter(({ kind }) => kind === 'type')) {
    const here = ofRows.filter(({ at }) => at === type.at);
    const loss = here.find(({ change }) => FOLLOWS[type.change]?.test(change));
    const zone = type.change === GAINS_ZONE && here.find(({ change }) => change.endsWith(IN_UTC));
    if (loss) keep(loss, type, `: it is ${type.a} on A and ${type.b} on B`);
    else if (zone) keep(type, zone, here.length === 1 ? ', and its times are taken as UTC' : '');
  }
  return [...all];
}
