import type { View } from '../http/view.js';
import { select } from '../places/place-tree.js';
import { distinct, groupBy } from '../support/collections.js';
import { isNumeric } from '../tokens/kinds.js';
import { locate, locatorFor } from '../tokens/locate.js';
import { varyingTokens } from '../tokens/varying.js';
import { textOf } from '../values/value.js';
import type { NoiseRule, TokenNoise } from '../vocabulary/golden.js';
import { isDuration } from './spread.js';

/** A case, with the noise that it has shown so far. */
export interface Sampled {
  /** Its samples. The first is the one that its rules are about. */
  views: readonly View[];
  noise: NoiseRule[];
}

/** Headers that speak of the resource, so that what one case shows says nothing of another. */
const OF_THE_RESOURCE = /location|link|count|total|range|disposition|etag|modified/;
const MOST_POOLED = 200;
const MOST_RENDER_TIMES = 10;

const isOnce = ({ views }: Sampled): boolean => views.length === 1;
const rulesAt = ({ noise }: Sampled, at: string): NoiseRule[] => noise.filter((rule) => rule.at === at);

function tokenAt(view: View | undefined, rule: TokenNoise): string | undefined {
  const inBody = rule.at.startsWith('$');
  if (!view || (inBody && !view.answer.body.includes(rule.at.slice(rule.at.lastIndexOf('.') + 1)))) return undefined;
  const text = textOf(inBody ? select(view.parts, rule.at)[0] : view.head[rule.at]) ?? '';
  const span = locate(text, rule, rule.varies);
  return span && text.slice(span.start, span.end);
}

/** Whether a rule is about a duration, by the name of its place or the words before it. */
export function measuresTime({ at, varies, after = '' }: TokenNoise): boolean {
  if (!isNumeric(varies)) return false;
  return isDuration(at.replace(/^.*[.:]/, '')) || /took|dur|elapsed|\bin $/i.test(after);
}

/** A header that hardly repeats in the whole run and is short, such as a request counter, shows its kind only over all of it. */
function counterRule(at: string, cases: readonly Sampled[]): TokenNoise | undefined {
  const values = cases.flatMap(({ views }) => views.map(({ head }) => `${head[at]}`)).slice(0, MOST_POOLED);
  const [token, ...more] = (distinct(values).length >= Math.max(6, values.length * 0.9) && varyingTokens(values)) || [];
  if (!token || more.length > 0 || token.values.some((value) => value.length > 7)) return undefined;
  const varies = token.kind === 'hex' || token.kind === 'word' ? 'token' : token.kind;
  const locator = locatorFor(values[0] as string, token, varies);
  return locator && { at, varies, ...locator };
}

function shareHeader(at: string, cases: readonly Sampled[]): void {
  const holders = cases.filter(({ views: [view] }) => view && at in view.head);
  const repeated = holders.filter((item) => !isOnce(item));
  const varying = repeated.filter((item) => rulesAt(item, at).length > 0);
  if (varying.length === 0 || varying.length * 4 < repeated.length) return;
  const counter = counterRule(at, holders);
  for (const item of counter ? [...varying, ...holders.filter(isOnce)] : []) {
    item.noise.splice(0, Infinity, ...item.noise.filter((rule) => rule.at !== at), counter as TokenNoise);
  }
  const lessons = varying
    .map((item) => rulesAt(item, at).filter((rule) => 'varies' in rule))
    .filter((rules) => rules.length > 0);
  const open = lessons.find((rules) => rules.every(({ oneOf }) => !oneOf));
  const [first] = open ?? lessons[0] ?? [];
  if (!first) return;
  const oneOf = distinct(lessons.flatMap(([rule]) => rule?.oneOf ?? [])).sort();
  // A countdown or a coarse number repeats by chance. A header that is steady at a few endpoints is not that.
  const mostlyVaries = varying.length >= 3 && varying.length * 4 >= repeated.length * 3 && first.varies === 'integer';
  for (const item of holders.filter((it) => rulesAt(it, at).length === 0)) {
    const token = tokenAt(item.views[0], first);
    if (token === undefined) continue;
    if (open && (isOnce(item) || mostlyVaries)) item.noise.push(...open);
    else if (!open && (varying.length > 1 || isOnce(item)) && oneOf.includes(token))
      item.noise.push({ ...first, oneOf });
  }
}

/**
 * Whether a number on which a case's samples agree could be the time that it took to serve: it fits into the call, or is
 * so coarse that chance repeats it. Any other is data under the same name, such as the length of a song.
 */
function mayBeOwnTime(amount: number, { views }: Sampled, longest: number): boolean {
  return amount <= Math.min(99, 2 * longest + 10) || views.every(({ answer }) => amount <= answer.took + 1);
}

function shareDuration(rules: readonly TokenNoise[], cases: readonly Sampled[]): void {
  const [first] = rules as [TokenNoise];
  const longest = cases
    .flatMap((item) => (rulesAt(item, first.at).length > 0 ? item.views : []))
    .slice(0, MOST_POOLED)
    .reduce((most, view) => Math.max(most, Number(tokenAt(view, first)) || 0), 0);
  for (const item of cases) {
    const token = rulesAt(item, first.at).length === 0 ? tokenAt(item.views[0], first) : undefined;
    if (token === undefined) continue;
    if (first.at.startsWith('header:') || isOnce(item) || mayBeOwnTime(Number(token), item, longest))
      item.noise.push(...rules);
  }
}

const IN_MILLISECONDS = /^\s*\d+(?:\.\d+)? ?[mµu]s\s*$/;

function showsDurations({ views: [view] }: Sampled, at: string): boolean {
  const texts = view?.body.markup ? select(view.parts, at) : [];
  return texts.length > 0 && texts.every((text) => IN_MILLISECONDS.test(textOf(text) ?? ''));
}

/** Whether each node at the second place is one of the first, which may have `[*]` for a position. */
function takesIn(wide: string, narrow: string): boolean {
  const [ours, theirs] = [wide.split('/'), narrow.split('/')];
  const fits = (step: string, index: number): boolean =>
    step === theirs[index] || step === theirs[index]?.replace(/\[\d+\]$/, '[*]');
  return ours.length === theirs.length && ours.every(fits);
}

/** The time that a page took to render stands at the same place in each, and has no name to be known by. */
function shareRenderTimes(cases: readonly Sampled[]): void {
  const lessons = new Map<string, TokenNoise>();
  for (const item of cases)
    for (const rule of item.noise) {
      const isNumber = 'varies' in rule && isNumeric(rule.varies);
      if (isNumber && rule.at.startsWith('/') && !lessons.has(rule.at) && showsDurations(item, rule.at))
        lessons.set(rule.at, rule);
    }
  for (const lesson of [...lessons.values()].slice(0, MOST_RENDER_TIMES))
    for (const item of cases) {
      if (item.noise.some(({ at }) => takesIn(at, lesson.at)) || !showsDurations(item, lesson.at)) continue;
      item.noise.splice(0, Infinity, ...item.noise.filter(({ at }) => !takesIn(lesson.at, at)), lesson);
    }
}

/**
 * Lends a case what the run's other cases showed, where its own samples could not: a duration or a flipping header that
 * happened to repeat, and the headers of a write that was sent once.
 */
export function shareNoise(cases: readonly Sampled[]): void {
  const places = distinct(cases.flatMap(({ noise }) => noise.map(({ at }) => at)));
  for (const at of places) if (at.startsWith('header:') && !OF_THE_RESOURCE.test(at)) shareHeader(at, cases);
  const durations = cases.flatMap(({ noise }) => {
    const tokens = noise.filter(
      (rule): rule is TokenNoise => 'varies' in rule && /^(?:header:|\$[\w.]+$)/.test(rule.at),
    );
    return [...groupBy(tokens, ({ at }) => at).values()].filter((rules) => rules.every(measuresTime));
  });
  for (const lessons of groupBy(durations, ([rule]) => rule?.at).values()) {
    shareDuration(lessons.find(([rule]) => rule?.varies === 'number') ?? (lessons[0] as TokenNoise[]), cases);
  }
  shareRenderTimes(cases);
}
