/** The inside of a JSON string. */
export const STRING = String.raw`[^"\\]*(?:\\.[^"\\]*)*`;

/**
 * The matches of a sticky pattern that begin at some places, which are in order. As with a global pattern, the search goes
 * on from its `lastIndex`, which the caller may set back.
 */
export function* matchesAt(pattern: RegExp, text: string, starts: readonly number[]): Generator<RegExpExecArray> {
  let from = 0;
  for (const start of starts) {
    if (start < from) continue;
    pattern.lastIndex = start;
    const match = pattern.exec(text);
    if (match) yield match;
    from = match ? pattern.lastIndex : start + 1;
  }
}

/** The last named group that took part in a match. */
export function matchedGroup(match: RegExpExecArray): [form: string, start: number, end: number] {
  const groups = Object.entries(match.indices?.groups ?? {}) as [string, [number, number] | undefined][];
  const [form, span] = groups.findLast(([, found]) => found) as [string, [number, number]];
  return [form, ...span];
}
