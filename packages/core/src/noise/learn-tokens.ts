import { isIdName } from '../made/names.js';
import { fieldName } from '../places/print.js';
import { allSame, distinct } from '../support/collections.js';
import { isIdentifying, isNumeric } from '../tokens/kinds.js';
import { locatorFor } from '../tokens/locate.js';
import { CLOCK_SLACK, DAY, keepsPace, readTime } from '../tokens/time.js';
import { type Varying, varyingTokens } from '../tokens/varying.js';
import type { TokenNoise } from '../vocabulary/golden.js';
import type { Answer } from '../vocabulary/observation.js';
import type { Sampling } from './sampling.js';
import { isDuration } from './spread.js';

const QUARTER_HOUR = 900_000;

const FEWEST_ENDLESS = 4;
const ONE_USE = /req(?:uest)?(?![a-z]{3})|trace|span|correlation|nonce/i;

type TokenRule = Omit<TokenNoise, 'at'>;

function isClock(values: readonly string[], { answers, path }: Sampling): boolean {
  const times = values.map((value, index) => readTime(value, (answers[index] as Answer).time));
  const [first] = times;
  const call = answers[0] as Answer;
  // A long id that grows with time can pass for a count of nanoseconds.
  const farthest = isIdName(fieldName(path)) ? DAY : 4000 * DAY;
  if (!first || (/^[\d.]+$/.test(values[0] as string) && Math.abs(first.instant - call.time) > farthest)) return false;
  // With no date, what is under a minute, or is not the time of day in any zone, is a duration.
  const quarters = (first.instant - call.time) / QUARTER_HOUR;
  const offZone = Math.abs(quarters - Math.round(quarters)) * QUARTER_HOUR > CLOCK_SLACK + call.took;
  if ((offZone ? /^0?0:\d\d:/ : /^0?0:00:\d\d\./).test(values[0] as string)) return false;
  return times.every((time, index) => time && keepsPace(first, call, time, answers[index] as Answer));
}

/** Whether a token plainly has no end of values, so that more samples would tell nothing. */
function isEndless({ kind, end }: Varying, values: readonly string[], text: string, { path }: Sampling): boolean {
  const [first = ''] = values;
  const numeric = isNumeric(kind);
  if (numeric && isDuration(fieldName(path), text.slice(end, end + 16))) return true;
  if (distinct(values).length < values.length) return false;
  if (numeric) return /\.\d{6}/.test(first);
  // An id may be one of a few, as a server's is, unless its name says that it is for one use.
  return (
    isIdentifying(kind, first) &&
    (values.length >= FEWEST_ENDLESS || kind === 'secret' || ONE_USE.test(fieldName(path)))
  );
}

function ruleFor(token: Varying, text: string, sampling: Sampling): TokenRule | undefined {
  const { kind } = token;
  if (allSame(token.values)) return { varies: kind };
  const numeric = isNumeric(kind);
  const { values, spread } = sampling.spread(token.values, numeric);
  const { changes } = spread;
  if ((numeric || kind === 'date') && isClock(values, sampling)) {
    const { answers, options } = sampling;
    // A row that was just written also holds the time, once.
    const aged = (answers.at(-1) as Answer).time - (answers[0] as Answer).time > 1000;
    return sampling.counts({ changes, doubt: options.live && !aged ? 'time' : undefined }, true)
      ? { varies: 'clock' }
      : undefined;
  }
  const endless = isEndless(token, values, text, sampling);
  const random = isIdentifying(kind, values[0] as string) || values.every((value) => /^0\.\d{12}/.test(value));
  if (!sampling.counts(endless ? { changes } : spread, random)) return undefined;
  const bounded = !endless && spread.few && (values.length > 2 || kind === 'word');
  return bounded ? { varies: kind, oneOf: spread.few } : { varies: kind };
}

/** The tokens that were seen to vary, with the guessed ones that overlap none of them, in order. */
function withGuesses(seen: readonly Varying[], guessed: readonly Varying[]): Varying[] {
  let next = 0;
  const apart = guessed.filter(({ start, end }) => {
    while (next < seen.length && (seen[next] as Varying).end <= start) next++;
    return next === seen.length || (seen[next] as Varying).start >= end;
  });
  return [...seen, ...apart].sort((one, other) => one.start - other.start);
}

/** A rule for each token that varies in samples of one text. Undefined if tokens do not describe how it varies. */
export function learnTokens(samples: readonly string[], sampling: Sampling): TokenRule[] | undefined {
  const text = samples[0] as string;
  const seen = allSame(samples) ? [] : varyingTokens(samples);
  if (!seen) return undefined;
  const rules: TokenRule[] = [];
  let from = 0;
  for (const token of withGuesses(seen, sampling.options.guess?.(text, sampling.path) ?? [])) {
    const rule = ruleFor(token, text, sampling);
    const locator = rule && locatorFor(text, token, rule.varies, from);
    if (rule && !locator && !allSame(token.values)) return undefined;
    if (!locator) continue;
    rules.push({ ...rule, ...locator });
    from = token.end;
  }
  // Words that flip together are one phrase, which B must not mix.
  if (samples.length > 2 && rules.length > 1 && rules.every(({ oneOf }) => oneOf)) return undefined;
  // Prose whose words keep changing has no format left to check.
  const freeWords = rules.filter(({ varies, oneOf }) => varies === 'word' && !oneOf).length;
  return freeWords > 1 && freeWords * 2 >= text.split(/\s+/).length ? undefined : rules;
}
