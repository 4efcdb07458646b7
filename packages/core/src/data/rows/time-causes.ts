import { formatDuration } from '../../support/duration.js';
import { plural } from '../../support/text.js';
import type { ColumnType } from '../../vocabulary/data.js';

const TIME = /^(\d{4}-\d\d-\d\d)?[T ]?(?:(\d\d):(\d\d):(\d\d)(?:\.(\d{1,9}))?(Z|([-+])(\d\d):(\d\d))?)?$/;
const QUARTER_HOUR = 900;
const WIDEST_SHIFT = 26 * 3600;
const UNITS: Partial<Record<number, string>> = { 0: 'whole seconds', 3: 'milliseconds', 6: 'microseconds' };

interface Time {
  /** In seconds, as a clock on the wall shows it. */
  wall: number;
  nanoseconds: number;
  /** In seconds. */
  offset?: number;
  zone?: string;
  day?: string;
  hasClock: boolean;
}

function timeOf(text: string): Time | undefined {
  const [, day, hours, minutes = 0, seconds = 0, fraction = '', zone, sign, east = 0, more = 0] = TIME.exec(text) ?? [];
  const wall = (day ? Date.parse(day) / 1000 : 0) + Number(hours ?? 0) * 3600 + Number(minutes) * 60 + Number(seconds);
  if ((!day && !hours) || Number.isNaN(wall)) return undefined;
  const offset = zone ? (sign === '-' ? -60 : 60) * (Number(east) * 60 + Number(more)) : undefined;
  return { wall, nanoseconds: Number(fraction.padEnd(9, '0')), offset, zone, day, hasClock: hours !== undefined };
}

/** How the fraction of a second was lost, where B is `gap` nanoseconds later. */
function lostFraction(gap: number, kept: number, declared: number | undefined): string[] {
  const fitting = [declared ?? 0, 0, 3, 6].filter(
    (it) => kept % 10 ** (9 - it) === 0 && Math.abs(gap) < 10 ** (9 - it),
  );
  return fitting.flatMap((places) => {
    const unit = UNITS[places] ?? `${plural(places, 'place')} of a second`;
    return [
      ...(gap < 0 ? [`cut to ${unit}`] : []),
      ...(Math.abs(gap) * 2 <= 10 ** (9 - places) ? [`rounded to ${unit}`] : []),
    ];
  });
}

/** What became of the zone and the hour, where B's clock on the wall is `shift` seconds ahead. */
function rezonings(a: Time, b: Time, shift: number): string[][] {
  const shifted = (by: number): string[][] =>
    by === 0 ? [] : [[`shifted by ${by > 0 ? '+' : '-'}${formatDuration(Math.abs(by) * 1000)}`]];
  if (a.offset === undefined) return [...(b.zone ? [[`given the zone ${b.zone}`]] : []), ...shifted(shift)];
  if (b.offset !== undefined) {
    const moved = shift - b.offset + a.offset;
    if (a.offset === b.offset) return shifted(moved);
    if (moved === 0) return [[`the same instant at another offset (${b.zone})`]];
    return shift === 0 ? [[`given the zone ${b.zone} in place of its own`]] : shifted(moved);
  }
  const stripped = [
    ...(shift === 0 ? ['stripped of its offset'] : []),
    ...(shift === -a.offset ? ['in UTC, without its offset,'] : []),
  ];
  return stripped.length > 0 ? [stripped] : [['stripped of its offset'], ...shifted(shift)];
}

/** What was done to a time: for each thing, what it may have been, the likeliest first. Empty where nothing explains it. */
export function timeCauses(ours: string, theirs: string, type: ColumnType | undefined): string[][] {
  const a = timeOf(ours);
  const b = a && timeOf(theirs);
  if (!a || !b) return [];
  if (a.hasClock && !b.hasClock) return a.day === b.day ? [['cut to its day']] : [];
  if (!a.hasClock || Boolean(a.day) !== Boolean(b.day)) return [];
  const shift = Math.round((b.wall - a.wall) / QUARTER_HOUR) * QUARTER_HOUR;
  const gap = (b.wall - a.wall - shift) * 1e9 + b.nanoseconds - a.nanoseconds;
  const fraction = gap === 0 ? [] : [lostFraction(gap, b.nanoseconds, type?.scale)];
  return Math.abs(shift) > WIDEST_SHIFT || fraction[0]?.length === 0 ? [] : [...rezonings(a, b, shift), ...fraction];
}
