import type { LimitFunction } from 'p-limit';
import { MOST_SAMPLES } from '#core';
import { openOrExplain, type Target } from '#targets';
import { pass } from './pass.js';
import { NOT_SELECTED, play } from './play.js';
import type { Track } from './track.js';
import { doubtAbout, type Trail } from './trail.js';

/** The cases of each flow that want another sample. */
type Wanted = ReadonlyMap<Track, ReadonlySet<number>>;

/** Plays each flow from its start to its last wanted case. */
async function sampleOnce(a: Target, wanted: Wanted, limit: LimitFunction): Promise<void> {
  await pass({ ...a, open: () => openOrExplain(a) }, [...wanted.keys()], async (tracks, instance) => {
    for (const track of tracks) {
      const { script, trails } = track;
      const indexes = wanted.get(track) as ReadonlySet<number>;
      const last = trails.findLastIndex((_, index) => indexes.has(index));
      const withheld = (index: number): string | undefined => (index > last ? NOT_SELECTED : script.withheld(index));
      const played = await play({ ...script, withheld }, { instance, limit });
      for (const [index, { observation }] of played.entries())
        if (indexes.has(index)) trails[index]?.samples.push({ observation, origins: instance.origins });
    }
  });
}

const isInDoubt = (trail: Trail): boolean =>
  trail.samples.length < MOST_SAMPLES && doubtAbout(trail, false) === 'samples';

function narrowed(wanted: Wanted, wants: (trail: Trail) => boolean): Wanted {
  const left = [...wanted].map(([track, indexes]) => {
    const own = [...indexes].filter((index) => wants(track.trails[index] as Trail));
    return [track, new Set(own)] as const;
  });
  return new Map(left.filter(([, indexes]) => indexes.size > 0));
}

/**
 * Asks a stateful A again, until each wanted case has `least` samples and its noise is clear. Repeating one call would
 * take what the call itself changed for noise, so its flow is played anew on a fresh instance each time.
 */
export async function sampleByPasses(a: Target, cases: Wanted, least: number, limit: LimitFunction): Promise<void> {
  const wants = (trail: Trail): boolean =>
    trail.samples.every(({ observation }) => observation.kind === 'answer') &&
    (trail.samples.length < least || (a.restartable && !agree(trail) && isInDoubt(trail)));
  for (let wanted = narrowed(cases, wants); wanted.size > 0; wanted = narrowed(wanted, wants))
    await sampleOnce(a, wanted, limit);
}

/** Most samples are the same to the byte, which is quick to see. */
function agree({ samples: [first, ...others] }: Trail): boolean {
  const ours = first?.observation;
  return others.every(
    ({ observation }) =>
      ours?.kind === 'answer' &&
      observation.kind === 'answer' &&
      !ours.parts &&
      !observation.parts &&
      ours.body.equals(observation.body),
  );
}
