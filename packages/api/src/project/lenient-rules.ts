import { type Config, digestOfSettings } from '#core';

/** A digest of each rule and mapping that lets something pass. A match counts only while those that it was judged by still stand. */
export function lenientRules({ rules = [], map = {} }: Pick<Config, 'rules' | 'map'>): string[] {
  const lenient = rules.filter(({ strict }) => !strict).map(({ reason: _, ...rule }) => Object.entries(rule).sort());
  const mappings = Object.entries(map).flatMap(([kind, parts]) => [parts ?? []].flat().map((part) => [kind, part]));
  return [...lenient, ...mappings].map((it) => digestOfSettings(it));
}
