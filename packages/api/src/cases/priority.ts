import { priorityCases } from '#core';
import type { Project } from '../project/project.js';

/** The config's priority cases that no golden holds. */
export function missingPriority({ config, goldens }: Project): string[] {
  const wanted = priorityCases(config.priority).map((it) => it.case);
  const names = new Set(
    wanted.length > 0 ? goldens.all.flatMap(({ golden }) => golden.cases.map(({ name }) => name)) : [],
  );
  return wanted.filter((name) => !names.has(name));
}
