import {
  type CaseEvent,
  type Difference,
  entryOf,
  groupBy,
  type HttpRequest,
  percentDecode,
  tryJson,
  unobserved,
} from '#core';
import type { Input } from './generator.js';
import type { Hunt } from './shrink.js';
import type { Trial } from './trial.js';

/** An input that differed at first sight. */
export type Suspect = Pick<Trial, 'input' | 'events'>;

/** Of the findings that differ only by a name which the input gave, so many stand for the rest. */
const MOST_ALIKE = 3;
const MANY_ALIKE = 12;
const NOT_KEPT = unobserved('only the answers to minimal inputs are kept');

/** A trial without its answers, of which a long run has too many to hold. */
export function suspectOf({ input, events }: Trial): Suspect {
  const light = (event: CaseEvent): CaseEvent => {
    const { request } = event.sample();
    const name = event.input();
    return { ...event, input: () => name, sample: () => ({ request, a: NOT_KEPT, b: NOT_KEPT, noise: [] }) };
  };
  return { input, events: events.map(light) };
}

export const differencesOf = ({ events }: Suspect): Difference[] => events.flatMap(({ open }) => open);

const sizeOf = ({ scene, cases }: Input): number =>
  [...scene.cases, ...cases].reduce(
    (sum, { request }) => sum + 50 + request.url.length + (request.body?.length ?? 0),
    0,
  );

/** The name at the end of a difference's place, if the request spells it out. */
function echoedKey({ at }: Difference, { url, body = '' }: HttpRequest): string | undefined {
  const [, plain, quoted] = /^\$.*?(?:\.([^.[]+)|\[(".*")\])(?:\[\*\])*$/.exec(at) ?? [];
  const key = plain ?? `${tryJson(quoted ?? '') ?? ''}`;
  const asked = percentDecode(url) + body;
  return key !== '' && (asked.includes(key.slice(0, 100)) || body.includes(quoted ?? key)) ? key : undefined;
}

/**
 * An answer that repeats generated names has a new place for each, and so shows one cause as many findings. Gives
 * those that the first few stand for. Names that a schema could have are taken for that only when they are many.
 */
export function echoesAmong(suspects: readonly Suspect[]): Set<string> {
  const sightings = suspects.flatMap(({ input, events }) =>
    events.flatMap(({ open, endpoint, sample }) =>
      open.map((difference) => ({ ...difference, input, endpoint, key: echoedKey(difference, sample().request) })),
    ),
  );
  const echoes = [...groupBy(sightings, ({ finding }) => finding).values()].flatMap((all) =>
    all.every(({ key }) => key !== undefined) ? all.slice(0, 1) : [],
  );
  const isUsual = ({ key = '' }: (typeof echoes)[number]): boolean => /^[A-Za-z_][\w-]{0,40}$/.test(key);
  return new Set(
    [...groupBy(echoes, (it) => `${it.endpoint} ${it.kind} ${isUsual(it)}`).values()].flatMap((family) => {
      const shown = !family.some(isUsual) ? 1 : family.length > MANY_ALIKE ? MOST_ALIKE : Infinity;
      const sorted = family.toSorted((one, other) => sizeOf(one.input) - sizeOf(other.input));
      return sorted.slice(shown).map(({ finding }) => finding);
    }),
  );
}

/**
 * Up to `most` inputs to shrink for each wanted finding, since several causes may share a place. They are the smallest
 * of those that differ in the most unlike ways.
 */
export function huntsFor(suspects: readonly Suspect[], wanted: (finding: string) => boolean, most: number): Hunt[] {
  const shape = (text: string): string =>
    text
      .replace(/\d+/g, '0')
      .replace(/\p{L}+/gu, 'a')
      .slice(0, 12);
  const fatal = new Set(
    suspects.flatMap(differencesOf).flatMap(({ kind, finding }) => (kind === 'no-answer' ? finding : [])),
  );
  const ways = new Map<string, Map<string, Input>>();
  for (const { input, events } of suspects.toSorted((one, other) => sizeOf(one.input) - sizeOf(other.input)))
    for (const { endpoint, open } of events)
      for (const { finding, at, kind, a, b } of open.filter((it) => wanted(it.finding))) {
        const own = entryOf(ways, finding, () => new Map<string, Input>());
        const turn = kind === 'status' ? own.size % 2 : 0;
        const byEndpoint = kind === 'status' || kind === 'no-answer';
        const way = byEndpoint ? `${endpoint} ${turn}` : at.startsWith('header:') ? '' : `${shape(a)} ${shape(b)}`;
        if (own.size < most && ![...own.values()].includes(input)) entryOf(own, way, () => input);
      }
  return [...ways].flatMap(([finding, own]) =>
    [...own.values()].map((input) => ({ finding, fatal: fatal.has(finding), first: input, best: input })),
  );
}
