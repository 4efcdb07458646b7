import { distinct } from '../support/collections.js';
import type { Answer } from '../vocabulary/observation.js';

/** What would tell more about a place: asking again at once, or after time has passed. */
export type Doubt = 'samples' | 'time';

export const MOST_SAMPLES = 24;
export const FEWEST_TELLING = 6;
const MOST_FLIPS = 8;

export interface Spread {
  /** The values, where A keeps to a few. */
  few?: string[];
  /** How often a sample differs from the one before. */
  changes: number;
  doubt?: Doubt;
}

/** Tells a place that flips between a few values from one whose values do not run out. */
export function spreadAmong(values: readonly string[], numeric: boolean): Spread {
  const seen = distinct(values).sort();
  const changes = values.filter((value, index) => index > 0 && value !== values[index - 1]).length;
  const samples = values.length;
  if (samples < FEWEST_TELLING)
    return { few: numeric || seen.length > 2 ? undefined : seen, changes, doubt: 'samples' };
  // One change is another client's write, or a slow counter if time shows another.
  if (changes === 1) return { few: seen, changes, doubt: numeric ? 'time' : undefined };
  if (seen.length === samples || (numeric && changes === seen.length - 1)) return { changes };
  const rare = seen.filter((value) => values.indexOf(value) === values.lastIndexOf(value)).length;
  const few = seen.length <= MOST_FLIPS && rare <= 1 ? seen : undefined;
  const settled = samples >= MOST_SAMPLES || (rare === 0 && samples >= 6 * seen.length);
  return { few, changes, doubt: settled ? undefined : 'samples' };
}

const DURATION_NAME =
  /took|duration|elapsed|latency|timing|uptime|runtime|time$|time[-_]?(?:taken|spent|ms)|millis|(?:^|[-_])[mnu]?s(?:ec(?:onds)?)?$/i;

/** Whether a number that A was seen to vary measures time, so that a few equal samples do not bound it. */
export function isDuration(field: string, following = ''): boolean {
  return (
    DURATION_NAME.test(field.replace(/Ms$/, '_ms')) || /^ ?(?:[mµun]s|s|secs?|(?:milli)?seconds?)\b/.test(following)
  );
}

/** Whether an answer seems to hold a duration so coarse that two samples of it could well agree. */
export function mayHoldDuration({ headers, body }: Answer): boolean {
  const text = `${headers.join(' ')} ${body.toString('latin1', 0, 1000)} ${body.toString('latin1', Math.max(1000, body.length - 500))}`;
  return /(?:took|elapsed|duration|latency|(?:response|service|process(?:ing)?|query)[-_]?time)\w*"?[:,=] ?"?\d\d?(?![\d.:])/i.test(
    text,
  );
}
