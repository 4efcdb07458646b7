import { readFileSync, statSync } from 'node:fs';
import { UserError } from '#core';
import { shown } from '#store';

/** Refuses a path that holds what equiv did not write, such as the team's own OpenAPI file. What it did has `mark` at its top. */
export function claim(path: string, mark: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && (stats.size === 0 || readFileSync(path).subarray(0, 1000).includes(mark))))
    return path;
  throw new UserError('equiv did not write this, and will not replace it', {
    place: shown(path),
    detail: 'Name another file, or remove this one',
  });
}
