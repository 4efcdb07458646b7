import { type Golden, groupBy, listed, plural, splitSource } from '#core';

/**
 * Says where A refused a request that succeeded when it was captured. The golden then holds the refusal, and B matches it
 * by refusing too.
 */
export function lapsedNotices(goldens: readonly Golden[]): string[] {
  return [...groupBy(goldens, ({ source }) => splitSource(source).input)].flatMap(([input, members]) => {
    const lapsed = members
      .flatMap(({ cases }) => cases)
      .flatMap(({ name, capturedStatus: then, observation }) => {
        const now = observation.kind === 'answer' ? observation.status : 0;
        const worse = then !== undefined && (then < 300 ? now >= 300 && now !== 304 : then < 400 && now >= 400);
        return worse ? [`${name} (${then}, now ${now})`] : [];
      });
    if (lapsed.length === 0) return [];
    return `A turned away ${plural(lapsed.length, 'request')} that succeeded in ${input}: ${listed(lapsed)}. Their goldens prove little. A may lack the captured data, or need credentials`;
  });
}
