import { entryOf } from '../support/collections.js';

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
const MONTH = `(?:${MONTHS.join('|')})[a-z]{0,6}`;
const WEEKDAY = '(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?';
const ZONE = String.raw`(?:Z|\s?(?:GMT|UTC)(?:[+-]\d\d:?\d\d)?| ?[+-]\d\d:?\d\d|[+-]\d\d(?![\d:]))`;
const TIME_OF_DAY = String.raw`\d\d?:\d\d(?::\d\d(?:\.\d+|,\d{3})?)?(?:\s?[AaPp][Mm])?`;
const DATES = [
  String.raw`\d{4}[-/]\d\d[-/]\d\d`,
  String.raw`${WEEKDAY}\d\d?[ /-]${MONTH}[ /-]\d{4}`,
  String.raw`${WEEKDAY}${MONTH} \d\d?,? \d{4}`,
  String.raw`\d\d?[./]\d\d?[./]\d{4}`,
];

/** The source of a pattern for a date, a time of day, or both. */
export const TIME = `(?:${[
  String.raw`${WEEKDAY}${MONTH} +\d\d? ${TIME_OF_DAY}(?: [A-Z]{3,4})? \d{4}`,
  // As a URL or a file name has it.
  String.raw`\d{4}-\d\d-\d\d(?:[T_+-]|%20)\d\d(?:%3[Aa]\d\d%3[Aa]|-\d\d-|_\d\d_|\.\d\d\.|\d\d)\d\d(?:[.-]\d{3,9}(?=Z)|\.\d{3,9})?Z?`,
  `(?:${DATES.join('|')})(?:(?:[T:_]|,? | at )${TIME_OF_DAY}${ZONE}?)?`,
  String.raw`20\d\d[01]\d[0-3]\d[T_-]?[0-2]\d[0-5]\d[0-5]\d(?:Z|(?![A-Za-z]))`,
  String.raw`\d\d?:\d\d:\d\d(?:\.\d+)?(?:\s?[AaPp][Mm])?`,
].join('|')})(?!\\d)`;

/** Seconds, milliseconds, microseconds or nanoseconds since 1970, in this era. */
export const EPOCH = String.raw`[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?(?!\d)`;

const WHOLE_TIME = new RegExp(`^${TIME}$`);
const WHOLE_EPOCH = new RegExp(`^${EPOCH}$`);
const CLOCK = new RegExp(String.raw`(?<!\d)(\d\d?):(\d\d)(?::(\d\d)(\.\d+|,\d{3})?)?(?:\s?([AaPp])[Mm])?(${ZONE})?`);
const RUN_TOGETHER = /^(\d{4})-?(\d\d)-?(\d\d)(?:[T_+-]|%20)?(\d\d)(?:%3A|[-_.])?(\d\d)(?:%3A|[-_.])?(\d\d)/i;
export const DAY = 86_400_000;

export interface Time {
  /** Milliseconds since the epoch. A time with no zone is read as UTC. */
  instant: number;
  /** The milliseconds in its smallest unit, or 1000 if it is finer. */
  step: number;
  /** How it is written, without its digits and its fraction of a second. */
  layout: string;
  zone: string;
}

/** NaN for a day that the month lacks. */
function midnightOf(year: number, month: number, day: number): number {
  const time = Date.UTC(year, month, day);
  return new Date(time).getUTCMonth() === month ? time : Number.NaN;
}

function dateIn(text: string, near: number, intoDay: number): number {
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  const [first = 0, second = 0, third = 0] = numbers;
  const month = MONTHS.findIndex((name) => text.includes(name));
  if (numbers.length === 0) return Math.round((near - intoDay) / DAY) * DAY;
  if (month >= 0) return midnightOf(second, month, first);
  if (first > 31) return midnightOf(first, second - 1, third);
  const [dayFirst, monthFirst] = [midnightOf(third, second - 1, first), midnightOf(third, first - 1, second)];
  if (text.includes('.') || first > 12) return dayFirst;
  return second > 12 || Math.abs(monthFirst - near) <= Math.abs(dayFirst - near) ? monthFirst : dayFirst;
}

const layouts = new Map<string, string>();

function layoutOf(written: string): string {
  if (layouts.size > 1000) layouts.clear();
  return entryOf(layouts, written.replace(/\d/g, '0'), () => describeLayout(written));
}

function describeLayout(written: string): string {
  return written
    .replace(/(?<=(?::|%3A)\d\d)[.,]\d+/, '')
    .replace(/(?<=:\d\d\s?|GMT|UTC)[+-]\d\d(:?)(\d\d)?$/, (_, colon, minutes) => `±hh${colon}${minutes ? 'mm' : ''}`)
    .replace(/(?<!\d)\d\d?:\d\d(:\d\d)?/, (_, seconds) => (seconds ? 'hh:mm:ss' : 'hh:mm'))
    .replace(/^\d{8}(.?)\d{6}/, 'YYYYMMDD$1hhmmss')
    .replace(/^\d{4}(.)\d\d.\d\d/, 'YYYY$1MM$1DD')
    .replace(new RegExp(MONTH), 'Month')
    .replace(/^(?:Mon(?!th)|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*/, 'Weekday')
    .replace(/\d{4}/, 'YYYY')
    .replace(/\d+/g, 'DD')
    .replace(/[AP]M$/i, 'AM')
    .replace(/\s+/g, ' ');
}

function offsetOf(zone: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** Reads a whole text as a time. `near` settles what the text leaves open: the day, or which number is the month. */
export function readTime(written: string, near: number): Time | undefined {
  if (WHOLE_EPOCH.test(written)) {
    const digits = written.split('.')[0]?.length ?? 10;
    return { instant: Number(written) * 10 ** (13 - digits), step: 1000, layout: `${digits} digits`, zone: '' };
  }
  if (!WHOLE_TIME.test(written)) return undefined;
  const text = written.replace(RUN_TOGETHER, '$1-$2-$3T$4:$5:$6').replace(/(?<=:\d\d)-(?=\d{3,9}Z)/, '.');
  const [clock = '', hour = '0', minute = '0', second, fraction = '', half, zone = ''] = CLOCK.exec(text) ?? [];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const seconds = (hours * 60 + Number(minute)) * 60 + Number(second ?? 0) + Number(`0${fraction.replace(',', '.')}`);
  const intoDay = seconds * 1000 - offsetOf(zone);
  const step = !clock ? DAY : second === undefined ? 60_000 : 1000;
  const instant = dateIn(text.replace(clock, ' '), near, intoDay) + intoDay;
  return Number.isNaN(instant) ? undefined : { instant, step, layout: layoutOf(written), zone };
}

/** How far apart two machines' clocks, and a call and its timestamp, may be. */
export const CLOCK_SLACK = 5000;

export interface Call {
  time: number;
  took: number;
}

/** Whether a clock that showed `a` at A's call could show `b` at B's. */
export function keepsPace(a: Time, callA: Call, b: Time, callB: Call): boolean {
  const { step } = a;
  const tick = (time: number): number => Math.floor(time / step) * step;
  const earliest = tick(callB.time - CLOCK_SLACK) - tick(callA.time + callA.took);
  const latest = tick(callB.time + callB.took + CLOCK_SLACK) - tick(callA.time);
  return b.instant - a.instant >= earliest && b.instant - a.instant <= latest;
}

/** Whether a time lies between `since` and the end of a call. */
export function isDuring({ instant, step }: Time, since: number, call: Call): boolean {
  const slack = step > 1000 ? 0 : CLOCK_SLACK;
  return instant + step > since - slack && instant <= call.time + call.took + slack;
}
