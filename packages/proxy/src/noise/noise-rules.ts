import { type Endpoints, type Golden, groupBy, measuresTime, type NoiseRule } from '#core';
import { isCallHeader } from '../differences.js';

/** The one empty list, so that lists of noise can be told apart by identity. */
export const NO_NOISE: readonly NoiseRule[] = [];

/** The newer rules take the place of the older at each place that they speak of. If one list is empty, it gives the other itself. */
export function merged(older: readonly NoiseRule[], newer: readonly NoiseRule[]): readonly NoiseRule[] {
  if (newer.length === 0) return older.length === 0 ? NO_NOISE : older;
  if (older.length === 0) return newer;
  const places = new Set(newer.map(({ at }) => at));
  const general = new Set([...places].filter((at) => at.includes('[*]')));
  return [...older.filter(({ at }) => !places.has(at) && !general.has(at.replace(/\[\d+\]/g, '[*]'))), ...newer];
}

const isOfSecret = (rule: NoiseRule): boolean => 'varies' in rule && rule.varies === 'secret';

/** A golden may know a secret by its later use, which one exchange cannot. There, only the guess fits the value. */
export function withoutUnmarked(learned: readonly NoiseRule[], guessed: readonly NoiseRule[]): readonly NoiseRule[] {
  const isUnmarked = (rule: NoiseRule): boolean => {
    const guesses = isOfSecret(rule) ? guessed.filter(({ at }) => at === rule.at) : [];
    return guesses.length > 0 && !guesses.some(isOfSecret);
  };
  return guessed.length > 0 && learned.some(isUnmarked) ? learned.filter((rule) => !isUnmarked(rule)) : learned;
}

/** Whether a rule is about the call itself, so that it cannot hide stored data at another URL. */
export function isAboutCall(rule: NoiseRule): boolean {
  return 'varies' in rule && (rule.varies === 'clock' || isCallHeader(rule.at) || measuresTime(rule));
}

/** Whether a rule holds even if writes came between its samples, which can move a count or an order but hardly this. */
export const survivesWrites = (rule: NoiseRule): boolean =>
  isAboutCall(rule) || ('varies' in rule && !rule.oneOf && /^(?:uuid|hex|token|jwt|secret)$/.test(rule.varies));

/** The goldens' noise that holds for live traffic too, by endpoint. */
export function noiseOf(goldens: readonly Golden[], endpoints: Endpoints): Map<string, readonly NoiseRule[]> {
  const steps = goldens.flatMap(({ cases }) => {
    let written = false;
    return cases.map(({ request, noise }) => {
      const { name, read } = endpoints.of(request);
      // What a read shows of the flow's own writes varied from pass to pass, but in live traffic it is stored data.
      const rules = noise.filter(
        (rule) => !('unstable' in rule) && (!(read && written) || /^(?:header|cookie):/.test(rule.at)),
      );
      written ||= !read;
      return { name, rules };
    });
  });
  return new Map(
    [...groupBy(steps, ({ name }) => name)].map(([name, all]) => [
      name,
      all.reduce<readonly NoiseRule[]>((sum, { rules }) => merged(sum, rules), []),
    ]),
  );
}
