const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 } as const;

/** In any letter case, but for a lone `M`, which may mean months. */
const LONG_UNIT = '[Ss]|m|[Mm][Ii][Nn]|[Hh]|[Dd]';

export const DURATION_PATTERN = `^\\d+(\\.\\d+)? ?([Mm][Ss]|${LONG_UNIT})$`;

/** The milliseconds in a text that matches `DURATION_PATTERN`. */
export function parseDuration(text: string): number {
  const unit = text.toLowerCase().replace(/[\d. ]|in$/g, '');
  return Number.parseFloat(text) * UNITS[unit as keyof typeof UNITS];
}

/** The largest unit that fits, with at most one decimal: "1.5h". */
export function formatDuration(ms: number): string {
  const [unit, size] = Object.entries(UNITS).find(([name, size]) => ms >= (name === 'd' ? 2 * size : size)) ?? [
    'ms',
    1,
  ];
  return `${Math.floor((ms / size) * 10) / 10}${unit}`;
}

/** The UTC day of a time in milliseconds since the epoch, as YYYY-MM-DD. */
export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** A number of requests in a time, such as `10/s` or `100/15m`. */
export const RATE_PATTERN = `^(?=[\\d.]*[1-9])\\d+(\\.\\d+)? ?/ ?([1-9]\\d*)?(${LONG_UNIT})$`;
