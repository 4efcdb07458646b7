import { entryOf, type Golden } from '#core';
import type { Project } from '../project/project.js';

/** A case of a golden, as a test. */
export interface SuiteCase {
  /** Stays the same when other cases are added to its golden. */
  key: string;
  name: string;
  endpoint: string;
  group: string;
  source: string;
  /** Its position in its flow. */
  index: number;
  /** Its golden's file, and its position there. */
  file: string;
  turn: number;
  pending: boolean;
}

export function casesOf({ endpoints, goldens, config }: Project, { source, cases }: Golden): SuiteCase[] {
  const places: { file: string; turn: number }[] = [];
  for (const { path, indexes } of goldens.of(source)?.files ?? [])
    for (const [turn, index] of indexes.entries()) places[index] = { file: path, turn };
  const seen = new Map<string, number>();
  const groups = new Map<string, string>();
  return cases.map(({ name, request }, index) => {
    const occurrence = seen.get(name) ?? 0;
    seen.set(name, occurrence + 1);
    const endpoint = endpoints.of(request).name;
    const group = entryOf(groups, endpoint, () => endpoints.groupOf(endpoint));
    const { file = '', turn = 0 } = places[index] ?? {};
    const pending = config.pending?.includes(group) ?? false;
    return { key: `${source}\n${name}\n${occurrence}`, name, endpoint, group, source, index, file, turn, pending };
  });
}
