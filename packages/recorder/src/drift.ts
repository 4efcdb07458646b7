import {
  type Difference,
  type DifferenceKind,
  dayOf,
  distinct,
  entryOf,
  FindingList,
  groupBy,
  isCallPart,
} from '#core';

/** A case that A now answers otherwise than its golden says. */
export interface Departure {
  case: string;
  request: string;
  endpoint: string;
  /** When the golden's answer was given, in milliseconds since the epoch. */
  recorded: number;
  /** In these, the golden is "A" and the new recording is "B". */
  differences: Difference[];
}

/** One way in which A has changed since it was recorded, wherever that shows. */
export interface Drift {
  kind: DifferenceKind;
  summary: string;
  /** The day of the oldest recording that it departs from. */
  since: string;
  /** How many cases show it. */
  count: number;
  places: string[];
  endpoints: string[];
  goldens: string[];
  /** The worst member. */
  example: { case: string; request: string; was: string; now: string };
}

/** The first that fits turns words about A and B into words about then and now. */
const TENSES: readonly [RegExp, string][] = [
  [/^B did not answer/, 'A no longer answers'],
  [/^ is missing on B$/, ' is gone'],
  [/^ is only on B$/, ' is new'],
  [/^ has another value on B$/, ' has changed'],
  [/^ is empty on A only$/, ' is no longer empty'],
  [/^ is empty on B only$/, ' is now empty'],
  [/^ is (a clock in zone )(.*) on A and (.*) on B/, ' was $1$2 and is now in zone $3'],
  [/^ is (.*) on A and (.*) on B, and only A has a body$/, ' was $1 and is now $2, with no body'],
  [/^ is (.*) on A and (.*) on B, and only B has a body$/, ' was $1 and is now $2, with a body'],
  [/^ is (.*) on A and (.*) on B/, ' was $1 and is now $2'],
  [/^ has (.*) on A and (\S+) on B/, ' had $1 and now has $2'],
  [/^ is ((?:(?! on A).)*) on B/, ' is now $1'],
  [/^ ((?:(?! on A).)*) on B/, ' now $1'],
];

function thenAndNow(summary: string, at: string): string {
  if (isCallPart(at) && summary.startsWith('B '))
    return summary
      .replace(/^B does not call/, 'A no longer calls')
      .replace(/^B calls/, 'A now calls')
      .replace(', and A does not', '')
      .replace(/, and A ([^,]+)/, ' ($1 in the golden)');
  const place = summary.startsWith(at) ? at : (/^\S+ \S+ \S+: \S+/.exec(isCallPart(at) ? summary : '')?.[0] ?? '');
  const words = summary.slice(place.length);
  const tense = TENSES.find(([pattern]) => pattern.test(words));
  return (
    place +
    (tense ? words.replace(...tense) : words)
      .replace(/ only on A\b/, ' gone')
      .replace(/ only on B\b/, ' new')
      .replace(/ on each side\b/, ' as before')
      .replace(/ on A\b/, ' in the golden')
      .replace(/ on B\b/, ' now')
  );
}

/**
 * Names the cause of each difference. Findings keep changes of value apart by case, since each needs its own verdict.
 * Here one place at one endpoint is one cause, and so are two places at which one field changed between the same values.
 */
function causesOf(departures: readonly Departure[]): (endpoint: string, difference: Difference) => string {
  const joined = new Map<string, string>();
  const rootOf = (key: string): string => {
    let root = key;
    for (let next = joined.get(root); next !== undefined; next = joined.get(root)) root = next;
    if (root !== key) joined.set(key, root);
    return root;
  };
  const isLocal = ({ change, at }: Difference): boolean => change.endsWith(` at ${at}`);
  const keyOf = (endpoint: string, it: Difference): string => (isLocal(it) ? `${it.change} ${endpoint}` : it.finding);
  const firstSeen = new Map<string, string>();
  for (const { endpoint, differences } of departures)
    for (const difference of differences.filter(isLocal)) {
      const { at, a, b } = difference;
      const own = rootOf(keyOf(endpoint, difference));
      const other = rootOf(entryOf(firstSeen, JSON.stringify([at.split(/[./]/).at(-1), a, b]), () => own));
      if (own !== other) joined.set(own, other);
    }
  return (endpoint, difference) => rootOf(keyOf(endpoint, difference));
}

/** Gathers the departures of all goldens by their cause, worst first. */
export function driftOf(goldens: readonly { path: string; departures: readonly Departure[] }[]): Drift[] {
  const departures = goldens.flatMap(({ path, departures }) => departures.map((it) => ({ ...it, path })));
  const causeOf = causesOf(departures);
  const causes = new FindingList();
  const members = departures.flatMap(({ differences, ...member }) => {
    const renamed = differences.map((it) => ({ ...it, finding: causeOf(member.endpoint, it) }));
    causes.add(renamed, { ...member, count: 1 });
    return renamed.map(({ finding, at }) => ({ finding, at, path: member.path, recorded: member.recorded }));
  });
  const byCause = groupBy(members, ({ finding }) => finding);
  return causes.sorted.map(({ digest, kind, at, summary, count, endpoints, example: { a, b, ...example } }) => {
    const own = byCause.get(digest) ?? [];
    return {
      kind,
      summary: thenAndNow(summary, at),
      since: dayOf(own.reduce((oldest, { recorded }) => Math.min(oldest, recorded), Infinity)),
      count,
      places: distinct(own.map((member) => member.at)).sort(),
      endpoints,
      goldens: distinct(own.map(({ path }) => path)),
      example: { ...example, was: a, now: b },
    };
  });
}
