import { type Aligned, align } from '../compare/align.js';
import { allSame } from '../support/collections.js';
import { splice } from '../support/text.js';
import { freshLooking } from '../tokens/fresh.js';
import { canonical } from '../values/canonical.js';
import { isFields, noFields, type Value } from '../values/value.js';

/** In a list longer than this, the items that are the same in every sample are left where they are. */
const LONG_LIST = 1000;

/** A value without the tokens that are not in every sample. */
function outline(value: Value, isShared: (token: string) => boolean): Value {
  if (typeof value === 'string') return splice(value, freshLooking(value), ({ text }) => (isShared(text) ? text : '*'));
  if (Array.isArray(value)) return value.map((item) => outline(item, isShared));
  if (!isFields(value)) return value;
  const fields = noFields();
  for (const [name, child] of Object.entries(value)) fields[name] = outline(child, isShared);
  return fields;
}

function alignWhole(samples: readonly Value[][]): (Aligned | undefined)[] {
  const tokens = samples.map((items) => new Set(freshLooking(canonical(items)).map((token) => token.text)));
  const isShared = (token: string): boolean => tokens.every((own) => own.has(token));
  const outlines = samples.map((items) => outline(items, isShared) as Value[]);
  return outlines.map((items, index) => (index === 0 ? undefined : align(outlines[0] as Value[], items)));
}

/**
 * Pairs the first sample's items with those of each other sample. Ids that were made anew say nothing of which item is
 * which, so they are left out. Undefined where the items are plainly in the same places.
 */
export function alignSamples(samples: readonly Value[][]): (Aligned | undefined)[] {
  if ((samples[0]?.length ?? 0) < 2 || allSame(samples)) return samples.map(() => undefined);
  const first = samples[0] as Value[];
  if (first.length <= LONG_LIST) return alignWhole(samples);
  const moving = first.flatMap((item, at) => (samples.every((items) => items[at] === item) ? [] : at));
  if (moving.length < 2) return samples.map(() => undefined);
  const whole = (at: number): number => moving[at] as number;
  return alignWhole(samples.map((items) => moving.map((at) => items[at] as Value))).map((part) => {
    if (!part) return undefined;
    const partners: (number | undefined)[] = [...first.keys()];
    for (const at of part.onlyA) partners[whole(at)] = undefined;
    for (const [at, partner] of part.pairs) partners[whole(at)] = whole(partner);
    const pairs = partners.flatMap((partner, at): Aligned['pairs'] => (partner === undefined ? [] : [[at, partner]]));
    return { pairs, onlyA: part.onlyA.map(whole), onlyB: part.onlyB.map(whole) };
  });
}
