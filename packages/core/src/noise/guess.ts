import { givenByDependencies } from '../effects/dependency-values.js';
import { oldKeysIn } from '../effects/rows/changes.js';
import { fieldName } from '../places/print.js';
import { dayOf } from '../support/duration.js';
import { percentDecode } from '../support/text.js';
import { freshLooking } from '../tokens/fresh.js';
import { kindOf, mayRecurByChance } from '../tokens/kinds.js';
import { isSlug } from '../tokens/slug.js';
import { DAY, isDuring, readTime } from '../tokens/time.js';
import type { Varying } from '../tokens/varying.js';
import type { Key } from '../values/value.js';
import type { Answer } from '../vocabulary/observation.js';
import { REVISION } from './new-records.js';
import type { LearnOptions } from './sampling.js';

/** What asking A again could not show about an answer. */
export interface Blindness {
  /** It was asked only once, so fresh-looking values are taken as made. */
  once: boolean;
  /** No two samples are a second apart, so a clock may have stood still. */
  hurried: boolean;
  /** When the first write before it was sent, if its state lived on into the samples. */
  writtenSince?: number;
  /** The ids and revisions that those writes made. */
  newIds?: ReadonlySet<string>;
  /** A write went to the path that it answers, so that each side has a revision of its own there. */
  revised?: boolean;
  /** Whether a token came before, in a request or as stored data. */
  known(token: string): boolean;
}

/** A value under such a name looks random, but follows from the data. */
const COMPUTED = /sha-?\d*$|shasum|md5|checksum|crc|digest|integrity|(?:content|file)[-_]?hash|^hash$/i;
const LONGEST_EXPIRY = 400 * DAY;

/** Base64 of a text only looks random, unless the text holds something that is. */
function isEncodedText(token: string): boolean {
  const decoded = Buffer.from(percentDecode(token), 'base64').toString('latin1');
  return (
    decoded.length >= 12 &&
    /^[\x20-\x7e\n]+$/.test(decoded) &&
    /[ :{]/.test(decoded) &&
    freshLooking(decoded).length === 0
  );
}

/** Words and short numbers with signs between them, such as `tier2-gold`, `1299.50` or a day. */
const isReadable = (text: string): boolean =>
  /[-_.]/.test(text) && text.split(/[-_.]/).every((part) => /^(?:[a-z]{3,}\d{0,2}|\d{1,6})$/.test(part));

/** A cookie may be a token that is too short to look random. */
const mayBeShortToken = (text: string): boolean => text.length >= 8 && /\d/.test(text) && !isReadable(text);

function isClock(token: string, call: Answer, { once, hurried, writtenSince }: Blindness): boolean {
  const time = readTime(token, call.time);
  if (!time) return false;
  if (isDuring(time, writtenSince ?? call.time, call)) return time.step > 1000 || hurried || writtenSince !== undefined;
  // An expiry lies a round number of minutes ahead.
  const ahead = time.instant - call.time;
  return (
    time.step === 1000 &&
    ahead > 0 &&
    ahead < LONGEST_EXPIRY &&
    (once || (hurried && (ahead + 2000) % 60_000 <= 3000 + call.took))
  );
}

/** Whether the answer holds the day of its call, which is a clock too slow to see moving. */
function showsToday(answer: Answer): boolean {
  const today = dayOf(answer.time);
  return [answer, ...(answer.parts ?? [])].some(({ body }) => body.includes(today));
}

/** Takes tokens as varying on their looks, where samples cannot show it. Undefined where there is no need. */
export function guessing(answer: Answer, blindness: Blindness): LearnOptions['guess'] {
  const { once, hurried, writtenSince, newIds, revised, known } = blindness;
  if (!once && !hurried && writtenSince === undefined && !showsToday(answer)) return undefined;
  const given = new Set([...givenByDependencies(answer), ...oldKeysIn(answer)]);
  return (text: string, path: readonly Key[]): Varying[] => {
    const isCookie = path[1] === 'value' && `${path[0]}`.startsWith('cookie:');
    const cookieKind = once && isCookie && mayBeShortToken(text) && kindOf([text]);
    const computed = COMPUTED.test(fieldName(path));
    const tokens = cookieKind ? [{ start: 0, end: text.length, kind: cookieKind, text }] : freshLooking(text);
    const isRevision = revised && path.length === 2 && REVISION.test(fieldName(path));
    return tokens
      .filter((token) => isRevision || !(known(token.text) || given.has(token.text)) || mayRecurByChance(token.text))
      .filter(({ kind, text }) =>
        kind === 'clock'
          ? isClock(text, answer, blindness)
          : (once || isRevision || newIds?.has(text)) &&
            (!computed || kind === 'secret') &&
            !isEncodedText(text) &&
            !(kind === 'token' && isSlug(text)) &&
            !text.startsWith('REDACTED-text-'),
      )
      .map(({ start, end, kind, text }) => ({ start, end, kind, values: [text] }));
  };
}
