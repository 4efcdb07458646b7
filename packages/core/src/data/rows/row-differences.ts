import { MOST_ACCEPTED_VALUES } from '../../findings/accept.js';
import { findingDigest } from '../../findings/ids.js';
import { inPart, printPlace } from '../../places/print.js';
import { tablePlace } from '../../places/table.js';
import { distinct, groupBy } from '../../support/collections.js';
import { digest } from '../../support/digest.js';
import { clip, plural } from '../../support/text.js';
import type { Difference } from '../../vocabulary/outcome.js';
import { ANOTHER_VALUE, type Gathering, type Member } from './tally.js';

/** Past this many at one place, patterns are taken for chance. */
const MOST_PATTERNS = 8;
const MOST_KEYS = 5;

const rowsIn = (gatherings: readonly Gathering[]): number => gatherings.reduce((sum, { count }) => sum + count, 0);

/** Names the changes at one place by as few patterns as explain them: first the one that fits most rows. */
function named(gatherings: readonly Gathering[]): Gathering[] {
  const done = gatherings.filter(({ causes }) => causes.length === 0);
  let left = gatherings.filter(({ causes }) => causes.length > 0);
  for (let patterns = 0; left.length > 0 && patterns < MOST_PATTERNS; patterns++) {
    const candidates = distinct(left.flatMap(({ causes }) => causes)).map((cause) => {
      const fitting = left.filter(({ causes }) => causes.includes(cause));
      const rank = fitting.reduce((sum, { causes, count }) => sum + causes.indexOf(cause) * count, 0);
      return { cause, fitting, rank, rows: rowsIn(fitting) };
    });
    candidates.sort(
      (one, other) => other.rows - one.rows || one.rank - other.rank || (one.cause < other.cause ? -1 : 1),
    );
    const { cause, fitting } = candidates[0] as (typeof candidates)[number];
    done.push(...fitting.map((it) => ({ ...it, words: `is ${cause} on B` })));
    left = left.filter((it) => !fitting.includes(it));
  }
  return [...done, ...left.map((it): Gathering => ({ ...it, kind: 'value', words: ANOTHER_VALUE }))];
}

function differenceOf(table: string, gatherings: readonly Gathering[], many: string): Difference {
  const { kind, path, words } = gatherings[0] as Gathering;
  const count = rowsIn(gatherings);
  const members = gatherings.flatMap((it) => it.members);
  const [furthest] = gatherings.flatMap((it) => it.worst ?? []).sort((one, other) => other.gap - one.gap);
  const worst = furthest?.member() ?? (members[0] as Member);
  const place = printPlace(['body', ...path], false);
  const at = inPart(tablePlace(table), place);
  const subject = path.length > 0 ? table + clip(place.slice(1), 200) : table;
  const isLone = path.length === 0 && kind === 'items';
  const change = `${subject} ${words}${isLone ? ' rows on B' : ''}`;
  const seen = members.map((it) => it.digest).sort();
  return {
    finding: findingDigest(`${at}\0${words}`),
    kind,
    at,
    change,
    summary: isLone ? `${subject} ${words} ${plural(count, 'row')} on B` : `${change} in ${plural(count, 'row')}`,
    a: worst.a,
    b: worst.b,
    ...(kind !== 'pattern' && { values: count > MOST_ACCEPTED_VALUES ? many : digest(seen.join(), 16) }),
    rows: { count, keys: distinct([worst, ...members].map(({ key }) => key)).slice(0, MOST_KEYS) },
  };
}

/** One difference for each place and cause. `many` stands for exact values that are too many to accept. */
export function rowDifferences(table: string, gatherings: readonly Gathering[], many: string): Difference[] {
  const byPlace = groupBy(gatherings, ({ path }) => JSON.stringify(path));
  return [...byPlace.values()]
    .flatMap((here) => [...groupBy(named(here), ({ words }) => words).values()])
    .map((same) => differenceOf(table, same, many))
    .sort((one, other) => (one.change < other.change ? -1 : 1));
}
